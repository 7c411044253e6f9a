"""Choose the rows that fitting reads, so that its time and memory are bounded."""

import logging
import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ..io.columns import Row
from ..io.references import labels_in
from ..processing.document import as_document

logger = logging.getLogger(__name__)

# However many rows there are, this many of each label are read.
_ALWAYS_READ = 20
# Past those, a labelled row is this many times as likely to be read as one with no label.
_PREFERENCE_FOR_LABELS = 10
# However many rows share the sentences, each keeps this many.
_FEWEST_SENTENCES = 8
# The most rows times domains, since fitting holds several arrays of that size.
MOST_CELLS = 20_000_000


@dataclass(frozen=True)
class Limits:
    rows: int
    sentences: int


# By the kind of word encoder. A Hub encoder reads about 200 sentences a second on two cores.
LIMITS = {"static": Limits(40_000, 200_000), "hub": Limits(8_000, 50_000)}


@dataclass
class Survey:
    """What one pass over the rows found.

    Attributes:
        counts: How many rows have each label, on the whole or on a sentence.
        has_others: Whether any row or sentence may be in none of the domains that are labelled.
        has_none: Whether any row is labelled "none of these".
        ranks: For each row, a random number. The lowest are read first.
    """

    counts: Counter[str] = field(default_factory=Counter)
    has_others: bool = False
    has_none: bool = False
    ranks: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class Text:
    """A row of the sample. `None` is "not labelled", and an empty list "none of these"."""

    sentences: list[str]
    labels: list[str] | None
    sentence_labels: list[list[str] | None]

    @property
    def is_labelled(self) -> bool:
        return self.labels is not None or any(one is not None for one in self.sentence_labels)


def survey(rows: Iterable[Row], seed: int) -> Survey:
    found, rng = Survey(), random.Random(seed)
    for row in rows:
        names, rank = labels_in(row), rng.random()
        found.counts.update(names)
        found.has_none |= row["labels"] == []
        found.has_others |= not all(row["sentence_labels"] or [names])
        if any(found.counts[name] <= _ALWAYS_READ for name in names):
            rank -= 1
        elif row["labels"] is not None or row["sentence_labels"]:
            rank /= _PREFERENCE_FOR_LABELS
        found.ranks.append(rank)
    return found


def read_sample(
    rows: Iterable[Row],
    ranks: list[float],
    limits: Limits,
    max_sentences: int | None,
    language: str | None,
) -> list[Text]:
    """The rows of the lowest ranks, in that order, so that any first part is a sample too."""
    chosen = np.argsort(ranks)[: limits.rows].tolist()
    if len(chosen) < len(ranks):
        logger.warning(
            "Fitting to a sample: %s of the %s rows.", f"{len(chosen):,}", f"{len(ranks):,}"
        )
    longest = max_sentences or max(_FEWEST_SENTENCES, limits.sentences // len(chosen))
    texts: dict[int, Text] = {}
    wanted, shortened = set(chosen), 0
    for number, row in enumerate(rows):
        if number in wanted:
            sentences = as_document(row, language=language).sentences
            kept = len(sentences) if row["sentence_labels"] else longest
            shortened += len(sentences) > kept
            cells = row["sentence_labels"] or [None] * min(len(sentences), kept)
            texts[number] = Text(sentences[:kept], document_labels(row), cells)
    if shortened and not max_sentences:
        logger.warning("Fitting to the first %d sentences of %d longer texts.", longest, shortened)
    return [texts[number] for number in chosen]


def document_labels(row: Row) -> list[str] | None:
    """A document has its sentences' labels too, and just those if all its sentences have them."""
    cells = row["sentence_labels"]
    is_known = row["labels"] is not None or (cells and None not in cells)
    return labels_in(row) if is_known else None
