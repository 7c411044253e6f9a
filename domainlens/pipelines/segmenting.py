"""A document's runs on one subject, each labelled as a document of its own."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ..labels.segments import segment_edges
from ..processing.document import Document
from .base import Result


def cut_into_segments(
    document: Document, scores: np.ndarray, label: Callable[[list[Document]], list[list[str]]]
) -> list[Result]:
    """Neighbours with the same labels are one.

    Args:
        scores: [sentences, domains].
    """
    edges = segment_edges(document, scores)
    parts = [Document.from_sentences(document.sentences[a:b]) for a, b in pairwise(edges)]
    labelled = iter(label([part for part in parts if part.spans]))
    runs: list[Result] = []
    for part, (first, stop) in zip(parts, pairwise(edges), strict=True):
        labels, end = next(labelled) if part.spans else [], document.spans[stop - 1][1]
        if runs and labels and set(labels) == set(runs[-1]["labels"]):
            runs[-1]["end"] = end
        else:
            place = document.outline[first].place()
            runs.append({"start": document.spans[first][0], "end": end, "labels": labels, **place})
    return [{"text": document.text[run["start"] : run["end"]], **run} for run in runs]
