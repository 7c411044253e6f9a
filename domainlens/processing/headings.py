"""Find the headings of a text that has only its layout to show them."""

import re

from .chinese import HAN
from .units import Kind
from .words import Span

# Characters in any heading, and words in one that is neither numbered nor in capitals.
_LONGEST, _MOST_PLAIN_WORDS = 120, 8
# Words as short as "with" may stay in lower case in a title.
_MINOR_WORD = 4

_MARKDOWN = re.compile(r"#{1,6} ")
_UNDERLINE = re.compile(r" *+\n *+(?:={3,}+|-{3,}+) *+(?:\n|\Z)")
_NUMBER = re.compile(
    r"""(?: (?i:section|article|chapter|part|clause|appendix|annex|schedule|exhibit|§)
            \ ?(?:\d+(?:\.\d+)*+|[IVXL]+|[A-Z])\b[.:]?(?:\ [-–—])?
          | \d\d?(?:\.\d\d?)*+[.)]?(?=\ ) | (?:[IVXL]+|[A-Za-z])\.(?:\d\d?\.?)*+(?=\ )
          | 第[一二三四五六七八九十百\d]{1,5}[章节] | [一二三四五六七八九十]{1,3}、 )\ *+""",
    re.VERBOSE,
)
_CLOSED = re.compile(r"""[.!?…:;,。！？：；，][\s"'”’」』)\]）*_]{0,6}(?:\[?[\d,-]{1,9}\]?)?$""")
_NO_TITLE = re.compile(r"[=\\{}@<>$|/]|^By |\b(?:and|or|of|the|to|by|with)$|(?:\d\D*+){7}")


def heading_lines(
    text: str, openings: list[Span], lines: list[tuple[str, Kind | None]]
) -> list[bool]:
    """Whether each line is a heading, or opens with one.

    Args:
        openings: The first sentence of each line.
        lines: Each line's text, and its kind where that is known.
    """
    found = [False] * len(lines)
    heads_something = False
    for at in reversed(range(len(lines))):
        (line, kind), (start, end) = lines[at], openings[at]
        if kind is not None:
            found[at] = kind == "heading"
        elif _MARKDOWN.match(line) or (len(line) <= _LONGEST and _UNDERLINE.match(text, end)):
            found[at] = True
        elif end - start < len(line):  # As in "2. Grant of License. Subject to..."
            found[at] = _is_numbered_title(text[start:end])
        elif heads_something and len(line) <= _LONGEST:
            gap = text[openings[at - 1][0] + len(lines[at - 1][0]) : start] if at else "\n\n"
            is_set_apart = gap.count("\n") > 1 or _is_closed(lines[at - 1][0])
            found[at] = _is_numbered_title(line) or (is_set_apart and _is_title(line))
        is_text = (
            _is_closed(line) or len(line.split(maxsplit=_MOST_PLAIN_WORDS)) > _MOST_PLAIN_WORDS
        )
        heads_something = found[at] or kind is not None or is_text
    return found


def title_of(heading: str) -> str:
    """A heading as a section's name, without Markdown's signs."""
    return " ".join(heading.strip("#*_ ").split())


def _is_closed(line: str) -> bool:
    return _CLOSED.search(line[-20:]) is not None


def _is_numbered_title(sentence: str) -> bool:
    """Capitals tell "4. Fees and Costs." from the clause "4. The tenant pays." """
    if len(sentence) > _LONGEST or not (number := _NUMBER.match(sentence)):
        return False
    title = sentence[number.end() :].removesuffix(".")
    if not title:
        return True
    return _is_title(title) and _has_capitals(title) and ("." in number[0] or sentence[-1] != ".")


def _is_title(line: str) -> bool:
    """Whether a line that stands alone above some prose is its heading."""
    number = _NUMBER.match(line := line.strip("*_"))
    title = line[number.end() :] if number else line
    if _is_closed(title) or _NO_TITLE.search(title):
        return False
    if HAN.match(title):
        return len(title) <= 2 * _MOST_PLAIN_WORDS
    is_short = len(title.split()) <= _MOST_PLAIN_WORDS
    return title[:1].isupper() and bool(number or is_short or _has_capitals(title))


def _has_capitals(title: str) -> bool:
    words = title.split()
    is_lower = [word[0].islower() for word in words]
    long_lower = any(word[0].islower() and len(word) > _MINOR_WORD for word in words)
    return not (long_lower or is_lower[-1] or 2 * sum(is_lower) > len(words))
