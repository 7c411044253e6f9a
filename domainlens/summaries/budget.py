"""How long a summary may be."""

import math
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from ..errors import DomainLensWarning, InputError
from ..processing.words import count_words

LENGTH_OPTIONS = ("num_sentences", "max_words", "max_tokens", "ratio")
# Past this share of a ceiling, the first sentence that does not fit ends the summary: any other
# would be taken only for being short.
_FULL_ENOUGH = 0.7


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
    tokenizer: Any = None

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
        return len(self.tokenizer.encode(text))

    def fill(self, ranking: Iterable[int], sentences: Sequence[str], eligible: int) -> list[int]:
        """Take sentences from `ranking`, best first, and return them in document order."""
        chosen, too_long, used, limit = [], [], 0, self.limit(eligible)
        for index in ranking:
            size = self.size(sentences[index])
            if used + size <= limit:
                chosen.append(index)
                used += size
            elif used >= _FULL_ENOUGH * limit:
                break
            else:
                too_long.append(index)
        return sorted(chosen) or self.when_none_fits(too_long)

    def when_none_fits(self, ranking: list[int]) -> list[int]:
        """A reader would rather have too many words than none, but a model cannot take more."""
        if not ranking:
            return []
        outcome = "empty" if self.max_tokens else "the best one, whole"
        ceiling = f"{self.max_tokens or self.max_words} {self.unit}"
        message = f"No sentence fits in {ceiling}, so the summary is {outcome}."
        warnings.warn(message, DomainLensWarning, stacklevel=2)
        return [] if self.max_tokens else ranking[:1]
