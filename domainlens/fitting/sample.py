"""Choose the rows that fitting reads, so that its time and memory are bounded."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..labels.references import document_labels
from ..processing.document import as_document
from ..reading.columns import Row

logger = logging.getLogger(__name__)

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


@dataclass(frozen=True)
class SampledText:
    """A row of the sample. `None` is "not labelled", and an empty list "none of these"."""

    sentences: list[str]
    labels: list[str] | None
    sentence_labels: list[list[str] | None]

    @property
    def is_labelled(self) -> bool:
        return self.labels is not None or any(one is not None for one in self.sentence_labels)


def read_sample(
    rows: Iterable[Row],
    ranks: list[float],
    limits: Limits,
    max_sentences: int | None,
    language: str | None,
) -> list[SampledText]:
    """The rows of the lowest ranks, in that order, so that any first part is a sample too."""
    chosen = np.argsort(ranks)[: limits.rows].tolist()
    if len(chosen) < len(ranks):
        logger.warning(
            "Fitting to a sample: %s of the %s rows.", f"{len(chosen):,}", f"{len(ranks):,}"
        )
    longest = max_sentences or max(_FEWEST_SENTENCES, limits.sentences // len(chosen))
    texts: dict[int, SampledText] = {}
    wanted, shortened = set(chosen), 0
    for number, row in enumerate(rows):
        if number in wanted:
            sentences = as_document(row, language=language).sentences
            kept = len(sentences) if row["sentence_labels"] else longest
            shortened += len(sentences) > kept
            cells = row["sentence_labels"] or [None] * min(len(sentences), kept)
            texts[number] = SampledText(sentences[:kept], document_labels(row), cells)
    if shortened and not max_sentences:
        logger.warning("Fitting to the first %d sentences of %d longer texts.", longest, shortened)
    return [texts[number] for number in chosen]
