"""The paired approximate randomization test (Noreen 1989)."""

from collections.abc import Callable

import numpy as np

from ..errors import InputError


def approximate_randomization(
    outputs_a: np.ndarray,
    outputs_b: np.ndarray,
    statistic: Callable[[np.ndarray], float],
    trials: int = 1000,
    seed: int = 0,
) -> float:
    """The two-sided p-value of the gap between two systems, never below 1 / (trials + 1).

    Args:
        outputs_a: One system's outputs, a row an example.
        outputs_b: The other's, for the same examples in the same order.
        statistic: Scores such an array. Rows keep their places, so it may hold the references.
        trials: How many times to swap each pair of rows at random.
        seed: The same seed gives the same swaps.
    """
    a, b = np.asarray(outputs_a), np.asarray(outputs_b)
    if a.shape != b.shape or not a.ndim or not len(a):
        raise InputError(
            f"The outputs must be paired and not empty, but have shapes {a.shape} and {b.shape}."
        )
    if trials < 1:
        raise InputError(f"The number of trials must be at least 1, not {trials}.")
    scores = statistic(a), statistic(b)
    if not np.isfinite(scores).all():
        raise InputError(f"The statistic must be finite, but gave {scores[0]} and {scores[1]}.")
    # A tie must count even where rounding has put it just below the observed gap.
    observed = abs(scores[0] - scores[1]) - 1e-12 * max(map(abs, scores))
    generator = np.random.default_rng(seed)
    as_large = 0
    for _ in range(trials):
        swap = (generator.random(len(a)) < 0.5).reshape(-1, *[1] * (a.ndim - 1))
        gap = statistic(np.where(swap, b, a)) - statistic(np.where(swap, a, b))
        as_large += bool(abs(gap) >= observed)
    return (as_large + 1) / (trials + 1)
