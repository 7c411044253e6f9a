"""Tables with a header row, as spreadsheets save them: delimited text and .xlsx."""

import csv
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..errors import InputError, require_extra
from ..processing.document import check_size
from .columns import Row, check_header, filled_cells, find_column, missing_column
from .files import file_type, read_lines

_ROWS_ABOVE_HEADER = 60


def read_delimited(
    path: str | Path, columns: Collection[str], encoding: str | None, max_characters: int
) -> Iterator[Row]:
    csv.field_size_limit(min(max(max_characters, csv.field_size_limit()), 2**31 - 1))
    top = list(islice(read_lines(path, encoding, max_characters), _ROWS_ABOVE_HEADER))
    delimiter = _delimiter(top, columns, "\t,;|" if file_type(path) == ".tsv" else ",;\t|")
    lines = read_lines(path, encoding, max_characters)
    records = csv.reader(lines, delimiter=delimiter, strict=True)
    try:
        yield from _under_header(records, columns, path)
    except csv.Error as error:
        where = f"{path}, line {records.line_num}"
        if "field limit" in str(error):
            check_size(max_characters + 1, max_characters, where)
        raise InputError(
            f"{where}: a quote is out of place ({error}). In a quoted cell, double each quote."
        ) from error


def read_workbook(path: str | Path, columns: Collection[str]) -> Iterator[Row]:
    """The rows of every sheet that has the header."""
    require_extra("documents", "openpyxl")
    from openpyxl import load_workbook

    try:
        workbook = load_workbook(path, read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError) as error:
        raise InputError(f"{path} is not a whole .xlsx workbook: {error}") from error

    def records(sheet: Any) -> Iterator[list[Any]]:
        sheet.reset_dimensions()  # Some writers record them wrongly, which would drop rows.
        return ([_as_shown(cell) for cell in row] for row in sheet.iter_rows())

    try:
        sheets = [
            sheet
            for sheet in workbook.worksheets
            if any(_is_header(row, columns) for row in islice(records(sheet), _ROWS_ABOVE_HEADER))
        ]
        for sheet in sheets or workbook.worksheets[:1]:
            yield from _under_header(records(sheet), columns, f"{path}, sheet {sheet.title!r}")
    finally:
        workbook.close()


def _as_shown(cell: Any) -> Any:
    """A cell's value. An id such as 007 may be stored as 7, with a format that pads it."""
    if isinstance(cell.value, int) and re.fullmatch("00+", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))
    return "" if cell.value is None else cell.value


def _delimiter(lines: list[str], columns: Collection[str], candidates: str) -> str:
    """The delimiter that splits some line into the widest header."""

    def header_width(delimiter: str) -> int:
        rows = (next(csv.reader([line[:65536]], delimiter=delimiter), []) for line in lines)
        return next((len(cells) for cells in rows if _is_header(cells, columns)), 0)

    best = max(candidates, key=header_width)
    return best if header_width(best) else max(candidates, key="".join(lines[:1]).count)


def _is_header(cells: list[Any], columns: Collection[str]) -> bool:
    return any(find_column(map(str, cells), name) for name in columns)


def _under_header(
    records: Iterable[list[Any]], columns: Collection[str], where: object
) -> Iterator[Row]:
    records = iter(records)
    above: list[list[str]] = []
    for cells in islice(records, _ROWS_ABOVE_HEADER):
        header = [str(cell) for cell in cells]
        if _is_header(header, columns):
            break
        above.append(header)
    else:
        if first := next(filter(filled_cells, chain(above, records)), None):
            raise missing_column(where, next(iter(columns)), first, "--text-column")
        return
    check_header(above, header, where)
    for number, cells in enumerate(records, start=len(above) + 2):
        if filled_cells(cells[len(header) :]):
            raise InputError(
                f"{where}, row {number} has {len(cells)} cells, but the header has {len(header)}. "
                "Name every column, and put quotes around text that holds the delimiter."
            )
        if filled_cells(cells) and cells != header:  # Tables joined end to end repeat it.
            yield dict(zip(header, cells + [""] * len(header), strict=False))
