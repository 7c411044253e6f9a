"""A web page's article, or all the text that it shows."""

import logging
import re
import warnings
from collections.abc import Iterable
from typing import Any

from ...errors import require_extra
from ...processing.units import Kind
from ...processing.words import has_words
from ..files import Source
from .parts import Part, cell

logger = logging.getLogger(__name__)

_CHARSET = re.compile(rb"<meta\b[^<>]{0,200}charset|<\?xml[^<>]{0,50}encoding", re.IGNORECASE)
# Browsers read on after these, and lxml does not.
_EARLY_END = re.compile(r"</(?:html|body)\s*+>", re.IGNORECASE)
_HIDDEN_STYLE = re.compile(r"display\s*+:\s*+none")
_CODE_SIGN = re.compile(r"[={}]|\w\(")
_UNSEEN = {"title", "script", "style", "template", "noscript", "svg", "iframe", "select", "rt"}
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
# trafilatura's own names for what it keeps.
_AS_HTML = {"head": "h2", "cell": "td", "hi": "span", "ref": "span"}
# trafilatura's time grows faster than a page's size, so a huge page is read without it.
_IS_HUGE = "count(//*) > 50000"
_DECLARED = """//meta[@property="og:type" and @content="article"]
    or //script[@type="application/ld+json" and contains(., 'Article"')]"""
_SET_APART = "count(//article) = 1 or (//main and not(//article))"
_SHORTEST_ARTICLE = 250
_FULL_STOP = re.compile(r"\w[.!?](?!\w)|[。！？।]")


def parts(data: bytes, source: Source) -> list[Part]:
    return page_parts(source.decode(data, is_declared=bool(_CHARSET.search(data))), source)


def page_parts(markup: str, source: Source) -> list[Part]:
    everything = visible_parts(markup)
    if source.reading.whole_page or (page := _tree(markup, source)) is None:
        return everything
    is_declared, is_set_apart = page.xpath(_DECLARED), page.xpath(_SET_APART)
    article = _main_text(page)
    # trafilatura finds some main text in any page, and would drop the rest of a shop or a forum.
    prose = _length(part for part in article if _FULL_STOP.search(part.text))
    others = _length(part for part in everything if part.kind != "boilerplate") - prose
    is_most = prose > max(others, _SHORTEST_ARTICLE)
    is_article = is_declared or is_most or (is_set_apart and 2 * prose > _length(article))
    return article if article and is_article else everything


def visible_parts(markup: str) -> list[Part]:
    """With no tree to build, the parser has no limit on depth."""
    require_extra("documents", "lxml")
    from lxml import etree

    parser = etree.HTMLParser(target=_Text(), huge_tree=True, encoding="utf-8")
    return etree.fromstring(f"{markup} ".encode(errors="replace"), parser)


def _tree(markup: str, source: Source) -> Any:
    from lxml import etree, html

    parser = html.HTMLParser(huge_tree=True, encoding="utf-8", remove_comments=True)
    page = etree.fromstring(f"{_EARLY_END.sub('', markup)} ".encode(errors="replace"), parser)
    if page is None or not (parser.error_log.filter_from_fatals() or page.xpath(_IS_HUGE)):
        return page
    logger.warning("%s is too deep or large to find an article in. All is read.", source.name)
    return None


def _main_text(page: Any) -> list[Part]:
    require_extra("documents", "trafilatura")
    from lxml import etree

    with warnings.catch_warnings(action="ignore"):  # Of proxies, for downloads that it never makes.
        from trafilatura import bare_extraction
        from trafilatura.settings import Extractor

    options = Extractor(output_format="python", comments=False)
    options.min_extracted_size = 1  # It would run a short article's paragraphs together.
    found: Any = bare_extraction(page, options=options)
    if found is None:
        return []
    for element in found.body.iter():
        is_code_block = element.tag == "code" and element.getparent().tag in ("body", "quote")
        element.tag = "pre" if is_code_block else _AS_HTML.get(element.tag, element.tag)
    return visible_parts(etree.tostring(found.body, encoding="unicode"))


def _length(parts: Iterable[Part]) -> int:
    return sum(len(part.text) for part in parts)


class _Text:
    """Gathers the parts of a page, as lxml's parser calls it."""

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.pieces: list[str] = []
        self.links, self.is_all_links = 0, True
        # For each open element: whether it is shown, and the kind of its text.
        self.open: list[tuple[bool, Kind | None]] = [(True, None)]

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._break_at(tag)
        self.links += tag == "a"
        is_shown, kind = self.open[-1]
        is_hidden = "hidden" in attributes or _HIDDEN_STYLE.search(attributes.get("style", ""))
        kind = kind if kind == "boilerplate" else _KINDS.get(tag, kind)
        self.open.append((is_shown and tag not in _UNSEEN and not is_hidden, kind))

    def end(self, tag: str) -> None:
        self._break_at(tag)
        self.links -= tag == "a"
        self.open.pop()

    def data(self, text: str) -> None:
        if self.open[-1][0]:
            self.pieces.append(text)
            self.is_all_links &= self.links > 0 or not has_words(text)

    def close(self) -> list[Part]:
        self._break_at("html")
        return self.parts

    def _break_at(self, tag: str) -> None:
        if not self.pieces or tag in _UNSEEN or _INLINE.fullmatch(tag):
            return
        text, kind = "".join(self.pieces), self.open[-1][1]
        kind = kind or ("boilerplate" if self.is_all_links else None)
        self.pieces, self.is_all_links = [], True
        # Some pages set prose as preformatted text too, so it is code only if it looks like code.
        if kind == "code" and text.strip():
            self.parts.append(Part(text.strip("\n"), kind if _CODE_SIGN.search(text) else None))
        elif text := " ".join(text.split()):
            self.parts.append(cell(text) if kind == "table" else Part(text, kind))
