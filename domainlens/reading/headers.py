"""Find a spreadsheet's header below any title, and name each row's cells after it."""

import logging
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import count, takewhile
from typing import Any

from ..errors import InputError
from .columns import Row, find_column, missing_column

logger = logging.getLogger(__name__)

HEADER_WITHIN_ROWS = 60

# A number or a sentence, which is seldom a column's name.
_VALUE = re.compile(r"[\d.,/:-]++|.*[.!]", re.DOTALL)

Cells = Sequence[Any]


class Header:
    """
    Args:
        above: The rows above it.
        blank: What an empty cell holds.
    """

    def __init__(
        self, cells: Cells, above: Sequence[Cells], wanted: str, where: str, blank: Any = ""
    ) -> None:
        self.cells, self.blank = ["" if cell is None else str(cell) for cell in cells], blank
        check_not_data(above, cells, wanted, where)
        check_distinct([name for name in self.cells if name.strip()], where)
        if titles := sum(filled_cells(row) > 0 for row in above):
            logger.warning("%s: rows above the header, left out as titles: %d.", where, titles)
        taken, number = set(self.cells), 0
        self.names: dict[str, bool] = {}  # Whether each is the file's own.
        for at, name in enumerate(self.cells, start=1):
            if is_repeat := name in self.names:  # Several columns may have no name.
                number = next(n for n in count(max(at, number + 1)) if f"column {n}" not in taken)
                name = f"column {number}"
            self.names[name] = not is_repeat

    def is_data(self, cells: Cells) -> bool:
        """Neither empty, nor the header again, as in joined tables. A lone cell may say "text"."""
        if not filled_cells(cells):
            return False
        return len(self.cells) == 1 or [str(cells[0]).lstrip("\ufeff"), *cells[1:]] != self.cells

    def row(self, cells: Cells) -> Row:
        if filled_cells(cells[len(self.names) :]):
            raise InputError(
                f"The row has {len(cells)} cells, but the header has {len(self.names)}. "
                "Name every column, and put quotes around text that holds the delimiter."
            )
        padded = [*cells, *[self.blank] * (len(self.names) - len(cells))]
        named = zip(self.names.items(), padded, strict=False)
        return {name: cell for (name, is_own), cell in named if is_own or cell != self.blank}


def is_header(cells: Cells, columns: Collection[str]) -> bool:
    return any(find_column(map(str, cells), name) for name in columns)


def check_not_data(above: Sequence[Cells], cells: Cells, wanted: str, where: str) -> None:
    """Refuse a header that may be a row of a table that starts `above` it."""
    table = list(takewhile(filled_cells, reversed(above)))
    is_double_spaced = len(above) > 2 and not any(map(filled_cells, above[1::2]))
    if is_double_spaced or any(_VALUE.fullmatch(str(cell).strip()) for cell in cells):
        table = list(filter(filled_cells, reversed(above)))  # An empty row then proves nothing.
    if max(map(filled_cells, table), default=0) >= max(filled_cells(cells), 2):
        raise InputError(
            f"{missing_column(where, wanted, table[-1], '--text-column')} It is named only in row "
            f"{len(above) + 1}, which looks like data. If that is the header, delete what is above."
        )


def check_distinct(names: Iterable[str], where: str) -> None:
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise InputError(f"{where} has two columns called {repeated[0]!r}. Rename one.")


def filled_cells(cells: Iterable[Any]) -> int:
    return sum(cell is not None and bool(str(cell).strip()) for cell in cells)
