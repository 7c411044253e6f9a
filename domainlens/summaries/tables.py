"""A table's rows as answers, each with its header."""

import re
from dataclasses import dataclass

from ..processing.document import Document
from ..processing.rows import marks_within
from ..processing.units import Cell

_CELL_EDGE = re.compile(r"(?<!\\)\||\t")
_BLANK_LINE = re.compile(r"\n\s*\n")


@dataclass(frozen=True)
class TableRow:
    """
    Attributes:
        cells: Each column's text.
        header: The cells of its table's first row, unless it is that row.
        has_header: Two columns may be names and values, with no header, unless Markdown says so.
    """

    cells: list[str]
    header: list[str]
    has_header: bool

    @property
    def may_answer(self) -> bool:
        return sum(map(bool, self.cells)) > 1 and bool(self.header or not self.has_header)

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
    return rows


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
