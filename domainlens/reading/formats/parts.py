"""What a document's format yields, and how that becomes one text."""

from typing import NamedTuple

from ...processing.units import Cell, Kind, Mark
from ..columns import Row

_MOST_WORDS_IN_A_CELL = 12


class Part(NamedTuple):
    """A paragraph or, if it `runs_on` from the last part, the rest of one."""

    text: str
    kind: Kind | None = None
    page: int | None = None
    speaker: str | None = None
    time: float | None = None
    runs_on: bool = False
    cell: Cell | None = None


class DocumentRow(Row):
    """A whole document as a row. Its marks stay out of the columns, which may be written out."""

    marks: tuple[Mark, ...]


def joined(parts: list[Part]) -> Row:
    """The document that the pipelines take: its `text`, and the `marks` of its parts."""
    pieces: list[str] = []
    marks, length = [], 0
    for part in parts:
        gap = "" if not pieces else " " if part.runs_on else "\n\n"
        place = part.page, part.speaker, part.time, part.cell
        marks.append(Mark(length + len(gap), part.kind, *place))
        pieces += [gap, part.text]
        length += len(gap) + len(part.text)
    return {"text": "".join(pieces), "marks": tuple(marks)}


def cell(text: str, place: Cell | None) -> Part:
    """A part in a table. Tables also lay out whole sentences, and those are prose."""
    is_prose = len(text.split()) > _MOST_WORDS_IN_A_CELL or (" " in text and text[-1] in ".!?")
    return Part(text) if is_prose else Part(text, "table", cell=place)
