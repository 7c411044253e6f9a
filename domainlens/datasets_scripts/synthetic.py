"""Documents with a label on every sentence: Algorithm 1 of Xu and Lapata (2019)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import PurePath
from random import Random

from datasets import List

from ..errors import InputError
from ..labels.cells import LabelReader
from ..processing.domains import label_key
from ..reading.columns import Row, as_text
from ..reading.tables import is_table
from ..reading.training_data import Rows, open_splits
from .builder import TEXT, TEXTS, CorpusBuilder
from .split_files import Input, as_inputs, named_split, progress, split_sentences

Labels = tuple[str, ...]


class Synthetic(CorpusBuilder):
    """Mixes the lead sentences of labelled articles. Each split draws on its own articles only.

    Args:
        inputs: Tables, folders or Hub datasets. A table that is not named for a split is `test`.
        documents: How many to make for each split.
        max_sentences: The longest document.
        seed: The same seed gives the same corpus.
        lead_column, labels_column: The data's own names for `lead` and `labels`.
        label_separator: What stands between two labels in one cell.
        encoding: The files' text encoding. By default it is detected.
    """

    TITLE = "Synthetic documents"
    DESCRIPTION = (
        "Lead sentences of labelled articles, mixed by Algorithm 1 of Xu and Lapata (2019). Each "
        "sentence has its article's labels, and `labels` is their union. The text keeps the "
        "licence of the articles."
    )
    COLUMNS = {"id": TEXT, "sentences": TEXTS, "sentence_labels": List(TEXTS), "labels": TEXTS}  # noqa: RUF012

    def __init__(
        self,
        inputs: Input | Iterable[Input],
        documents: int = 200,
        max_sentences: int = 100,
        seed: int = 0,
        lead_column: str = "lead",
        labels_column: str = "labels",
        label_separator: str = ";",
        encoding: str | None = None,
    ) -> None:
        if min(documents, max_sentences) < 1:
            raise InputError("The numbers of documents and of sentences must be at least 1.")
        self.inputs, self.encoding = as_inputs(inputs), encoding
        self.columns = {"lead": lead_column, "labels": labels_column}
        self.read_labels = LabelReader(separator=label_separator)
        settings = {"documents": documents, "max_sentences": max_sentences, "seed": seed}
        super().__init__(", ".join(self.inputs), **settings)

    def rows(self) -> Iterator[tuple[str, Row]]:
        pools = self._lead_sentences()
        for split, pool in pools.items():
            # The paper takes the label combinations from the training set.
            usable = {
                one: list(pool[one]) for one in sorted(pool) if one in pools.get("train", pool)
            }
            if unseen := sum(len(pool[one]) for one in pool if one not in usable):
                self.notes["sentences left out for a label combination not in train"] += unseen
            random = Random(f"{self.settings['seed']} {split}")
            for number in range(self.settings["documents"] if usable else 0):
                sentences, labels = zip(
                    *_generate(usable, self.settings["max_sentences"], random), strict=True
                )
                row = {"id": f"{split}-{number}", "sentences": sentences, "sentence_labels": labels}
                yield split, row | {"labels": sorted(set(chain(*labels)))}

    def _lead_sentences(self) -> dict[str, dict[Labels, dict[str, None]]]:
        """For each split and label combination, the distinct sentences in order of appearance."""
        pools: dict[str, dict[Labels, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
        for data in self.inputs:
            for split in open_splits(data):
                rows = Rows(data, self.columns, [("lead",), ("labels",)], split, self.encoding)
                name = (named_split(PurePath(data).name) or "test") if is_table(data) else split
                for place, row in progress(rows.placed(), name, "articles"):
                    lead = as_text(row.get("lead"), place)
                    sentences, labels = split_sentences(lead), self.read_labels(row.get("labels"))
                    if sentences and labels:
                        pools[name][tuple(sorted(labels))] |= dict.fromkeys(sentences)
                    else:
                        self.notes["articles left out for having no lead or no labels"] += 1
        return pools


def _generate(
    pool: Mapping[Labels, Sequence[str]], max_sentences: int, random: Random
) -> list[tuple[str, Labels]]:
    """One document, from the sentences of each label combination."""
    domains = set(chain(*pool))
    allowed = set(random.choice(list(pool)))
    allowed |= {domain for domain in domains if label_key(domain) == "general"}
    if others := sorted(domains - allowed):
        allowed.add(random.choice(others))  # The noisy domain.
    candidates = [labels for labels in pool if allowed.issuperset(labels)]
    # Earlier candidates may take more sentences, so no domain should always come first.
    candidates = random.sample(candidates, min(len(candidates), max_sentences))
    document: list[tuple[str, Labels]] = []
    for done, labels in enumerate(candidates):
        room, unused = max_sentences - len(document), len(candidates) - done
        most = min(len(pool[labels]), room + 1 - unused, 2 * room // unused)
        document += [(one, labels) for one in random.sample(pool[labels], random.randint(1, most))]
    random.shuffle(document)
    return document
