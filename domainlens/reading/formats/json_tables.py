"""JSON Lines, and a JSON array, which may lie inside an object."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from ...errors import InputError
from ...processing.document import MAX_CHARACTERS
from ..columns import Row, find_column
from ..files import Source
from ..records import Record, line_record

# A .json file cannot be streamed, so it may be only this many times the size of one document.
_LARGEST_JSON = 20
_OPENING_LINES = 20


def line_records(source: Source, columns: Sequence[str]) -> Iterator[Record]:
    number, has_ended = 0, True
    for line in source.lines():
        number += has_ended
        if has_ended and line.strip("\ufeff \t\r\n"):
            yield line_record(number, line, partial(_line_row, line), source.reading)
        has_ended = line.endswith(("\n", "\r"))


def records(source: Source, columns: Sequence[str]) -> Iterator[Record]:
    """An array, one object, or JSON Lines under this name, as in C4 and Dolma."""
    if _has_an_object_a_line(source):
        yield from line_records(source, columns)
        return
    limit = max(source.reading.max_characters, MAX_CHARACTERS)
    with source.open() as stream:
        if len(data := stream.read(_LARGEST_JSON * limit + 1)) > _LARGEST_JSON * limit:
            raise InputError(f"{source.name} is too large to read whole. Save it as JSON Lines.")
    text = source.decode(data)
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        hint = " Name a file of several JSON values .jsonl." if "Extra data" in str(error) else ""
        raise InputError(f"{source.name} is not valid JSON: {error}.{hint}") from error
    if isinstance(content, dict):
        content = _rows_in(content, source, columns)
    for number, item in enumerate(content if isinstance(content, list) else [content], start=1):
        yield Record("item", number, item, partial(_as_row, item))


def _rows_in(content: Row, source: Source, columns: Sequence[str]) -> list[object]:
    """A service's export has its rows under a key, beside counts, links and other lists."""

    def is_wanted(item: object) -> bool:
        return isinstance(item, dict) and any(find_column(item, name) for name in columns)

    lists = dict(_lists_of_objects(content))
    wanted = [key for key, items in lists.items() if any(map(is_wanted, items))]
    if is_wanted(content) and (not wanted or "sentences" in wanted):
        return [content]
    if is_wanted(content):
        source.notify(
            f"{source.name} has a {columns[0]!r} of its own, so it is read as one row. "
            f"To read the rows under {wanted[0]!r}, delete that."
        )
        return [content]
    if wanted[1:]:
        raise InputError(
            f"{source.name} has rows under both {wanted[0]!r} and {wanted[1]!r}. Keep one list."
        )
    return lists[wanted[0]] if wanted else max(lists.values(), key=len, default=[content])


def _lists_of_objects(content: Row, path: str = "") -> Iterator[tuple[str, list[object]]]:
    for key, value in content.items():
        if isinstance(value, dict):
            yield from _lists_of_objects(value, f"{path}{key}.")
        elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
            yield path + key, value


def _has_an_object_a_line(source: Source) -> bool:
    """An array has that too, but it opens with a bracket; and an object's lines are indented."""
    lines = filter(None, (line.lstrip("\ufeff").rstrip() for line in source.lines()))
    for at, line in enumerate(islice(lines, _OPENING_LINES)):
        if line.lstrip().startswith("[") or line == "{":
            return False
        if line.startswith("{") and line.endswith("}"):
            return at > 0 or next(lines, None) is not None
    return False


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


def _as_row(value: object) -> Row:
    if not isinstance(value, dict):
        kind = type(value).__name__
        raise InputError(f"The record is of type {kind}, not an object with fields.")
    return value
