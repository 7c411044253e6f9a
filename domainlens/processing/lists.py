"""Find the items of a list that is written within a line."""

import re
from typing import NamedTuple

_MARKER = re.compile(
    r"""(?<![^ ]) (?: (?P<before> (?:[•◦▪‣●⁃]\ ?)?\(? ) (?P<count> \d\d?|[a-z] )
                      (?P<after> \.\)|[.)] ) \ ++
                    | [•◦▪‣●⁃]\ *+ ) (?=\S)""",
    re.VERBOSE,
)
_SECOND_NUMBER = re.compile(r"2(?<!\w2)[.)][ )]")
# These join the items into one sentence.
_JOINERS = (",", ";", ":", " and", " or", " then")
_STOPS = (".", "!", "?")
_LOOK_BACK = 8


class Item(NamedTuple):
    """Where its marker starts and its words do, and whether a sentence ends before it."""

    start: int
    words: int
    stands_alone: bool


def may_hold_a_list(block: str) -> bool:
    """Rules most text out by searches for one character, which are by far the quickest."""
    return bool(
        ("2" in block and _SECOND_NUMBER.search(block))
        or (")" in block and "b)" in block)
        or (":" in block and ": a. " in block)
        or (not block[:2].isalpha() and _MARKER.match(block.lstrip()))
    )


def list_items(block: str) -> list[Item]:
    """Markers make a list where two or more of one style count up."""
    lists: list[list[re.Match[str]]] = []
    for marker in _MARKER.finditer(block):
        if lists and _follows(marker, lists[-1][-1]):
            lists[-1].append(marker)
        elif _may_be_first(marker):
            lists.append([marker])
    return [item for markers in lists if _is_a_list(markers) for item in _items(markers)]


def _follows(marker: re.Match[str], last: re.Match[str]) -> bool:
    if marker.group("before", "after") != last.group("before", "after"):
        return False
    count = last["count"]
    return not count or marker["count"] == (
        str(int(count) + 1) if count.isdigit() else chr(ord(count) + 1)
    )


def _may_be_first(marker: re.Match[str]) -> bool:
    before = _before(marker)
    is_announced = before.endswith((":", *_STOPS))
    if not marker["count"]:
        return not before or is_announced
    return not before or (marker["count"] in ("1", "a") and (is_announced or _goes_on(marker)))


def _is_a_list(markers: list[re.Match[str]]) -> bool:
    """A clause may end on the next one's number: "1. Rent is due as in clause 2. It is..." """
    if len(markers) != 2:
        return len(markers) > 2
    first, second = markers
    is_a_clause = not _before(first) and first["after"] == "." and first.string[-1] in _STOPS
    return not (is_a_clause and _before(second)[-1:].isalpha())


def _items(markers: list[re.Match[str]]) -> list[Item]:
    is_apart = not (_before(markers[0]) and _goes_on(markers[0]))
    items = [Item(*markers[0].span(), stands_alone=False)]
    for marker in markers[1:]:
        items.append(Item(*marker.span(), is_apart and not _before(marker).endswith(_JOINERS)))
    return items


def _before(marker: re.Match[str]) -> str:
    return marker.string[max(marker.start() - _LOOK_BACK, 0) : marker.start()].rstrip()


def _goes_on(marker: re.Match[str]) -> bool:
    return marker.string[marker.end()].islower()
