"""Read a column of dates as people write them. The column as a whole says if days come first."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from dateutil.parser import parse

from ..errors import InputError

_EITHER_ORDER = re.compile(r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)(?!\d)")
_IN_CHINESE = re.compile(r"(\d{4}) ?年 ?(\d\d?) ?月(?: ?(\d\d?) ?日)?")
_MONTH = re.compile(r"(?:\d{4}[/-]\d\d?|\d\d?/\d{4})")
_NUMBER = re.compile(r"[-+]?[\d.,]*\d")
# The parser would find a date in "1-2" or in version "2.1.10", so it is given only these shapes.
_MAY_BE_A_DATE = re.compile(
    r"\d([/-])\d+\1\d|\d{4}\. ?\d+\. ?\d|\d\. ?\d+\. ?\d{4}|\d\d\.\d\d\.\d\d|\d{8}T|[A-Za-z]{3}"
)
_ZONE = re.compile(r"(?<=\d\d:\d\d)(.*?) *(?:\(.*\)|\[.*\])$")
_LONGEST = 80
_MONTHS = 12
# A spreadsheet's date that lost its format is a number of days: these are 1982 to 2064.
_EXCEL_EPOCH, _SERIALS = date(1899, 12, 30), range(30_000, 60_000)


class Date(NamedTuple):
    """`March 2031` is the first of that month, and has no day."""

    day: date
    has_day: bool = True


def read_dates(values: Collection[str], where: str, numbers_too: bool) -> dict[str, Date]:
    """Those of the values that are dates, in the time zone in which each is written.

    Args:
        numbers_too: Take 20310305, Unix times and Excel's serial numbers for dates. They might
            as well be ids.
    """
    read = {value: _read(value, False, numbers_too) for value in values}
    dates = {value: one for value, one in read.items() if one}
    unsettled = {value: match for value in dates if (match := _EITHER_ORDER.search(value))}
    if 2 * len(dates) > len(values) and _is_day_first(unsettled, where):
        dates |= {value: one for value in unsettled if (one := _read(value, True, False))}
    return dates


def _is_day_first(values: dict[str, re.Match[str]], where: str) -> bool:
    day_first = next((one for one, match in values.items() if int(match[1]) > _MONTHS), None)
    month_first = next((one for one, match in values.items() if int(match[3]) > _MONTHS), None)
    unclear = next((one for one, match in values.items() if int(match[1]) != int(match[3])), None)
    advice = "Write its dates year first, as in 2031-03-25."
    if day_first and month_first:
        raise InputError(
            f"{where} has the day first in {day_first!r}, the month in {month_first!r}. {advice}"
        )
    if unclear and not (day_first or month_first):
        raise InputError(
            f"{where} is ambiguous: {unclear!r} may have its day or its month first. {advice}"
        )
    return bool(day_first)


def _read(value: str, day_first: bool, numbers_too: bool) -> Date | None:
    value = _IN_CHINESE.sub(lambda match: "-".join(filter(None, match.groups())) + " ", value)
    value = _ZONE.sub(r"\1", value.strip())
    with suppress(ValueError, OverflowError):
        if _NUMBER.fullmatch(value) and not _MAY_BE_A_DATE.search(value):
            return _from_number(value) if numbers_too else None
        if len(value) <= _LONGEST and (_MAY_BE_A_DATE.search(value) or _MONTH.fullmatch(value)):
            # What the value leaves out is what differs between two defaults.
            one, other = (
                parse(value, default=default, dayfirst=day_first, ignoretz=True)
                for default in (datetime(2000, 1, 1), datetime(2004, 2, 2))
            )
            if (one.year, one.month) == (other.year, other.month) and one.year > 1000:
                return Date(one.date(), one.day == other.day)
    return None


def _from_number(value: str) -> Date | None:
    whole = value.partition(".")[0]
    if len(whole) == len("20310305"):
        return Date(date.fromisoformat(whole))
    if int(whole) in _SERIALS:
        return Date(_EXCEL_EPOCH + timedelta(int(whole)))
    if len(whole) in (10, 13) and whole[0] in "12":  # Seconds or milliseconds.
        return Date(datetime.fromtimestamp(int(whole[:10]), UTC).date())
    return None
