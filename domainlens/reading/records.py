"""What a table's format yields: records, each of them a row or a refusal."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from ..processing.document import check_size
from .columns import Row
from .files import Reading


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
