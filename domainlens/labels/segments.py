"""Cut a document where its sentences' scores change: optimal partitioning (Jackson et al. 2005)."""

from itertools import pairwise

import numpy as np

from ..processing.document import Document

# What a cut must save of the squared error, in a sentence's variances, by the log of the length.
_CUT_COST = 2.2
# The share of that for a cut before a paragraph or a turn, and before a heading.
_AT_A_PARAGRAPH, _AT_A_HEADING = 0.7, 0.35
# A run starts at one of this many last sentences, or where one of theirs does: time stays linear.
_LOOK_BACK = 200
_ALMOST_ONE = 0.999


def segment_edges(document: Document, scores: np.ndarray) -> list[int]:
    """The index of each run's first sentence, and lastly the number of sentences.

    Args:
        scores: [sentences, domains], from -1 to 1.
    """
    count = len(scores)
    logits = np.arctanh(_ALMOST_ONE * scores.astype(np.float64))
    # Most neighbours share a subject, so what lies between them is noise.
    variance = np.square(np.diff(logits, axis=0)).sum() / (2 * max(count - 1, 1))
    costs = _CUT_COST * np.log(min(count, _LOOK_BACK)) * (variance or 1) * _reluctance(document)
    sums = np.vstack([np.zeros_like(logits[0]), logits.cumsum(axis=0)])
    saved, starts = np.zeros(count + 1), np.zeros(count + 1, np.int64)
    for stop in range(1, count + 1):
        recent = max(stop - _LOOK_BACK, 0)
        firsts = np.union1d(starts[recent:stop], np.arange(recent, stop))
        explained = np.square(sums[stop] - sums[firsts]).sum(axis=1) / (stop - firsts)
        totals = saved[firsts] + explained - costs[firsts]
        saved[stop], starts[stop] = totals.max(), firsts[totals.argmax()]
    edges = [count]
    while edges[-1]:
        edges.append(starts.item(edges[-1]))
    return edges[::-1]


def _reluctance(document: Document) -> np.ndarray:
    """[sentences], how dear a cut before each is. None parts a heading from its text."""
    gaps = (document.text[end:start] for (_, end), (start, _) in pairwise(document.spans))
    breaks = np.array([False, *("\n" in gap for gap in gaps)])
    shares = np.where(breaks | ~breaks.any(), _AT_A_PARAGRAPH, 1.0)
    is_heading = np.array([unit.kind == "heading" for unit in document.outline])
    shares[1:][is_heading[1:]] = _AT_A_HEADING
    shares[1:][is_heading[:-1]] = np.inf
    return shares
