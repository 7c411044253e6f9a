"""A web page's article, or all the text that it shows."""

import logging
import re
import warnings
from collections.abc import Iterable
from copy import deepcopy

from lxml import etree, html

from ...errors import require_extra
from ..files import Source
from .charsets import declared_text
from .parts import Part
from .stylesheets import Stylesheet
from .visible_text import Block, visible_blocks, visible_parts

logger = logging.getLogger(__name__)

_CHARSET = re.compile(
    rb"""<!--.*?(?:-->|\Z) | <script\b.*?(?:</script|\Z)
      | (?:<meta\b[^<>]{0,200}charset|<\?xml[^<>]{0,50}encoding) \s*+=[\s"']*+ ([\w:.-]++)""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
# Browsers read on after these, and lxml does not.
_EARLY_END = re.compile(r"</(?:html|body)\s*+>", re.IGNORECASE)
# trafilatura's own names for what it keeps.
_AS_HTML = {"head": "h2", "row": "tr", "cell": "td", "hi": "span", "ref": "span"}
# trafilatura's time grows faster than a page's size, so a huge page is read without it.
_IS_HUGE = "count(//*) > 50000"
_DECLARED = """//meta[@property="og:type" and @content="article"]
    or //script[@type="application/ld+json" and contains(., 'Article"')]"""
_SET_APART = "count(//article) = 1 or (//main and not(//article))"
# What surrounds any page's own content, by the landmarks of HTML and ARIA, or by its name.
_FURNITURE = """//body//*[
    self::aside or self::nav or ((self::header or self::footer) and not(ancestor::article))
    or @role="complementary" or @role="navigation" or @role="banner" or @role="contentinfo"
    or @id="sidebar" or contains(concat(" ", @class, " "), " sidebar ")
][not(.//main or .//h1)]"""
_SHORTEST_ARTICLE = 250
# As a share of what trafilatura found. Less than this is what it left out on purpose.
_MOST_MISSED = 0.1
_FULL_STOP = re.compile(r"\w[.!?](?!\w)|[。！？।]")


def parts(data: bytes, source: Source) -> list[Part]:
    return page_parts(page_markup(data, source), source)


def page_markup(data: bytes, source: Source) -> str:
    """A page's text. Its charset may stand anywhere, but cannot be UTF-16 if it could be read."""
    charset = next((one[1].decode() for one in _CHARSET.finditer(data) if one[1]), "")
    return declared_text(data, charset.lower().replace("utf-16", "utf-8"), source)


def page_parts(markup: str, source: Source) -> list[Part]:
    blocks = visible_blocks(markup)
    everything = [block.part for block in blocks]
    if source.reading.whole_page or (page := _tree(markup, source)) is None:
        return everything
    styles = Stylesheet(markup)
    for element in page.xpath("//body//*"):
        if element.tag == "template" or styles.hides(element.tag, element.attrib):
            element.drop_tree()
    is_declared, is_set_apart = page.xpath(_DECLARED), page.xpath(_SET_APART)
    article = _with_sister_blocks(_main_text(deepcopy(page)), blocks)
    # trafilatura finds some main text in any page, and would drop the rest of a shop or a forum.
    prose = _length(filter(_is_prose, article))
    others = _length(part for part in everything if part.kind != "boilerplate") - prose
    is_most = prose > max(others, _SHORTEST_ARTICLE)
    is_article = is_declared or is_most or (is_set_apart and 2 * prose > _length(article))
    return article if article and is_article else _without_furniture(page) or everything


def _tree(markup: str, source: Source) -> html.HtmlElement | None:
    parser = html.HTMLParser(huge_tree=True, encoding="utf-8", remove_comments=True)
    page = etree.fromstring(f"{_EARLY_END.sub('', markup)} ".encode(errors="replace"), parser)
    if page is None or not (parser.error_log.filter_from_fatals() or page.xpath(_IS_HUGE)):
        return page
    logger.warning("%s is too deep or large to find an article in. All is read.", source.name)
    return None


def _with_sister_blocks(article: list[Part], blocks: list[Block]) -> list[Part]:
    """Site builders set an article in several like blocks, of which trafilatura keeps one."""
    found = {part.text for part in article}
    paths = {path for part, path in blocks if part.text in found and _is_prose(part)}
    missed = (part for part, path in blocks if path in paths and part.text not in found)
    if _length(filter(_is_prose, missed)) < _MOST_MISSED * _length(article):
        return article
    return [part for part, path in blocks if path in paths or part.text in found] or article


def _without_furniture(page: html.HtmlElement) -> list[Part]:
    for element in page.xpath(_FURNITURE):
        element.drop_tree()
    return visible_parts(html.tostring(page, encoding="unicode"))


def _is_prose(part: Part) -> bool:
    return _FULL_STOP.search(part.text) is not None


def _main_text(page: html.HtmlElement) -> list[Part]:
    require_extra("documents", "trafilatura")
    with warnings.catch_warnings(action="ignore"):  # Of proxies, for downloads that it never makes.
        from trafilatura import bare_extraction
        from trafilatura.settings import Document, Extractor

    options = Extractor(output_format="python", comments=False)
    options.min_extracted_size = 1  # It would run a short article's paragraphs together.
    found = bare_extraction(page, options=options)
    if not isinstance(found, Document):
        return []
    for element in found.body.iter():
        is_code_block = element.tag == "code" and element.getparent().tag in ("body", "quote")
        element.tag = "pre" if is_code_block else _AS_HTML.get(element.tag, element.tag)
    return visible_parts(etree.tostring(found.body, encoding="unicode"))


def _length(parts: Iterable[Part]) -> int:
    return sum(len(part.text) for part in parts)
