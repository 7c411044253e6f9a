"""From domain scores to labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..configuration.configuration_detnet import DetNetConfig

# Among domains that are only named, a label needs this share of the best one's lead over zero.
NEAR_THE_BEST = 0.9
# Scores are bounded by tanh, and leads are compared before it. This keeps its inverse finite.
_ALMOST_ONE = 1 - 1e-6


@dataclass(frozen=True)
class LabelRule:
    """
    Attributes:
        threshold: The score that a label must exceed.
        fallback: A text with no label takes its best domain (the paper's footnote 4).
        competes: A label must also be near the best.
        top_k: The most labels that a text may have.
    """

    threshold: float = 0.0
    fallback: bool = False
    competes: bool = False
    top_k: int | None = None

    @classmethod
    def of_model(cls, config: DetNetConfig, level: str) -> Self:
        """For a model's own domains, whose scores were trained against each other."""
        return cls(fallback=level in config.always_labelled)

    def __call__(self, scores: np.ndarray, domains: Sequence[str]) -> list[list[str]]:
        """The labels of each row of `scores` [rows, domains], best first."""
        passes = scores > self.threshold
        if self.competes:
            leads = np.arctanh(scores.clip(0, _ALMOST_ONE))
            passes &= leads >= NEAR_THE_BEST * leads.max(axis=1, keepdims=True)
        counts = passes.sum(axis=1).clip(int(self.fallback), self.top_k)
        ranked = (-scores).argsort(axis=1, kind="stable")[:, : counts.max(initial=0)]
        rows = zip(ranked.tolist(), counts.tolist(), strict=True)
        return [[domains[index] for index in order[:count]] for order, count in rows]


def choose_labels(
    scores: np.ndarray, domains: Sequence[str], threshold: float = 0.0, fallback: bool = True
) -> list[list[str]]:
    """The paper's rule: the domains above `threshold`, or else the best."""
    return LabelRule(threshold, fallback)(scores, domains)
