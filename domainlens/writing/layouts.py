"""A layout is a format with its columns settled, so that rows can be written a batch at a time."""

import gzip
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from functools import partial
from typing import IO, ClassVar, Protocol

from fsspec.compression import compr

from ..reading.columns import Row

_COMPRESSIONS: dict[str | None, tuple[str, Callable[[IO[bytes]], IO[bytes] | gzip.GzipFile]]] = {
    None: ("", lambda stream: stream),
    # With no name, which would be that of a scratch file, and at the gzip command's own level.
    "gzip": (".gz", lambda stream: gzip.GzipFile("", "wb", 6, stream, mtime=0)),
    "zstd": (".zst", partial(compr["zstd"], mode="wb")),
}


class Writer(Protocol):
    def write(self, rows: Sequence[Row]) -> list[str | None]:
        """For each row, the reason that it was not written, or `None`."""


class Layout(Protocol):
    @property
    def suffix(self) -> str: ...

    def writer(self, stream: IO[bytes]) -> AbstractContextManager[Writer]:
        """It writes nothing at all until it has a row, so that no empty file is stored."""


@dataclass(frozen=True, kw_only=True)
class Lines:
    """A layout of text: a header, and then a line for each row."""

    compression: str | None = None
    kind: ClassVar[str]

    @property
    def suffix(self) -> str:
        return self.kind + _COMPRESSIONS[self.compression][0]

    def writer(self, stream: IO[bytes]) -> AbstractContextManager[Writer]:
        return closing(_LinesWriter(stream, self))

    def header(self) -> bytes:
        return b""

    def lines(self, rows: Sequence[Row]) -> bytes:
        raise NotImplementedError


class _LinesWriter:
    def __init__(self, stream: IO[bytes], layout: Lines) -> None:
        self.stream, self.layout = stream, layout
        self._opened: IO[bytes] | gzip.GzipFile | None = None

    def write(self, rows: Sequence[Row]) -> list[str | None]:
        if rows:
            if self._opened is None:
                self._opened = _COMPRESSIONS[self.layout.compression][1](self.stream)
                self._opened.write(self.layout.header())
            self._opened.write(self.layout.lines(rows))
        return [None] * len(rows)

    def close(self) -> None:
        if self._opened is not None and self._opened is not self.stream:
            self._opened.close()
