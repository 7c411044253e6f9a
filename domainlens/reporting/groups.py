"""The groups that columns put texts in: by their values, or by the periods of their dates."""

import logging
import re
from collections.abc import Sequence
from datetime import datetime, time
from functools import partial

from ..errors import InputError, check_choice
from ..processing.domains import label_key
from ..reading.columns import Row, find_column, missing_column
from ..reading.file_documents import FileDocument
from ..writing.cells import to_text
from .dates import read_dates
from .periods import PERIODS, Period, period_key, suitable_period
from .sources import columns_for_groups, name_of

logger = logging.getLogger(__name__)

BLANK, _NO_DATE = "(blank)", "(no date)"
# Enough for every day of a year.
_MOST_GROUPS = 400
_JOINER = " / "
# These keep their names, though a folder may be called "2031/may".
_PLACES = ("file", "folder")
_NUMBER = re.compile(r"(?:(?<![\w.])-)?\d+(?:,\d{3}(?!\d))*(?:[.,]\d+)?")
_VERSION, _WHOLE_NUMBER = re.compile(r"\d\.\d+\.\d"), re.compile(r"\d+")


def group_members(
    sources: list[FileDocument], by: str | Sequence[str] | None, every: Period | None = None
) -> dict[str, list[int]]:
    """The texts' numbers, by their value, or by their values in several columns."""
    columns, title = _as_list(by), name_of(sources)
    if every is not None:
        check_choice("every", every, PERIODS)
    rows = list(columns_for_groups(sources)) if columns else []
    values = {name: cells(rows, name, title, "--by") for name in columns}
    periods = {
        name: found
        for name in columns
        if (every or name not in _PLACES)
        and (found := _periods(values[name], f"The column {name!r} of {title}", every))
    }
    if every and not periods:
        seen = "".join(f"{name!r} has values such as {values[name][0]!r}. " for name in columns)
        raise InputError(
            f"--every needs dates. {seen}Give --by a column of dates, or drop --every."
        )
    keys = [periods.get(name) or _in_one_spelling(values[name]) for name in columns]
    members: dict[tuple[str, ...], list[int]] = {}
    for number, key in enumerate(zip(*keys, strict=True)):
        members.setdefault(key, []).append(number)
    if len(members) > _MOST_GROUPS:
        advice = "--every a longer period" if periods else "--by a column such as a product or date"
        raise InputError(
            f"The column {column_names(by)!r} of {title} has {len(members):,} values, too many to "
            f"compare: {_MOST_GROUPS} at most. Give {advice}."
        )
    ranks = list(map(_ranks, keys))
    order = sorted(members, key=lambda key: list(map(dict.get, ranks, key)))
    groups: dict[str, list[int]] = {}
    for key in order:
        groups.setdefault(_JOINER.join(key), []).extend(members[key])
    return groups


def column_names(by: str | Sequence[str] | None) -> str | None:
    return _JOINER.join(_as_list(by)) or None


def cells(rows: Sequence[Row], name: str, title: str, option: str) -> list[str]:
    """A column as text, with `BLANK` for an empty cell."""
    columns = [find_column(row, name) for row in rows]
    if not any(columns):
        raise missing_column(title, name, rows[0], option)
    return [_text(row[one]) if one else BLANK for row, one in zip(rows, columns, strict=True)]


def _as_list(by: str | Sequence[str] | None) -> list[str]:
    names = [] if by is None else list(by) if isinstance(by, list | tuple) else [by]
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"by must be a column's name, or a list of them, not {by!r}.")
    return list(dict.fromkeys(map(str, names)))


def _text(value: object) -> str:
    if value is None or str(value) in ("nan", "NaT", "<NA>"):
        return BLANK
    if isinstance(value, datetime) and value.time() == time.min:
        value = value.date()
    if isinstance(value, float) and value.is_integer():  # Integers with a gap become floats.
        value = int(value)
    return to_text(value).strip() or BLANK


def _periods(values: list[str], where: str, every: Period | None) -> list[str] | None:
    """Each value's period, if most of the values are dates."""
    filled = [value for value in values if value != BLANK]
    dates = read_dates(dict.fromkeys(filled), where, numbers_too=every is not None)
    others = [value for value in filled if value not in dates]
    if 2 * len(others) >= len(filled):
        return None
    if others:
        message = "%s has %d values that are no dates, such as %r. They are grouped as %s."
        logger.warning(message, where, len(others), others[0], _NO_DATE)
    months = [value for value, one in dates.items() if not one.has_day]
    if months and every in ("day", "week"):
        raise InputError(f"{where} has months with no day, as {months[0]!r}. Use --every month.")
    period = every or suitable_period(dates.values())
    keys = {BLANK: BLANK} | {value: period_key(one.day, period) for value, one in dates.items()}
    return [keys.get(value, _NO_DATE) for value in values]


def _in_one_spelling(values: list[str]) -> list[str]:
    spellings: dict[str, str] = {}
    return [spellings.setdefault(label_key(value), value) for value in values]


def _ranks(keys: list[str]) -> dict[str, int]:
    """What has a number sorts by it, and names follow in the order in which they came."""
    names = [name for name in dict.fromkeys(keys) if name not in (_NO_DATE, BLANK)]
    numbered = [name for name in names if _NUMBER.search(name)]
    if 2 * len(numbered) > len(names):
        number = _WHOLE_NUMBER if any(map(_VERSION.search, names)) else _NUMBER
        names = list(dict.fromkeys(sorted(numbered, key=partial(_numbers, number)) + names))
    return {name: at for at, name in enumerate([*names, _NO_DATE, BLANK])}


def _numbers(number: re.Pattern[str], name: str) -> tuple[str, list[float]]:
    """`week 9` comes before `week 10`, and `Q4 2030` before `Q1 2031`."""
    plain = (re.sub(r",(?=\d{3})", "", one).replace(",", ".") for one in number.findall(name))
    numbers = list(map(float, plain))
    years = [one for one in numbers[1:] if 1900 < one < 2100 and name[0].isalpha()]
    return label_key(re.split(r"[-\d]", name)[0].strip("<>≤≥ ")), years + numbers
