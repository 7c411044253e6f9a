"""Examples are prepared once, and kept in Arrow on disk."""

import errno
import hashlib
import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from datasets import Dataset, Features, List, Value, config
from datasets.features.features import FeatureType
from datasets.utils.logging import (
    disable_progress_bar,
    enable_progress_bar,
    is_progress_bar_enabled,
)
from pyarrow import ArrowInvalid
from tqdm.auto import tqdm

from ..processing.processing_base import SentenceProcessor
from ..processing.tokenised import Example
from ..reading.columns import Row
from .preparation import prepared

INTEGERS, FLOATS = List(Value("int32")), List(Value("float32"))
# Raise it when the same rows would be prepared differently, so that old caches are not read.
_PREPARATION_VERSION = 2


def cached_examples(
    rows: Iterable[Row],
    prepare: Callable[[Row], Example],
    columns: dict[str, FeatureType],
    processor: SentenceProcessor,
    settings: object,
) -> Dataset:
    """Prepare every row, or find the same rows already prepared in the `datasets` cache.

    Args:
        rows: Read twice, since the cache is keyed by their content.
        columns: What `prepare` returns beside the tokens.
        settings: Whatever else its result depends on.
    """
    digest = hashlib.sha256()
    vocabulary = sorted(processor.tokenizer.get_vocab().items())
    for part in (_PREPARATION_VERSION, vocabulary, list(columns), settings):
        digest.update(json.dumps(part).encode())
    count = 0
    for row in tqdm(rows, desc="Reading", unit=" rows", delay=2, leave=False):
        digest.update(json.dumps(row, default=str).encode())
        count += 1
    features = Features({"input_ids": INTEGERS, "sentence_lengths": INTEGERS, **columns})
    key = digest.hexdigest()[:32]
    folder = Path(config.HF_DATASETS_CACHE, "domainlens", key)
    examples = partial(prepared, rows, count, prepare)

    @_without_counter()
    def load() -> Dataset:
        return Dataset.from_generator(examples, features, str(folder), fingerprint=key)

    try:
        dataset = load()
    except (ArrowInvalid, json.JSONDecodeError, OSError) as error:
        if getattr(error, "errno", None) not in (None, errno.ENOENT):
            raise
        shutil.rmtree(folder)  # It is damaged.
        dataset = load()
    numeric = [name for name, feature in features.items() if feature in (INTEGERS, FLOATS)]
    return dataset.with_format("numpy", numeric, output_all_columns=True)


@contextmanager
def _without_counter() -> Iterator[None]:
    """`datasets` would show a count with no total, beside our progress bar."""
    was_shown = is_progress_bar_enabled()
    disable_progress_bar()
    try:
        yield
    finally:
        if was_shown:
            enable_progress_bar()
