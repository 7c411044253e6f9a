"""Excel's .xlsx."""

import logging
import re
import zipfile
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from ...errors import InputError, require_extra
from ..columns import find_column, missing_column
from ..files import Source
from ..headers import HEADER_WITHIN_ROWS, Cells, Header, filled_cells, is_header
from ..records import Record

logger = logging.getLogger(__name__)

# Real workbooks expand about tenfold.
_MOST_EXPANSION = 50


class _Table(NamedTuple):
    sheet: Any
    above: list[Cells]
    names: Cells
    below: list[Cells]


def records(source: Source, columns: Sequence[str]) -> Iterator[Record]:
    """Those of every sheet whose header names one of `columns`."""
    require_extra("documents", "openpyxl")
    from openpyxl import load_workbook

    with source.open(seekable=True) as stream:
        parts = [one for one in zipfile.ZipFile(stream).infolist() if one.filename.endswith("xml")]
        usual = _MOST_EXPANSION * sum(part.compress_size for part in parts)
        if sum(part.file_size for part in parts) > max(usual, source.reading.longest_record):
            raise InputError(f"{source.name} expands far past the limit. See --max-characters.")
        sheets = load_workbook(stream, read_only=True, data_only=True).worksheets
        tables = [table for sheet in sheets if (table := _table_in(sheet, columns))]
        for table in tables:
            unit = f"sheet {table.sheet.title!r}"
            if any(_describes(table, other) for other in tables if other is not table):
                logger.warning("%s, %s is left out, as notes on another.", source.name, unit)
                continue
            header = Header(table.names, table.above, columns[0], f"{source.name}, {unit}", None)
            for number, cells in enumerate(_rows(table.sheet), start=1):
                if number > len(table.above) + 1 and header.is_data(cells):
                    yield Record(f"{unit}, row", number, cells, partial(header.row, cells))
        filled = (cells for sheet in sheets for cells in _rows(sheet) if filled_cells(cells))
        if not tables and (first := next(filled, None)):
            raise missing_column(source.name, columns[0], first, "--text-column")


def _table_in(sheet: Any, columns: Sequence[str]) -> _Table | None:
    top: list[Cells] = list(islice(_rows(sheet), HEADER_WITHIN_ROWS))
    at = next((at for at, cells in enumerate(top) if is_header(cells, columns)), None)
    return None if at is None else _Table(sheet, top[:at], top[at], top[at + 1 :])


def _describes(notes: _Table, table: _Table) -> bool:
    """Whether `notes` lists the columns of `table` down a column of its own."""
    if notes.names == table.names:
        return False
    names = [str(name) for name in table.names if name is not None][:HEADER_WITHIN_ROWS]
    at = next((at for at, one in enumerate(notes.names) if find_column(names, str(one))), 0)
    listed = [str(row[at]) for row in (*notes.above, notes.names, *notes.below) if row[at:]]
    if sum(find_column(listed, name) is not None for name in names) > 1:
        return True
    # With one column to describe, notes have one row: its name, and beside it a phrase.
    return len(names) == 1 < filled_cells(notes.names) and not any(map(filled_cells, notes.below))


def _rows(sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # Some writers record them wrongly, which would drop rows.
    return ([_as_shown(cell) for cell in row] for row in sheet.iter_rows())


def _as_shown(cell: Any) -> Any:
    """A cell's value. An id such as 007 may be stored as 7, with a format that pads it."""
    if isinstance(cell.value, str):  # Excel writes a carriage return as _x000D_.
        return re.sub("_x(00[01][0-9A-F])_", lambda code: chr(int(code[1], 16)), cell.value)
    if isinstance(cell.value, int) and re.fullmatch("00+", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))
    return cell.value
