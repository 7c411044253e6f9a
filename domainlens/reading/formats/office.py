"""Tell Word's files from PowerPoint's by their content, since both open as any zip does."""

from collections.abc import Iterator

from ...errors import InputError
from ..files import Source
from .ooxml import Package
from .parts import Part
from .slides import slide_parts
from .word import WordDocument


def parts(data: bytes, source: Source) -> Iterator[Part]:
    package = Package(data, source)
    root = package.xml(package.main)
    if root.tag == "document":
        return WordDocument(package).parts(root)
    if root.tag == "presentation":
        return slide_parts(package, root)
    raise InputError(f"{source.name} is in an unknown format. Unzip it, or save it as .docx.")
