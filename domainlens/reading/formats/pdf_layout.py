"""Make paragraphs of the lines of printed pages, without what runs along their edges."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from ...processing.units import Kind
from .parts import Part

SOFT_HYPHEN = "\xad"

# Distances are in multiples of the type's size.
_WIDEST_LEADING, _RAGGED_EDGE, _NARROWEST_COLUMN, _MARGIN_GAP = 2.6, 3, 8, 1.7
# Pieces of a line that are further apart than this have a space between them.
_WORD_GAP = 1 / 8
# Sizes and gaps that differ by less than these factors are the same.
_OTHER_SIZE, _OTHER_GAP = 1.1, 1.25
_EDGE_LINES, _NEARBY_LINES, _LONGEST_LINE, _MOST_HEADING_WORDS = 3, 8, 1000, 20
# Only this many of a line's last characters are searched for the way that it ends.
_ENDING = 6
# Notes and captions between the halves of a paragraph.
_MOST_INTERRUPTIONS = 12

_PAGE_NUMBER = re.compile(
    r"(?i)\W{0,3}(?:page )?(?:\d{1,3}|[ivx]{1,5})(?: ?(?:of|/) ?\d{1,4})?\W{0,3}"
)
_CLOSED = re.compile(r"""[.!?:。！？]["'”’)\]]{0,3}\d{0,2}$""")
_UNFINISHED = re.compile(r"(?:,| (?:of|the|an?|and|to|in|by|for|with))$")
_ITEM = re.compile(
    r"[•◦▪‣●■\uf0a7\uf0b7]|[-–*] |(?:\d\d?[.)]|\[\d{1,3}\]|\d\d?(?:\.\d\d?)++\.?) [A-Z]"
)
_NUMBER = re.compile(r"\d{1,4}")
_WORD = re.compile(r"\w++(?:-\w++)*+")
_BROKEN_WORD = re.compile(r"\b(\w++)\xad ?(\w++)")


class Line(NamedTuple):
    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    angle: int
    is_bold: bool


def paragraphs(pages: list[list[Line]]) -> list[Part]:
    weights: Counter[float] = Counter()
    for line in (line for page in pages for line in page):
        weights[round(line.size, 1)] += len(line.text)
    body = max(weights, key=weights.__getitem__) or 1
    running = _running_lines(pages, body)
    lines = _whole_lines([line for page in pages for line in page if line not in running])
    gaps = Counter(round(_gap(*pair), 1) for pair in pairwise(lines))
    usual_gaps = (gap for gap in gaps if 1 <= gap <= _WIDEST_LEADING)
    leading = max(usual_gaps, key=gaps.__getitem__, default=_WIDEST_LEADING)

    blocks: list[list[Line]] = []
    block: list[Line] = []
    for at, line in enumerate(lines):
        nearby = lines[max(at - _NEARBY_LINES, 0) : at + _NEARBY_LINES]
        if not (block and _runs_on(block[-1], line, nearby, leading)):
            block = _interrupted(blocks, line)
        if not block:
            blocks.append(block)
        block.append(line)
    unbroken = _BROKEN_WORD.sub("", " ".join(line.text for line in lines))
    words = set(_WORD.findall(unbroken.lower()))
    return [part for block in blocks for part in _parts(block, _kind(block, body), words)]


def _whole_lines(pieces: list[Line]) -> list[Line]:
    """A raised figure or an accent cuts a line into pieces."""
    lines = pieces[:1]
    for piece in pieces[1:]:
        last = lines[-1]
        size, space = max(last.size, piece.size), piece.left - last.right
        is_level = last.page == piece.page and abs(last.baseline - piece.baseline) < size / 2
        if is_level and abs(space) < size and len(last.text) < _LONGEST_LINE:
            text = last.text + " " * (space > _WORD_GAP * size) + piece.text
            larger = max(last, piece, key=lambda one: one.size)
            lines[-1] = larger._replace(text=text, left=last.left, right=piece.right)
        else:
            lines.append(piece)
    return lines


def _running_lines(pages: list[list[Line]], body: float) -> set[Line]:
    """Page numbers, and what stands apart at the same height of several pages."""
    forms = {line: _forms(line, body) for page in pages for line in _edge_lines(page)}
    repeats = Counter(
        form for form, _ in {(one, line.page) for line in forms for one in forms[line]}
    )
    running = {line for line in forms if max(map(repeats.__getitem__, forms[line])) > 1}
    running -= {line for page in pages if running.issuperset(page) for line in page}
    return running | {line for line in forms if _PAGE_NUMBER.fullmatch(line.text)}


