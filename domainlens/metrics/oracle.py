"""What a reference summary says of a document's sentences: the best ones, and any few's worth."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from .rouge import tokenizer_for


def greedy_oracle(sentences: Sequence[str], summary: str, limit: int | None = None) -> list[int]:
    """Add the sentence that raises ROUGE-1 + ROUGE-2 F1 most, until none does or at `limit`.

    This is the search of Nallapati et al. (2017).

    Returns:
        The indices of the chosen sentences, in document order.
    """
    orders = _overlaps(sentences, summary)
    chosen: list[int] = []
    remaining, best = list(range(len(sentences))), 0.0
    while remaining and len(chosen) != limit:
        scores = {index: sum(order.f1_with(index) for order in orders) for index in remaining}
        index = max(scores, key=scores.__getitem__)
        if scores[index] <= best:
            break
        best = scores[index]
        chosen.append(index)
        remaining.remove(index)
        for order in orders:
            order.add(index)
    return sorted(chosen)


def rouge_of_extracts(sentences: Sequence[str], summary: str, extracts: np.ndarray) -> np.ndarray:
    """[extracts]: ROUGE-1 + ROUGE-2 F1 of each row of sentence indices in [extracts, size]."""
    return np.sum([order.f1_of(extracts) for order in _overlaps(sentences, summary)], axis=0)


def _overlaps(sentences: Sequence[str], summary: str) -> list["_Overlap"]:
    tokenize = tokenizer_for(summary).tokenize
    reference = tokenize(summary)
    tokenised = [tokenize(sentence) for sentence in sentences]
    return [
        _Overlap(reference, tokenised),
        _Overlap(list(pairwise(reference)), [list(pairwise(tokens)) for tokens in tokenised]),
    ]


class _Overlap:
    """The n-grams of one order that a growing summary shares with the reference."""

    def __init__(self, reference: list[Any], sentences: list[list[Any]]) -> None:
        self.missing = Counter(reference)
        self.shared = [Counter(filter(self.missing.__contains__, grams)) for grams in sentences]
        self.sizes = [len(grams) for grams in sentences]
        self.matched, self.total = 0, len(reference)

    def _gain(self, index: int) -> int:
        return sum(min(count, self.missing[gram]) for gram, count in self.shared[index].items())

    def f1_with(self, index: int) -> float:
        return 2 * (self.matched + self._gain(index)) / max(self.total + self.sizes[index], 1)

    def f1_of(self, extracts: np.ndarray) -> np.ndarray:
        """For [extracts, size] of indices, each taken by itself."""
        grams = list(set().union(*self.shared))
        counts = np.array([[one[gram] for gram in grams] for one in self.shared], np.int32)
        wanted = np.array([self.missing[gram] for gram in grams], np.int32)
        matched = np.minimum(counts[extracts].sum(axis=1, dtype=np.int32), wanted).sum(axis=1)
        return 2 * matched / (self.total + np.take(self.sizes, extracts).sum(axis=1)).clip(min=1)

    def add(self, index: int) -> None:
        self.matched += self._gain(index)
        self.total += self.sizes[index]
        self.missing -= self.shared[index]
