from datetime import date, datetime, timedelta

import pytest

from domainlens import InputError
from domainlens.reading.files import Reading
from domainlens.reporting.groups import group_members
from domainlens.reporting.sources import read_sources


def grouped(values, every=None):
    sources = read_sources([{"text": "Late.", "when": one} for one in values], Reading())
    return group_members(sources, "when", every)


def test_a_day_is_one_however_it_is_written():
    spellings = [
        *("2031-03-25", "2031-3-25", "2031/03/25 09:00", "2031-03-25T23:30:00.123-08:00"),
        *("25/03/2031", "25.03.31", "25-03-2031 9:05 PM", "25 March 2031", "Mar 25th, 2031"),
        *("25-Mar-31", "Tue, 25 Mar 2031 10:00:00 +0100 (CET)", "2031年3月25日", "20310325"),
        *(date(2031, 3, 25), datetime(2031, 3, 25, 8), 1932206400, 1932206400000, 47932.5),
    ]
    assert list(grouped(spellings, "day")) == ["2031-03-25"]


@pytest.mark.parametrize(
    ("days", "first"),
    [(10, "2031-03-01"), (60, "2031-W09"), (400, "2031-03"), (1500, "2031-Q1"), (4000, "2031")],
)
def test_the_period_suits_the_span(days, first):
    stamps = [str(datetime(2031, 3, 1, 9) + timedelta(days * at / 500)) for at in range(500)]
    groups = list(grouped(stamps[::-1]))
    assert groups[0] == first
    assert groups == sorted(groups)


def test_a_week_belongs_to_one_year():
    assert list(grouped(["2030-12-30", "2031-01-05"], "week")) == ["2031-W01"]


def test_the_column_settles_day_and_month():
    assert list(grouped(["03/01/2031", "25/12/2030"], "month")) == ["2030-12", "2031-01"]
    assert list(grouped(["03/01/2031", "12/25/2030"], "month")) == ["2030-12", "2031-03"]
    assert list(grouped(["2031-01-03", "25/12/2030"], "month")) == ["2030-12", "2031-01"]


def test_months_stay_months_and_gaps_come_last(caplog):
    values = [None, "soon", "March 2031", "2031-02", "Dec 2030", "1/2031"]
    assert list(grouped(values)) == [
        *("2030-12", "2031-01", "2031-02", "2031-03", "(no date)", "(blank)")
    ]
    assert "such as 'soon'" in caplog.text


@pytest.mark.parametrize(
    "ordered",
    [
        ["-2", "1.5", "9", "10", "1,200"],
        ["week 9", "week 10", "other"],
        ["Q4 2030", "Q1 2031"],
        ["5-9", "10-19", "20+"],
        ["1.2.9", "1.2.10", "1.10.1", "2.1.10"],
        ["12345678", "1932206400"],
    ],
)
def test_numbers_sort_as_numbers_and_are_no_dates(ordered):
    assert list(grouped(ordered[::-1])) == ordered


@pytest.mark.parametrize(
    ("values", "every", "said"),
    [
        (["03/01/2031", "04/02/2031"], None, "'03/01/2031' may have its day or its month first"),
        (["25/01/2031", "01/26/2031"], None, "day first in '25/01/2031', the month in"),
        (["North", "South"], "month", "'when' has values such as 'North'. Give --by a column of"),
        (["March 2031"], "week", "Use --every month"),
        (["2031-03-01"], "hour", "every"),
    ],
)
def test_what_is_unclear_is_refused(values, every, said):
    with pytest.raises(InputError, match=said):
        grouped(values, every)


def test_several_columns_are_crossed():
    cells = [("b", "2031-02-01"), ("a", "2031-01-01"), ("B", "2031-01-09"), ("b", "2031-01-20")]
    sources = read_sources([{"text": "Late.", "shop": a, "day": b} for a, b in cells], Reading())
    groups = group_members(sources, ["shop", "day"], "month")
    assert list(groups.items()) == [
        *(("b / 2031-01", [2, 3]), ("b / 2031-02", [0]), ("a / 2031-01", [1]))
    ]
