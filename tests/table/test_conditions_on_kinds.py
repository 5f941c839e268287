"""A condition means what it says, whatever kind of column it names."""

import polars as pl
import pytest

from tests.helpers import table
from wine_tui.errors import DataError
from wine_tui.table.conditions import rows_where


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
