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
