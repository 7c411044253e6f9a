"""The one reader. Every file is a table: a document is a table of one row."""

import codecs
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from ..processing.document import MAX_CHARACTERS, check_size
from .columns import Row
from .files import Reading, Source, file_type
from .formats import DOCUMENTS, SIGNATURES, TABLES
from .formats.parts import DocumentRow, joined
from .records import Record

_BYTES_A_CHARACTER = 4
# Markup, fonts and pictures make a file much larger than its text.
_MARKUP_ALLOWANCE = 25
_OPENING, _CHUNK = 4096, 2**24


def is_table(path: str | Path) -> bool:
    return file_type(path) in TABLES


def read_records(source: Source, columns: Sequence[str]) -> Iterator[Record]:
    """A file's records, each a row or a refusal. A file that breaks off raises `InputError`.

    Args:
        columns: Names of which a table's header holds at least one. A document's text is the first.
    """
    if is_table(source.name):
        return TABLES[file_type(source.name)](source, columns)
    return iter([Record("document", 1, None, partial(_document_row, source, columns[0]), 1)])


def read_table(
    path: str | Path,
    columns: Sequence[str],
    encoding: str | None = None,
    max_characters: int = MAX_CHARACTERS,
) -> Iterator[Row]:
    """A file's rows, with their values untouched. A refusal is raised."""
    source = Source(str(path), Reading(columns[0], encoding, max_characters))
    return (row for _, row in placed_rows(source, columns))


def placed_rows(source: Source, columns: Sequence[str]) -> Iterator[tuple[str, Row]]:
    """Each row after its place, as a message names it. A refusal is raised."""
    for record in read_records(source, columns):
        place = source.name if record.unit == "document" else f"{source.name}, {record.position}"
        yield place, record.row(source.name)


def _document_row(source: Source, text_column: str) -> Row:
    limit = source.reading.max_characters
    with source.open() as stream:
        data = bytearray(stream.read(_OPENING))
        opening = data.removeprefix(codecs.BOM_UTF8)
        signed = (kind for kind, signature in SIGNATURES.items() if signature.match(opening))
        read = DOCUMENTS.get(next(signed, file_type(source.name)), DOCUMENTS[".txt"])
        allowance = 1 if read is DOCUMENTS[".txt"] else _MARKUP_ALLOWANCE
        most = max(limit * _BYTES_A_CHARACTER * allowance, _CHUNK)
        while more := stream.read(_CHUNK):
            data += more
            if len(data) > most:
                check_size(len(data), limit, source.name)
        parts, length = [], 0
        for part in read(bytes(data), source):
            parts.append(part)
            check_size(length := length + len(part.text), limit, source.name)
    document = joined(parts)
    row = DocumentRow({"file": source.name, text_column: document["text"]})
    row.marks = document["marks"]
    return row
