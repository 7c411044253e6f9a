"""How a job's shards are laid out, and the layouts of text: JSON Lines and CSV."""

import gzip
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from functools import partial
from typing import IO, Any, Protocol

from fsspec.compression import compr

from ..reading.columns import Row
from . import delimited
from .cells import to_json
from .result_rows import beside, spread_out

_COMPRESSIONS: dict[str | None, tuple[str, Callable[[IO[bytes]], Any]]] = {
    None: ("", lambda stream: stream),
    # With no name, which would be that of a scratch file, and at the gzip command's own level.
    "gzip": (".gz", lambda stream: gzip.GzipFile("", "wb", 6, stream, mtime=0)),
    "zstd": (".zst", partial(compr["zstd"], mode="wb")),
}


class Writer(Protocol):
    def write(self, rows: list[Row]) -> list[str | None]:
        """For each row, the reason that it was not written, or `None`."""


class Layout(Protocol):
    @property
    def suffix(self) -> str: ...

    def writer(self, stream: IO[bytes]) -> AbstractContextManager[Writer]:
        """It writes nothing at all until it has a row, so that no empty shard is stored."""


@dataclass(frozen=True, kw_only=True)
class JsonLines:
    compression: str | None = None
    kind = ".jsonl"

    @property
    def suffix(self) -> str:
        return self.kind + _COMPRESSIONS[self.compression][0]

    def writer(self, stream: IO[bytes]) -> AbstractContextManager[Writer]:
        return closing(_LinesWriter(stream, self))

    def header(self) -> bytes:
        return b""

    def lines(self, rows: list[Row]) -> bytes:
        return "".join(f"{to_json(row)}\n" for row in rows).encode()


@dataclass(frozen=True)
class Csv(JsonLines):
    """Every file has the same header: the inputs' `own` columns, and then the `added` fields."""

    own: list[str]
    added: Row
    kind = ".csv"

    def header(self) -> bytes:
        return delimited.header(list(self._cells(self.added)))

    def lines(self, rows: list[Row]) -> bytes:
        return delimited.lines(list(self._cells(self.added)), map(self._cells, rows), "The output")

    def _cells(self, row: Row) -> Row:
        own = {name: row.get(name) for name in self.own}
        return beside(own, spread_out({name: row[name] for name in self.added}))


class _LinesWriter:
    def __init__(self, stream: IO[bytes], layout: JsonLines) -> None:
        self.stream, self.layout = stream, layout
        self._opened: Any = None

    def write(self, rows: list[Row]) -> list[str | None]:
        if rows:
            if self._opened is None:
                self._opened = _COMPRESSIONS[self.layout.compression][1](self.stream)
                self._opened.write(self.layout.header())
            self._opened.write(self.layout.lines(rows))
        return [None] * len(rows)

    def close(self) -> None:
        if self._opened not in (None, self.stream):
            self._opened.close()
