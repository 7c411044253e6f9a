"""A Word document's text as Word shows it, with all changes accepted."""

import logging
from collections.abc import Iterator
from itertools import count
from xml.etree.ElementTree import Element

from ...processing.units import Cell
from .mail import shown_parts
from .ooxml import Package, children, is_on, value
from .parts import Part, cell
from .subtitles import with_cues_as_turns
from .visible_text import visible_parts
from .web_pages import page_markup
from .word_numbering import Numbering
from .word_styles import Styles

logger = logging.getLogger(__name__)

_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-", "br": "\n", "cr": "\n"}
# Properties, text that was deleted or moved away, and a phonetic guide.
_UNSEEN = ("pPr", "rPr", "sdtPr", "del", "moveFrom", "rt")
_NOTES = ("footnote", "endnote")


class WordDocument:
    def __init__(self, package: Package) -> None:
        self._package, self._name = package, package.main
        self._styles = Styles(self._related("styles"))
        self._numbering = Numbering(self._related("numbering"), self._styles)
        self._seen: set[Element] = set()
        # Files that some programs write do not name the pages that they embed.
        self._unnamed = (one for one in package.parts if one.startswith("word/afchunk"))

    def parts(self, root: Element) -> Iterator[Part]:
        """Its body, then the notes but for those whose marks are hidden."""
        yield from with_cues_as_turns(list(self._blocks(root)))
        for kind in _NOTES:
            hidden = {
                one.get("id") for one in root.iter(f"{kind}Reference") if one not in self._seen
            }
            for note in self._related(f"{kind}s"):
                if note.get("id") not in hidden:
                    yield from self._blocks(note)

    def _related(self, kind: str) -> Element:
        return self._package.xml(self._package.related(self._name, kind, f"word/{kind}.xml"))

    def _blocks(self, container: Element, place: Cell | None = None) -> Iterator[Part]:
        unfinished, rows, columns = "", count(), count()
        for child in filter(_is_shown, children(container)):
            if child.tag == "altChunk":
                yield from self._embedded(child)
            elif child.tag == "tr":
                yield from self._blocks(child, Cell(next(rows), 0))
            elif child.tag == "tc":
                yield from self._blocks(child, Cell(place.row if place else 0, next(columns)))
            elif child.tag != "p":
                yield from self._blocks(child, place)
            else:
                boxes: list[Element] = []
                text = unfinished + "".join(self._text(child, child, boxes))
                if self._joins_the_next(child, text):
                    unfinished = text
                else:
                    unfinished = ""
                    yield from self._paragraph(child, text, place)
                for box in boxes:
                    yield from self._blocks(box)
        if unfinished.strip():
            yield Part(" ".join(unfinished.split()))

    def _joins_the_next(self, paragraph: Element, text: str) -> bool:
        """Whether its mark is deleted, or hidden like all of its text. It then has no number."""
        if any(paragraph.find(f"pPr/rPr/{change}") is not None for change in ("del", "moveFrom")):
            return True
        mark = paragraph.find("pPr")
        return not text and mark is not None and self._styles.hides(mark, paragraph)

    def _paragraph(self, paragraph: Element, text: str, place: Cell | None) -> Iterator[Part]:
        number, kind = self._numbering.next_number(paragraph), self._styles.kind(paragraph)
        for line in filter(None, map(str.strip, f"{number} {text.lstrip()}".split("\n"))):
            yield cell(line, place) if place and not kind else Part(line, kind)

    def _text(self, element: Element, paragraph: Element, boxes: list[Element]) -> Iterator[str]:
        """The pieces of a paragraph's text. Text boxes that are anchored in it go to `boxes`."""
        for child in filter(_is_shown, children(element)):
            if child.tag == "t":
                yield (child.text or "").replace("\n", " ")
            elif child.tag in _CHARACTERS:
                yield _CHARACTERS[child.tag]
            elif child.tag == "txbxContent":
                boxes.append(child)
            elif child.tag.endswith("noteReference"):
                self._seen.add(child)
            elif child.tag != "r" or not self._styles.hides(child, paragraph):
                yield from self._text(child, paragraph, boxes)

    def _embedded(self, chunk: Element) -> Iterator[Part]:
        """A file within this one, which Word converts when it first opens it."""
        package, source = self._package, self._package.source
        link = package.relationships(self._name).get(chunk.get("r:id", ""))
        name = link.target if link else next(self._unnamed, "")
        data = package.read(name)
        if data.startswith(b"PK"):
            inner = Package(data, source, within=package)
            yield from WordDocument(inner).parts(inner.xml(inner.main))
        elif name.endswith((".mht", ".mhtml")):
            yield from shown_parts(data, source)
        elif name.endswith(".txt"):
            yield Part(source.decode(data))
        elif data.startswith(b"{\\rtf"):
            logger.warning("%s: a part in RTF is not read. Save it again in Word.", source.name)
        else:
            yield from visible_parts(page_markup(data, source))


def _is_shown(element: Element) -> bool:
    if element.tag == "sdt":
        return not is_on(value(element, "sdtPr/showingPlcHdr"))
    if element.tag == "tr":
        return element.find("trPr/del") is None and not is_on(value(element, "trPr/hidden"))
    if element.tag in ("anchor", "inline", "wsp"):
        return not any(is_on(properties.get("hidden")) for properties in element)
    return element.tag not in _UNSEEN and "visibility:hidden" not in element.get("style", "")
