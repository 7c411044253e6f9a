"""The lines of a text file of any size, with a bound on the length of each.

Unlike `read_lines`, this goes on after a line that is too long or that does not decode.
"""

import codecs
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from ..errors import InputError
from ..io.columns import Row
from ..io.files import decode, file_type, longest_record, open_bytes
from ..io.records import TableRecord
from ..io.tables import DELIMITED

_SAMPLE_BYTES = 1 << 18


class Lines:
    """Bytes that do not decode become surrogates, so that they spoil only their own record."""

    def __init__(self, stream: IO[bytes], encoding: str, max_characters: int) -> None:
        self.encoding, self.longest = encoding, longest_record(max_characters)
        self._text = io.TextIOWrapper(stream, encoding, "surrogateescape", newline="")
        self._descriptor, self._position = stream.fileno(), 0

    def __iter__(self) -> Iterator[str]:
        """A line that is too long is cut, and the rest of it is never held."""
        try:
            while line := self._text.readline(self.longest + 1):
                rest, quotes = line, 0
                while len(rest) > self.longest and not rest.endswith(("\n", "\r")):
                    rest = self._text.readline(self.longest + 1)
                    quotes += rest.count('"')
                yield line + '"' * (quotes % 2)  # A CSV reader must see whether a cell has ended.
        except UnicodeError as error:
            raise self._misread() from error

    def checked(self, record: TableRecord) -> Row:
        if len(record.raw) > self.longest:
            raise InputError(
                f"The record has more than {self.longest:,} characters. "
                "Raise the limit with --max-characters."
            )
        try:
            record.raw.encode()
        except UnicodeError as error:
            raise self._misread() from error
        return record.parse()

    def bytes_since_last(self) -> int:
        before, self._position = self._position, os.lseek(self._descriptor, 0, os.SEEK_CUR)
        return self._position - before

    def _misread(self) -> InputError:
        name = self.encoding.removesuffix("-sig")
        return InputError(f"The text is not in {name}. Name its encoding with --encoding.")


@contextmanager
def open_lines(path: str, encoding: str | None, max_characters: int) -> Iterator[Lines]:
    encoding = encoding or _encoding_of(path)
    encoding = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    with open_bytes(path) as stream:
        yield Lines(stream, encoding, max_characters)


def _encoding_of(path: str) -> str:
    sample = b""
    with suppress(InputError), open_bytes(path) as stream:  # Reading it will tell of any damage.
        sample = stream.read(_SAMPLE_BYTES)
    if sample.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "utf-16"
    lines = [line for line in sample.splitlines() if not line.isascii()]
    damaged = sum("\ufffd" in line.decode(errors="replace") for line in lines)
    # A few damaged records must not change how all the others are read.
    if file_type(path) not in DELIMITED or 2 * damaged <= len(lines):
        return "utf-8"
    whole_lines = sample[: sample.rfind(b"\n") + 1] if len(sample) == _SAMPLE_BYTES else sample
    return decode(whole_lines, None, path).encoding
