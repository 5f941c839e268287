"""Cells and rows that look like something that they are not."""

import numpy as np
import polars as pl
import pytest

from tests.helpers import csv_of, features, lines, numbers, table
from wine_tui.errors import DataError

RNG = np.random.default_rng(0)


@pytest.mark.parametrize("cells", [["(18, 35]", "(35, 60]"], ["(40.7, -73.9)", "(41.5, -72.1)"]])
def test_an_interval_or_a_pair_does_not_outrank_the_table(cells):
    a, b = RNG.normal(size=(2, 40))
    assert features(csv_of(a=a, b=b, other=cells * 20)).space.names[:2] == ["a", "b"]
    assert features(csv_of(a=a, b=b, vec=["[1.5, 2]", "[3, 1]"] * 20)).space.names == ["vec"]


@pytest.mark.parametrize(
    ("names", "low", "high"),
    [("400,402.5,405,407.5", 0, 1), ("400,403,405.5", 0, 1), ("0.5,1,2,4,8", 0, 9),
     ("2019,2020,2021", 1900, 2100)],
)  # fmt: skip
def test_a_run_of_numbers_is_a_header(write, names, low, high):
    values = RNG.uniform(low, high, (40, names.count(",") + 1)).round(3 if high < 10 else 0)
    rows = [f"s{at}," + ",".join(f"{x:g}" for x in row) for at, row in enumerate(values)]
    found = table(write("\n".join([f"sample,{names}", *rows])))
    assert (found.rows, [each.name for each in found.columns[1:]]) == (40, names.split(","))


def test_spaces_inside_cells_do_not_beat_a_separator_that_fits(write):
    found = table(write(lines("name,dims/a,2 x 1 x 7 cm/b,3 x 2 x 9 cm/c,4 x 3 x 1 cm")))
    assert [each.name for each in found.columns] == ["name", "dims"]
    vectors = table(write(lines("id,v/a,[0.1 0.2 0.3 0.5]/b,[0.4 0.1 0.3 0.7]")))
    assert vectors.find("v").vectors.shape == (2, 4)


@pytest.mark.parametrize(
    "text",
    ["n,a,b/Total,17,16/x,1,2/y,5,3/z,9,9/w,2,2", "n,a,b/x,1,2/y,5,3/z,9,9/w,2,2/Mean,4.3,4"],
)
def test_a_total_on_top_and_a_mean_rounded_up_are_no_rows(write, text):
    assert numbers(write(lines(text)))["a"] == [1, 5, 9, 2]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["0", "1", "3+", "2"], [0, 1, 3, 2]),
        (["<0.5", "1.5", "2", ">= 9"], [0.5, 1.5, 2, 9]),
        (["950", "2k", "1.5M", "10k"], [950, 2e3, 1.5e6, 1e4]),
        (["$1.5B", "$500M", "$2B", "$900"], [1.5e9, 5e8, 2e9, 900]),
    ],
)
def test_bounds_and_thousands_are_numbers(cells, values):
    assert numbers(csv_of(v=cells, other=[4, 1, 7, 2]))["v"] == values


def test_a_stray_unit_can_be_named_as_a_gap():
    path = csv_of(a=["1", "5", "9", "2", "7kg"], b=[2, 3, 9, 2, 3])
    assert numbers(path, na="7kg")["a"] == [1, 5, 9, 2]


@pytest.mark.parametrize(
    ("values", "kept"),
    [(["NA", "EU", "APAC"], 3), (["-", "+", "++"], 3), (["NA", "red", "blue"], 2)],
)
def test_a_gap_word_among_its_like_is_a_value(values, kept):
    assert len(table(csv_of(v=values * 4, x=range(12))).find("v").names) == kept


@pytest.mark.parametrize("cells", [["1E5", "2E3", "7E1"], ["1", "2", "3+"]])
def test_saving_keeps_what_a_number_would_lose(command, cells):
    assert command(csv_of(v=cells, x=[1.5, 7, 3]), "-k", "2", "-o", "out.parquet")[0] == 0
    assert pl.read_parquet("out.parquet")["v"].to_list() == cells


def test_json_by_columns_is_named(write):
    with pytest.raises(DataError, match="not an array of records"):
        table(write('{"a":[1,2,3,9],"b":[4,1,7,2]}', "d.json"))


def test_an_empty_record_can_be_saved(command, write):
    path = write('{"a":1.5,"meta":{}}\n{"a":4,"meta":{}}\n', "d.jsonl")
    assert command(path, "-k", "2", "-o", "out.parquet")[0] == 0
    assert pl.read_parquet("out.parquet")["meta"].to_list() == ["{}", "{}"]


def test_slices_of_one_frame_fit_together():
    first = pl.DataFrame({"a": [1.5, 2.5]})
    first.write_parquet("1.parquet")
    first.with_columns(__index_level_0__=pl.Series([2, 3])).write_parquet("2.parquet")
    assert table(".").rows == 4
