"""Which sentences a summary may use, and which it should use only when it must."""

import re
from bisect import bisect_right

from ..processing.chinese import HAN
from ..processing.document import Document
from ..processing.words import has_words

_CODE_BLOCK = re.compile(
    r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|\n\r?\n(?:(?: {4}|\t)[^\n]*[^.!?\s]\r?(?:\n|\Z))+(?!\S)",
    re.MULTILINE | re.DOTALL,
)
_FURNITURE = re.compile(
    r"""[\W_]{0,3}(?:
        (?:https?://|www\.)\S+$ | [^\]]{1,80}\]:\s*\S+ | [^\]]{0,200}\]\([^)]*\)$   # a link
      | (?:photo(?:graph)?|image|picture[d]?|video|credit|source|caption|illustration
          |related(?:\ \w+)?|read\ (?:more|next|also)|see\ (?:also|more)|watch|more|editor.s\ note
          |fig(?:ure|\.)?\ \d+|table\ \d+)\s?[:|]
      | (?:read\ more|click\ here|scroll\ down|sign\ up\ (?:for|to|here|now)|subscribe\ (?:to|now)
          |follow\ us|share\ this\ (?:article|story|page|with)|continue\ reading
          |get\ push\ notifications|(?:image|media)\ (?:caption|copyright|zoom))\b
      | advertisement\W*$ | (?:last\ )?(?:updated|published)\s?: | copyright\ (?:©|\d{4})
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_SMALL_PRINT = (
    *("contributed to this", "contributed reporting", "all rights reserved", "click here"),
    *(
        "getty images",
        "©",
        "(ap photo",
        "(photo:",
        "(image:",
        "(credit:",
        "opinions expressed in this",
    ),
)
_BYLINE = re.compile(r"(?:By|BY|Written by) (?:[A-Z][\w.'’-]*,? ?|and |for ){2,12}$")
_MARKDOWN = re.compile(r"#{1,6} |\|")
_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum())

_CLOSED = re.compile(r"""[.!?…。！？][\s"'”’」』)\]）*_]*$""")
_BULLET = re.compile(r"[-*+•◦▪‣●]\s|\d\d?[.)]\s")
_CAPTION_CUE = re.compile(r"\((?:pictured|left|right|cent(?:re|er)|above|file (?:photo|image))\b")
_OPEN_SINGLE_QUOTE = re.compile(r"['‘](?<![^\s(:].)(?=[A-Z])")
_CLOSE_SINGLE_QUOTE = re.compile(r"\S['’](?!\w)")
_QUOTATION = re.compile(r"""["“](?<![^\s(:].)(?=\w)([^"“”\n]{1,1500})""")
_FEWEST_WORDS = 5


def eligible_sentences(document: Document) -> list[int]:
    """The indices of all but repeats and non-prose; of all but repeats, if nothing is prose."""
    firsts: dict[bytes, int] = {}
    for index, sentence in enumerate(document.sentences):
        if has_words(sentence):
            firsts.setdefault(_wording(sentence), index)
    code_edges = [edge for block in _CODE_BLOCK.finditer(document.text) for edge in block.span()]
    prose = [
        index
        for index in firsts.values()
        if bisect_right(code_edges, document.spans[index][0]) % 2 == 0
        and _is_prose(document.sentences[index])
    ]
    return prose or list(firsts.values())


def by_preference(document: Document, candidates: list[int]) -> list[list[int]]:
    """Split candidates into those that read well on their own, then the others.

    The others are fragments, halves of quotations, and what looks like a heading or a caption.
    """
    closed = [_CLOSED.search(sentence[-12:]) is not None for sentence in document.sentences]
    punctuated = 2 * sum(closed) > len(closed)
    quoted = [
        edge for quotation in _QUOTATION.finditer(document.text) for edge in quotation.span(1)
    ]
    good: list[int] = []
    poor: list[int] = []
    for index in candidates:
        sentence = document.sentences[index]
        unfinished = punctuated and not closed[index] and not _BULLET.match(sentence)
        in_quotation = bisect_right(quoted, document.spans[index][0]) % 2 == 1
        (poor if unfinished or in_quotation or not _stands_alone(sentence) else good).append(index)
    return [tier for tier in (good, poor) if tier]


def _wording(sentence: str) -> bytes:
    """What repeats have in common, whatever their case, spacing and ASCII punctuation."""
    return sentence.casefold().encode(errors="replace").translate(None, _PUNCTUATION)


def _is_prose(sentence: str) -> bool:
    if _FURNITURE.match(sentence) or _BYLINE.match(sentence) or _MARKDOWN.match(sentence):
        return False
    return not any(map(sentence.lower().__contains__, _SMALL_PRINT))


def _stands_alone(sentence: str) -> bool:
    words = sentence.split(maxsplit=_FEWEST_WORDS)
    if len(words) < _FEWEST_WORDS and len(HAN.findall(sentence)) < 2 * _FEWEST_WORDS:
        return False
    is_aside = sentence.startswith("(") and sentence.rstrip(".").endswith(")")
    return not (is_aside or _CAPTION_CUE.search(sentence) or _is_half_a_quotation(sentence))


def _is_half_a_quotation(sentence: str) -> bool:
    if sentence.count('"') % 2 or sentence.count("“") != sentence.count("”"):
        return True
    opens = _OPEN_SINGLE_QUOTE.search(sentence)
    return opens is not None and not _CLOSE_SINGLE_QUOTE.search(sentence, opens.end())
