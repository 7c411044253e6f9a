"""Tell the line breaks that end a unit of text from those that only wrap it."""

import re
from collections.abc import Iterator

from .chats import chat_messages
from .chinese import HAN
from .speakers import SPEAKER
from .words import Span

# Nobody wraps text narrower or wider than this, so such lines were broken on purpose.
_NARROWEST_WRAP, _WIDEST_WRAP = 32, 200
_SHORTEST_FULL_LINE = 0.7

_LINE = re.compile(".+")
_PARAGRAPH = re.compile(r"^.*\S.*(?:\n.*\S.*)*", re.MULTILINE)
_MARKDOWN_LINE = r"\#{1,6}\s | ``` | ~~~ | \| | [-=_*]{3,}\s*$"
_STANDS_ALONE = re.compile(rf"\s*(?:{_MARKDOWN_LINE})", re.VERBOSE)
_OPENS_UNIT = re.compile(
    rf"""\s*(?: {_MARKDOWN_LINE}
        | [-*+]\s | [•◦▪‣●] | \d{{1,2}}[.)]\s    # a bullet
        | \d{{1,2}}(?:\.\d\d?)++\.?\s+[A-Z]       # a clause
        | \[\d\d?:\d\d | <\w+>\s                 # a chat message
    )""",
    re.VERBOSE,
)


def blocks(text: str) -> Iterator[Span]:
    """The stretches that no sentence runs across. A chat's dates and names are in none."""
    if not (messages := chat_messages(text)):
        return _unwrapped(text)
    return (line.span() for start, end, _ in messages for line in _LINE.finditer(text, start, end))


def _unwrapped(text: str) -> Iterator[Span]:
    for paragraph in _PARAGRAPH.finditer(text):
        if "\n" not in paragraph[0]:
            yield paragraph.span()
            continue
        lines = paragraph[0].split("\n")
        width = max(_NARROWEST_WRAP, *(len(line.rstrip()) for line in lines))
        start = end = paragraph.start()
        if width > _WIDEST_WRAP:
            for line in lines:
                yield start, start + len(line)
                start += len(line) + 1
            continue
        is_dialogue = SPEAKER.match(lines[0].lstrip()) is not None
        is_prose = lines[-1].rstrip().endswith(".")
        for line, following in zip(lines, [*lines[1:], ""], strict=True):
            end += len(line)
            is_next_turn = is_dialogue and SPEAKER.match(following.lstrip())
            if is_next_turn or not (following and _wraps(line, following, width, is_prose)):
                yield start, end
                start = end + 1
            end += 1


def _wraps(line: str, following: str, width: int, is_prose: bool) -> bool:
    """A break is soft when the next word would not have fitted, and no bullet follows."""
    if _STANDS_ALONE.match(line) or _OPENS_UNIT.match(following):
        return False
    next_word = following.split(maxsplit=1)[0]
    needed = 1 if HAN.match(next_word) else 1 + len(next_word)
    line = line.rstrip()
    # Lines set in a proportional font differ in their number of characters.
    runs_on = next_word[0].islower() and line[-1] not in ".!?" and (is_prose or not line.islower())
    return len(line) + needed > (width * _SHORTEST_FULL_LINE if runs_on else width)
