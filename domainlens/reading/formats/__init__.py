"""The formats that can be read. Each is a file of this package, and a line of a table here."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from ..files import Source
from ..records import Record
from . import (
    delimited,
    json_tables,
    mail,
    mailboxes,
    office,
    parquet,
    pdf,
    subtitles,
    text,
    web_pages,
    workbooks,
)
from .parts import Part

# A reader is given the names of the wanted columns, by which it tells the header from a title row.
TABLES: dict[str, Callable[[Source, Sequence[str]], Iterator[Record]]] = {
    ".jsonl": json_tables.line_records,
    ".ndjson": json_tables.line_records,
    ".json": json_tables.records,
    ".csv": delimited.records,
    ".tsv": delimited.records,
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], workbooks.records),
    ".parquet": parquet.records,
    ".mbox": mailboxes.records,
}

DOCUMENTS: dict[str, Callable[[bytes, Source], Iterable[Part]]] = {
    **dict.fromkeys([".txt", ".text", ".md", ".markdown", ".rst"], text.parts),
    **dict.fromkeys([".html", ".htm", ".xhtml"], web_pages.parts),
    **dict.fromkeys([".srt", ".vtt"], subtitles.parts),
    ".pdf": pdf.parts,
    **dict.fromkeys([".docx", ".pptx"], office.parts),
    ".eml": mail.parts,
}

# How these documents open, so that a pipe or a wrong suffix does not make their markup prose.
SIGNATURES = {
    ".pdf": re.compile(rb"%PDF-"),
    ".docx": re.compile(rb"PK\x03\x04"),
    ".html": re.compile(rb"(?is)\s*+(?:<\?xml[^>]*+>\s*+|<!--.*?-->\s*+)?<(?:!doctype )?html\b"),
    ".vtt": re.compile(rb"WEBVTT|\s*+(?:\d++\r?\n)?\d++:[\d:.,]++ --> "),
}
