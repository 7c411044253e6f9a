"""Find a spreadsheet's header below any title, and name each row's cells after it."""

from collections.abc import Collection, Iterable, Sequence
from itertools import count, takewhile, zip_longest
from typing import Any

from ..errors import InputError
from .columns import Row, find_column

HEADER_WITHIN_ROWS = 60

Cells = Sequence[Any]


def is_header(cells: Cells, columns: Collection[str]) -> bool:
    return any(find_column(map(str, cells), name) for name in columns)


def checked_header(above: Sequence[Cells], cells: Cells, where: object) -> list[str]:
    """Refuse a header with a repeated name, or one that may be a row of the table `above` it."""
    header = [str(cell) for cell in cells]
    widths = takewhile(bool, map(filled_cells, reversed(above)))
    if max(widths, default=0) >= max(filled_cells(header), 2):
        raise InputError(
            f"{where} names the wanted column only in row {len(above) + 1}, which looks like data. "
            "Name the column with --text-column, or leave an empty row above the header."
        )
    if repeated := [name for name in header if name.strip() and header.count(name) > 1]:
        raise InputError(f"{where} has two columns called {repeated[0]!r}. Rename one.")
    return header


def is_data(cells: Cells, header: list[str]) -> bool:
    """Neither empty, nor the header again, as in joined tables. A lone cell may just say "text"."""
    if not filled_cells(cells):
        return False
    return len(header) == 1 or [str(cells[0]).lstrip("\ufeff"), *cells[1:]] != header


def named_cells(header: list[str], cells: Cells) -> Row:
    if filled_cells(cells[len(header) :]):
        raise InputError(
            f"The row has {len(cells)} cells, but the header has {len(header)}. "
            "Name every column, and put quotes around text that holds the delimiter."
        )
    row: Row = {}
    for at, (name, cell) in enumerate(zip_longest(header, cells[: len(header)], fillvalue=""), 1):
        if name not in row:
            row[name] = cell
        elif cell != "":  # Several columns may have no name.
            spare = (f"column {number}" for number in count(at))
            row[next(one for one in spare if one not in header and one not in row)] = cell
    return row


def filled_cells(cells: Iterable[Any]) -> int:
    return sum(bool(str(cell).strip()) for cell in cells)
