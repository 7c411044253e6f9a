"""A table's columns, by the names that a user would call them."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from ..errors import InputError

Row = dict[str, Any]


def find_column(columns: Iterable[str], name: str) -> str | None:
    """The column called `name`, or else one that differs from it only in case or spaces."""
    wanted = name.strip().casefold()
    near = [column for column in columns if str(column).strip().casefold() == wanted]
    return name if name in near else next(iter(near), None)


def missing_column(where: object, wanted: str, columns: Iterable[str], flag: str) -> InputError:
    found = ", ".join(repr(str(column)[:40]) for column in islice(columns, 30))
    return InputError(f"{where} has no column {wanted!r}, only {found}. Name it with {flag}.")


def as_text(cell: Any, where: str) -> str:
    """A gap in a table is empty text, and a number is its digits."""
    if cell is None or cell != cell:  # NaN
        return ""
    if not isinstance(cell, str | int | float):
        raise InputError(f"{where} has a value of type {type(cell).__name__} in place of text.")
    return str(cell)
