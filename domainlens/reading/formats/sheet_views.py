"""What calamine does not tell of how a sheet looks: hidden rows and columns, and leading zeros.

What a filter or a folded outline takes out of view is not hidden: it is how someone last looked.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, fromstring, iterparse

from xlsxwriter.utility import xl_cell_to_rowcol

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_HIDDEN = re.compile(rb"""hidden=["'][1t]""")


@dataclass(frozen=True)
class View:
    """Rows and columns count from 0.

    Attributes:
        digits: By row and column, the width to which a format pads a number, so that 7 shows 007.
    """

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    digits: dict[tuple[int, int], int] = field(default_factory=dict)


def view_of(data: bytes, sheet: str) -> View:
    """That of a binary workbook, `.xls` or `.xlsb`, is not known."""
    if zipfile.is_zipfile(stream := io.BytesIO(data)):
        archive = zipfile.ZipFile(stream)
        if "content.xml" in archive.namelist():
            return _open_document_view(archive.read("content.xml"), sheet)
        if "xl/workbook.xml" in archive.namelist():
            return _excel_view(archive, sheet)
    return View()


def _excel_view(archive: zipfile.ZipFile, sheet: str) -> View:
    book, view = _related(archive, "xl/workbook.xml"), View()
    entries = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    entry = next(one for one in entries if one.get("name") == sheet)
    part = next(book[value] for key, value in entry.items() if key.endswith("}id"))
    content, padded = archive.read(part), _padded_styles(archive)
    if not padded and not _HIDDEN.search(content):
        return view
    tables = [archive.read(one) for one in _related(archive, part).values() if "/tables/" in one]
    is_filtered, row = any(b"filterColumn" in one for one in (content, *tables)), -1
    for _, element in iterparse(io.BytesIO(content)):
        kind, get = element.tag.rpartition("}")[2], element.attrib.get
        is_hidden = get("hidden") in ("1", "true") and get("outlineLevel", "0") == "0"
        if kind == "c" and get("r") and (digits := padded.get(get("s", ""))):
            view.digits[xl_cell_to_rowcol(get("r"))] = digits
        elif kind == "col" and is_hidden:
            view.hidden_columns.update(range(int(get("min", 1)) - 1, int(get("max", 0))))
        elif kind == "row":
            row = int(get("r", row + 2)) - 1
            if is_hidden and not is_filtered:
                view.hidden_rows.add(row)
            element.clear()
    return view


def _related(archive: zipfile.ZipFile, part: str) -> dict[str, str]:
    """The parts that `part` refers to, by their ids."""
    folder, name = posixpath.split(part)
    if (listing := f"{folder}/_rels/{name}.rels") not in archive.namelist():
        return {}
    targets = {one.attrib["Id"]: one.attrib["Target"] for one in fromstring(archive.read(listing))}
    return {
        key: posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
        for key, target in targets.items()
    }


def _padded_styles(archive: zipfile.ZipFile) -> dict[str, int]:
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = fromstring(archive.read("xl/styles.xml"))
    formats = styles.iterfind("{*}numFmts/*")
    codes = {one.get("numFmtId"): one.get("formatCode", "") for one in formats}
    used = (codes.get(one.get("numFmtId"), "") for one in styles.iterfind("{*}cellXfs/*"))
    return {str(at): len(code) for at, code in enumerate(used) if re.fullmatch("00+", code)}


def _open_document_view(content: bytes, sheet: str) -> View:
    if b'visibility="collapse"' not in content:
        return View()
    tables = fromstring(content).iter(f"{_TABLE}table")
    table = next(one for one in tables if one.get(f"{_TABLE}name") == sheet)
    return View(set(_collapsed(table, "row")), set(_collapsed(table, "column")))


def _collapsed(table: Element, kind: str) -> Iterator[int]:
    folded, start = set(table.iterfind(f".//{_TABLE}table-{kind}-group/*")), 0
    for one in table.iter(f"{_TABLE}table-{kind}"):
        end = start + int(one.get(f"{_TABLE}number-{kind}s-repeated", 1))
        if one.get(f"{_TABLE}visibility") == "collapse" and one not in folded:
            yield from range(start, end)
        start = end
