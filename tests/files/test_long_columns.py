"""A long table is read by other steps than a short one, and must come out the same."""

import numpy as np
import polars as pl
import pytest

from wine_tui.files import threads
from wine_tui.files.cells import parsing
from wine_tui.files.source import Source

ROWS = 6000


def untidy():
    rng = np.random.default_rng(0)
    rows = np.arange(ROWS)
    days = (np.datetime64("2024-01-01") + rows % 90).astype(str)
    days[4001] = "2024-02-30"
    return pl.DataFrame(
        {
            "with_nan": np.where(rows % 7, rng.normal(size=ROWS), np.nan),
            "with_null": pl.Series(np.where(rows % 5, rows / 8, np.nan), nan_to_null=True),
            "with_infinity": np.where(rows == 9, np.inf, rows / 4),
            "price": [f"${row % 50}.25" for row in rows],
            "plan": rng.choice(["free", "pro"], ROWS),
            "day": days,
        }
    )


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_long_columns_are_read_as_short_ones_are(tmp_path, monkeypatch, ending):
    path = tmp_path / f"table.{ending}"
    getattr(untidy(), f"write_{ending}")(path)
    short = Source(paths=(str(path),)).load()
    monkeypatch.setattr(parsing, "BLOCK_CELLS", 100)
    monkeypatch.setattr(threads, "LONG", 100)
    long = Source(paths=(str(path),)).load()
    assert [column.missing for column in long.columns[:4]] == [858, 1200, 1, 0]
    assert long.notes == short.notes == ("1 unreadable cell in day (such as '2024-02-30')",)
    for one, other in zip(short.columns, long.columns, strict=True):
        assert (one.name, one.reading) == (other.name, other.reading)
        assert one.cells(np.arange(ROWS)) == other.cells(np.arange(ROWS))
