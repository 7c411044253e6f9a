"""All the text that a piece of HTML shows."""

import re
from typing import NamedTuple

from lxml import etree

from ...processing.units import Cell, Kind
from ...processing.words import has_words
from .parts import Part, cell
from .stylesheets import Stylesheet

_CODE_SIGN = re.compile(r"[={}]|\w\(")
_UNSEEN = {"title", "script", "style", "template", "noscript", "svg", "iframe", "select", "rt"}
_UNSEEN |= {"datalist", "noembed", "noframes", "rp", "xml"}
_CONTAINERS = {"article", "aside", "div", "figure", "footer", "header", "main", "nav", "section"}
_INLINE = re.compile(
    "a|abbr|b|bd[io]|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|label|mark|nobr|q|ruby|s|samp"
    "|small|span|strike|strong|su[bp]|time|tt|u|var|wbr"
)
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], "heading"),
    **dict.fromkeys(["figcaption", "caption"], "caption"),
    **dict.fromkeys(["nav", "footer", "button"], "boilerplate"),
    **dict.fromkeys(["td", "th"], "table"),
    "pre": "code",
}


class Block(NamedTuple):
    """`path` is equal for parts in like containers, counted from the nearest with a class."""

    part: Part
    path: int


class _Element(NamedTuple):
    is_shown: bool
    kind: Kind | None
    path: int


def visible_parts(markup: str) -> list[Part]:
    return [block.part for block in visible_blocks(markup)]


def visible_blocks(markup: str) -> list[Block]:
    """With no tree to build, the parser has no limit on depth."""
    parser = etree.HTMLParser(target=_Text(Stylesheet(markup)), huge_tree=True, encoding="utf-8")
    return etree.fromstring(f"{markup} ".encode(errors="replace"), parser)


def _is_quoted_mail(attributes: dict[str, str]) -> bool:
    return attributes.get("type") == "cite" or "_quote" in attributes.get("class", "")


class _Text:
    """Gathers the parts of a page, as lxml's parser calls it."""

    def __init__(self, styles: Stylesheet) -> None:
        self.styles = styles
        self.blocks: list[Block] = []
        self.pieces: list[str] = []
        self.links, self.is_all_links = 0, True
        self.cell = Cell(-1, -1)
        self.open = [_Element(True, None, 0)]

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        is_shown, kind, path = self.open[-1]
        is_shown = is_shown and tag not in _UNSEEN and not self.styles.hides(tag, attributes)
        if is_shown:
            self._break_at(tag)
            self._count_cells(tag)
        self.links += tag == "a"
        if tag == "blockquote" and _is_quoted_mail(attributes):
            kind = "quoted"
        elif kind not in ("boilerplate", "quoted"):
            kind = _KINDS.get(tag, kind)
        if tag in _CONTAINERS:
            name = attributes.get("class", "").strip().partition(" ")[0].rstrip("0123456789")
            path = hash((name or path, tag))
        self.open.append(_Element(is_shown, kind, path))

    def end(self, tag: str) -> None:
        if self.open[-1].is_shown:
            self._break_at(tag)
        self.links -= tag == "a"
        self.open.pop()

    def data(self, text: str) -> None:
        if self.open[-1].is_shown:
            self.pieces.append(text)
            self.is_all_links &= self.links > 0 or not has_words(text)

    def close(self) -> list[Block]:
        self._break_at("html")
        return self.blocks

    def _count_cells(self, tag: str) -> None:
        row, column = self.cell
        if tag in ("td", "th"):
            self.cell = Cell(row, column + 1)
        elif tag in ("tr", "table"):
            self.cell = Cell(row + 1 if tag == "tr" else -1, -1)

    def _break_at(self, tag: str) -> None:
        if not self.pieces or _INLINE.fullmatch(tag):
            return
        text, (_, kind, path) = "".join(self.pieces), self.open[-1]
        kind = kind or ("boilerplate" if self.is_all_links else None)
        self.pieces, self.is_all_links = [], True
        # Some pages set prose as preformatted text too, so it is code only if it looks like code.
        if kind == "code" and text.strip():
            part = Part(text.strip("\n"), kind if _CODE_SIGN.search(text) else None)
            self.blocks.append(Block(part, path))
        elif text := " ".join(text.split()):
            place = self.cell if min(self.cell) >= 0 else None
            part = cell(text, place) if kind == "table" else Part(text, kind)
            self.blocks.append(Block(part, path))
