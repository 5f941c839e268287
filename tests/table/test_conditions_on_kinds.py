"""A condition means what it says, whatever kind of column it names."""

import numpy as np
import polars as pl
import pytest

from tests.helpers import csv_of, table
from wine_tui.errors import DataError
from wine_tui.table.conditions import rows_where
from wine_tui.table.sql import can_be_named, evaluate


@pytest.fixture
def kinds():
    columns = {
        "a": [10, 25, 40],
        "paid": ["yes", "no", "no"],
        "zip": ["01234", "98765", "01999"],
        "big": [2**53, 2**53 + 1, 5],
        "r": pl.Series([0.1, 0.2, 0.05], dtype=pl.Float32),
    }
    pl.DataFrame(columns).write_parquet("d.parquet")
    return table("d.parquet")


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ("paid = true", [0]),
        ("paid <> true", [1, 2]),
        ("paid = 'no' and a > 30", [2]),
        ("zip = '01234'", [0]),
        ("zip like '01%'", [0, 2]),
        ("big = 9007199254740993", [1]),
        ("r > 0.1", [1]),
        ("(a > 20) = (r > 0.1)", [0, 1]),
    ],
)
def test_it_selects(kinds, condition, rows):
    assert rows_where(kinds, condition).nonzero()[0].tolist() == rows


@pytest.mark.parametrize(
    ("condition", "message"),
    [("20 < a < 30", "join two"), ("a > 25 oops", "cannot use"), ("a > '4M'", "without quotes")],
)
def test_it_refuses(kinds, condition, message):
    with pytest.raises(DataError, match=message):
        rows_where(kinds, condition)


def test_codes_and_answers_are_text_inside_a_function(kinds):
    assert rows_where(kinds, "upper(paid) = 'NO' and left(zip, 2) = '01'").tolist() == [0, 0, 1]


def test_codes_are_counted_as_they_were_typed():
    found = table(csv_of(invoice=["7", "C7", "007", "7", "NA"], x=[1.5] * 5))
    assert evaluate(found, "10 * count(distinct invoice) + count(invoice)")[0] == 34


def test_names_that_polars_takes_for_patterns(write):
    found = table(write("*,^a$,b\n1,5,1\n2,6,1\n3,4,1\n"))
    assert rows_where(found, '"*" > 1 and "^a$" > 4').tolist() == [False, True, False]


@pytest.mark.parametrize("condition", ["x > avg(x)", "x > median (x)", "x > sum(x) over () / 99"])
def test_a_condition_over_all_rows_needs_them_all(condition):
    path = csv_of(x=np.arange(99.0) ** 0.5)
    assert 0 < rows_where(table(path), condition).sum() < 99
    with pytest.raises(DataError, match="write the number in its place"):
        rows_where(table(path, sample=20), condition)


@pytest.mark.parametrize("number", [22728, 2**60])
def test_a_word_among_numbers_is_not_null_and_equals_no_number(number):
    cells = [str(number), "POST", None, "85123A", *map(str, range(10_000, 10_096))]
    stock = table(csv_of(code=cells, x=range(100)))

    def first(condition):
        return rows_where(stock, condition)[:5].nonzero()[0].tolist()

    assert first(f"code <> {number}") == first(f"code not in ({number}, 5)") == [1, 3, 4]
    assert first("code is null") == [2] and first("code is not null") == [0, 1, 3, 4]
    assert first(f"code = {number}") == [0] and first("code > 0") == [0, 4]


@pytest.mark.parametrize(
    ("condition", "remedy"),
    [
        ("paid = north", "text takes single quotes, as in 'north'"),
        ("paid = Two year", "put text in single quotes"),
        ("a > 1,000", "write numbers bare"),
    ],
)
def test_a_slip_gets_its_remedy(kinds, condition, remedy):
    with pytest.raises(DataError, match=remedy):
        rows_where(kinds, condition)


def test_a_misspelt_column_gets_no_advice_on_quotes(kinds):
    with pytest.raises(DataError, match=r"the nearest is 'paid'$"):
        rows_where(kinds, "pay_d = 'no'")


def test_a_column_may_be_called_as_a_function_or_a_type_is():
    found = table(csv_of(abs=[-1.5, 2], int=[1.5, 7], day=["2024-01-05", "2024-02-09"]))
    for condition in ("abs(abs) < 2", "cast(int as int) = 1", "extract(day from day) = 5"):
        assert rows_where(found, condition).tolist() == [True, False]


@pytest.mark.parametrize(("name", "can"), [("*", False), ("^a$", False), ("^a", True), ("$", True)])
def test_only_a_pattern_is_no_name(name, can):
    assert can_be_named(name) is can
