"""Stream the rows of a table that mysqldump wrote."""

import re
from collections.abc import Generator, Iterator
from contextlib import closing

from ...errors import InputError
from .dump_files import DumpFile, open_dump

_CREATE = re.compile(rb"CREATE TABLE (?:IF NOT EXISTS )?`(\w+)`")
_COLUMN = re.compile(rb"\s+`(\w+)`")
_INSERT = re.compile(rb"INSERT INTO `\w+` (?:\([^)]*\) )?VALUES\s*")
_STRING = rb"'(?:[^'\\]++|\\.|'')*+'"
_ROW = re.compile(rb"\(((?:%s|[^'()]++)*+)\)([,;])\s*" % _STRING, re.S)
_VALUE = re.compile(rb"(?:_binary )?(%s)|([^,]+)" % _STRING, re.S)
_ESCAPE = re.compile(rb"\\(.)|'(')", re.S)
_ESCAPED = {b"0": b"\0", b"n": b"\n", b"r": b"\r", b"t": b"\t", b"Z": b"\x1a"}


class SqlTable:
    """A table's `name` and `columns`, which come from its `CREATE TABLE`."""

    def __init__(self, file: DumpFile) -> None:
        self.file, self.name = file, ""
        self.columns: list[str] = []
        with closing(self._lines()) as lines:
            for _, line in lines:
                if created := _CREATE.match(line):
                    self.name = created[1].decode()
                elif self.name and (column := _COLUMN.match(line)):
                    self.columns.append(column[1].decode())
                elif self.name:
                    return
        raise InputError(f"{file.name} is not an SQL dump: it has no whole CREATE TABLE.")

    def rows(self, *columns: str) -> Iterator[list[str]]:
        """The values of some columns, as text."""
        if missing := [column for column in columns if column not in self.columns]:
            raise InputError(f"{self.file.name} has no column {missing[0]}.")
        places = [self.columns.index(column) for column in columns]
        inserting = unfinished = False
        number = 0
        for number, line in self._lines():
            # mysqldump brackets the data with these, so a cut between two lines shows too.
            if line.startswith(b"/*!40000 ALTER TABLE"):
                unfinished = b"DISABLE KEYS" in line
            start = _INSERT.match(line)
            inserting, at = inserting or bool(start), start.end() if start else 0
            while inserting and at < len(line):
                row = _ROW.match(line, at)
                values = _VALUE.findall(row[1]) if row else []
                if not row or len(values) != len(self.columns):
                    where = f"{self.file.name}, line {number}, column {at + 1}"
                    raise InputError(f"{where}: this row is cut short or malformed.")
                yield [_text(*values[place]) for place in places]
                inserting, at = row[2] == b",", row.end()
        if inserting or unfinished:
            raise InputError(f"{self.file.name} is cut short after line {number}.")

    def _lines(self) -> Generator[tuple[int, bytes], None, None]:
        with open_dump(self.file, self.name or "Opening") as stream:
            yield from enumerate(stream, start=1)


def _text(quoted: bytes, bare: bytes) -> str:
    value = _ESCAPE.sub(lambda one: one[2] or _ESCAPED.get(one[1], one[1]), quoted[1:-1])
    return (value or bare).decode(errors="replace")
