"""Read a table entry by entry, going on past the bad ones.

datatrove's own readers drop rows that are empty or malformed, and reshape `id` and `metadata`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import pyarrow
from pyarrow import parquet

from ..errors import InputError
from ..io.columns import Row
from ..io.delimited import delimited_records
from ..io.files import file_type
from ..io.json_tables import json_line_records
from ..io.records import refusal
from ..io.tables import DELIMITED, JSON_LINES, table_records, table_type
from .lines import open_lines
from .writers import to_json

_PARQUET_BATCH = 64


@dataclass(frozen=True)
class Reading:
    text_column: str
    encoding: str | None
    max_characters: int


@dataclass(slots=True)
class Entry:
    """A record, not yet parsed, so that passing over another worker's records costs little.

    Args:
        size: Roughly its characters. Shards are cut by it.
        stored: The bytes of the file that were read for it. Progress is counted in them.
        parse: Gives the row, or raises `InputError` with the reason that there is none.
        raw: Its text, in a format that has any.
    """

    unit: str
    number: int
    size: int
    stored: float
    parse: Callable[[], Row]
    raw: str | None = None


def read_entries(path: str, reading: Reading) -> Iterator[Entry]:
    """Lines and rows count from 1. A file that breaks off ends with an entry that says so."""
    unit, number = "line", 0
    try:
        if (kind := table_type(path)) in (*JSON_LINES, *DELIMITED):
            read = _text
        else:
            unit, read = "row", _parquet if kind == ".parquet" else _whole_table
        for entry in read(path, reading):
            number = entry.number
            yield entry
    except InputError as error:
        yield Entry(unit, number + 1, 0, 0, refusal(f"Nothing from here on was read: {error}"))


def _text(path: str, reading: Reading) -> Iterator[Entry]:
    with open_lines(path, reading.encoding, reading.max_characters) as lines:
        if file_type(path) in DELIMITED:
            column = reading.text_column
            records = delimited_records(lines, path, [column], lines.longest, must_reach=column)
        else:
            records = json_line_records(lines)
        for record in records:
            stored, parse = lines.bytes_since_last(), partial(lines.checked, record)
            yield Entry("line", record.number, len(record.raw), stored, parse, record.raw)


def open_parquet(path: str) -> Any:
    try:
        # Without these two, a whole row group is read at once, and it may be the whole file.
        return parquet.ParquetFile(path, pre_buffer=False, buffer_size=1 << 20)
    except (pyarrow.ArrowInvalid, OSError) as error:
        if getattr(error, "errno", None):
            raise
        raise InputError(f"{path} is not a whole Parquet file: {error}") from error


def _parquet(path: str, reading: Reading) -> Iterator[Entry]:
    with open_parquet(path) as file:
        stored, number = Path(path).stat().st_size / max(file.metadata.num_rows, 1), 0
        for group in range(file.num_row_groups):
            last = number + file.metadata.row_group(group).num_rows
            try:
                for batch in file.iter_batches(_PARQUET_BATCH, [group], use_threads=False):
                    size, rows = batch.nbytes // len(batch) + 1, cache(partial(_rows, batch))
                    for at in range(len(batch)):
                        number += 1
                        yield Entry("row", number, size, stored, partial(_row, batch, rows, at))
            except (pyarrow.ArrowInvalid, OSError) as error:
                if getattr(error, "errno", None):  # The disk's fault, which a rerun may not meet.
                    raise
                damaged = refusal(f"The row is in a damaged part of the file: {error}")
                for lost in range(number + 1, last + 1):
                    yield Entry("row", lost, 1, stored, damaged)
                number = last


def _rows(batch: Any) -> list[Row] | None:
    try:
        return batch.to_pylist()
    except (ValueError, OverflowError):
        return None


def _row(batch: Any, rows: Callable[[], list[Row] | None], at: int) -> Row:
    try:
        return whole[at] if (whole := rows()) else batch.slice(at, 1).to_pylist()[0]
    except (ValueError, OverflowError) as error:
        raise InputError(f"The row has a value that cannot be read: {error}") from error


def _whole_table(path: str, reading: Reading) -> Iterator[Entry]:
    """The formats that cannot be read in pieces, such as a JSON array."""
    columns = [reading.text_column, "sentences"]
    records = list(table_records(path, columns, reading.encoding, reading.max_characters))
    stored = Path(path).stat().st_size / max(len(records), 1)
    for number, record in enumerate(records, start=1):
        try:
            raw = to_json(record.parse())
        except InputError:
            raw = to_json(record.raw)
        yield Entry("row", number, len(raw), stored, partial(record.row, path), raw)
