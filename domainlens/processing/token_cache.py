"""Tokenise each distinct run of non-space characters once.

Most of a text's words have been seen before, and tokenising is most of a static model's work.
"""

import re
from array import array
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

# The most runs of characters that are kept, which take about 35 MB. A full cache starts again, so
# that a long-lived pipeline does not grow.
_CAPACITY = 200_000
# Some of what BERT's tokenizer makes tokens of their own: ASCII's punctuation, dashes and quotes.
_PUNCTUATION = r"!-/:-@\[-`{-~\u2010-\u2015\u2018-\u201f"
_PIECE = re.compile(f"[^{_PUNCTUATION}]+|.")


def can_cache(backend: Any) -> bool:
    """Whether a tokenizer is like BERT's, which never looks across a space or punctuation."""
    return (
        isinstance(backend.pre_tokenizer, BertPreTokenizer)
        and isinstance(backend.normalizer, BertNormalizer)
        and all(token.special for token in backend.get_added_tokens_decoder().values())
    )


class _Memo(dict[str, bytes]):
    """Works out what it lacks. What it has is found without running any Python."""

    work: Callable[[str], bytes]

    def __missing__(self, text: str) -> bytes:
        self[text] = ids = self.work(text)
        return ids


class TokenCache:
    """Remembers runs, such as `(court's`, and the pieces that they are made of."""

    def __init__(self) -> None:
        self._runs, self._pieces = _Memo(), _Memo()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A copy starts empty."""
        return TokenCache, ()

    def clear(self) -> None:
        self._runs.clear()
        self._pieces.clear()

    def encode(
        self, sentences: Iterable[str], backend: Any, spelt: Callable[[str], str]
    ) -> list[bytes]:
        """Each sentence's ids, as the bytes of an array of C ints.

        Args:
            spelt: Gives a run as the tokenizer should see it, and leaves a word in ASCII as it is.
        """
        if len(self._runs) > _CAPACITY:
            self.clear()
        of_run, of_piece, join = self._runs.__getitem__, self._pieces.__getitem__, b"".join
        fold = str.lower if backend.normalizer.lowercase else str

        def run_ids(run: str) -> bytes:
            if run.isascii() and run.isalnum():
                return of_piece(fold(run))
            return join(map(of_piece, _PIECE.findall(spelt(run))))

        self._runs.work = run_ids
        self._pieces.work = partial(_piece_ids, backend, backend.model, fold)
        return [join(map(of_run, sentence.split())) for sentence in sentences]


def _piece_ids(backend: Any, model: Any, fold: Callable[[str], str], piece: str) -> bytes:
    """A word in ASCII goes straight to the vocabulary, which takes a tenth of the time."""
    if piece.isascii() and piece.isalnum():
        return array("i", [token.id for token in model.tokenize(fold(piece))]).tobytes()
    return array("i", backend.encode(piece, add_special_tokens=False).ids).tobytes()
