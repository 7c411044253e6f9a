"""The few templates that put words in a sentence. The others are boxes and citations."""

import re
from collections.abc import Mapping, Sequence

from . import quantities

_FIRST = re.compile(
    r"nowrap|nobr|small|smaller|big|sc|smallcaps|em|abbr|flag|nihongo"
    r"|mvar|math|angbr|ill|le|en|formatnum|(?:lang|link|zh)-[a-z-]+"
)
_LAST = {"lang", "transl", "transliteration", "tsl"}
_FIXED = {"ndash": "–", "mdash": "—", "snd": " – ", "spaced ndash": " – ", "nbsp": " ", "'": "’"}
_QUOTATIONS = {"quote", "blockquote", "quotation", "bquote", "cquote"}


def template_words(name: str, arguments: Sequence[str], named: Mapping[str, str]) -> str:
    """What a template shows, given its unnamed arguments and its named ones."""
    name = " ".join(name.replace("_", " ").lower().split())
    if name in _QUOTATIONS:
        return named.get("text") or named.get("quote") or "".join(arguments[:1])
    if name in _FIXED or not arguments:
        return _FIXED.get(name, "")
    if name in ("convert", "cvt"):
        return quantities.converted(arguments)
    if name == "val":
        return quantities.value(arguments, named)
    if name == "frac":
        return " ".join([*arguments[:-2], "/".join(["1", *arguments][-2:])])
    if name == "as of":
        return f"{'as' if named.get('lc') else 'As'} of {arguments[0]}"
    if name == "chem":
        return "".join(arguments)
    if name in _LAST:
        return arguments[-1]
    return arguments[0] if _FIRST.fullmatch(name) else ""
