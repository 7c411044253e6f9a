"""What a sentence adds to a growing summary, in words that a person's summary would have too."""

import numpy as np

from .weights import WEIGHTS

_USUAL_WORDS = 20
# A sentence with more than this share of its words already in the summary begins to echo it.
# ROUGE is level from 0.5 up, but without it one news summary in a hundred repeats itself.
_USUAL_OVERLAP = 0.6


class Coverage:
    """The words that a growing summary is expected to share with a reference summary.

    Args:
        terms: [words], the row of `chances` for each word of each sentence, in order.
        lengths: [sentences], how many of `terms` each has.
        chances: [terms, uses], that the reference has a term at least once, twice and so on.
        word_cost: What a word must add, in expected matches, to be worth its place.
        telling: [terms], those whose return makes a sentence an echo. By default, all.
    """

    def __init__(
        self,
        terms: np.ndarray,
        lengths: np.ndarray,
        chances: np.ndarray,
        word_cost: float,
        telling: np.ndarray | None = None,
    ) -> None:
        self.word_cost, self.telling = word_cost, telling
        self.terms, self.repeats = _sorted_by_sentence(terms, lengths, len(chances))
        self.chances = np.hstack([chances, np.zeros((len(chances), 1))])
        self.edges = [0, *lengths.cumsum().tolist()]
        self.uses = np.zeros(len(chances), np.int32)
        matches = self._matches(slice(None))
        matches = np.bincount(np.arange(len(lengths)).repeat(lengths), matches, len(lengths))
        self.first_gains = np.array([*map(self._worth, matches.tolist(), lengths.tolist())])

    @classmethod
    def of_nothing(cls, sentences: int) -> "Coverage":
        """For scores that say nothing of words: every gain is zero."""
        return cls(np.zeros(0, np.int64), np.zeros(sentences, np.int64), np.zeros((0, 1)), 0.0)

    def gain(self, index: int) -> float:
        """Never more than the sentence's first gain, and never more than it was before."""
        start, end = self.edges[index : index + 2]
        worth = self._worth(float(self._matches(slice(start, end)).sum()), end - start)
        echo = max(self.overlap(index) - _USUAL_OVERLAP, 0) / (1 - _USUAL_OVERLAP)
        return worth - WEIGHTS["trade-offs"]["cost of a fault"] * echo

    def overlap(self, index: int) -> float:
        """The share of a sentence's words that the summary has already."""
        terms = self.terms[self.edges[index] : self.edges[index + 1]]
        uses = self.uses[terms if self.telling is None else terms[self.telling[terms]]]
        return int(np.count_nonzero(uses)) / max(len(uses), 1)

    def add(self, index: int) -> None:
        np.add.at(self.uses, self.terms[self.edges[index] : self.edges[index + 1]], 1)

    def _matches(self, words: slice) -> np.ndarray:
        """The chance that the reference has one more use of each word than the summary so far."""
        terms = self.terms[words]
        use = self.uses[terms] + self.repeats[words]
        return self.chances[terms, np.minimum(use, self.chances.shape[1] - 1)]

    def _worth(self, matches: float, words: int) -> float:
        """A loss is counted as for a sentence of usual length, or the shortest would lose least."""
        gain = matches - self.word_cost * words
        return gain if gain > 0 else gain * _USUAL_WORDS / max(words, 1)


def _sorted_by_sentence(
    terms: np.ndarray, lengths: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each sentence's terms in order, and how often each has come before in that sentence."""
    keys = (np.arange(len(lengths)) * size).repeat(lengths) + terms
    keys.sort()
    repeats = (np.arange(len(keys)) - keys.searchsorted(keys)).astype(np.int32)
    return (keys % max(size, 1)).astype(np.int32), repeats
