"""The groups that a column puts texts in."""

import re
from datetime import datetime, time
from typing import Any

from ..errors import InputError
from ..processing.domains import label_key
from ..reading.columns import find_column, missing_column
from ..reading.file_documents import FileDocument
from ..writing.cells import to_text
from .sources import columns_for_groups, name_of

# Enough for every day of a year.
_MOST_GROUPS = 400
_BLANK = "(blank)"


def group_members(sources: list[FileDocument], by: str) -> dict[str, list[int]]:
    """The texts' numbers, by their value. Numbers and dates are sorted, and names stay in order."""
    rows = list(columns_for_groups(sources))
    columns = [find_column(row, by) for row in rows]
    if not any(columns):
        raise missing_column(name_of(sources), by, rows[0], "--by")
    members: dict[str, list[int]] = {}
    spellings: dict[str, str] = {}
    for number, (row, column) in enumerate(zip(rows, columns, strict=True)):
        name = _name(row[column]) if column else _BLANK
        members.setdefault(spellings.setdefault(label_key(name), name), []).append(number)
    if len(members) > _MOST_GROUPS:
        raise InputError(
            f"The column {by!r} of {name_of(sources)} has {len(members):,} values, too many to "
            f"compare. Give --by a column with {_MOST_GROUPS} at most, such as a product or month."
        )
    names = [name for name in members if name != _BLANK]
    if all(re.fullmatch(r"\d{1,18}(?:[-: T]\d{1,18})*", name) for name in names):
        names.sort(key=lambda name: list(map(int, re.findall(r"\d+", name))))
    return {name: members[name] for name in (*names, _BLANK) if name in members}


def _name(value: Any) -> str:
    if value is None or str(value) in ("nan", "NaT", "<NA>"):
        return _BLANK
    if isinstance(value, datetime) and value.time() == time.min:
        value = value.date()
    if isinstance(value, float) and value.is_integer():  # Integers with a gap become floats.
        value = int(value)
    return to_text(value).strip() or _BLANK
