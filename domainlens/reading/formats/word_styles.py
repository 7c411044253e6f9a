"""The properties that Word gives a paragraph or a run: its own, or else those of its styles."""

import re
from xml.etree.ElementTree import Element

from ...processing.units import Kind
from .ooxml import is_on, value

# Word stores the names of its own styles in English, whatever language it shows them in.
_KINDS: dict[str, Kind] = {
    "heading": "heading",
    "title": "heading",
    "caption": "caption",
    "bibliography": "reference",
    "toc": "boilerplate",
    "tocheading": "boilerplate",
    "tableoffigures": "boilerplate",
}
_BODY_TEXT_LEVEL = "9"


class Styles:
    def __init__(self, styles: Element) -> None:
        self._styles = {style.get("styleId"): style for style in styles.iterfind("style")}

    def lineage(self, style: str | None) -> list[str]:
        """A style, and those that it is based on."""
        found: list[str] = []
        while style and style not in found:
            found.append(style)
            style = self._value(style, "basedOn")
        return found

    def of_style(self, style: str | None, path: str) -> str | None:
        values = (self._value(one, path) for one in self.lineage(style))
        return next((found for found in values if found is not None), None)

    def of_paragraph(self, paragraph: Element, path: str) -> str | None:
        own = value(paragraph, path)
        return self.of_style(value(paragraph, "pPr/pStyle"), path) if own is None else own

    def kind(self, paragraph: Element) -> Kind | None:
        names = map(self._name, self.lineage(value(paragraph, "pPr/pStyle")))
        kind = next(filter(None, map(_KINDS.get, names)), None)
        level = self.of_paragraph(paragraph, "pPr/outlineLvl")
        if level is None or kind not in (None, "heading"):
            return kind
        return None if level == _BODY_TEXT_LEVEL else "heading"

    def hides(self, run: Element, paragraph: Element) -> bool:
        """Whether a run is hidden text, or the prompt in a field that nobody filled in."""
        style = value(run, "rPr/rStyle")
        if style and self._name(style) == "placeholdertext":
            return True
        flags = (
            value(run, "rPr/vanish"),
            self.of_style(style, "rPr/vanish"),
            self.of_style(value(paragraph, "pPr/pStyle"), "rPr/vanish"),
        )
        return is_on(next((flag for flag in flags if flag is not None), None))

    def _name(self, style: str) -> str:
        return re.sub(r"[\d ]", "", (self._value(style, "name") or style).lower())

    def _value(self, style: str, path: str) -> str | None:
        return value(self._styles[style], path) if style in self._styles else None
