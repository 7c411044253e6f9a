"""What a format yields: the records of a table, or the parts of a document."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..errors import InputError
from ..processing.document import check_size
from ..processing.units import Kind, Mark
from .columns import Row
from .files import Reading

_MOST_WORDS_IN_A_CELL = 12


@dataclass(slots=True)
class Record:
    """A row that is not yet parsed, so that a reader may pass over it, or go on past a bad one.

    Attributes:
        raw: Its text or, in a workbook or a JSON array, its values.
        parse: Gives the row, or raises `InputError` with the reason that there is none.
        size: Roughly its characters, where `raw` does not tell them.
    """

    unit: str
    number: int
    raw: Any
    parse: Callable[[], Row]
    size: int | None = None

    def row(self, path: object) -> Row:
        """`parse`, with the record's place in any error."""
        try:
            return self.parse()
        except InputError as error:
            if self.unit == "document":
                raise
            raise InputError(f"{path}, {self.unit} {self.number}: {error}") from error


def refusal(reason: str) -> Callable[[], Row]:
    def refuse() -> Row:
        raise InputError(reason)

    return refuse


def line_record(number: int, raw: str, parse: Callable[[], Row], reading: Reading) -> Record:
    """A record from `Source.lines`, which refuses nothing itself."""

    def checked() -> Row:
        if len(raw) > reading.longest_record:
            check_size(len(raw), reading.max_characters, "The record")
        try:
            raw.encode()
        except UnicodeError as error:
            message = "Its bytes are not in the file's encoding. Name that with --encoding."
            raise InputError(message) from error
        return parse()

    return Record("line", number, raw, checked)


class Part(NamedTuple):
    """A paragraph or, if it `runs_on` from the last part, the rest of one."""

    text: str
    kind: Kind | None = None
    page: int | None = None
    speaker: str | None = None
    runs_on: bool = False


class DocumentRow(Row):
    """A whole document as a row. Its marks stay out of the columns, which may be written out."""

    marks: tuple[Mark, ...]


def joined(parts: list[Part]) -> Row:
    """The document that the pipelines take: its `text`, and the `marks` of its parts."""
    pieces: list[str] = []
    marks, length = [], 0
    for part in parts:
        gap = "" if not pieces else " " if part.runs_on else "\n\n"
        marks.append(Mark(length + len(gap), part.kind, part.page, part.speaker))
        pieces += [gap, part.text]
        length += len(gap) + len(part.text)
    return {"text": "".join(pieces), "marks": tuple(marks)}


def cell(text: str) -> Part:
    """A part in a table. Tables also lay out whole sentences, and those are prose."""
    is_prose = len(text.split()) > _MOST_WORDS_IN_A_CELL or (" " in text and text[-1] in ".!?")
    return Part(text, None if is_prose else "table")
