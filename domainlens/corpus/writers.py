"""Write a shard's rows as JSON Lines or Parquet."""

import base64
import json
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import pyarrow
from pyarrow import parquet

from ..io.columns import Row

_ROW_GROUP_BYTES = 1 << 22
_UNFIT = (pyarrow.ArrowException, ValueError, OverflowError)


@dataclass(frozen=True)
class Columns:
    """The schema of every Parquet file of a job, and the columns whose values become text."""

    schema: Any
    as_json: frozenset[str]
    as_text: frozenset[str]

    def are_those_of(self, file: Path) -> bool:
        stored = pyarrow.BufferOutputStream()  # Parquet changes some types as it stores them.
        parquet.write_metadata(self.schema, stored)
        return parquet.read_schema(pyarrow.BufferReader(stored.getvalue())) == parquet.read_schema(
            file
        )


def to_json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=_json_value)
    for separator in "\x85\u2028\u2029":  # Some readers end a line at these.
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text.encode(errors="backslashreplace").decode()  # JSON's escape, for lone surrogates.


def _json_value(value: Any) -> Any:
    if isinstance(value, pyarrow.Scalar):  # It has nanoseconds somewhere.
        if value.is_valid and value.type.num_fields:
            return dict(value) if isinstance(value, pyarrow.StructScalar) else list(value.values)
        is_exact = not value.is_valid or "[ns" not in str(value.type)
        return value.as_py() if is_exact else value.cast("string").as_py().replace(" ", "T")
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def _as_text(value: Any) -> str:
    return to_json(value) if isinstance(value, dict | list) else str(_json_value(value))


class JsonLinesWriter:
    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream

    def write(self, rows: list[Row]) -> list[str | None]:
        """For each row, the reason that it was not written, or `None`."""
        self.stream.writelines(f"{to_json(row)}\n".encode() for row in rows)
        return [None] * len(rows)

    def close(self) -> None:
        self.stream.flush()


class ParquetWriter:
    def __init__(self, stream: IO[bytes], columns: Columns) -> None:
        self.stream, self.columns = stream, columns
        self._names = set(columns.schema.names)
        self._writer: Any = None
        self._waiting: list[Any] = []
        self._waiting_bytes = 0

    def write(self, rows: list[Row]) -> list[str | None]:
        """For each row, the reason that it was not written, or `None`."""
        if not rows:
            return []
        try:
            table = pyarrow.Table.from_pylist(list(map(self._fitted, rows)), self.columns.schema)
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
        forms = ((self.columns.as_json, to_json), (self.columns.as_text, _as_text))
        return row | {
            name: form(row[name])
            for names, form in forms
            for name in names
            if row.get(name) is not None
        }

    def _flush(self) -> None:
        if self._waiting:
            self._writer = self._writer or parquet.ParquetWriter(self.stream, self.columns.schema)
            self._writer.write_table(pyarrow.concat_tables(self._waiting))
            self._waiting, self._waiting_bytes = [], 0
