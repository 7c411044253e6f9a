"""What every corpus shares: one pass over its input, then Parquet files and a card."""

import hashlib
import json
import logging
import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO, Any, ClassVar

from datasets import (
    DatasetInfo,
    DownloadManager,
    Features,
    GeneratorBasedBuilder,
    List,
    SplitGenerator,
    Value,
)
from datasets.features.features import FeatureType

from ..errors import InputError
from ..reading.columns import Row
from .output import publish, staging_folder

logger = logging.getLogger(__name__)

TEXT, TEXTS = Value("string"), List(Value("string"))
_SPLIT_ORDER = {"train": 0, "validation": 1, "test": 2}


class CorpusBuilder(GeneratorBasedBuilder):
    """A `datasets` builder whose subclasses yield every split's rows in one pass.

    `datasets` swaps `Path` and `open` for its own in the module of each builder, so what depends
    on them lives in other modules.
    """

    TITLE: ClassVar[str]
    DESCRIPTION: ClassVar[str]
    COLUMNS: ClassVar[dict[str, FeatureType]]

    def __init__(self, origin: str, **settings: Any) -> None:
        # The shared cache would answer for an input file that has since changed.
        self._private_cache = tempfile.TemporaryDirectory(prefix="domainlens-")
        self.scratch = self._private_cache.name
        self.origin, self.settings = origin, settings
        self.notes: Counter[str] = Counter()
        super().__init__(cache_dir=self.scratch, dataset_name="corpus", writer_batch_size=500)

    def rows(self) -> Iterator[tuple[str, Row]]:
        """Yield each row with its split, and count in `notes` whatever is left out or guessed."""
        raise NotImplementedError

    def save(self, output: str | os.PathLike[str], overwrite: bool = False) -> dict[str, int]:
        """Build the corpus into a folder that `load_dataset` reads. Returns each split's size.

        Args:
            output: The folder.
            overwrite: Replace a corpus that is already there.
        """
        with staging_folder(output, overwrite) as staging:
            self.scratch = str(staging)
            try:
                self.download_and_prepare(str(staging / "shards"), file_format="parquet")
            finally:
                self.scratch = self._private_cache.name
            sizes = {name: split.num_examples for name, split in self.info.splits.items()}
            record = {"settings": self.settings, "notes": dict(self.notes)}
            publish(staging / "shards", output, self.TITLE, self.DESCRIPTION, sizes, record)
        return sizes

    def _info(self) -> DatasetInfo:
        return DatasetInfo(description=self.DESCRIPTION, features=Features(self.COLUMNS))

    def _split_generators(self, dl_manager: DownloadManager) -> list[SplitGenerator]:
        """Sort the rows into a file for each split, since `datasets` asks for one at a time."""
        self.notes.clear()
        with ExitStack() as stack:
            spools: dict[str, IO[str]] = {}
            for split, row in self._distinct_rows():
                if split not in spools:
                    spool = tempfile.NamedTemporaryFile("w", dir=self.scratch, delete=False)  # noqa: SIM115
                    spools[split] = stack.enter_context(spool)
                spools[split].write(json.dumps(row) + "\n")
        notes = "; ".join(f"{count} {note}" for note, count in self.notes.items())
        if not spools:
            raise InputError(f"{self.origin} gave no rows{': ' if notes else ''}{notes}.")
        if notes:
            logger.warning("%s: %s.", self.origin, notes)
        order = sorted(spools, key=lambda split: (_SPLIT_ORDER.get(split, 3), split))
        return [SplitGenerator(split, {"spool": spools[split].name}) for split in order]

    def _distinct_rows(self) -> Iterator[tuple[str, Row]]:
        """An id alone does not make a repeat: each of the input's files may count from 1."""
        seen: set[int] = set()
        first_splits: dict[int, str] = {}
        for split, row in self.rows():
            text = stable_hash(row.get("text"), row.get("sentences"))
            if (identity := stable_hash(row["id"], text)) in seen:
                self.notes["left out for repeating an id"] += 1
                continue
            seen.add(identity)
            if first_splits.setdefault(text, split) != split:
                self.notes["with a text that the input also has in another split"] += 1
            yield split, row

    def _generate_examples(self, spool: str) -> Iterator[tuple[int, Row]]:
        with open(spool, "rb") as lines:  # noqa: PTH123
            yield from enumerate(map(json.loads, lines))


def stable_hash(*parts: object) -> int:
    """A random-looking number that is the same on every run and machine."""
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:8])


def split_for(key: object) -> str:
    """Eight tenths of keys are for training, and a tenth each for validation and test."""
    return {0: "test", 1: "validation"}.get(stable_hash("split", key) % 10, "train")
