"""What a summary is to be about: a question or a domain."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np


@dataclass(frozen=True)
class Focus:
    """
    Attributes:
        scores: [sentences], how relevant each is, from 0 to 1.
        candidates: The positions of those that are relevant enough to be chosen.
        pull: [sentences], what each is worth for being relevant, in the unit of its merit.
        answer: The positions that are taken first, whatever their merit.
        shortfall: Why nothing is relevant enough, if nothing is.
        is_strict: Only the best candidate may bring along a sentence that is none.
    """

    scores: np.ndarray
    candidates: list[int]
    pull: np.ndarray
    answer: list[int] = field(default_factory=list)
    shortfall: str | None = None
    is_strict: bool = False

    @cached_property
    def best(self) -> int:
        return self.candidates[self.scores[self.candidates].argmax()]

    def ranked(self, positions: list[int]) -> list[int]:
        """The answer first, in its own order, and then the most relevant."""
        first = [position for position in self.answer if position in positions]
        return [*dict.fromkeys([*first, *sorted(positions, key=lambda at: -self.scores[at])])]

    def strays(self, passage: list[int]) -> bool:
        """Whether a sentence, last in `passage`, brings along more than it may."""
        return self.is_strict and passage[-1] != self.best and not self._wanted.issuperset(passage)

    @cached_property
    def _wanted(self) -> frozenset[int]:
        return frozenset(self.candidates)
