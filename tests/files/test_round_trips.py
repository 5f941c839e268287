"""A random table, written in a random format, comes back the same: read, and through -o."""

import csv
import json
import tempfile
from pathlib import Path

import fastexcel
import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

import wine_tui
from tests.helpers import table

TEXTS = [
    "plain",
    'say "hi"',
    "a,b;c|d",
    "two\nlines",
    "Größe 名前",
    "tab\there",
    "<r>x</r>",
    "it's",
]


def random_table(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.integers(12, 40))
    amounts = (rng.normal(size=rows) * 10.0 ** rng.integers(0, 5)).round(2) + 0.005
    return pl.DataFrame(
        {
            "name": [f"{rng.choice(TEXTS)} {row}" for row in range(rows)],
            "amount": pl.Series(amounts.round(4) + 0.0001)
            .round(4)
            .scatter(int(rng.integers(2, rows)), None),
            "count": rng.integers(-50, 5000, rows),
            "kind": rng.choice(["north", "south", "none"], rows),
        }
    )


WRITERS = {
    "csv": lambda frame, path: frame.write_csv(path),
    "semicolons": lambda frame, path: frame.write_csv(
        path, separator=";", decimal_comma=True, line_terminator="\r\n"
    ),
    "quoted tabs": lambda frame, path: frame.write_csv(path, separator="\t", quote_style="always"),
    "parquet": lambda frame, path: frame.write_parquet(path),
    "json": lambda frame, path: frame.write_json(path),
    "jsonl": lambda frame, path: frame.write_ndjson(path),
    "xlsx": lambda frame, path: frame.write_excel(path),
}


def cells(path):
    found = table(path)
    values = {column.name: column.as_series().to_list() for column in found.columns}
    return {name: [cell or None for cell in each] for name, each in values.items()}


@settings(max_examples=15)
@given(
    st.integers(0, 10**6),
    st.sampled_from(list(WRITERS)),
    st.sampled_from([".csv", ".tsv", ".parquet", ".jsonl", ".xlsx"]),
)
def test_a_table_survives_reading_and_saving(seed, form, ending):
    frame = random_table(seed)
    expected = {name: [cell or None for cell in frame[name]] for name in frame.columns}
    with tempfile.TemporaryDirectory() as folder:
        path, saved = (
            Path(folder, "table.xlsx" if form == "xlsx" else "table"),
            Path(folder, f"saved{ending}"),
        )
        WRITERS[form](frame, path)
        assert cells(path) == expected
        found = wine_tui.cluster(path, 2)
        found.save(saved)
        assert cells(saved) == {**expected, "cluster": (found.labels + 1).tolist()}


def test_a_workbook_has_numbers_as_numbers_and_no_formula(write, command):
    path = write("=name;v;zip\n=1+1;1,5;007\n<r><t>x</t></r>;NA;012\nplain;9,5;013\n")
    assert command(path, "-k", 1, "-o", "o.xlsx")[0] == 0
    sheet = fastexcel.read_excel("o.xlsx").load_sheet(0).to_polars()
    assert sheet["=name"].to_list() == ["=1+1", "<r><t>x</t></r>", "plain"]
    assert (sheet["v"].to_list(), sheet["zip"][0]) == ([1.5, None, 9.5], "007")


def test_a_workbook_refuses_more_rows_than_a_sheet_holds(command):
    status, _, err = command("--points", 140_000, "-o", "o.xlsx")
    assert status == 1 and "1,048,575 rows" in err and not Path("o.xlsx").exists()


def test_json_lines_has_numbers_and_nulls(write, command):
    command(write("n,v\n1,1.5\n5,NA\n9,2.5\n"), "-k", 1, "-o", "o.jsonl")
    assert Path("o.jsonl").read_text().splitlines()[1] == '{"n":5,"v":null,"cluster":1}'


def test_times_nested_fields_and_empty_rows_are_kept(command):
    frame = pl.DataFrame(
        {"t": ["01:02:03.456789", None, "04:00:00"], "x": [{"y": 1.5}, None, {"y": 4.0}]}
    )
    frame.with_columns(pl.col("t").str.to_time("%H:%M:%S%.f")).write_parquet("d.parquet")
    rows = list(csv.reader(command("d.parquet", "-k", 1, "-o", "-")[1].splitlines()))
    assert (rows[1][0], json.loads(rows[1][1]), rows[2]) == (
        "01:02:03.456789",
        {"y": 1.5},
        ["", "", ""],
    )
    command("d.parquet", "-k", 1, "-o", "labels.npy")
    assert np.load("labels.npy").tolist() == [0, -1, 0]
