"""The records of a CSV or TSV file, as a stream that outlives a malformed one."""

import csv
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice

from ..errors import InputError
from ..io.columns import Row, check_header, filled_cells, find_column, missing_column
from ..io.files import file_type
from .lines import Lines

_LINES_ABOVE_HEADER = 40


def delimited_records(
    lines: Lines, text_column: str
) -> Iterator[tuple[int, str, Callable[[], Row]]]:
    """Each record's first line number, its text, and what makes a row of it."""
    csv.field_size_limit(max(min(lines.longest, 2**31 - 1), csv.field_size_limit()))
    source = iter(lines)
    top = list(islice(source, _LINES_ABOVE_HEADER))
    if not "".join(top).strip():
        return
    delimiter, header_line, header = _find_header(top, text_column, lines)
    above = csv.reader(top[: header_line - 1], delimiter=delimiter)
    check_header(list(above), header, lines.path)
    fewest = header.index(find_column(header, text_column) or text_column) + 1
    for number, raw, cells in _records(chain(top, source), delimiter, lines.longest):
        # A table of one column spells an empty text with quotes, to tell it from an empty line.
        is_record = isinstance(cells, str) or filled_cells(cells) or raw.strip() == '""'
        if number > header_line and is_record:
            yield number, raw, partial(_row, header, fewest, cells)


def _records(
    lines: Iterable[str], delimiter: str, longest: int
) -> Iterator[tuple[int, str, list[str] | str]]:
    """A malformed record has the reason in place of its cells."""
    source, last = iter(lines), 0
    for line in source:
        first = last + 1
        taken: list[str] = []
        cells: list[str] | str
        try:
            wanted = _taken_up_to(chain([line], source), longest, taken)
            cells = next(csv.reader(wanted, delimiter=delimiter, strict=True), [])
        except csv.Error as error:
            cells = f"A quote is out of place in lines {first} to {last + len(taken)} ({error})."
            if delimiter == "\t" and len(taken) == 1:  # Many TSV files never quote, or escape.
                cells = line.rstrip("\r\n").split("\t")
        raw, last = "".join(taken), last + len(taken)
        if len(raw) > longest:
            # The rest of its cell must not be read as rows.
            quotes = raw.count('"')
            while quotes % 2 and (rest := next(source, "")):
                quotes, last = quotes + rest.count('"'), last + 1
            cells = (
                f"The record in lines {first} to {last} has more than {longest:,} characters. "
                "Close its quote, or raise the limit with --max-characters."
            )
        yield first, raw[:longest], cells


def _taken_up_to(lines: Iterable[str], room: int, taken: list[str]) -> Iterator[str]:
    for line in lines:
        taken.append(line)
        if (room := room - len(line)) < 0:
            return
        yield line


def _find_header(top: list[str], text_column: str, lines: Lines) -> tuple[str, int, list[str]]:
    """The delimiter, and the first record that names the text column, below any title."""
    found = [
        (delimiter, number, cells)
        for delimiter in (",;\t|" if file_type(lines.path) == ".csv" else "\t,;|")
        for number, _, cells in _records(top, delimiter, lines.longest)
        if isinstance(cells, list) and any(cells)
    ]
    headers = [one for one in found if find_column(one[2], text_column) is not None]
    if not headers:
        raise missing_column(lines.path, text_column, found[0][2] if found else [], "--text-column")
    return min(headers, key=lambda header: header[1])


def _row(header: list[str], fewest: int, cells: list[str] | str) -> Row:
    if isinstance(cells, str):
        raise InputError(cells)
    if len(cells) < fewest:
        raise InputError("The row ends before its text column.")
    if "".join(cells[len(header) :]).strip():
        raise InputError(
            f"The row has {len(cells)} cells, but the header has {len(header)}. "
            "Put quotes around text that holds the delimiter."
        )
    row: Row = {}
    for at, (name, cell) in enumerate(zip(header, cells + [""] * len(header), strict=False), 1):
        if name not in row:
            row[name] = cell
        elif cell:  # Several columns may have no name.
            row[f"column {at}"] = cell
    return row
