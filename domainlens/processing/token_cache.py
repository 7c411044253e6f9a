"""Tokenise each distinct run of non-space characters once.

Most of a text's words have been seen before, and tokenising is most of a static model's work.
"""

from collections.abc import Callable, Sequence
from itertools import chain

# About 15 MB. When it is full it starts again, so that a long-lived pipeline does not grow.
_CAPACITY = 100_000


class TokenCache:
    """Exact for a tokenizer that never looks across a space, as BERT's does not."""

    def __init__(self) -> None:
        self.known: dict[str, bytes] = {}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A copy starts empty."""
        return TokenCache, ()

    def encode(
        self, sentences: Sequence[str], tokenise: Callable[[list[str]], list[bytes]]
    ) -> list[bytes]:
        """Each sentence's ids, as the bytes of an array of C ints."""
        if len(self.known) > _CAPACITY:
            self.known = {}
        known, runs = self.known, [sentence.split() for sentence in sentences]
        new = list(set(chain.from_iterable(runs)).difference(known))
        known.update(zip(new, tokenise(new), strict=True))
        return [b"".join(map(known.__getitem__, sentence)) for sentence in runs]
