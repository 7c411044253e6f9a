"""Find who speaks each line of a transcript or a chat."""

import re
from collections import Counter
from typing import NamedTuple

_TIME = r"[\[(]?\d\d?:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?:\ ?[AP]M)?[\])]?"
_NAME = r"\#?[^\W\d][\w.'’#-]{0,30}+(?:,?\ (?:[A-Z\d][\w.'’-]{0,30}+|van|von|de|da|del|al)){0,5}"
SPEAKER = re.compile(
    rf"""(?:{_TIME}[ -]{{1,3}})? \*{{0,2}} (?:
        <(?P<nick>\w{{1,30}})>\                                           # <ann> ...
      | (?P<name>{_NAME}) (?:\ \([^:\n]{{1,120}}\))? (?:
            (?:\ {_TIME})? \*{{0,2}} (?::\*{{0,2}}(?:\s+|$) | ：)           # Ann Lee (Chair): ...
          | \ {{1,4}}{_TIME}$ ))                                          # Ann Lee  0:03""",
    re.VERBOSE,
)
# These open lines in the same way, but nobody is called so.
_FIELD = re.compile(
    r"note|warning|example|tip|pros|cons|from|to|cc|sent|date|subject|time|title|source|photo"
    r"|update|summary|args|returns|usage|input|output|(?:step|figure|table|day|section|related|watch)\b.*",
    re.IGNORECASE,
)
# A turn may run over several paragraphs, but a transcript has a label in this many lines.
_LINES_A_TURN = 6


class Label(NamedTuple):
    speaker: str
    length: int


def speaker_labels(lines: list[str]) -> list[Label | None]:
    """The label that opens each line. There are none unless several voices take turns."""
    labels = [_label(line) for line in lines]
    if 2 * labels.count(None) > len(lines):  # Outside a chat, "size:" is a term of a list.
        labels = [None if not label or label.speaker.islower() else label for label in labels]
    turns = Counter(label.speaker for label in labels if label)
    someone_returns = turns.total() > len(turns) and turns.total() * _LINES_A_TURN >= len(lines)
    if len(turns) > 1 and (someone_returns or turns.total() == len(lines)):
        return labels
    return [None] * len(lines)


def _label(line: str) -> Label | None:
    has_sign = ":" in line or "：" in line or "<" in line  # Far quicker to rule out than a name.
    if not (match := has_sign and SPEAKER.match(line)):
        return None
    speaker = match["nick"] or match["name"]
    return None if _FIELD.fullmatch(speaker.lstrip("#")) else Label(speaker, match.end())
