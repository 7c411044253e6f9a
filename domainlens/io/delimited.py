"""The records of a CSV or TSV file, as a stream that outlives a malformed one."""

import csv
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

from ..errors import InputError
from .columns import Row, find_column, missing_column
from .files import file_type
from .headers import HEADER_WITHIN_ROWS, checked_header, is_data, is_header, named_cells
from .records import TableRecord, refusal

_DELIMITERS = ",;\t|"


def delimited_records(
    lines: Iterable[str],
    path: str | Path,
    columns: Collection[str],
    longest: int,
    must_reach: str | None = None,
) -> Iterator[TableRecord]:
    """Each record is numbered by its first line.

    Args:
        columns: Names of which the header holds at least one.
        longest: The most characters in a record.
        must_reach: A row that ends before this column is refused, and not filled with empty cells.
    """
    csv.field_size_limit(max(min(longest, 2**31 - 1), csv.field_size_limit()))
    source = iter(lines)
    top = list(islice(source, HEADER_WITHIN_ROWS))
    if not any(line.strip(f"{_DELIMITERS} \r\n") for line in chain(top, source)):
        return
    delimiter, header_line, names = _find_header(top, path, columns, longest)
    above = list(csv.reader(top[: header_line - 1], delimiter=delimiter))
    header = checked_header(above, names, path)
    needed = must_reach and find_column(header, must_reach)
    fewest = header.index(needed) + 1 if needed else 0
    may_never_quote = delimiter == "\t" and '"' not in top[header_line - 1]
    for number, raw, cells in _split(chain(top, source), delimiter, longest, may_never_quote):
        if number <= header_line:
            continue
        if isinstance(cells, str):
            yield TableRecord("line", number, raw, refusal(cells))
        # A table of one column spells an empty text with quotes, to tell it from an empty line.
        elif is_data(cells, header) or (len(header) == 1 and raw.strip() == '""'):
            yield TableRecord("line", number, raw, partial(_row, header, fewest, cells))


def _split(
    lines: Iterable[str], delimiter: str, longest: int, may_never_quote: bool = False
) -> Iterator[tuple[int, str, list[str] | str]]:
    """Each record's first line number, text and cells. A malformed one has a reason for cells."""
    source, last = iter(lines), 0
    for line in source:
        first = last + 1
        taken: list[str] = []
        cells: list[str] | str
        try:
            wanted = _taken_up_to(chain([line], source), longest, taken)
            cells = next(csv.reader(wanted, delimiter=delimiter, strict=True), [])
        except csv.Error as error:
            cells = (
                f"A quote is out of place by line {last + len(taken)} ({error}). "
                "In a quoted cell, double each quote."
            )
            is_cut_short = "end of data" in str(error)
            if may_never_quote and len(taken) == 1 and not is_cut_short:
                cells = line.rstrip("\r\n").split(delimiter)
        raw, last = "".join(taken), last + len(taken)
        if len(raw) <= longest:
            yield first, raw, cells
            continue
        reason = (
            f"The record has more than {longest:,} characters. "
            "Close its quote, or raise the limit with --max-characters."
        )
        yield first, raw[:longest], reason
        quotes = raw.count('"')  # The rest of its cell must not be read as rows.
        while quotes % 2 and (rest := next(source, "")):
            quotes, last = quotes + rest.count('"'), last + 1


def _taken_up_to(lines: Iterable[str], room: int, taken: list[str]) -> Iterator[str]:
    for line in lines:
        taken.append(line)
        if (room := room - len(line)) < 0:
            return
        yield line


def _find_header(
    top: list[str], path: str | Path, columns: Collection[str], longest: int
) -> tuple[str, int, list[str]]:
    """The delimiter whose first record with a wanted column is widest, its line and its cells."""
    usual = "," if file_type(path) == ".csv" else "\t"
    headers, openings = [], []
    for delimiter in sorted(_DELIMITERS, key=usual.__ne__):
        records = [(at, cells) for at, _, cells in _split(top, delimiter, longest) if any(cells)]
        openings += records[:1]
        # Under a wrong delimiter, a line inside a quoted cell would pass for a header of one name.
        fewest = 1 if delimiter == usual else 2
        headers += [
            (delimiter, at, cells)
            for at, cells in records
            if isinstance(cells, list) and len(cells) >= fewest and is_header(cells, columns)
        ][:1]
    if headers:
        return max(headers, key=lambda header: len(header[2]))
    if tidy := [cells for _, cells in openings if isinstance(cells, list)]:
        names = max(tidy, key=len)
        raise missing_column(path, next(iter(columns)), names, "--text-column")
    line, reason = openings[0] if openings else (len(top), "There is still no header.")
    raise InputError(f"{path}, line {line}: {reason}")


def _row(header: list[str], fewest: int, cells: list[str]) -> Row:
    if len(cells) < fewest:
        raise InputError("The row ends before its text column.")
    return named_cells(header, cells)
