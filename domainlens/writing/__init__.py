"""The tables that can be written. Each is a file of this package, and a line of a table here."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import IO

from ..errors import InputError
from ..reading.columns import Row
from . import delimited, json_lines, parquet, workbooks
from .files import check_output, replacing

__all__ = ["SPREADSHEETS", "WRITERS", "check_output", "columns_of", "replacing", "write_table"]

# A writer is given the columns, the rows, and the name that its warnings call the file by.
WRITERS: dict[str, Callable[[IO[bytes], list[str], Sequence[Row], str], None]] = {
    ".csv": delimited.write,
    ".xlsx": workbooks.write,
    ".parquet": parquet.write,
    ".jsonl": json_lines.write,
}
SPREADSHEETS = (".xlsx", ".csv")


def write_table(path: str | os.PathLike[str], rows: Sequence[Row]) -> None:
    write = WRITERS[check_output(path, WRITERS)]
    if not rows:
        raise InputError(f"There are no rows to write to {path}.")
    with replacing(path) as stream:
        write(stream, columns_of(rows), rows, str(path))


def columns_of(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))
