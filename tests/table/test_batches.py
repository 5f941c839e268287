"""However a file is cut into batches or sampled, its rows are read as in the whole."""

import io
import json
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import wine_tui
from tests.helpers import csv_of, table
from wine_tui.files import load
from wine_tui.files.source import Source


def test_batches_follow_the_first_unless_it_showed_nothing(monkeypatch):
    monkeypatch.setattr(load, "BATCH_BYTES", 600)
    late = [None] * 200 + ["red", "blue"] * 50
    path = csv_of(region=["EU", "US"] * 50 + ["NA"] * 200, late=late, x=np.arange(300) % 7)
    batches = list(Source(paths=(path,)).tables())
    assert len(batches) > 2 and all(batch.is_part for batch in batches)
    assert [sum(batch.find(name).missing for batch in batches) for name in ("region", "late")] == [
        0,
        200,
    ]
    assert not list(Source(paths=(path,)).tables(only=["X"]))[-1].has("region")


def test_a_small_sample_is_read_as_the_whole_table_is():
    days = ["01/02/2024"] * 999 + ["13/02/2024"]
    found = table(csv_of(day=days, x=np.arange(1000) % 7), sample=10)
    assert (found.rows, found.find("day").reading.date_format) == (10, "dmy")


def every_kind(rng, rows):
    """Cells that look like something else when they are alone, in three groups of rows."""
    group = rng.integers(3, size=rows)

    def by_group(*choices):
        return [str(rng.choice(choices[each])) for each in group]

    days = [date(2024, 1 + 4 * each, 1) + timedelta(int(rng.integers(28))) for each in group]
    return pl.DataFrame(
        {
            "x": (4 * group + rng.normal(size=rows)).round(2),
            "region": by_group(["NA"], ["EU", "NA"], ["APAC"]),
            "grade": by_group(["-"], ["+"], ["++", "-"]),
            "size": by_group(["2XL", "07:30"], ["S", "M"], ["L", "3"]),
            "memory": by_group(["512M", "NA"], ["1.5G", "900M"], ["4G"]),
            "price": by_group(["950", "1.200"], ["2.400", "2.500,5"], ["12,5", "oops", "8"]),
            "member": by_group(["yes", "Yes"], ["no"], ["no", "?"]),
            "day": [f"{day:%d/%m/%Y}" for day in days],
            "version": by_group(["1.1"], ["1.10"], ["2.25"]),
        }
    )


WRITERS = {
    "csv": pl.DataFrame.write_csv,
    "parquet": pl.DataFrame.write_parquet,
    "jsonl": pl.DataFrame.write_ndjson,
    "xlsx": lambda frame, path: pd.DataFrame(frame.to_dict(as_series=False)).to_excel(
        path, index=False
    ),
}


@pytest.mark.parametrize("ending", WRITERS)
def test_any_of_the_fitted_rows_in_any_batches_get_the_fitted_labels(ending, command, monkeypatch):
    rng = np.random.default_rng(list(WRITERS).index(ending))
    frame, path = every_kind(rng, 90), f"d.{ending}"
    WRITERS[ending](frame, path)
    treat = (
        "--treat",
        "day=date",
        "--treat",
        "version=category",
        "--columns",
        ",".join(frame.columns),
    )
    status, out, err = command(path, "-k", 5, *treat, "--json", "-o", "fit.npy")
    assert status == 0, err
    assert len(json.loads(out)["readings"]) == 9
    Path("r.json").write_text(out)
    fitted, model = np.load("fit.npy"), wine_tui.load("r.json")
    assert (fitted >= 0).all()

    monkeypatch.setattr(load, "BATCH_BYTES", 400)
    for size in (1, 2, 5, 30):
        rows = rng.choice(90, size, replace=False)
        WRITERS[ending](frame[rows], path)
        assert model.predict(path).tolist() == fitted[rows].tolist()
        saved = pl.read_csv(io.StringIO(command(path, "--apply", "r.json", "-o", "-")[1]))
        assert (saved["cluster"] - 1).to_list() == fitted[rows].tolist()
    for row in range(10):
        assert model.predict(frame[row]).tolist() == [fitted[row]]
