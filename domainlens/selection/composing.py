"""Build a summary greedily, each sentence for what it adds and with what it needs to be read."""

import heapq
import warnings
from dataclasses import dataclass
from functools import cache
from statistics import fmean

import numpy as np

from ..errors import DomainLensWarning
from .budget import FULL_ENOUGH, Budget
from .coverage import Coverage
from .eligibility import leans_back, reads_poorly, wording
from .pool import Pool
from .relevance import Focus

# What a sentence loses for reading poorly, or for lacking the one that it leans on. It is more
# than lies between a good sentence and a dull one, and less than a clear answer to a query gains.
_FAULT_COST = 10.0
_MOST_CONTEXT, _CONTEXT_COST = 2, 0.5


@dataclass(frozen=True)
class Merit:
    """What each sentence of a pool is worth, in expected matches with a reference summary.

    Attributes:
        coverage: The part that shrinks as the summary grows.
        bonuses: [sentences], the part that does not.
        most_overlap: A sentence with more of its words in the summary already is left out.
    """

    coverage: Coverage
    bonuses: np.ndarray
    most_overlap: float = 1.0


@dataclass(frozen=True)
class _Offer:
    """A sentence, last in `passage`, with those before it that it brings along."""

    value: float
    passage: list[int]
    has_fault: bool


def compose(pool: Pool, merit: Merit, budget: Budget, focus: Focus | None = None) -> list[int]:
    """The positions of a summary's sentences, in the order in which they were chosen."""
    draft = _Draft(pool, merit, budget)
    if focus is None:
        draft.fill(pool.eligible, np.zeros(len(pool)))
    else:
        draft.fill(focus.candidates, focus.pull)
        if draft.chosen and draft.size(focus.best) > draft.limit:
            message = (
                f"The most relevant sentence has {draft.size(focus.best)} {budget.unit}, so a "
                f"summary of {draft.limit} leaves it out. Ask for a longer one."
            )
            warnings.warn(message, DomainLensWarning, stacklevel=2)
    return draft.chosen or budget.when_none_fits(draft.too_long)


class _Draft:
    """A summary so far, and the sentences that were passed over as too long for it."""

    def __init__(self, pool: Pool, merit: Merit, budget: Budget) -> None:
        self.pool, self.merit = pool, merit
        self.room = self.limit = budget.limit(len(pool.eligible))
        self.chosen: list[int] = []
        self.too_long: list[int] = []
        self.wordings: dict[bytes, int] = {}
        self.size = cache(lambda position: budget.size(pool.line(position)))
        self.is_poor = cache(lambda position: reads_poorly(*pool.sentence(position)))

    def fill(self, candidates: list[int], pull: np.ndarray) -> None:
        """Values only shrink as the summary grows, so only the leader's is worked out again.

        Args:
            pull: [sentences], what each is worth for being relevant. Unlike its merit, this is
                not averaged with that of the sentences that it brings along.
        """
        worth = (self.merit.coverage.first_gains + self.merit.bonuses + pull)[candidates]
        ceilings = dict(zip(candidates, worth.tolist(), strict=True))
        queue = [(-ceiling, position) for position, ceiling in ceilings.items()]
        heapq.heapify(queue)
        while queue:
            _, position = heapq.heappop(queue)
            if self._has_said(position):
                continue
            offer = self._offer(position)
            entry = -(offer.value + float(pull[position])), position
            if queue and entry > queue[0]:
                heapq.heappush(queue, entry)
            elif self.size(position) > self.room:
                if self.chosen and self.limit - self.room >= FULL_ENOUGH * self.limit:
                    return
                self.too_long.append(position)
            elif not (offer.has_fault and self.too_long and self.chosen):  # Only a stopgap.
                self._add(offer.passage)
                if not self.room:
                    return
                if position + 1 in ceilings:  # It may have been waiting for this one.
                    heapq.heappush(queue, (-ceilings[position + 1], position + 1))

    def _has_said(self, position: int) -> bool:
        is_echo = self.merit.coverage.overlap(position) > self.merit.most_overlap
        return is_echo or self._wording(position) in self.wordings

    def _offer(self, position: int) -> _Offer:
        """The sentence with its context, or alone if that is worth more or is all that fits."""
        own, is_poor = self._value(position), self.is_poor(position)
        context = self._context(position)
        if context == []:
            return _Offer(own, [position], is_poor)
        alone = _Offer(own - _FAULT_COST, [position], has_fault=True)
        if context is None or sum(map(self.size, [*context, position])) > self.room:
            return alone
        shared = min(fmean([*map(self._value, context), own]), own) - _CONTEXT_COST * len(context)
        return _Offer(shared, [*context, position], is_poor) if shared > alone.value else alone

    def _add(self, passage: list[int]) -> None:
        for position in passage:
            self.chosen.append(position)
            self.wordings[self._wording(position)] = position
            self.room -= self.size(position)
            self.merit.coverage.add(position)

    def _value(self, position: int) -> float:
        value = self.merit.coverage.gain(position) + float(self.merit.bonuses[position])
        return value - _FAULT_COST * self.is_poor(position)

    def _context(self, position: int) -> list[int] | None:
        """The sentences that must be added before this one, or `None` if they cannot be."""
        document, index = self.pool.sentence(position)
        context: list[int] = []
        while leans_back(document, index):
            position, index = position - 1, index - 1
            if self.wordings.get(self._wording(position)) == position:
                break
            is_usable = document.units[index].is_content and not self._has_said(position)
            if not is_usable or len(context) == _MOST_CONTEXT:
                return None
            context.insert(0, position)
        return context

    def _wording(self, position: int) -> bytes:
        document, index = self.pool.sentence(position)
        return wording(document.sentences[index])
