"""Which sentences a summary may use, and which it should use only when it must."""

import re
from bisect import bisect_right

from ..processing.chinese import HAN
from ..processing.document import Document
from ..processing.words import has_words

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
    prose = [index for index in firsts.values() if document.units[index].is_content]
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
