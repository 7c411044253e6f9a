"""Choose how much domains compete, and a threshold for each, to make the best labels."""

from dataclasses import dataclass

import numpy as np
import torch

from ..modeling.detnet_fitted import less_rivals

# From domains that are independent to domains that exclude each other.
_RIVALRIES = (0.0, 0.25, 0.5, 0.75, 1.0)
# With fewer texts a domain than this, and none in two, domains are taken to exclude each other.
_TOO_FEW_TO_CHOOSE = 4
# A domain with this many texts gets a threshold halfway between its own best and the common one.
_FEW_TEXTS = 20
# How many evenly spaced thresholds are tried.
_CANDIDATES = 256
# Thresholds whose F1 is within this of the best are as good as it.
_AS_GOOD = 0.005
# Where scores tell little, F1 is best if everything is labelled. So the labels that are given
# may be at most this many times those that the texts have.
_MOST_LABELS = 1.25


@dataclass(frozen=True)
class Calibration:
    rivalry: float
    thresholds: np.ndarray
    macro_f1: float


def calibrate(scores: np.ndarray, shares: np.ndarray, weights: np.ndarray) -> Calibration:
    """`scores` is [texts, domains], each from a fit that left its text out."""
    is_plain = len(shares) < _TOO_FEW_TO_CHOOSE * shares.shape[1] and shares.sum(axis=1).max() <= 1
    rivalries = _RIVALRIES[-1:] if is_plain else _RIVALRIES
    tried = (_calibration(rivalry, scores, shares, weights) for rivalry in rivalries)
    return max(tried, key=lambda calibration: calibration.macro_f1)


def _calibration(
    rivalry: float, scores: np.ndarray, shares: np.ndarray, weights: np.ndarray
) -> Calibration:
    margins = less_rivals(torch.from_numpy(scores), rivalry).numpy()
    candidates = np.linspace(margins.min() - 1e-3, margins.max() + 1e-3, _CANDIDATES + 1)
    steps = ((margins - candidates[0]) / (candidates[1] - candidates[0])).astype(np.int32)
    cells = (steps * margins.shape[1] + np.arange(margins.shape[1], dtype=np.int32)).ravel()

    def above(values: np.ndarray) -> np.ndarray:
        """[candidates, domains], the sum of `values` over the texts that pass each candidate."""
        totals = np.bincount(cells, values.ravel(), len(candidates) * margins.shape[1])
        return totals.reshape(len(candidates), -1)[::-1].cumsum(axis=0)[::-1]

    right = above(shares * weights[:, None])
    found = above(np.broadcast_to(weights[:, None], shares.shape))
    sizes = right[0]
    f1 = 2 * right / (found + sizes).clip(min=1e-9)
    common = _middle_of_best(f1.mean(axis=1, keepdims=True))
    chosen = (sizes * _middle_of_best(f1) + _FEW_TEXTS * common) / (sizes + _FEW_TEXTS)
    chosen, domains = chosen.round().astype(int), np.arange(len(chosen))
    while found[chosen, domains].sum() > _MOST_LABELS * sizes.sum() and chosen.min() < _CANDIDATES:
        chosen = (chosen + 1).clip(max=_CANDIDATES)
    macro_f1 = f1[chosen, domains].mean()
    return Calibration(rivalry, candidates[chosen].astype(np.float32), float(macro_f1))


def _middle_of_best(f1: np.ndarray) -> np.ndarray:
    """For each column, the mean of the rows that are all but the best: the middle of a gap."""
    near = f1 >= f1.max(axis=0) - _AS_GOOD
    return np.arange(len(f1)) @ near / near.sum(axis=0)
