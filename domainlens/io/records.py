"""A table's records before they are parsed, so that a reader may go on past a bad one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from .columns import Row


@dataclass(slots=True)
class TableRecord:
    """
    Attributes:
        raw: Its text or, in a workbook or a JSON array, its values.
        parse: Gives the row, or raises `InputError` with the reason that there is none.
    """

    unit: str
    number: int
    raw: Any
    parse: Callable[[], Row]

    def row(self, path: object) -> Row:
        """`parse`, with the record's place in any error."""
        try:
            return self.parse()
        except InputError as error:
            raise InputError(f"{path}, {self.unit} {self.number}: {error}") from error


def refusal(reason: str) -> Callable[[], Row]:
    def refuse() -> Row:
        raise InputError(reason)

    return refuse
