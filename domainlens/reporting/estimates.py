"""Each domain's true share, with a 95% interval, from a model and a checked sample.

It is prediction-powered inference (Angelopoulos et al. 2023), which surveys know as the difference
estimator: what the model predicts of the rows that nobody checked, plus its mean error on a sample.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from .sampling import Sample

FEWEST_CHECKED, FIRST_CHECKED = 20, 50
_Z = 1.96
# A group's mean error is drawn toward the whole sample's, as if by this many more rows.
_POOLED_ROWS = 20
# `more_to_check` narrows the intervals to this share of their width.
_NARROWED = 2 / 3

Estimate = dict[str, float]


@dataclass(frozen=True)
class Estimator:
    """
    Attributes:
        values: [draws, columns], a person's answer where there is one, and else a prediction.
        is_answered: [draws].
        errors: [checked, columns], each answer less a prediction that has not seen it.
    """

    sample: Sample
    values: np.ndarray
    is_answered: np.ndarray
    errors: np.ndarray

    def __call__(self, numbers: Sequence[int]) -> Sequence[Estimate | None]:
        """For each column, its share in the texts that have these numbers."""
        inside = [*chain.from_iterable(self._draws_of_text.get(at, ()) for at in numbers)]
        if not inside:
            return [None] * self.values.shape[1]
        repeats = np.bincount(inside, minlength=len(self.values))
        known, rest = repeats * self.is_answered, repeats * ~self.is_answered
        counted = known[known > 0] @ self.values[known > 0]
        shares = self._shares_of_the_rest(rest, repeats) if rest.any() else np.zeros((3, 1))
        totals = (counted + rest.sum() * shares) / len(inside)
        return [dict(zip(("share", "low", "high"), one, strict=True)) for one in totals.T.tolist()]

    def _shares_of_the_rest(self, rest: np.ndarray, repeats: np.ndarray) -> np.ndarray:
        """[3, columns]: the share among the rows with no answer, and the ends of its interval."""
        predicted = rest[rest > 0] @ self.values[rest > 0] / rest.sum()
        weights = repeats[self.sample.checked] * self._stands_for
        if not weights.any():
            share = (predicted + self._pooled_error).clip(0, 1)
            return np.array([share, np.zeros_like(share), np.ones_like(share)])
        size, error = _effective_size(weights), np.average(self.errors, 0, weights)
        spread = np.average((self.errors - error) ** 2, 0, weights) * size / max(size - 1, 1)
        # Half a mistake each way is added, since a sample may show none (Agresti and Min 2005).
        margin = _Z * np.sqrt((spread + 1 / size) * (1 / size + 1 / _effective_size(rest)))
        centre = (predicted + error).clip(0, 1)
        low, high = (centre - margin).clip(0, 1), (centre + margin).clip(0, 1)
        error += (self._pooled_error - error) * _POOLED_ROWS / (_POOLED_ROWS + size)
        return np.array([(predicted + error).clip(low, high), low, high])

    @cached_property
    def _stands_for(self) -> np.ndarray:
        """[checked], the rows outside the sample that each one of a draw's repeats stands for."""
        return 1 / self.sample.chances - 1

    @cached_property
    def _pooled_error(self) -> np.ndarray:
        repeats = np.array([len(self.sample.draws[at].places) for at in self.sample.checked])
        weights = repeats * self._stands_for
        return weights @ self.errors / (weights.sum() or 1)

    @cached_property
    def _draws_of_text(self) -> dict[int, list[int]]:
        draws: dict[int, list[int]] = {}
        for at, draw in enumerate(self.sample.draws):
            for place in draw.places:
                draws.setdefault(place.number, []).append(at)
        return draws


def _effective_size(weights: np.ndarray) -> float:
    """Kish's: the number of equal weights that would give a mean the same variance."""
    return float(weights.sum() ** 2 / (weights @ weights))


def can_estimate(sample: Sample) -> bool:
    return len(sample.checked) >= min(FEWEST_CHECKED, len(sample.draws))


def more_to_check(sample: Sample) -> int:
    """The rows that would give first estimates, or else narrow their intervals by a third."""
    checked, total = len(sample.checked), len(sample.draws)
    if not can_estimate(sample):
        return min(FIRST_CHECKED, total) - checked
    wanted = 1 / (_NARROWED**2 * (1 / checked - 1 / total) + 1 / total)
    return min(10 * math.ceil((wanted - checked) / 10), total - checked)
