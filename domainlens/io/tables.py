"""Read the rows of a table file, with their values untouched."""

import codecs
import json
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..processing.document import MAX_CHARACTERS
from .columns import Row
from .files import check_exists, file_type, open_bytes, read_lines
from .spreadsheets import read_delimited, read_workbook

JSON_LINES, DELIMITED = (".jsonl", ".ndjson"), (".csv", ".tsv")
TABLE_TYPES = (*JSON_LINES, ".json", *DELIMITED, ".xlsx", ".parquet")
# A .json file cannot be streamed, so it may be only this many times the size of one document.
_LARGEST_JSON = 20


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
    kind = table_type(path)
    if kind in JSON_LINES:
        return _json_lines(path, encoding, max_characters)
    if kind == ".json":
        return _json_array(path, encoding, max_characters)
    if kind in DELIMITED:
        return read_delimited(path, columns, encoding, max_characters)
    if kind == ".xlsx":
        return read_workbook(path, columns)
    if kind == ".parquet":
        return _parquet(path)
    raise InputError(f"{path} is not a table. Tables end in {', '.join(TABLE_TYPES)}.")


def _json_lines(path: str | Path, encoding: str | None, max_characters: int) -> Iterator[Row]:
    for number, line in enumerate(read_lines(path, encoding, max_characters), start=1):
        if line.strip():
            where = f"{path}, line {number}"
            yield _as_row(_parse_json(line, where), where)


def _json_array(path: str | Path, encoding: str | None, max_characters: int) -> Iterator[Row]:
    lines, room = [], _LARGEST_JSON * max(max_characters, MAX_CHARACTERS)
    for line in read_lines(path, encoding, max(max_characters, MAX_CHARACTERS)):
        lines.append(line)
        if (room := room - len(line)) < 0:
            raise InputError(f"{path} is too large to read whole. Save it as JSON Lines (.jsonl).")
    content = _parse_json("".join(lines), str(path))
    for number, item in enumerate(content if isinstance(content, list) else [content], start=1):
        yield _as_row(item, f"{path}, item {number}")


def _parse_json(text: str, where: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        hint = " Name a file of several JSON values .jsonl." if error.msg == "Extra data" else ""
        raise InputError(f"{where} is not valid JSON: {error}.{hint}") from error


def _as_row(value: Any, where: str) -> Row:
    if not isinstance(value, dict):
        raise InputError(f"{where} is of type {type(value).__name__}, not an object with fields.")
    return value


def _parquet(path: str | Path) -> Iterator[Row]:
    import pyarrow
    from pyarrow import parquet

    try:
        for batch in parquet.ParquetFile(path).iter_batches(batch_size=256):
            yield from batch.to_pylist()
    except pyarrow.ArrowInvalid as error:
        raise InputError(f"{path} is not a whole Parquet file: {error}") from error
