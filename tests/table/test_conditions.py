"""--where, and dates."""

from pathlib import Path

import polars as pl
import pytest

from tests.helpers import lines, table
from wine_tui.errors import DataError
from wine_tui.table.conditions import rows_where, sql_name, sql_text
from wine_tui.table.dates import as_days

TEXT = "land,Spend,ok,on\nQatar,$5,yes,2024-01-05\nit's,0,no,2024-03-01\nPeru,,yes,2023-01-01\n"


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ("land <> 'Qatar' and spend >= 0", [1]),
        ("land = 'it''s' or spend is null", [1, 2]),
        ("land in ('Peru', 'select -- x')", [2]),
        ("ok = 'yes'", [0, 2]),
        ("not ok", [1]),
        ("ok", [0, 2]),
        ("\"on\" >= '2024-01-01'", [0, 1]),
        ("ok = 'yes' and \"on\" < '2024-01-05 00:01'", [0, 2]),
        ("1 = 1", [0, 1, 2]),
    ],
)
def test_a_condition_selects_rows(write, condition, rows):
    assert rows_where(table(write(TEXT)), condition).nonzero()[0].tolist() == rows


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("spent > 0", "the nearest is 'Spend'"),
        ("spend >", "cannot use the condition"),
        ("spend + 1", "true or false"),
        ("land > 3", "cannot use the condition"),
        ("spend in (select x from read_csv('other.csv'))", "only compare this table"),
        ("spend in (from \"read_csv\"('other.csv'))", "only compare this table"),
        ("/* ' */ spend in (select x from read_csv('other.csv')) -- '", "only compare this table"),
    ],
)
def test_a_bad_condition_gets_one_line_and_sees_no_other_file(write, condition, cause):
    Path("other.csv").write_text("x\n5\n")
    with pytest.raises(DataError, match=cause) as raised:
        rows_where(table(write(TEXT)), condition)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    "name",
    [
        "a b",
        'say "x"',
        "2021",
        "from",
        "user",
        "date",
        "size",
        "left",
        "count",
        "a.b",
        "größe",
        "with",
        "E",
        "x'",
    ],
)
def test_any_name_and_text_can_be_written_in_a_condition(name):
    text = 'it\'s \\ "x" -- $'
    pl.DataFrame({name: [text, "b"], "z": [1, 2]}).write_parquet("d.parquet")
    condition = f"z > 0 and {sql_name(name)} = {sql_text(text)} and {sql_name(name)} <> 'b'"
    assert rows_where(table("d.parquet"), condition).tolist() == [True, False]


@pytest.mark.parametrize(
    "cells",
    [
        "2024-01-02/2024-01-31",
        "02.01.2024/31.01.2024",
        "2 Jan 2024/31 Jan 2024",
        "20240102/20240131",
        "1704153600/1706659200",
        "45293/45322",
    ],
)
def test_dates_in_any_usual_form_are_the_same_days(write, cells):
    assert as_days(
        table(write(lines(f"date/{cells}"), "d.csv"), separator=",").columns[0]
    ).values.tolist() == [19724, 19753]


def test_a_date_that_could_be_two_is_not_guessed(write):
    assert as_days(table(write("on,v\n1/2/2024,1\n1/31/2024,2\n")).columns[0]).values[0] == 19724
    with pytest.raises(DataError, match="day or the month first"):
        as_days(table(write("on,v\n1/2/2024,1\n3/4/2024,2\n")).columns[0])
