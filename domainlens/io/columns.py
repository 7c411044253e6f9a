"""A table's header, and its columns by the names that a user would call them."""

from collections.abc import Iterable, Sequence
from itertools import islice, takewhile
from typing import Any

from ..errors import InputError

Row = dict[str, Any]


def find_column(columns: Iterable[str], name: str) -> str | None:
    """The column called `name`, or else one that differs from it only in case or spaces."""
    wanted = name.strip().casefold()
    near = [column for column in columns if str(column).strip().casefold() == wanted]
    return name if name in near else next(iter(near), None)


def missing_column(where: object, wanted: str, columns: Iterable[str], flag: str) -> InputError:
    found = ", ".join(repr(str(column)[:40]) for column in islice(columns, 30))
    return InputError(f"{where} has no column {wanted!r}, only {found}. Name it with {flag}.")


def check_header(above: Sequence[Sequence[Any]], header: Sequence[str], where: object) -> None:
    """Refuse a header with a repeated name, or one that may be a row of the table `above` it."""
    widths = takewhile(bool, map(filled_cells, reversed(above)))
    if max(widths, default=0) >= max(filled_cells(header), 2):
        raise InputError(
            f"{where} names the wanted column only in row {len(above) + 1}, which looks like data. "
            "Name the column with --text-column, or leave an empty row above the header."
        )
    if repeated := [name for name in header if name.strip() and header.count(name) > 1]:
        raise InputError(f"{where} has two columns called {repeated[0]!r}. Rename one.")


def filled_cells(cells: Iterable[Any]) -> int:
    return sum(bool(str(cell).strip()) for cell in cells)
