"""A summary's chosen sentences as a pipeline's result."""

from collections.abc import Sequence

import numpy as np

from ..processing.document import Document
from ..summaries.eligibility import leans_back
from ..summaries.focus import Focus
from ..summaries.pool import Pool
from .base import Result


def summary_result(
    pool: Pool, chosen: list[int], scores: np.ndarray, focus: Focus | None, in_order: list[int]
) -> Result:
    """
    Args:
        chosen: In the order in which they were chosen, which is their rank if there is no focus.
        in_order: The same, as they are to be read.
    """
    if focus is not None:
        scores, chosen = focus.scores, focus.ranked(chosen)
    ranks = {position: rank for rank, position in enumerate(chosen, start=1)}
    sentences = []
    for position in in_order:
        document, index = pool.sentence(position)
        start, end = document.spans[index]
        sentence: Result = {
            "index": document.indices[index],
            "text": document.sentences[index],
            "start": start,
            "end": end,
            "score": float(scores[position]),
            "rank": ranks[position],
        }
        if (row := pool.row(position)) and row.header:
            sentence["header"] = " | ".join(row.header)
        if position + 1 in ranks and leans_back(*pool.sentence(position + 1)):
            sentence["context"] = True
        sentences.append(sentence | document.units[index].place())
    return {
        "summary_text": "\n".join(map(pool.line, in_order)),
        "sentences": sentences,
        "scores": by_sentence(pool.documents, scores),
    }


def by_sentence(documents: Sequence[Document], scores: np.ndarray) -> list[float]:
    """Each sentence of a quotation has the quotation's score, so indices are the detector's."""
    sizes = [size for one in documents for size in one.sizes or [1] * len(one.spans)]
    return scores.repeat(sizes).tolist() if sizes else []
