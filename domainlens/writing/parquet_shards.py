"""A job's shards as Parquet."""

from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import pyarrow
from pyarrow import parquet

from ..reading.columns import Row
from .cells import to_json, to_text
from .shards import Writer

_ROW_GROUP_BYTES = 1 << 22
_UNFIT = (pyarrow.ArrowException, ValueError, OverflowError)


@dataclass(frozen=True)
class Parquet:
    """The schema of every file, and the columns whose values become text."""

    schema: Any
    as_json: frozenset[str]
    as_text: frozenset[str]
    compression: str | None = None
    suffix = ".parquet"

    def writer(self, stream: IO[bytes]) -> AbstractContextManager[Writer]:
        return closing(_ParquetWriter(stream, self))

    def is_that_of(self, file: Path) -> bool:
        stored = pyarrow.BufferOutputStream()  # Parquet changes some types as it stores them.
        parquet.write_metadata(self.schema, stored)
        ours = parquet.read_schema(pyarrow.BufferReader(stored.getvalue()))
        return ours == parquet.read_schema(file)


class _ParquetWriter:
    def __init__(self, stream: IO[bytes], layout: Parquet) -> None:
        self.stream, self.layout = stream, layout
        self._names = set(layout.schema.names)
        self._writer: Any = None
        self._waiting: list[Any] = []
        self._waiting_bytes = 0

    def write(self, rows: list[Row]) -> list[str | None]:
        if not rows:
            return []
        try:
            table = pyarrow.Table.from_pylist(list(map(self._fitted, rows)), self.layout.schema)
        except _UNFIT as error:
            if len(rows) == 1:
                return [f"Parquet cannot hold the row ({error}). Use --format jsonl."]
            return [reason for row in rows for reason in self.write([row])]
        self._waiting.append(table)
        self._waiting_bytes += table.nbytes
        if self._waiting_bytes >= _ROW_GROUP_BYTES:
            self._flush()
        return [None] * len(rows)

    def close(self) -> None:
        self._flush()
        if self._writer is not None:
            self._writer.close()

    def _fitted(self, row: Row) -> Row:
        if unknown := row.keys() - self._names:  # Arrow would drop them silently.
            raise ValueError(f"no column can be called {min(unknown)!r}")
        forms = ((self.layout.as_json, to_json), (self.layout.as_text, to_text))
        return row | {
            name: form(row[name])
            for names, form in forms
            for name in names
            if row.get(name) is not None
        }

    def _flush(self) -> None:
        if self._waiting:
            self._writer = self._writer or parquet.ParquetWriter(
                self.stream, self.layout.schema, compression=self.layout.compression or "snappy"
            )
            self._writer.write_table(pyarrow.concat_tables(self._waiting))
            self._waiting, self._waiting_bytes = [], 0
