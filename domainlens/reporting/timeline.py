"""Where a page draws each domain's line over the periods, in hundredths of the chart's sides."""

import math
from dataclasses import dataclass

from ..reading.columns import Row
from . import figures
from .periods import periods_among

_MOST_LINES = 12
# A period with fewer texts is drawn hollow, and does not set the scale.
FEW_TEXTS = 10


@dataclass(frozen=True)
class Point:
    """`group` is the period's place among the groups. Heights are from the top, as SVG has them."""

    period: str
    group: int
    figure: str
    is_thin: bool
    x: float
    y: float
    low: float
    high: float


def timeline(report: Row) -> tuple[dict[str, list[Point]], float]:
    """The largest domains' lines, and the share at the top of them all."""
    groups, unit = report["groups"], report["unit"]
    texts = {name: one["documents"] - one["blank"] for name, one in groups.items()}
    times = periods_among([name for name in groups if texts[name]])
    if not times:
        return {}, 1
    names = [name for name, one in report["domains"].items() if figures.size(report, one, unit)]
    names, places = names[:_MOST_LINES], {name: at for at, name in enumerate(groups)}
    start, end = min(times.values()), max(times.values())

    def shares(period: str, name: str) -> tuple[float, float, float]:
        one = groups[period]["domains"][name]
        share, interval = figures.size(groups[period], one, unit), one["estimate"] or {}
        return share, interval.get("low", share), interval.get("high", share)

    full = [period for period in times if texts[period] >= FEW_TEXTS] or list(times)
    highest = max((shares(period, name)[2] for period in full for name in names), default=0)
    top = math.ceil(10 * highest) / 10 or 1

    def point(period: str, name: str) -> Point:
        figure = figures.figure(groups[period], groups[period]["domains"][name], unit)
        x = round(100 * (times[period] - start) / (end - start), 1)
        heights = (round(100 * (1 - min(share / top, 1)), 1) for share in shares(period, name))
        return Point(period, places[period], figure, texts[period] < FEW_TEXTS, x, *heights)

    return {name: [point(period, name) for period in times] for name in names}, top
