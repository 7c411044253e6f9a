"""Tell each sentence's kind, section and speaker: from the format's marks, or else the text."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from .headings import heading_lines, title_of
from .sentences import plain
from .speakers import speaker_labels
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
    | (?P<boilerplate>
          (?:https?://|www\.)\S++$ | [^\]]{0,200}+\](?::\s*+\S | \([^)]*+\)$)        # a link
        | (?:source|related(?:\ \w+)?|read\ (?:more|next|also)|see\ (?:also|more)|watch|more
            |editor.s\ note|(?:last\ )?(?:updated|published))\s?[:|]
        | (?:read\ more|click\ here|scroll\ down|sign\ up\ (?:for|to|here|now)|follow\ us
            |subscribe\ (?:to|now)|share\ this\ (?:article|story|page|with)|continue\ reading
            |get\ push\ notifications|(?:the\ )?(?:views\ and\ )?opinions\ expressed\ in\ this)\b
        | advertisement\W*+$ | copyright\ (?:©|\(c\)|\d{4})
        | (?:written\ )?by\ (?-i:[A-Z][\w.'’-]*+,?\ ?|and\ |for\ ){2,12}+(?:\(\w+\))?$  # a byline
    ))""",
    re.IGNORECASE | re.VERBOSE,
)
_CREDIT = re.compile(
    r"contributed (?:to this (?:report|story|article)|reporting)\W{0,3}(?:$|from )"
    r"|all rights reserved|click here (?:to|for)|getty images\W{0,3}$|© ?\w"
    r"|\((?:ap photo|photo:|image:|credit:)"
)
_BIBLIOGRAPHY = re.compile(
    r"\b(?:references|bibliography|(?:works|literature) cited|literatur(?:verzeichnis)?"
    r"|références|bibliographie|referencias|bibliograf[ií]a|参考文献)\W{0,3}$",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
# An entry may be cut into this many sentences, of which one has its year.
_SENTENCES_AN_ENTRY = 8


@dataclass(slots=True)
class _Line:
    """A run of sentences with no line break between any two, as indices and as text."""

    sentences: range
    text: str
    kind: Kind | None


def find_units(text: str, spans: list[Span], marks: Sequence[Mark] = ()) -> list[Unit]:
    """A unit for each of `spans`."""
    text = "\t".join(map(plain, text.split("\t")))  # Tabs tell tables and code.
    starts = [0, *(mark.start for mark in marks)]
    every_mark = [Mark(0), *marks]
    marked = [every_mark[bisect_right(starts, start) - 1] for start, _ in spans]
    lines = _lines(text, spans, marked)
    labels = speaker_labels([line.text for line in lines])
    for line, label in zip(lines, labels, strict=True):
        if label and not line.kind:
            line.kind = "turn" if label.length < len(line.text) else "boilerplate"
    openings = [spans[line.sentences[0]] for line in lines]
    titled = heading_lines(text, openings, [(line.text, line.kind) for line in lines])

    units: list[Unit] = []
    section = voice = None
    for line, label, has_title, (start, end) in zip(lines, labels, titled, openings, strict=True):
        if has_title:
            section, voice = title_of(line.text if line.kind else text[start:end]), None
        voice = label.speaker if label else voice
        for index in line.sentences:
            mark, (start, end) = marked[index], spans[index]
            speaker = mark.speaker or voice
            kind = "heading" if has_title and index == line.sentences[0] else line.kind
            kind = kind or _sentence_kind(text[start:end]) or ("turn" if speaker else "prose")
            units.append(Unit(kind, section, mark.page, speaker))
    return _with_bibliographies(units, text, spans)


def _lines(text: str, spans: list[Span], marked: list[Mark]) -> list[_Line]:
    gaps = enumerate(pairwise(spans), start=1)
    firsts = [at for at, ((_, end), (start, _)) in gaps if text.find("\n", end, start) >= 0]
    code = (
        block for block in _CODE_BLOCK.finditer(text) if block[1] or _CODE_SIGN.search(block[0])
    )
    code_edges = [edge for block in code for edge in block.span()]
    lines = []
    for first, stop in pairwise([0, *firsts, len(spans)] if spans else []):
        start, mark = spans[first][0], marked[first]
        line = text[start : spans[stop - 1][1]]
        kind = "code" if bisect_right(code_edges, start) % 2 else _kind_named(_LINE.match(line))
        if not kind and stop == first + 1:
            kind = _sentence_kind(line)
        lines.append(_Line(range(first, stop), line, mark.kind or kind))
    return lines


def _kind_named(match: re.Match[str] | None) -> Kind | None:
    return match and match.lastgroup  # type: ignore[return-value]


def _sentence_kind(sentence: str) -> Kind | None:
    if _CREDIT.search(sentence.lower()):
        return "boilerplate"
    return _kind_named(_SENTENCE.match(sentence))


def _with_bibliographies(units: list[Unit], text: str, spans: list[Span]) -> list[Unit]:
    """A contract's clause may be headed "References" too, but it is not full of years."""
    for title, section in groupby(range(len(units)), lambda index: units[index].section):
        if title and _BIBLIOGRAPHY.search(title):
            entries = [index for index in section if units[index].kind != "heading"]
            dated = sum(bool(_YEAR.search(text, *spans[index])) for index in entries)
            if dated * _SENTENCES_AN_ENTRY >= len(entries):
                for index in entries:
                    units[index] = replace(units[index], kind="reference")
    return units
