"""The records of an .xlsx workbook."""

import re
import zipfile
from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import InputError, require_extra
from .columns import missing_column
from .headers import (
    HEADER_WITHIN_ROWS,
    checked_header,
    filled_cells,
    is_data,
    is_header,
    named_cells,
)
from .records import TableRecord


def workbook_records(path: str | Path, columns: Collection[str]) -> Iterator[TableRecord]:
    """Those of every sheet whose header names one of `columns`."""
    require_extra("documents", "openpyxl")
    from openpyxl import load_workbook

    try:
        workbook = load_workbook(path, read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError) as error:
        raise InputError(f"{path} is not a whole .xlsx workbook: {error}") from error
    try:
        places = {sheet: _header_place(sheet, columns) for sheet in workbook.worksheets}
        tables = {sheet: place for sheet, place in places.items() if place is not None}
        for sheet, place in tables.items():
            yield from _under_header(sheet, place, path)
        filled = (cells for sheet in places for cells in _rows(sheet) if filled_cells(cells))
        if not tables and (first := next(filled, None)):
            raise missing_column(path, next(iter(columns)), first, "--text-column")
    finally:
        workbook.close()


def _header_place(sheet: Any, columns: Collection[str]) -> int | None:
    top = islice(_rows(sheet), HEADER_WITHIN_ROWS)
    return next((at for at, cells in enumerate(top) if is_header(cells, columns)), None)


def _under_header(sheet: Any, place: int, path: str | Path) -> Iterator[TableRecord]:
    rows, name = _rows(sheet), f"sheet {sheet.title!r}"
    *above, names = islice(rows, place + 1)
    header = checked_header(above, names, f"{path}, {name}")
    for number, cells in enumerate(rows, start=place + 2):
        if is_data(cells, header):
            yield TableRecord(f"{name}, row", number, cells, partial(named_cells, header, cells))


def _rows(sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # Some writers record them wrongly, which would drop rows.
    return ([_as_shown(cell) for cell in row] for row in sheet.iter_rows())


def _as_shown(cell: Any) -> Any:
    """A cell's value. An id such as 007 may be stored as 7, with a format that pads it."""
    if isinstance(cell.value, int) and re.fullmatch("00+", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))
    return "" if cell.value is None else cell.value
