"""Which sentences a summary may use, and how each reads once it is lifted out of its text."""

import re
from collections.abc import Callable, Mapping

from ..processing.document import Document
from ..processing.sentences import plain
from ..processing.speakers import SPEAKER, without_time
from ..processing.stems import FUNCTION_STEMS, SMALL_TALK_STEMS, stems
from ..processing.words import has_words
from .passages import BULLET, is_a_reply, is_fence
from .tables import TableRow

_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum())

_CLOSED = re.compile(r"""[.!?…。！？][\s"'”’」』)\]）*_]*(?:\[[\d,–-]{1,9}\])*$""")
# Only this many of a sentence's last characters are searched for its full stop.
_ENDING = 24
_CAPTION_CUE = re.compile(r"\((?:pictured|left|right|cent(?:re|er)|above|file (?:photo|image))\b")
_OPEN_SINGLE_QUOTE = re.compile(r"['‘](?<![^\s(:].)(?=[A-Z])")
_CLOSE_SINGLE_QUOTE = re.compile(r"\S['’](?!\w)")
_OPEN_QUOTE = re.compile(r"""["“](?<![^\s(:].)(?=\w)""")
_LONGEST_QUOTATION = 1500  # In characters.
# In writing, only a sentence of fewer characters than this is checked for saying too little.
_SHORT_SENTENCE = 60
_FEWEST_WORDS = 4
# Words tell something unless they are function words or small talk.
_FEWEST_TELLING, _AMPLY_TELLING = 2, 10

_LEANS = re.compile(
    r"""\W{0,3}(?:
        (?: he|she|they|his|her|its|their|these|those|that|such|the\ latter
          | it(?!\ (?:is|was)\ (?:\w+\ )?(?:important|possible|necessary|unlawful|agreed)\b)
          | this(?!\ (?:paper|work|study|article|report|document|agreement|licen[cs]e|act|contract
                |case|appeal|court|policy|product|item|unit|place|app|week|month|year
                )\b)                                                          # the text's own
          | but|however|and|or|also|yet|so|then|thus|hence|therefore|consequently|meanwhile
          | moreover|furthermore|additionally|besides|instead|nevertheless|nonetheless|otherwise
          | similarly|likewise|conversely|accordingly|still|again|for\ (?:example|instance)
          | nor|rather(?!\ than)|specifically|further(?=,)
          | (?:in|by)\ (?:addition|contrast|turn|other\ words|(?:this|that)\ case)(?!\ to\b)
          | notwithstanding\ the\ (?:above|foregoing)
          | as\ a\ result(?!\ of)|on\ the\ other\ hand|(?:because\ of|despite|after)\ (?:this|that)
        )(?![\w-])
      | [他她它](?!人)|但|然而|因此|此外|而且|所以 )""",
    re.IGNORECASE | re.VERBOSE,
)
_OPENS_HALFWAY = re.compile(r"[a-z]{2,}[ ,]")
# In speech these only start a sentence off.
_RUN_UP = re.compile(r"^(?:(?:and|so|but|then|okay|well|yeah|um|uh|oh)\b[ ,]*){0,9}", re.IGNORECASE)


def eligible_sentences(document: Document) -> list[int]:
    """The indices of all but repeats and non-prose; of all but repeats, if nothing is prose."""
    return _distinct(document, lambda index: document.units[index].is_content)


def answering_sentences(document: Document, rows: Mapping[int, TableRow]) -> list[int]:
    """The same, with captions, code, the rows of tables below their headers, and every reply."""
    labels = {row.label for row in rows.values()}

    def may_answer(index: int) -> bool:
        if (unit := document.units[index]).kind in ("caption", "code"):
            return not is_fence(document.sentences[index])
        return rows[index].may_answer if index in rows else unit.is_content and index not in labels

    replies = (index for index in range(len(document.spans)) if is_a_reply(document, index))
    return sorted({*_distinct(document, may_answer), *replies})


