"""A table's rows, each as one span."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from .units import Mark
from .words import Span

_PIPE_ROW = re.compile(r"^[ \t]*+\|.{0,2000}$", re.MULTILINE)
_START = attrgetter("start")


def marks_within(marks: Sequence[Mark], span: Span) -> Sequence[Mark]:
    """Those of the parts that a span has some of."""
    first = bisect_right(marks, span[0], key=_START) - 1
    return marks[max(first, 0) : bisect_left(marks, span[1], key=_START)]


def join_rows(text: str, spans: list[Span], marks: Sequence[Mark]) -> list[Span]:
    """Make one span of the cells of a file's row, or of the sentences in a row of Markdown."""
    edges = [edge for row in _PIPE_ROW.finditer(text) for edge in row.span()] if "|" in text else []
    if not edges and not any(mark.cell for mark in marks):
        return spans

    def row_of(span: Span) -> object:
        if cells := [mark.cell for mark in marks_within(marks, span) if mark.cell]:
            return cells[0].row
        line = bisect_right(edges, span[0])
        return ("line", line) if line % 2 else span

    rows = (list(row) for _, row in groupby(spans, row_of))
    return [(row[0][0], row[-1][1]) for row in rows]
