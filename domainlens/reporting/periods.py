"""Days, weeks, months, quarters and years, named so that they sort as text."""

import re
from collections.abc import Collection
from datetime import date
from typing import Literal, get_args

from .dates import Date

Period = Literal["day", "week", "month", "quarter", "year"]
PERIODS: tuple[Period, ...] = get_args(Period)

_MOST_PERIODS = 25
_KEY = re.compile(r"((?:19|2\d)\d\d)(?:-W(\d\d)|-Q([1-4])|-(\d\d)(?:-(\d\d))?)?")


def period_key(day: date, period: Period) -> str:
    """Weeks are ISO's: they start on Monday, and belong to the year of their Thursday."""
    if period == "week":
        return "{}-W{:02}".format(*day.isocalendar())
    if period == "quarter":
        return f"{day.year}-Q{(day.month + 2) // 3}"
    return day.isoformat()[: {"day": 10, "month": 7, "year": 4}[period]]


def suitable_period(dates: Collection[Date]) -> Period:
    """The shortest of which the dates span no more than a chart can show."""
    first, last = min(dates).day, max(dates).day
    for period in PERIODS if all(one.has_day for one in dates) else PERIODS[2:]:
        start, end = (_number(period_key(day, period)) for day in (first, last))
        if start is not None and end is not None and end - start < _MOST_PERIODS:
            return period
    return "year"


def periods_among(groups: Collection[str]) -> dict[str, int]:
    """The groups that are periods, with their numbers. Two more may hold texts with no date."""
    numbers = {key: number for key in groups if (number := _number(key)) is not None}
    return numbers if len(set(numbers.values())) > 1 and len(groups) - len(numbers) <= 2 else {}


def _number(key: str) -> int | None:
    """One more for each later period of its kind, and `None` for what is no period's key."""
    if not (match := _KEY.fullmatch(key)):
        return None
    year, week, quarter, month, day = (int(one or 0) for one in match.groups())
    try:
        if week:
            return date.fromisocalendar(year, week, 1).toordinal() // 7
        if day:
            return date(year, month, day).toordinal()
    except ValueError:
        return None
    return 4 * year + quarter if quarter else 12 * year + month if month else year
