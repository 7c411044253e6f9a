"""The records of JSON Lines, and of a JSON array."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..processing.document import MAX_CHARACTERS
from .columns import Row
from .files import read_lines
from .records import TableRecord

# A .json file cannot be streamed, so it may be only this many times the size of one document.
_LARGEST_JSON = 20


def json_line_records(lines: Iterable[str]) -> Iterator[TableRecord]:
    for number, line in enumerate(lines, start=1):
        if not line.isspace():
            yield TableRecord("line", number, line, partial(_line_row, line))


def json_array_records(
    path: str | Path, encoding: str | None, max_characters: int
) -> Iterator[TableRecord]:
    limit = max(max_characters, MAX_CHARACTERS)
    lines, room = [], _LARGEST_JSON * limit
    for line in read_lines(path, encoding, limit):
        lines.append(line)
        if (room := room - len(line)) < 0:
            raise InputError(f"{path} is too large to read whole. Save it as JSON Lines (.jsonl).")
    try:
        content = json.loads("".join(lines))
    except (ValueError, RecursionError) as error:
        hint = " Name a file of several JSON values .jsonl." if "Extra data" in str(error) else ""
        raise InputError(f"{path} is not valid JSON: {error}.{hint}") from error
    for number, item in enumerate(content if isinstance(content, list) else [content], start=1):
        yield TableRecord("item", number, item, partial(_as_row, item))


def _line_row(line: str) -> Row:
    line = line.lstrip("\ufeff")  # Files that were joined keep their marks.
    if line.startswith("["):
        raise InputError("The line is an array, not an object. Name a file of one array .json.")
    try:
        value = json.loads(line)
    except json.JSONDecodeError as error:  # Its own words would count lines from this one.
        reason = f"{error.msg} (character {error.pos + 1})"
        raise InputError(f"The line is not valid JSON: {reason}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"The line is not valid JSON: {error}.") from error
    return _as_row(value)


def _as_row(value: Any) -> Row:
    if not isinstance(value, dict):
        kind = type(value).__name__
        raise InputError(f"The record is of type {kind}, not an object with fields.")
    return value
