"""Bootstrap confidence intervals, and macro-F1 in a form that can be resampled."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import stats

from domainlens.errors import InputError


@dataclass(frozen=True)
class Interval:
    """An estimate with its 95% interval. A format such as `+.1f` applies to all three."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


def bootstrap(
    statistic: Callable[..., float], *samples: np.ndarray, trials: int = 1000, seed: int = 0
) -> Interval:
    """The percentile interval of `statistic(*samples)`.

    Each sample's rows are redrawn independently of the other samples'. So paired systems go in
    the columns of one sample, and a document's sentences in one row.
    """
    if not samples or not all(len(sample) for sample in samples):
        raise InputError("A bootstrap needs samples that are not empty.")
    generator = np.random.default_rng(seed)
    estimates = [
        statistic(*(one[generator.integers(len(one), size=len(one))] for one in samples))
        for _ in range(trials)
    ]
    low, high = np.percentile(estimates, [2.5, 97.5])
    return Interval(float(statistic(*samples)), float(low), float(high))


def seed_mean(statistic: Callable[..., float], *samples: np.ndarray) -> float:
    """The mean of `statistic` over the training seeds, in samples of [rows, seeds, ...]."""
    return float(np.mean(_by_seed(statistic, samples)))


def across_seeds(statistic: Callable[..., float], *samples: np.ndarray) -> Interval:
    """The `seed_mean`, in an interval for other test documents and other seeds together.

    The bootstrap's margin and Student's, of the seeds' own figures, are added in quadrature.
    Redrawing the seeds too would understate their spread, since there are so few.
    """
    rows = bootstrap(partial(seed_mean, statistic), *samples)
    figures = _by_seed(statistic, samples)
    if len(figures) == 1:
        return rows
    margin = stats.t.ppf(0.975, len(figures) - 1) * stats.sem(figures)
    below, above = np.hypot([rows.value - rows.low, rows.high - rows.value], margin).tolist()
    return Interval(rows.value, rows.value - below, rows.value + above)


def _by_seed(statistic: Callable[..., float], samples: Sequence[np.ndarray]) -> list[float]:
    return list(map(statistic, *(sample.swapaxes(0, 1) for sample in samples)))


def label_counts(
    predictions: Iterable[Collection[str]],
    references: Iterable[Collection[str]],
    domains: Sequence[str],
) -> np.ndarray:
    """[3, domains]: how many labels of one document's items are right, found and wanted."""
    counts = np.zeros((3, len(domains)), np.int64)
    for predicted, reference in zip(predictions, references, strict=True):
        found, wanted = (np.array([d in one for d in domains]) for one in (predicted, reference))
        counts += found & wanted, found, wanted
    return counts


def macro_f1(counts: np.ndarray) -> float:
    """In percent, from the `label_counts` of each document, over the domains that are wanted."""
    right, found, wanted = counts.sum(axis=0)
    occurs = wanted > 0
    return float(np.mean(200 * right[occurs] / (found + wanted)[occurs])) if occurs.any() else 0.0
