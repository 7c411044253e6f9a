"""Tell each sentence's kind, section and speaker: from the format's marks, or else the text."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, pairwise
from typing import cast

from .chats import chat_messages
from .headings import Line, titles
from .sentences import plain
from .speakers import Label, speaker_labels
from .units import Kind, Mark, Unit
from .words import Span

_CODE_BLOCK = re.compile(
    r"^[ \t]*+(```|~~~).*?(?:^[ \t]*+\1|\Z)"
    r"|\n[ ]?\n(?:(?:[ ]{4}|\t)[^\n]{0,200}[^.!?\s][ ]?(?:\n|\Z)){1,200}+(?![^\n])",
    re.MULTILINE | re.DOTALL,
)
_CODE_SIGN = re.compile(r"[={}<>$_\\]|\w\(")
# Each group is named for the kind of the line that it opens.
_LINE = re.compile(
    r"""(?P<table> \| | [^\t\n]{0,60}+\t[^\t\n]{0,60}+\t[^\t\n]{0,60}+\t )
      | (?P<caption> [*_]{0,2}(?:Fig(?:ure|\.)|FIG(?:URE|\.)|Table|TABLE|Chart|Exhibit|[图表])
            \ ?[A-Z]?[\dIVX]{1,4}(?:[.-]\d\d?)?[a-z]?\ ?(?:[:：|—]|\.\s+[A-Z(]) )
      | (?P<reference> (?:[-*]\ )?(?:\[\d{1,3}\]\ |\d{1,3}\.\ )?
            (?:[A-Z][\w'’-]{1,30},\ [A-Z]\.(?:[ -]?[A-Z]\.){0,2}[,\ ]
              |(?<=\]\ )[A-Z]\.(?:[ -]?[A-Z]\.){0,2}\ [A-Z])
            (?=.{0,400}\b(?:19|20)\d\d\b) )""",
    re.VERBOSE | re.DOTALL,
)
# And these for the kind of the sentence.
_SENTENCE = re.compile(
    r"""[\W_]{0,3}(?:
      (?P<caption> (?:photo(?:graph)?|image|pictured?|video|credit|caption|illustration)\s?[:|]
        | (?:image|media)\ (?:caption|copyright|zoom)\b )
    | (?P<reference> (?-i:(?:See\ (?:also\ )?)?(?:[Ii]d\.|[Ii]bid\.|\d{1,3}\ [A-Z]\w{0,5}\.)
        (?!.*?\ [a-z]{3}) ))   # a legal citation, with no words of its own
    | (?P<boilerplate>
          (?:https?://|www\.)\S++$ | [^\]]{0,200}+\](?::\s*+\S | \([^)]*+\)$)        # a link
        | (?:source|related(?:\ \w+)?|read\ (?:more|next|also)|see\ (?:also|more)|watch|more
            |editor.s\ note|(?:last\ )?(?:updated|published))\s?[:|]
        | (?:read\ more|click\ here|scroll\ down|sign\ up\ (?:for|to|here|now)|follow\ us
            |subscribe\ (?:to|now)|share\ this\ (?:article|story|page|with)|continue\ reading
            |get\ push\ notifications|(?:the\ )?(?:views\ and\ )?opinions\ expressed\ in\ this)\b
        | \d\d?:\d\d?[\d:.,]*+(?:\ -->\ [\d:.,]++)?\W?$   # a time code
        | advertisement\W*+$ | copyright\ (?:©|\(c\)|\d{4})
        | (?:written\ )?by\ (?-i:[A-Z][\w.'’-]*+,?\ ?|and\ |for\ ){2,12}+(?:\(\w+\))?$  # a byline
    ))""",
    re.IGNORECASE | re.VERBOSE,
)
# Small print, by a word that is quick to look for and then the pattern that it must be part of.
_CREDITS = {
    "contributed ": re.compile(
        r"contributed (?:to this (?:report|story|article)|reporting)\W{0,3}(?:$|from )"
    ),
    "rights reserved": re.compile("all rights reserved"),
    "ed transcription": re.compile(r"(?:started|stopped) transcription$"),
    "the meeting": re.compile(r"(?:joined|left) the meeting$"),
    "click here": re.compile("click here (?:to|for)"),
    "getty": re.compile(r"getty images\W{0,3}$"),
    "©": re.compile(r"© ?\w"),
    "(": re.compile(r"\((?:ap photo|photo:|image:|credit:)"),
}
_BIBLIOGRAPHY = re.compile(
    r"\b(?:references|bibliography|(?:works|literature) cited|literatur(?:verzeichnis)?"
    r"|références|bibliographie|referencias|bibliograf[ií]a|参考文献)\W{0,3}$",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
# An entry may be cut into this many sentences, of which one has its year.
_SENTENCES_AN_ENTRY = 8
_NOBODY = Label("", 0, None)


def outline(text: str, spans: list[Span], marks: Sequence[Mark] = ()) -> list[Unit]:
    """A unit for each of `spans`, with its place, and the kind of the line that it is in."""
    text = plain(text, keep_tabs=True)
    marks = _chat_marks(text) or marks
    marks, starts = [Mark(0), *marks], [mark.start for mark in marks]
    gaps = enumerate(pairwise(spans), start=1)
    firsts = [at for at, ((_, end), (start, _)) in gaps if text.find("\n", end, start) >= 0]
    runs = list(pairwise([0, *firsts, len(spans)])) if spans else []
    code_edges = _code_edges(text)
    lines = []
    for first, stop in runs:
        start, first_end = spans[first]
        whole = text[start : spans[stop - 1][1]]
        kind = marks[bisect_right(starts, start)].kind or (
            "code" if bisect_right(code_edges, start) % 2 else _line_kind(whole, stop - first)
        )
        lines.append(Line(start, first_end, whole, kind))
    labels = speaker_labels([line.text for line in lines])
    _mark_turns(lines, labels)

    units: list[Unit] = []
    section, voice = None, _NOBODY
    for run, line, label, title in zip(runs, lines, labels, titles(text, lines), strict=True):
        section, voice = title or section, label or (_NOBODY if title else voice)
        kind = "heading" if title else line.kind
        for start, _ in spans[run[0] : run[1]]:
            _, _, page, speaker, time, _ = marks[bisect_right(starts, start)]
            speaker, time = speaker or voice.speaker or None, voice.time if time is None else time
            kind = kind or ("turn" if speaker else "prose")
            units.append(_unit(kind, section, page, speaker, time))
            kind = line.kind
    return units


def refined(units: list[Unit], sentences: list[str]) -> list[Unit]:
    """An outline's units, with the kinds that only a look at each sentence can tell."""
    return [
        replace(unit, kind=kind) if unit.is_content and (kind := _sentence_kind(one)) else unit
        for unit, one in zip(_with_bibliographies(units, sentences), sentences, strict=True)
    ]


# Neighbouring sentences mostly have equal units, and sharing one object saves memory.
_unit = lru_cache(maxsize=1)(Unit)


def _chat_marks(text: str) -> list[Mark]:
    """Each is where the last message ends, since a caller's own sentences open with the date."""
    return [
        Mark(last.end, "turn" if message.speaker else "boilerplate", speaker=message.speaker)
        for last, message in pairwise(chat_messages(text))
    ]


def _mark_turns(lines: list[Line], labels: list[Label | None]) -> None:
    first = next(filter(None, labels), None)
    # Above a recording's first turn stand its name, date and length.
    is_above = first is not None and first.time is not None
    for line, label in zip(lines, labels, strict=True):
        is_above = is_above and not label
        if label and not line.kind:
            line.kind = "turn" if label.length < len(line.text) else "boilerplate"
        elif is_above and not line.text.endswith("."):
            line.kind = line.kind or "boilerplate"


def _code_edges(text: str) -> list[int]:
    if not any(sign in text for sign in ("```", "~~~", "\n    ", "\n\t")):
        return []
    blocks = (one for one in _CODE_BLOCK.finditer(text) if one[1] or _CODE_SIGN.search(one[0]))
    return [edge for block in blocks for edge in block.span()]


def _line_kind(line: str, sentences: int) -> Kind | None:
    """An unfinished line is looked at closely, or "Scroll down for video" would be a heading."""
    is_unfinished = sentences == 1 and not line.endswith(".")
    return _kind_named(_LINE.match(line)) or (_sentence_kind(line) if is_unfinished else None)


def _kind_named(match: re.Match[str] | None) -> Kind | None:
    return cast(Kind, match.lastgroup) if match else None


def _sentence_kind(sentence: str) -> Kind | None:
    lower = sentence.lower()
    for cue, credit in _CREDITS.items():
        if cue in lower and credit.search(lower):
            return "boilerplate"
    return _kind_named(_SENTENCE.match(sentence))


def _with_bibliographies(units: list[Unit], sentences: list[str]) -> list[Unit]:
    """A contract's clause may be headed "References" too, but it is not full of years."""
    units = units.copy()
    for title, section in groupby(range(len(units)), lambda index: units[index].section):
        if title and _BIBLIOGRAPHY.search(title):
            entries = [index for index in section if units[index].kind != "heading"]
            dated = sum(bool(_YEAR.search(sentences[index])) for index in entries)
            if dated * _SENTENCES_AN_ENTRY >= len(entries):
                for index in entries:
                    units[index] = replace(units[index], kind="reference")
    return units
