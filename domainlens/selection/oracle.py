"""Extractive labels from a reference summary, by the greedy search of Nallapati et al. (2017)."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from scipy.special import softmax

from ..metrics.rouge import tokenizer_for

# A soft oracle tries every summary of up to this many sentences, from among this many.
_MOST_CHOSEN, _CANDIDATES = 3, 24


def greedy_oracle(sentences: Sequence[str], summary: str, limit: int | None = None) -> list[int]:
    """Add the sentence that raises ROUGE-1 + ROUGE-2 F1 most, until none does or at `limit`.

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


def soft_oracle(
    sentences: Sequence[str], summary: str, size: int, temperature: float
) -> np.ndarray:
    """[sentences]: each one's chance of being in a summary of `size`, drawn by its ROUGE.

    A summary's weight is exp((ROUGE-1 + ROUGE-2 F1) / `temperature`). Many are nearly as good as
    the greedy one, so these labels are much less noisy than its own.
    """
    orders = _overlaps(sentences, summary)
    alone = [sum(order.f1_with(index) for order in orders) for index in range(len(sentences))]
    candidates = np.argsort(np.negative(alone), kind="stable")[:_CANDIDATES].tolist()
    summaries = np.array([*combinations(candidates, min(size, _MOST_CHOSEN))], np.int64)
    weights = softmax(sum(order.f1_of(summaries) for order in orders) / temperature)
    chances = np.zeros(len(sentences))
    np.add.at(chances, summaries, weights[:, None])
    return chances.clip(max=1)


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

    def f1_of(self, summaries: np.ndarray) -> np.ndarray:
        """For [summaries, size] of indices, each taken by itself."""
        grams = list(set().union(*self.shared))
        counts = np.array([[one[gram] for gram in grams] for one in self.shared], np.int16)
        wanted = np.array([self.missing[gram] for gram in grams], np.int16)
        matched = np.minimum(counts[summaries].sum(axis=1, dtype=np.int16), wanted).sum(axis=1)
        return 2 * matched / (self.total + np.take(self.sizes, summaries).sum(axis=1)).clip(min=1)

    def add(self, index: int) -> None:
        self.matched += self._gain(index)
        self.total += self.sizes[index]
        self.missing -= self.shared[index]
