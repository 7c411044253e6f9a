"""Excel's .xlsx, in which a text is only ever written as text."""

import logging
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time
from typing import IO

import xlsxwriter
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from ..errors import InputError
from ..reading.columns import Row
from .cells import LONGEST_CELL, encodable, to_text

logger = logging.getLogger(__name__)

# Excel's limits. It keeps 15 digits of a number, and its calendar starts in 1900.
_MOST_ROWS, _MOST_COLUMNS, _LARGEST_EXACT, _FIRST_YEAR = 1_048_575, 16_384, 10**15, 1900
# In characters. A column is as wide as the longest cell in its first rows.
_NARROWEST, _WIDEST, _ROWS_MEASURED = 10, 70, 200
_STYLES: dict[str, dict[str, object]] = {
    "header": {"bold": True, "bottom": 1},
    "date": {"num_format": "yyyy-mm-dd"},
    "moment": {"num_format": "yyyy-mm-dd hh:mm:ss"},
    "time": {"num_format": "hh:mm:ss"},
    "percent": {"num_format": "0.0%"},
    "tenths": {"num_format": '"~"0.0'},
    "wrapped": {"text_wrap": True},
    "typed": {"num_format": "@", "bg_color": "#FFF8DC"},  # What is typed there stays text.
}


def write(stream: IO[bytes], columns: list[str], rows: Sequence[Row], name: str) -> None:
    with workbook(stream, name) as book:
        book.add_table("Rows", columns, rows)


@contextmanager
def workbook(stream: IO[bytes], name: str) -> Iterator["Workbook"]:
    with xlsxwriter.Workbook(stream) as book:
        yield Workbook(book, name)


class Workbook:
    def __init__(self, book: xlsxwriter.Workbook, name: str) -> None:
        self.book, self.name = book, name
        self._styles = {key: book.add_format({"valign": "top"} | _STYLES[key]) for key in _STYLES}

    def add_table(
        self,
        title: str,
        columns: list[str],
        rows: Sequence[Row],
        styles: Mapping[str, str] | None = None,
    ) -> Worksheet:
        """Add a sheet with a frozen header and filters. `styles` names some columns' styles."""
        if len(rows) > _MOST_ROWS or len(columns) > _MOST_COLUMNS:
            raise InputError(
                f"{self.name} would have {len(rows):,} rows and {len(columns):,} columns, but "
                f"Excel holds {_MOST_ROWS:,} and {_MOST_COLUMNS:,}. Choose another format."
            )
        sheet = self.book.add_worksheet(title)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows), len(columns) - 1)
        for at, column in enumerate(columns):
            values = [row.get(column) for row in rows]
            texts = [one for one in (column, *values[:_ROWS_MEASURED]) if isinstance(one, str)]
            width = min(max(_NARROWEST, *(len(text) + 3 for text in texts), 0), _WIDEST)
            style = self._styles.get((styles or {}).get(column, ""))
            sheet.set_column(at, at, width, style)
            self._write(sheet, 0, at, column, self._styles["header"])
            numbered = enumerate(values, start=1)
            if cut := [row + 1 for row, one in numbered if self._write(sheet, row, at, one, style)]:
                logger.warning(
                    f"{self.name}, sheet {title!r}, row {cut[0]}: {column!r} is too long for "
                    f"Excel, and is cut to {LONGEST_CELL:,} characters. Such cells: {len(cut):,}."
                )
        return sheet

    def _write(
        self, sheet: Worksheet, row: int, column: int, value: object, style: Format | None
    ) -> bool:
        """Returns whether the value had to be cut."""
        if value is None or value != value or (isinstance(value, str) and not value):
            return False
        if isinstance(value, bool):
            sheet.write_boolean(row, column, value, style)
        elif isinstance(value, int | float) and _is_exact(value):
            sheet.write_number(row, column, value, style)
        elif kind := _calendar_style(value):
            sheet.write_datetime(row, column, value, self._styles[kind])
        else:
            text = encodable(to_text(value))
            units = text.encode("utf-16-le")  # Excel counts an emoji as two characters.
            kept = units[: 2 * LONGEST_CELL].decode("utf-16-le", "ignore")
            if kept.startswith("<r>") and kept.endswith("</r>"):  # XlsxWriter would pass it as XML.
                sheet.write_rich_string(row, column, kept[0], kept[1], kept[2:])
            else:
                sheet.write_string(row, column, kept, style)
            return kept != text
        return False


def _is_exact(number: float) -> bool:
    return math.isfinite(number) if isinstance(number, float) else abs(number) < _LARGEST_EXACT


def _calendar_style(value: object) -> str | None:
    """`None` for what is no date or time, or is one that Excel cannot hold."""
    if not isinstance(value, date | time) or getattr(value, "tzinfo", None):
        return None
    if isinstance(value, time):
        return "time"
    if value.year < _FIRST_YEAR:
        return None
    return "moment" if isinstance(value, datetime) and value.time() != time.min else "date"
