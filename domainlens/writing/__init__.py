"""The tables that can be written. Each is a file of this package, and a line of a table here."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ..errors import InputError
from ..reading.columns import Row
from ..whole_files import writing_whole
from . import delimited, json_lines, parquet, workbooks

# A writer is given the columns, the rows, and the name that its warnings call the file by.
WRITERS: dict[str, Callable[[IO[bytes], list[str], Sequence[Row], str], None]] = {
    ".csv": delimited.write,
    ".xlsx": workbooks.write,
    ".parquet": parquet.write,
    ".jsonl": json_lines.write,
}
SPREADSHEETS = (".xlsx", ".csv")


def check_output(
    path: str | os.PathLike[str], suffixes: Collection[str], inputs: Iterable[object] = ()
) -> str:
    """The suffix of `path`, which must be one of `suffixes`. It may be no folder and no input."""
    file = Path(path)
    if file.suffix.lower() not in suffixes:
        raise InputError(f"The name of {path} must end in one of: {', '.join(suffixes)}.")
    if file.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    if any(file.resolve() == Path(str(one)).resolve() for one in inputs):
        raise InputError(f"Writing {path} would overwrite an input. Choose another name.")
    return file.suffix.lower()


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """Whatever is at `path` stays as it is until the new file is whole."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with writing_whole(Path(path)) as stream:
        yield stream


def write_table(path: str | os.PathLike[str], rows: Sequence[Row]) -> None:
    write = WRITERS[check_output(path, WRITERS)]
    if not rows:
        raise InputError(f"There are no rows to write to {path}.")
    with replacing(path) as stream:
        write(stream, columns_of(rows), rows, str(path))


def columns_of(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))
