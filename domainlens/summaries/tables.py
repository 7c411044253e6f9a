"""A table's rows as answers, each with its header, and key figures, each with its label."""

import re
from dataclasses import dataclass

from ..processing.document import Document
from ..processing.rows import marks_within
from ..processing.units import Cell

_CELL_EDGE = re.compile(r"(?<!\\)\||\t")
_BLANK_LINE = re.compile(r"\n\s*\n")
# A number with a currency's sign or a unit, which a year, a page's and a clause's number lack.
_FIGURE = re.compile(
    r"[^\w\s]?[A-Z]{0,3}[$€£¥₹] ?\d[\d,.]* ?[A-Za-z]{0,7}"
    r"|[^\w\s]?\d[\d,.]* ?(?:%|[mb]illion|crore|[mb]n)"
)
_LONGEST_FIGURE, _LONGEST_LABEL = 24, 40  # In characters.


@dataclass(frozen=True)
class TableRow:
    """
    Attributes:
        cells: Each column's text.
        header: The cells of its table's first row, unless it is that row.
        has_header: Two columns may be names and values, with no header, unless Markdown says so.
        label: For a key figure, the index of the sentence that names it.
    """

    cells: list[str]
    header: list[str]
    has_header: bool
    label: int | None = None

    @property
    def may_answer(self) -> bool:
        filled = sum(map(bool, self.cells))
        if self.has_header:
            return bool(self.header) and filled >= min(len(self.header), 2)
        return filled > 1

    @property
    def line(self) -> str:
        """`plan: Studio | price: $25`, unless that might give a cell the wrong name."""
        if self.has_header and len(self.header) == len(self.cells):
            pairs = zip(self.header, self.cells, strict=True)
            return _joined([f"{name}: {cell}" if name and cell else cell for name, cell in pairs])
        return _joined(self.cells) + f" (under {_joined(self.header)})" * bool(self.header)


def table_rows(document: Document) -> dict[int, TableRow]:
    """By the index of its sentence."""
    rows: dict[int, TableRow] = {}
    header: list[str] = []
    last = Cell(0, 0)
    for index in (at for at, unit in enumerate(document.units) if unit.kind == "table"):
        sentence = document.sentences[index]
        if marked := _marked_cells(document, index):
            place, cells = marked
            # A first row of whole sentences is prose, and another table's header will not do.
            is_first, header, last = place.row == 0, header if place > last else [], place
        else:
            gap = document.text[document.spans[index - 1][1] : document.spans[index][0]]
            is_first = index - 1 not in rows or bool(_BLANK_LINE.search(gap))
            cells = _CELL_EDGE.split(sentence.removeprefix("|").removesuffix("|"))
        cells = [" ".join(cell.split()) for cell in cells]
        if is_first:
            header = cells
        has_header = len(header) > 2 or sentence.startswith("|")
        rows[index] = TableRow(cells, [] if is_first else header, has_header)
    for figure, label in _key_figures(document).items():
        cell, name = document.sentences[figure], document.sentences[label].rstrip(": ")
        rows[figure] = TableRow([cell], [name], has_header=True, label=label)
    return rows


def _key_figures(document: Document) -> dict[int, int]:
    """The index of each figure that is set on a line of its own, and that of its label.

    A label may stand above its figure or below. Where it could be either, there is none.
    """
    lines = document.sentences

    def style(index: int) -> bool | None:
        """Whether a label is in capitals, or `None` for what is no label."""
        line = lines[index] if 0 <= index < len(lines) else ""
        is_a_label = len(line) <= _LONGEST_LABEL and line[:1].isalpha() and line[-1] not in ".?!"
        return line.isupper() if is_a_label and document.units[index].kind != "table" else None

    runs: list[list[int]] = []
    for index, line in enumerate(lines):
        if len(line) <= _LONGEST_FIGURE and _FIGURE.fullmatch(line):
            if not (runs and runs[-1][-1] == index - 2 and style(index - 1) is not None):
                runs.append([])
            runs[-1].append(index)
    labels: dict[int, int] = {}
    for run in runs:
        sides = [side for side in (-1, 1) if {style(at + side) for at in run} in ({True}, {False})]
        if len(sides) == 1:
            labels |= {at: at + sides[0] for at in run}
    return labels


def _marked_cells(document: Document, index: int) -> tuple[Cell, list[str]] | None:
    """Where a row starts, and its cells, if the file's format told them."""
    start, end = span = document.spans[index]
    marks = marks_within(document.marks, span)
    places = [mark.cell for mark in marks if mark.cell]
    if not places or len(places) < len(marks):
        return None
    edges = [start, *(mark.start for mark in marks[1:]), end]
    cells = [""] * (max(place.column for place in places) + 1)
    for at, place in enumerate(places):
        cells[place.column] += document.text[edges[at] : edges[at + 1]]
    return places[0], cells


def _joined(cells: list[str]) -> str:
    return " | ".join(filter(None, cells))