def _forms(line: Line, body: float) -> list[tuple[int, str, int | None]]:
    """What a running line's repeats share: its text, or all but a number that counts pages."""
    height = round(line.baseline / body)
    is_content = _CLOSED.search(line.text[-_ENDING:]) or line.size > body * _OTHER_SIZE
    numbers = [] if is_content else _NUMBER.findall(line.text)
    rest = _NUMBER.sub("", line.text)
    return [(height, line.text, None), *((height, rest, int(one) - line.page) for one in numbers)]


def _edge_lines(page: list[Line]) -> list[Line]:
    """The few lines at the top and the bottom that a gap parts from the others."""
    ordered = sorted(page, key=lambda line: line.baseline)
    edges = []
    for lines in (ordered, ordered[::-1]):
        near = range(1, min(_EDGE_LINES + 1, len(lines)))
        apart = (at for at in near if abs(_gap(lines[at - 1], lines[at])) > _MARGIN_GAP)
        edges += lines[: max(apart, default=0)]
    return edges


def _gap(above: Line, below: Line) -> float:
    return (above.baseline - below.baseline) / (below.size or 1)


def _is_alike(one: Line, other: Line) -> bool:
    sizes = sorted([one.size, other.size])
    return sizes[1] <= sizes[0] * _OTHER_SIZE and one.angle == other.angle


def _runs_on(last: Line, line: Line, nearby: list[Line], leading: float) -> bool:
    if not _is_alike(last, line) or _ITEM.match(line.text):
        return False
    is_open, gap = not _CLOSED.search(last.text[-_ENDING:]), _gap(last, line)
    if last.text.endswith(SOFT_HYPHEN) or (is_open and line.text[0].islower()):
        return True
    is_below = last.page == line.page and gap > 0
    if last.is_bold != line.is_bold or (gap > leading * _OTHER_GAP if is_below else not is_open):
        return False
    if _UNFINISHED.search(last.text[-_ENDING:]):
        return True
    column = (one for one in nearby if one.left < last.right and last.left < one.right)
    edge = max((one.right for one in column if _is_alike(one, last)), default=last.right)
    next_word = (line.right - line.left) * len(line.text.split()[0]) / len(line.text)
    is_full = edge - last.right < next_word + _RAGGED_EDGE * last.size
    return is_full and last.right - last.left > _NARROWEST_COLUMN * last.size


def _interrupted(blocks: list[list[Line]], line: Line) -> list[Line]:
    """The paragraph that `line` goes on with, past notes in another type, or else a new one."""
    alike = (one for one in reversed(blocks[-_MOST_INTERRUPTIONS:]) if _is_alike(one[-1], line))
    block = next(alike, None)
    if not block or block is blocks[-1] or _CLOSED.search(block[-1].text[-_ENDING:]):
        return []
    is_overleaf = _gap(block[-1], line) < 0 and len(block) > 1 and not line.is_bold
    return block if line.text[0].islower() or is_overleaf else []


def _kind(block: list[Line], body: float) -> Kind | None:
    if block[0].angle and len(block) == 1:  # A stamp in the margin, or the name of an axis.
        return "boilerplate"
    text = " ".join(line.text for line in block)
    size = round(block[0].size, 1)
    stands_out = size > body * _OTHER_SIZE or (block[0].is_bold and size >= body)
    is_title = len(text.split()) <= _MOST_HEADING_WORDS and not text.endswith((".", ",", ";"))
    return "heading" if stands_out and is_title and re.search(r"[^\W\d]{2}", text) else None


def _parts(block: list[Line], kind: Kind | None, words: set[str]) -> list[Part]:
    """A part for each page that the paragraph is on."""

    def mended(broken: re.Match[str]) -> str:
        """A compound keeps its hyphen, if the rest of the document shows it to be one."""
        first, second = broken[1].lower(), broken[2].lower()
        is_compound = f"{first}-{second}" in words or {first, second} <= words
        changes_case = broken[1][-1].islower() != broken[2][0].islower()
        has_hyphen = (is_compound or changes_case) and first + second not in words
        return broken[1] + "-" * has_hyphen + broken[2]

    pages: list[list[Line]] = []
    for line in block:
        if not pages or (line.page != pages[-1][0].page and pages[-1][-1].text[-1] != SOFT_HYPHEN):
            pages.append([])
        pages[-1].append(line)
    texts = (_BROKEN_WORD.sub(mended, " ".join(line.text for line in lines)) for lines in pages)
    return [
        Part(text.replace(SOFT_HYPHEN, "-"), kind, lines[0].page, runs_on=at > 0)
        for at, (text, lines) in enumerate(zip(texts, pages, strict=True))
    ]
