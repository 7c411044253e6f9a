"""Turn wikitext into prose."""

import html
import re
from typing import NamedTuple

import wikitextparser
from wikitextparser import WikiText

from ...processing.words import has_words
from .site import ARTICLE, CATEGORY, FILE, Site
from .templates import template_words

_Edit = tuple[int, int, str]

_NOT_PROSE = (
    "ref|references|gallery|imagemap|timeline|math|chem|ce|score|graph|hiero|source|pre"
    "|syntaxhighlight|includeonly|templatedata|templatestyles|mapframe|maplink|categorytree"
    "|inputbox|indicator|style|script"
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_ELEMENT = re.compile(
    rf"<(?:{_NOT_PROSE})\b[^<>]*/\s*>|<({_NOT_PROSE})\b[^<>]*>(?:(?!<\1\b).)*?</\1\s*>",
    re.S | re.I,
)
_BREAK = re.compile(r"</?(?:br|p|div|li|blockquote)\b[^<>]*>", re.I)
# Words with no "=" are no attributes, as in "x<y and z>w".
_TAG = re.compile(r"</?[a-zA-Z][\w-]*(?:\s[^<>=]*=[^<>]*)?\s*/?\s*>")
_TABLE_TAG = re.compile(r"<(/?)table\b[^<>]*>", re.I)
_SWITCH = re.compile(r"__[^\W_]+(?:_[^\W_]+)*__")
_EMPHASIS = re.compile(r"'{2,}")
_ITALIC_POSSESSIVE = re.compile(r"(?<!')''([^'\n]+)'''(?=s\b)")
_VARIANT = re.compile(r"-\{((?:(?!-\{).)*?)\}-", re.S)
_VARIANT_CHOICE = re.compile(r"(?:^|;)\s*(zh(?:-[a-z]+)?)\s*:([^;]*)", re.I)
_OTHER_LANGUAGE = re.compile(r"(?:[a-z]{2,3}(?:-[a-z]+)*|simple):")
_EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:|mailto:|//)[^\s\]]*\s*([^\]\n]*)\]", re.I)
_BARE_URL = re.compile(r"\b(?:https?|ftp)://[!-~]*[\w/]", re.I | re.A)
# Alone on its line, this is a category under a name that the dump does not declare.
_PREFIXED_LINK_LINE = re.compile(r"^\[\[\w+:[^\s\[\]][^\[\]\n]*\]\][ \t]*$", re.M)
_HEADING = re.compile(r"(={1,6})\s*(.*?)\s*={1,6}\s*")
_BULLET = re.compile(r"[*#:;]+\s*|-{4,}")
_LEFTOVER = re.compile(r"\{\{|\}\}|\[\[|\]\]|\{\||\|\}|-\{|\}-|^\s*[|!]|</?ref\b")
# What is left of brackets that held a pronunciation or a citation.
_EMPTY_BRACKETS = re.compile(r"(?:(?<!\s)\s++)?[(（][\s,;:，；：、]*+[)）]")
_BRACKET_DEBRIS = re.compile(
    r"(?<=[(（])[\s,;，；、]+|(?<![\s,;，；、])[\s,;，；、]++(?=[)）])|(?<!\s)\s++(?=[,.;](?:\s|$))"
)


class Prose(NamedTuple):
    """`lead` is the part of `text` before the first heading. Blank lines part the paragraphs."""

    text: str
    lead: str
    broken_lines: int


def to_prose(wikitext: str, site: Site) -> Prose:
    """Keep paragraphs and list items. A line whose markup is unbalanced is dropped and counted."""
    text = _ELEMENT.sub("", _COMMENT.sub("", wikitext))
    # Variants go first, since they unbalance the braces of a template around them.
    for _ in range(3):
        text = _VARIANT.sub(_one_variant, text)
    text = _without_tables(_without_templates(text))
    text = _without_links(_PREFIXED_LINK_LINE.sub("", text), site)
    text = _TAG.sub("", _BREAK.sub(" ", _EXTERNAL_LINK.sub(r"\1", text)))
    text = _EMPHASIS.sub("", _ITALIC_POSSESSIVE.sub(r"\1'", text))
    return _paragraphs(_SWITCH.sub("", text), site)


def _without_templates(text: str) -> str:
    if "{{" not in text:
        return text
    parsed = wikitextparser.parse(text)
    edits = [_edit(one, "") for one in (*parsed.parser_functions, *parsed.parameters)]
    for function in parsed.parser_functions:
        if function.name.strip().lower() == "formatnum" and function.arguments:
            edits.append(_edit(function, function.arguments[0].value))
    for template in parsed.templates:
        named = {one.name.strip(): one.value.strip() for one in template.arguments}
        arguments = [value for name, value in named.items() if name.isdecimal()]
        words = template_words(template.name, arguments, named)
        edits.append(_edit(template, _without_templates(words)))
    return _replaced(text, edits)


def _without_links(text: str, site: Site) -> str:
    if "[[" not in text:
        return text
    edits = []
    for link in wikitextparser.parse(text).wikilinks:
        target = link.target.strip()
        namespace = site.locate(target)[0]
        is_language = namespace == ARTICLE and not link.text and _OTHER_LANGUAGE.match(target)
        # A file may go by a name from another language that the dump does not declare.
        is_file = ":" in target[1:] and not link.plain_text().strip()
        if namespace in (CATEGORY, FILE) or is_language or is_file:
            edits.append(_edit(link, ""))
        else:
            shown = link.text or (site.locate(target[1:])[1] if target[:1] == ":" else target)
            edits.append(_edit(link, _without_links(shown, site)))
    return _replaced(text, edits)


def _edit(node: WikiText, words: str) -> _Edit:
    start, end = node.span
    return start, end, words


def _replaced(text: str, edits: list[_Edit]) -> str:
    """Apply the outermost edits. Of two for one span, the one that keeps words wins."""
    pieces, done = [], 0
    for start, end, words in sorted(edits, key=lambda edit: (edit[0], -edit[1], not edit[2])):
        if start >= done:
            pieces += [text[done:start], words]
            done = end
    return "".join(pieces) + text[done:]


def _without_tables(text: str) -> str:
    """Either syntax may close the other's table. So may a template, so a heading ends one too."""
    text = _TABLE_TAG.sub(lambda tag: "\n|}\n" if tag[1] else "\n{|\n", text)
    kept, depth = [], 0
    for line in text.split("\n"):
        start = line.lstrip(": \t")[:2]
        depth = 0 if start == "==" else depth + (start == "{|")
        kept.append("" if depth else line)
        depth -= depth > 0 and start == "|}"
    return "\n".join(kept)


def _one_variant(match: re.Match[str]) -> str:
    """Chinese `-{...}-` markup offers a phrase in several scripts. Simplified is preferred."""
    flags, bar, body = match[1].partition("|")
    if not bar or not re.fullmatch(r"[A-Za-z;\s-]*", flags):
        flags, body = "", match[1]
    if flags.strip() in ("H", "T", "D", "-"):  # Rules for the converter, which show nothing.
        return ""
    choices = {name.lower(): words.strip() for name, words in _VARIANT_CHOICE.findall(body)}
    return choices.get("zh-hans") or choices.get("zh-cn") or next(iter(choices.values()), body)


def _paragraphs(text: str, site: Site) -> Prose:
    appendices = {name.casefold() for name in site.shipped.get("appendices", ())}
    paragraphs: list[str] = []
    lead_size: int | None = None
    appendix_level = broken = 0
    continues = False
    for line in text.split("\n"):
        if heading := _HEADING.fullmatch(line.strip()):
            lead_size = len(paragraphs) if lead_size is None else lead_size
            if not appendix_level or len(heading[1]) <= appendix_level:
                appendix_level = len(heading[1]) if heading[2].casefold() in appendices else 0
        bullet = _BULLET.match(line.lstrip())
        words = _tidy(line.lstrip()[bullet.end() if bullet else 0 :])
        if heading or appendix_level or not has_words(words):
            continues = False
        elif _LEFTOVER.search(words):
            broken, continues = broken + 1, False
        else:
            joined = f"{paragraphs.pop()} {words}" if continues and not bullet else words
            paragraphs.append(joined)
            continues = not bullet
    return Prose("\n\n".join(paragraphs), "\n\n".join(paragraphs[:lead_size]), broken)


def _tidy(line: str) -> str:
    line = " ".join(_BARE_URL.sub("", html.unescape(line)).split())
    return _BRACKET_DEBRIS.sub("", _EMPTY_BRACKETS.sub("", line)).strip()
