"""The package that Word's and PowerPoint's files are: XML parts in a zip, which name each other."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ...errors import InputError
from ..files import Source

# A tag takes far more memory than its bytes, so it counts as this many toward the limit.
_BYTES_A_TAG = 25


class Relationship(NamedTuple):
    kind: str
    target: str


class Package:
    """Its parts, which together may expand only so far.

    Names have no namespace, so that strict files read like others. `r:id` keeps its prefix.
    """

    def __init__(self, data: bytes, source: Source, within: "Package | None" = None) -> None:
        self.source = source
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self.parts = {part.filename.lower(): part for part in self._archive.infolist()}
        self._allowance, self._within = source.reading.longest_record, within
        self.main = self.related("", "officeDocument", "word/document.xml")

    def read(self, name: str) -> bytes:
        self._spend(self.parts[name].file_size)
        return self._archive.read(self.parts[name])

    def xml(self, name: str | None) -> Element:
        """A part's root. One that is missing is empty."""
        if name is None or name not in self.parts:
            return Element("missing")
        data = self.read(name)
        self._spend(max(_BYTES_A_TAG * data.count(b"<") - len(data), 0))
        root = ElementTree.fromstring(data)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            element.attrib = {_attribute_name(key): value for key, value in element.items()}
        return root

    def relationships(self, name: str) -> dict[str, Relationship]:
        """The parts that one refers to, by their ids. The package itself has the name ""."""
        folder, file = posixpath.split(name)
        found = {}
        for link in self.xml(posixpath.join(folder, "_rels", f"{file}.rels")):
            target = posixpath.join("/", folder, unquote(link.get("Target", "")))
            kind = link.get("Type", "").rpartition("/")[2]
            found[link.get("Id", "")] = Relationship(kind, posixpath.normpath(target)[1:].lower())
        return found

    def related(self, name: str, kind: str, usual: str) -> str:
        """The part of a kind that one refers to, or else its `usual` name."""
        links = self.relationships(name).values()
        return next((link.target for link in links if link.kind == kind), usual)

    def _spend(self, size: int) -> None:
        if self._within:
            self._within._spend(size)
        self._allowance -= size
        if self._allowance < 0:
            name = self.source.name
            raise InputError(f"{name} expands far past the limit. See --max-characters.")


def children(element: Element) -> Iterator[Element]:
    """Of content that is stored in several forms, only the first that has text."""
    for child in element:
        if child.tag == "AlternateContent":
            yield from next((form for form in child if form.find(".//t") is not None), ())
        else:
            yield child


def value(element: Element, path: str) -> str | None:
    return None if (found := element.find(path)) is None else found.get("val", "")


def is_on(flag: str | None) -> bool:
    return flag not in (None, "0", "false", "off")


def _attribute_name(key: str) -> str:
    namespace, _, name = key.rpartition("}")
    return f"r:{name}" if namespace.endswith("/relationships") else name