def _distinct(document: Document, is_wanted: Callable[[int], bool]) -> list[int]:
    firsts: dict[bytes, int] = {}
    worded = [index for index, sentence in enumerate(document.sentences) if has_words(sentence)]
    for index in [*filter(is_wanted, worded)] or worded:
        firsts.setdefault(wording(document.sentences[index]), index)
    return list(firsts.values())


def wording(sentence: str) -> bytes:
    """What repeats have in common, whatever their case, spacing and ASCII punctuation."""
    return sentence.casefold().encode(errors="replace").translate(None, _PUNCTUATION)


def summary_line(document: Document, index: int) -> str:
    """A sentence on one line, after the name of its speaker if it has one."""
    line = " ".join(plain(document.sentences[index]).split())
    speaker = document.units[index].speaker
    if not speaker:
        return line
    return without_time(line) if _label_length(line, speaker) else f"{speaker}: {line}"


def leans_back(document: Document, index: int) -> bool:
    """Whether it needs the last: as a written reply, or opening on a pronoun or the like, does."""
    words = _own_words(document, index)
    if document.units[index].kind in ("code", "table"):
        return False
    if document.units[index].speaker:
        words = _RUN_UP.sub("", words)
    elif is_a_reply(document, index) and document.units[index - 1].is_content:
        return True
    elif _OPENS_HALFWAY.match(words) and not words.islower():
        return index > 0
    return index > 0 and _LEANS.match(words) is not None


def vagueness(document: Document, index: int) -> int:
    """The telling words that a spoken sentence is short of, and its fillers. Writing has none."""
    if not document.units[index].speaker:
        return 0
    words = stems(_own_words(document, index))
    fillers = sum(word in SMALL_TALK_STEMS for word in words)
    return max(_AMPLY_TELLING - _telling(words), 0) + fillers


def reads_poorly(document: Document, index: int) -> bool:
    """Whether it is a fragment, small talk, an aside or a part of a quotation."""
    sentence = _own_words(document, index)
    if document.units[index].kind in ("code", "table"):
        return False
    if document.units[index].speaker:
        return _says_little(sentence)
    return bool(
        (len(sentence) < _SHORT_SENTENCE and _says_little(sentence))
        or not (_CLOSED.search(sentence[-_ENDING:]) or BULLET.match(sentence))
        or (sentence.startswith("(") and sentence.rstrip(".").endswith(")"))
        or _CAPTION_CUE.search(sentence)
        or _is_half_a_quotation(sentence)
        or _is_inside_a_quotation(document.text, document.spans[index][0])
    )


def _says_little(sentence: str) -> bool:
    words = stems(sentence)
    return len(words) < _FEWEST_WORDS or _telling(words) < _FEWEST_TELLING


def _telling(words: list[str]) -> int:
    return len(set(words) - FUNCTION_STEMS - SMALL_TALK_STEMS)


def _own_words(document: Document, index: int) -> str:
    sentence, speaker = document.sentences[index], document.units[index].speaker
    return sentence[_label_length(sentence, speaker) :] if speaker else sentence


def _label_length(sentence: str, speaker: str) -> int:
    """Only the first sentence of a turn opens with its speaker's name."""
    label = SPEAKER.match(sentence)
    return label.end() if label and speaker in label[0] else 0


def _is_half_a_quotation(sentence: str) -> bool:
    if sentence.count('"') % 2 or sentence.count("“") != sentence.count("”"):
        return True
    opens = _OPEN_SINGLE_QUOTE.search(sentence)
    return opens is not None and not _CLOSE_SINGLE_QUOTE.search(sentence, opens.end())


def _is_inside_a_quotation(text: str, start: int) -> bool:
    """Whether the last quotation mark before `start`, on the same line, is an opening one."""
    last = max(text.rfind(mark, max(start - _LONGEST_QUOTATION, 0), start) for mark in '"“”\n')
    return last >= 0 and _OPEN_QUOTE.match(text, last) is not None
