"""How long a summary may be."""

import math
import warnings
from collections.abc import Callable, Iterable, Sequence, Sized
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real
from typing import Protocol

from ..errors import DomainLensWarning, InputError
from ..processing.words import count_words

LENGTH_OPTIONS = ("num_sentences", "max_words", "max_tokens", "ratio")
# For a fixed ranking, such as Lead's. See `Room`.
_FULL_ENOUGH = 0.7


class Tokenizer(Protocol):
    def encode(self, text: str, /) -> Sized: ...


@dataclass(frozen=True)
class Budget:
    """Exactly one of: a number of sentences, a share of them, or a ceiling on words or tokens.

    Attributes:
        tokenizer: What counts `max_tokens`: anything whose `encode(text)` gives the tokens.
    """

    num_sentences: int | None = None
    max_words: int | None = None
    ratio: float | None = None
    max_tokens: int | None = None
    tokenizer: Tokenizer | None = None

    def __post_init__(self) -> None:
        given = [name for name in LENGTH_OPTIONS if getattr(self, name) is not None]
        if len(given) != 1:
            raise InputError(f"Give one length option, not {' and '.join(given) or 'none'}.")
        [name] = given
        value = getattr(self, name)
        if name == "ratio":
            if not (isinstance(value, Real) and 0 < float(value) <= 1):
                raise InputError(f"ratio must be above 0 and at most 1, not {value!r}.")
        elif not isinstance(value, Integral) or int(value) < 1:
            raise InputError(f"{name} must be a whole number of at least 1, not {value!r}.")
        can_encode = hasattr(self.tokenizer, "encode") and not isinstance(self.tokenizer, str)
        if name == "max_tokens" and not can_encode:
            raise InputError(
                "max_tokens needs tokenizer=, the loaded tokenizer that is to count them, "
                "such as AutoTokenizer.from_pretrained(name)."
            )

    @property
    def unit(self) -> str:
        return "tokens" if self.max_tokens else "words" if self.max_words else "sentences"

    def limit(self, eligible: int) -> int:
        """The most units in a summary. `eligible` is the number that `ratio` is a share of."""
        if self.max_tokens:
            return self.max_tokens - self._tokens("")
        if self.ratio:  # Rounded first, since 0.07 * 100 is a little over 7 in floating point.
            return max(math.ceil(round(self.ratio * eligible, 9)), 1)
        return self.max_words or self.num_sentences or 0

    def size(self, line: str) -> int:
        """The units that a line of the summary takes."""
        if self.max_tokens:  # The line break is a token, and may change how the next word is cut.
            return max(self._tokens(line), self._tokens(f"\n{line}")) - self._tokens("")
        return count_words(line) if self.max_words else 1

    def _tokens(self, text: str) -> int:
        """With the markers that the tokenizer puts around any text, even an empty one."""
        assert self.tokenizer is not None
        return len(self.tokenizer.encode(text))

    def fill(self, ranking: Iterable[int], sentences: Sequence[str], eligible: int) -> list[int]:
        """Take sentences from `ranking`, best first, and return them in document order."""
        room = Room(self, eligible, sentences.__getitem__, _FULL_ENOUGH)
        for index in ranking:
            if room.fits(index):
                room.take(index)
            elif not room.pass_over(index):
                break
        return sorted(room.summary())


class Room:
    """A budget as it fills.

    Args:
        line: Gives the text of the sentence at a position.
        full_enough: Past this share of the limit, the first sentence that does not fit ends the
            summary: any other would be taken only for being short.
    """

    def __init__(
        self, budget: Budget, eligible: int, line: Callable[[int], str], full_enough: float
    ) -> None:
        self.budget, self.full_enough = budget, full_enough
        self.left = self.limit = budget.limit(eligible)
        self.size = cache(lambda position: budget.size(line(position)))
        self.chosen: list[int] = []
        self.too_long: list[int] = []

    def fits(self, *positions: int) -> bool:
        return sum(map(self.size, positions)) <= self.left

    def take(self, position: int) -> None:
        self.chosen.append(position)
        self.left -= self.size(position)

    def pass_over(self, position: int) -> bool:
        """Leave out a sentence that does not fit. Returns whether to look for a shorter one."""
        if self.chosen and self.limit - self.left >= self.full_enough * self.limit:
            return False
        self.too_long.append(position)
        return True

    def summary(self) -> list[int]:
        """A reader would rather have too many words than none, but a model cannot take more."""
        if self.chosen or not self.too_long:
            return self.chosen
        budget = self.budget
        outcome = "empty" if budget.max_tokens else "the best one, whole"
        ceiling = f"{budget.max_tokens or budget.max_words} {budget.unit}"
        message = f"No sentence fits in {ceiling}, so the summary is {outcome}."
        warnings.warn(message, DomainLensWarning, stacklevel=2)
        return [] if budget.max_tokens else self.too_long[:1]
