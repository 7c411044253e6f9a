"""Word's .docx: its paragraphs, tables and notes, as a stream, so that a huge one is cut off."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO
from xml.etree import ElementTree

from ...errors import InputError
from ...processing.units import Kind
from ..files import Source
from .parts import Part, cell

_BODY, _STYLES = "word/document.xml", "word/styles.xml"
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
# Word stores the names of its own styles in English, whatever language it shows them in.
_STYLE_KINDS: dict[str, Kind] = {
    "heading": "heading",
    "title": "heading",
    "caption": "caption",
    "bibliography": "reference",
    "toc": "boilerplate",
}
_CHARACTERS = {"tab": " ", "noBreakHyphen": "-", "br": "\n", "cr": "\n"}
# A second copy of a text box, text that has moved away, and a phonetic guide.
_UNSEEN = ("Fallback", "moveFrom", "rt")


def parts(data: bytes, source: Source) -> Iterator[Part]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    sizes = {part.filename: part.file_size for part in archive.infolist()}
    if _BODY not in sizes:
        raise InputError(f"{source.name} is in an unknown format. Unzip it, or save it as .docx.")
    if (
        sum(sizes.get(name, 0) for name in (_BODY, _STYLES, *_NOTES))
        > source.reading.longest_record
    ):
        raise InputError(f"{source.name} expands far past the limit. See --max-characters.")
    styles = dict(_style_names(archive.open(_STYLES))) if _STYLES in sizes else {}
    for name in filter(sizes.__contains__, (_BODY, *_NOTES)):
        yield from _paragraphs(archive.open(name), styles)


def _events(xml: IO[bytes]) -> Iterator[tuple[bool, str, str]]:
    """Whether an element ends, its name, and its text or value. None is kept once it has ended."""
    path: list[ElementTree.Element] = []
    for event, element in ElementTree.iterparse(xml, ("start", "end")):
        values = {key.rpartition("}")[2]: value for key, value in element.items()}
        value = values.get("val") or values.get("styleId") or element.text or ""
        yield event == "end", element.tag.rpartition("}")[2], value
        if event == "start":
            path.append(element)
        elif path.pop() is not None and path:
            path[-1].remove(element)


def _style_names(xml: IO[bytes]) -> Iterator[tuple[str, str]]:
    style = ""
    for _, tag, value in _events(xml):
        if tag == "style":
            style = value
        elif tag == "name":
            yield style, value


def _paragraphs(xml: IO[bytes], styles: dict[str, str]) -> Iterator[Part]:
    pieces: list[str] = []
    kind, unseen, cells = None, 0, 0
    for ends, tag, value in _events(xml):
        unseen += (tag in _UNSEEN) * (-1 if ends else 1)
        cells += (tag == "tc") * (-1 if ends else 1)
        if unseen or not (ends or tag == "p"):
            continue
        if tag == "pStyle":
            kind = _STYLE_KINDS.get(re.sub(r"[\d ]", "", styles.get(value, value).lower()))
        elif tag == "t" or tag in _CHARACTERS:
            pieces.append(_CHARACTERS.get(tag) or value.replace("\n", " "))
        elif tag == "p":
            for line in filter(None, map(str.strip, "".join(pieces).split("\n"))):
                yield cell(line) if cells and not kind else Part(line, kind)
            pieces, kind = [], None
