"""Dates are dates in a condition, however the file writes them."""

from datetime import date, datetime, timedelta

import numpy as np
import polars as pl
import pytest

from tests.helpers import csv_of, table
from wine_tui.errors import DataError
from wine_tui.files.source import Source
from wine_tui.table.conditions import rows_where
from wine_tui.table.dates import as_days
from wine_tui.table.sql import columns_in

DAYS = [date(2024, 1, 1) + timedelta(9 * n) for n in range(40)]


def chosen(cells, condition, name="day"):
    found = table(csv_of(**{name: cells}, x=np.arange(len(cells)) / 3))
    return rows_where(found, condition).nonzero()[0].tolist()


@pytest.mark.parametrize(
    "pattern",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y-%m-%dT10:00:00Z", "%Y-%m-%d 23:59:59.5"),
        *("%d/%m/%Y", "%m/%d/%Y 9:30 PM", "%d.%m.%y", "%m-%d-%y", "%d-%b-%y", "%d%b%Y"),
        *("%B %d, %Y", "%a, %d %b %Y 23:00:00 -0800", "%Y年%m月%d日", "%A, %B %dth %Y"),
    ],
)
def test_any_usual_spelling_is_compared_as_a_date(pattern):
    cells = [day.strftime(pattern) for day in DAYS]
    assert chosen(cells, "day >= '2024-07-01'") == list(range(21, 40))
    cells[30] = "TBD"
    assert chosen(cells, "day >= '2024-07-01'") == [*range(21, 30), *range(31, 40)]


ZONED = [
    "2024-02-29T23:30:00-08:00",
    "2024-03-01T00:30:00+10:00",
    "2024-03-01T23:30:00-03:30",
    "2024-04-02T00:00:00+10:00",
]


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ("day = '2024-03-01'", [1, 2]),
        ("day <= '2024-3-1'", [0, 1, 2]),
        ("'2024-03-01' < day", [3]),
        ("day not between '2024-02-29' and date '2024-03-01'", [3]),
        ("day in ('2024-02-29', '2024-04-02')", [0, 3]),
        ("day = '2024-03'", [1, 2]),
        ("day between '2024-03-01 12:00' and '2024-04-01'", [2]),
        ("day > '2024-03-01 00:30'", [2, 3]),
        ("day = '2024-03-02T03:00:00Z'", [2]),
        ("day = '2024-02-29T16:30:00+02:00'", [1]),
        ("extract(day from day) = 1", [1, 2]),
        ("day + interval '1 day' > '2024-03-03'", [3]),
    ],
)
def test_a_date_means_the_day_as_the_cell_has_it(condition, rows):
    assert chosen(ZONED, condition) == rows


def test_text_can_equal_what_looks_like_a_date():
    assert chosen(["2024-01", "north", "south"] * 2, "day = '2024-01'") == [0, 3]
    assert chosen(["2024-1", "north", "south", "2024-01"], "day = '2024-01'") == [3]


def test_a_year_of_two_digits_among_iso_dates_is_not_the_year_13():
    assert chosen(["2024-01-05", "13-02-24"], "day > '2000-01-01'") == [0, 1]


def test_a_batch_without_any_date_is_no_error():
    readings = table(csv_of(day=ZONED, x=range(4))).readings
    later = Source(paths=(csv_of(day=["TBD"], x=[1]),), readings=readings).load()
    assert rows_where(later, "day > '2000-01-01'").tolist() == [False]


def test_a_stored_zone_is_kept_too():
    moments = pl.Series([datetime(2024, 3, 1, 0, 30), datetime(2024, 2, 29, 23, 30)])
    pl.DataFrame({"at": moments.dt.replace_time_zone("Asia/Tokyo")}).write_parquet("d.parquet")
    found = table("d.parquet")
    assert rows_where(found, "at >= '2024-03-01'").tolist() == [True, False]
    assert as_days(found.find("at")).values[0] % 1 == pytest.approx(15.5 / 24)


def test_times_of_day_are_compared_as_times():
    cells = ["9:30 AM", "12:15 AM", "12:15 PM", "5:05 PM"]
    assert chosen(cells, "start > '9:45'", "start") == [2, 3]
    with pytest.raises(DataError, match="write that as '09:30'"):
        chosen(cells, "start > '2024-01-01'", "start")
    with pytest.raises(DataError, match="times of day"):
        as_days(table("data.csv").find("start"))


@pytest.mark.parametrize(
    ("cells", "condition", "message"),
    [
        (ZONED, "day >= 2024-07-01", "in quotes"),
        (["20240105", "20240805"], "day >= 2024-07-01", "in quotes"),
        (ZONED, "day >= 2024", "in quotes"),
        (ZONED, "day >= '01/07/2024'", "write that as '2024-01-31'"),
        (ZONED, "day >= '2024-02-30'", "write that as '2024-01-31'"),
        (["1/2/2024", "3/4/2024"], "day >= '2024-01-01'", "day or the month first"),
        (["24-01-05", "24-01-25"], "day >= '2024-01-01'", "day or the month first"),
        (["13/2/2024", "14/2/2024", "2/13/2024"], "day > '2024-01-01'", "'2/13/2024' have"),
        (["Jan 2", "Feb 3"], "day >= '2024-01-01'", "cannot be read"),
        (["soon", "late"], "day >= '2024-01-01'", "cannot be read"),
        (["3", "4"], "day >= '2024-01-01'", "no dates"),
    ],
)
def test_what_could_be_misread_is_refused(cells, condition, message):
    with pytest.raises(DataError, match=message):
        chosen(cells, condition)


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["01.02.24", "03.04.24"], date(2024, 2, 1)),
        (["99-01-05", "24-01-25"], date(1999, 1, 5)),
        (["31/12/69", "31/12/68"], date(1969, 12, 31)),
        (["2024-02", "2024-03"], date(2024, 2, 1)),
        (["202402", "202403"], date(2024, 2, 1)),
        (["Feb 2024", "Mar 2024"], date(2024, 2, 1)),
        (["1706745600000", "1706745600001"], date(2024, 2, 1)),
    ],
)
def test_the_day_of_a_cell(cells, first):
    days = as_days(table(csv_of(day=cells, x=[1.5, 2])).find("day"))
    assert days.values[0] == (first - date(1970, 1, 1)).days


def test_the_order_is_shown_by_any_row_and_then_kept():
    cells = ["01/02/2024"] * 20_000
    cells[10_002] = "01/13/2024"
    whole = table(csv_of(day=cells, x=np.arange(20_000) % 7))
    readings = {each.name: each.reading for each in columns_in(whole, "day < '2024-01-03'")}
    assert rows_where(whole, "day < '2024-01-03'").sum() == 19_999
    for cell, meets in (("01/02/2024", True), ("2024-01-02", True), ("TBD", False)):
        later = Source(paths=(csv_of(day=[cell], x=[1]),), readings=readings).load()
        assert rows_where(later, "day < '2024-01-03'").tolist() == [meets]


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%Y-%m-%d %H:%M:%S"])
def test_standard_dates_are_left_to_polars(monkeypatch, form):
    monkeypatch.delattr("wine_tui.table.moments._cut")
    assert chosen([f"{day:{form}}" for day in DAYS], "day < '2024-01-11'") == [0, 1]
