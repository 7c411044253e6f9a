"""What a table's format yields: records, each of them a row or a refusal."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..errors import InputError
from ..processing.document import check_size
from .columns import Row
from .files import Reading


class Position(NamedTuple):
    """Where a person finds a record: by their spreadsheet's row, or their editor's line."""

    unit: str
    number: int
    sheet: str | None = None

    def __str__(self) -> str:
        sheet = "" if self.sheet is None else f"sheet {self.sheet!r}, "
        return f"{sheet}{self.unit} {self.number}"


@dataclass(slots=True)
class Record:
    """A row that is not yet parsed, so that a reader may pass over it, or go on past a bad one.

    Attributes:
        raw: Its text or, in a workbook or a JSON array, its values.
        parse: Gives the row, or raises `InputError` with the reason that there is none.
        size: Roughly its characters, where `raw` does not tell them.
        shown: Its position, where that is not its `unit` and `number`.
    """

    unit: str
    number: int
    raw: Any
    parse: Callable[[], Row]
    size: int | None = None
    shown: Position | None = None

    @property
    def position(self) -> Position:
        return self.shown or Position(self.unit, self.number)

    def row(self, path: object) -> Row:
        """`parse`, with the record's place in any error."""
        try:
            return self.parse()
        except InputError as error:
            if self.unit == "document":
                raise
            raise InputError(f"{path}, {self.position}: {error}") from error


def refusal(reason: str) -> Callable[[], Row]:
    def refuse() -> Row:
        raise InputError(reason)

    return refuse


def line_record(
    number: int, raw: str, parse: Callable[[], Row], reading: Reading, shown: Position | None = None
) -> Record:
    """A record from `Source.lines`, which refuses nothing itself."""

    def checked() -> Row:
        if len(raw) > reading.longest_record:
            check_size(len(raw), reading.max_characters, "The record")
        try:
            raw.encode()
        except UnicodeEncodeError as error:
            raise InputError(
                f"Character {error.start + 1} is damaged, or is not in the file's encoding. "
                "Mend it, or name that with --encoding."
            ) from error
        return parse()

    return Record("line", number, raw, checked, shown=shown)
