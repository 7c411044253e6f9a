"""Read the rows of a table file, with their values untouched."""

import codecs
from collections.abc import Collection, Iterator
from pathlib import Path

from ..errors import InputError
from ..processing.document import MAX_CHARACTERS
from .columns import Row
from .delimited import delimited_records
from .files import check_exists, file_type, longest_record, open_bytes, read_lines
from .json_tables import json_array_records, json_line_records
from .records import TableRecord
from .workbooks import workbook_records

JSON_LINES, DELIMITED = (".jsonl", ".ndjson"), (".csv", ".tsv")
TABLE_TYPES = (*JSON_LINES, ".json", *DELIMITED, ".xlsx", ".parquet")


def is_table(path: str | Path) -> bool:
    return file_type(path) in TABLE_TYPES


def table_type(path: str | Path) -> str:
    """`file_type`, but `.jsonl` for JSON Lines named `.json`, as in C4 and Dolma."""
    if (kind := file_type(path)) != ".json":
        return kind
    with open_bytes(path) as stream:
        first = stream.readline(MAX_CHARACTERS).removeprefix(codecs.BOM_UTF8).strip()
    return ".jsonl" if first.startswith(b"{") and first.endswith(b"}") else kind


def read_table(
    path: str | Path,
    columns: Collection[str],
    encoding: str | None = None,
    max_characters: int = MAX_CHARACTERS,
) -> Iterator[Row]:
    """Yield a table's rows.

    Args:
        columns: Names of which the header holds at least one. They tell it from a title above it,
            and tell which delimiter the file uses.
        max_characters: The limit for a document. A record far above it is refused unread.
    """
    check_exists(path)
    if file_type(path) == ".parquet":
        return _parquet(path)
    return (record.row(path) for record in table_records(path, columns, encoding, max_characters))


def table_records(
    path: str | Path, columns: Collection[str], encoding: str | None, max_characters: int
) -> Iterator[TableRecord]:
    """The records of any table but Parquet, whose rows need no parsing."""
    kind = table_type(path)
    if kind in JSON_LINES:
        return json_line_records(read_lines(path, encoding, max_characters))
    if kind == ".json":
        return json_array_records(path, encoding, max_characters)
    if kind in DELIMITED:
        lines = read_lines(path, encoding, max_characters)
        return delimited_records(lines, path, columns, longest_record(max_characters))
    if kind == ".xlsx":
        return workbook_records(path, columns)
    raise InputError(f"{path} is not a table. Tables end in {', '.join(TABLE_TYPES)}.")


def _parquet(path: str | Path) -> Iterator[Row]:
    import pyarrow
    from pyarrow import parquet

    try:
        for batch in parquet.ParquetFile(path).iter_batches(batch_size=256):
            yield from batch.to_pylist()
    except pyarrow.ArrowInvalid as error:
        raise InputError(f"{path} is not a whole Parquet file: {error}") from error
