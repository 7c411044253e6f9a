"""CSV that a spreadsheet opens as it was meant: as UTF-8, and with no formulas."""

import codecs
import csv
import io
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO

from ..reading.columns import Row
from .cells import LONGEST_CELL, encodable, to_text
from .layouts import Lines

logger = logging.getLogger(__name__)

_FORMULA = re.compile(r"\s*[=+\-@]")
_HARMLESS = re.compile(r"-|[+-][\d.,]+(?:[eE][+-]?\d+)?%?")


@dataclass(frozen=True)
class Csv(Lines):
    """The header of every file, and the name that warnings call them by."""

    columns: list[str]
    name: str
    kind = ".csv"

    def header(self) -> bytes:
        """Without the byte order mark, Excel reads UTF-8 as the system's code page."""
        return codecs.BOM_UTF8 + _encoded([list(map(_cell, self.columns))])

    def lines(self, rows: Sequence[Row]) -> bytes:
        table = [[_cell(row.get(column)) for column in self.columns] for row in rows]
        for column, cells in zip(self.columns, zip(*table, strict=True), strict=False):
            if max(map(len, cells)) > LONGEST_CELL:
                message = "%s: %r has cells over Excel's %s characters. They are written whole."
                logger.warning(message, self.name, column, f"{LONGEST_CELL:,}")
        return _encoded(table)


def write(stream: IO[bytes], columns: list[str], rows: Sequence[Row], name: str) -> None:
    with Csv(columns, name).writer(stream) as writer:
        writer.write(rows)


def _cell(value: object) -> str:
    """An apostrophe goes before what a spreadsheet would take for a formula."""
    if value is None or value != value:  # NaN
        return ""
    text = to_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def _encoded(table: list[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(table)
    return encodable(text.getvalue()).encode()
