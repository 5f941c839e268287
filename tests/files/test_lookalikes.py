"""Cells and rows that look like something that they are not."""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

from tests.helpers import csv_of, features, lines, numbers, table
from wine_tui.errors import DataError
from wine_tui.files.source import Source

RNG = np.random.default_rng(0)
SURVEY = ["ID", "Age", "Travel? Bus", "Travel? Car"]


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
    ("last", "rows"),
    [(",17,", 4), ("Gesamtergebnis,17,", 4), ("v,17,", 5), (",17,3", 5), (",18,", 5)],
)
def test_one_sum_is_a_total_if_it_stands_alone_or_is_named(write, last, rows):
    path = write(lines(f"n,a,b/x,1,2/y,5,3/z,9,9/w,2,2/{last}"))
    assert len(numbers(path, columns=["a"])["a"]) == rows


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


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("Question 1,Question 2/Never,Often/Often,Always", ["Question 1", "Question 2"], 2),
        ('text/what is a good apr/set it to 5/"no, thanks"/call me at home', ["text"], 4),
        ("text/what is it/well, no/call me at home/hello", ["text"], 4),
        ("id,scores/p,1;2;3/q,4;5;6/r,7;8;9", ["id", "scores"], 3),
        ("a b/1,5 2,5/3,5 4,5/5,5 6,5", ["a", "b"], 3),
        ("Line 1 of the notes/" * 7 + "a,b/1.5,2/2.5,9", ["a", "b"], 2),
        ("a;b;c,,/x;1,5;2,5;/y;3,5;4;,/z;5,5;6,5;", ["a", "b", "c", "c4"], 3),
        ("who,tea,milk/a,tea,/b,,milk/c,tea,/d,,milk/e,tea,milk", ["who", "tea", "milk"], 5),
        ("z,tea,/a,tea,/b,,milk/c,tea,/d,,milk/e,tea,milk", ["c1", "c2", "c3"], 6),
        ("term,a/x^2,1.5/x^3,2.5", ["term", "a"], 2),
        ("ID,Age,Travel?,/,Response,Bus,Car/11,54,Bus,/17,35,,Car", None, 2),
        ("ID,Age,Travel?,/,Open-Ended Response,Bus,Car/x,a,Bus,/y,b,,Car", None, 2),
        ("2,20,300/1.5,2.5,30.5/4.5,1.5,7.5", ["c1", "c2", "c3"], 3),
        ("x,1.5,2/y,3,4/z,7,1", ["c1", "c2", "c3"], 3),
    ],
)
def test_the_names_and_rows_of_a_table_with_few_numbers(write, text, names, rows):
    found = table(write(lines(text)))
    assert [each.name for each in found.columns] == (names or SURVEY) and found.rows == rows


@pytest.mark.parametrize(("cell", "na"), [("-9.0", "-9"), ("ask", "ask")])
def test_a_first_row_whose_numbers_are_named_as_missing_is_still_a_row(write, cell, na):
    found = table(write(lines(f"shop,a/x,{cell}/y,1.5/z,2.5/w,9")), na=na)
    assert (found.summary_rows.tolist(), found.find("a").missing) == ([], 1)


def test_a_total_that_is_some_way_off_is_a_row(write):
    assert numbers(write(lines("firm,a/BP,50/Shell,90/Eni,60/Total,204")))["a"][-1] == 204


def test_a_vector_that_is_not_a_number_is_missing():
    pl.DataFrame({"v": [[3.0, 4.0], [np.nan, np.nan], [0.0, 1.0]]}).write_parquet("d.parquet")
    assert features("d.parquet").rows.tolist() == [0, 2]


def test_partitions_are_columns(write):
    for folder, x in (
        ("year=2023/land=a%2Fb", 1.5),
        ("year=2024/land=__HIVE_DEFAULT_PARTITION__", 7),
    ):
        Path("parts", folder).mkdir(parents=True)
        pl.DataFrame({"x": [x + 0.0, x + 1.0]}).write_parquet(f"parts/{folder}/0.parquet")
    assert numbers("parts", where="year = 2024", columns="x") == {"x": [7, 8]}
    assert table("parts").find("land").as_series().to_list() == ["a/b", "a/b", None, None]
    assert [each.name for each in table("parts/year=2023").columns] == ["x", "land"]


def test_a_wide_table_has_each_columns_own_facts(write):
    values = RNG.integers(0, 3, (8, 1100)) * RNG.choice([1, 1, 0.25], (8, 1100))
    values[:, 5], values[4, 6], values[5, 7] = 2, np.nan, np.inf
    rows = [",".join(f"{x:g}" for x in row) for row in values]
    found = table(write("\n".join([",".join(f"g{at}" for at in range(1100)), *rows])))
    values[5, 7] = np.nan
    assert np.array_equal([each.values for each in found.columns], values.T, equal_nan=True)
    facts = [(each.extent, each.missing, each.is_whole) for each in found.columns]
    filled = [each[np.isfinite(each)] for each in values.T]
    assert facts == [((x.min(), x.max()), 8 - len(x), not (x % 1).any()) for x in filled]


@pytest.mark.parametrize("zone", ["UTC", "Asia/Tokyo", "+05:30"])
def test_a_pandas_time_keeps_its_zone(zone):
    moments = pd.to_datetime(["2024-03-01 00:30", None]).tz_localize(zone)
    found = Source(frame=pd.DataFrame({"at": moments})).load().columns[0]
    assert str(found.as_series()[0]) == "2024-03-01 00:30:00" and found.missing == 1
    assert found.as_numbers().values[0] * 86_400 == pytest.approx(moments[0].timestamp(), abs=1)


@pytest.mark.parametrize("rows", [6, 600])
def test_pandas_types_of_any_length(rows):
    cells = {
        "category": pd.Categorical(["a", None, "b"]),
        "string": pd.array(["a", None, "b"], "string"),
        "object": pd.Series(["a", None, "b"], dtype=object),
        "Int64": pd.array([1, None, 2], "Int64"),
        "boolean": pd.array([True, None, False], "boolean"),
    }
    found = Source(frame=pd.concat([pd.DataFrame(cells)] * (rows // 3))).load()
    assert [each.as_series().to_list()[-3:] for each in found.columns] == [
        *[["a", None, "b"]] * 3,
        [1, None, 2],
        ["true", None, "false"],
    ]


def test_a_mean_of_only_some_columns_is_no_row(write):
    found = table(write(lines("n,a,b,c/x,1,2,7/y,5,3,1/z,9,9,2/w,1,2,5/Mean,4,,")))
    assert found.summary_rows.tolist() == [4]


BODY = "x,1,2/y,5,3/z,9,9/w,2,2"


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (f"n,a,b/name,in kg,in cm/{BODY}", "1 row of text under the header (questions or units)"),
        (f"n,a,b/{BODY}/n,a,b/{BODY}", "1 row of notes"),
        (f"n,a,b/{BODY}/# checked,by Ann,/{BODY}", "1 row of notes"),
        (f"n,a,b/{BODY}/Source: a survey,,", "1 row of notes"),
        (f"n,a,b/{BODY}/All of these are estimates,,", "1 row of notes"),
        (f"n,a,b/{BODY}/Total,17,/Mean,,4", "totals in row 5, 6"),
    ],
)
def test_rows_that_are_no_data_are_counted_in_a_note(write, text, note):
    assert table(write(lines(text))).notes == (note,)


def test_a_name_without_numbers_is_a_row(write):
    assert not len(table(write(lines(f"n,a,b/{BODY}/v,,/{BODY}"))).summary_rows)
    assert not len(table(write(lines("a,n/1,x/5,y/NA,/9,z"))).summary_rows)


def test_a_total_does_not_shape_its_column(write):
    found = table(write(lines(f"n,a,b/{BODY}/Total,17,16")))
    assert found.find("a").extent == (1, 9)


def test_a_sum_that_is_off_by_more_than_rounding_is_a_row(write):
    rows = "n,a/x,100/y,500/z,300/w,100/Total,"
    assert [len(table(write(lines(rows + n))).summary_rows) for n in ("1004", "1008")] == [1, 0]


def test_subtotals_are_found_without_a_total_at_the_end(write):
    text = f"n,a,b/{BODY}/Total,17,16/{BODY}/Total,17,16/x,4,4"
    assert table(write(lines(text))).summary_rows.tolist() == [4, 9]


def test_a_person_called_max_above_the_total_is_a_row(write):
    assert table(write(lines(f"n,a,b/{BODY}/Max,3,1/Total,20,17"))).summary_rows.tolist() == [5]


@pytest.mark.parametrize(
    ("text", "options", "names"),
    [
        ("sep=;/a,x;b/1;2/3;4", {}, ["a,x", "b"]),
        ("sep=;/a;x|b/1|2/3|4", {"separator": "|"}, ["a;x", "b"]),
        ("host cpu load avg/a 3 1.5/b 5 2.5/c 9 0.5", {}, ["host", "cpu", "load avg"]),
        ("# x,y/1,2/5,3/9,9", {}, ["x", "y"]),
        ("1,5/2,25/9,5", {"decimal": ","}, ["c1"]),
        ("1.5/2.25/9.5", {}, ["c1"]),
        ("Disk Used Mounted on/a 1 x/b 5 y/c 9 z", {}, ["Disk", "Used", "Mounted on"]),
        ('a, "b, c"/1, 2/5, 3', {}, ["a", "b, c"]),
        ("n,2019,2020/x,1.5,2/y,5,3/z,9,9", {}, ["n", "2019", "2020"]),
        ("-3,-2,-1/1.5,2.5,0.5/5.5,3.5,1.5/9.5,9.5,2.5", {}, ["c1", "c2", "c3"]),
    ],
)
def test_the_names_of_the_columns(write, text, options, names):
    assert [each.name for each in table(write(lines(text)), **options).columns] == names


def test_only_a_header_of_numbers_that_was_guessed_gets_a_note(write):
    path = write(lines("n,2019,2020/x,1.5,2/y,5,3/z,9,9"))
    assert len(table(path).notes) == 1 and table(path, header=True).notes == ()


@pytest.mark.parametrize(
    ("text", "name", "start"),
    [
        ("a\tb\n1\t2\n5\t9\n", "d.csv", "a\tb"),
        ("a\tb\n1\t2\n5\t9\n", "d.tsv", "a,b"),
        ("a;b\n1;2\n5;9\n", "d.txt", "a;b"),
        ("é,b\n1,2\n5,9\n", "d.csv", "é,b"),
        ("\ufeffé,b\n1,2\n5,9\n", "d.csv", "\ufeffé,b"),
    ],
)
def test_a_saved_csv_is_in_the_style_of_its_file(write, command, text, name, start):
    _, out, err = command(write(text, name), "-k", 2, "-o", "-")
    assert out.startswith(start) and "Put '" not in err


def test_centroids_get_the_decimal_mark_of_their_file(write, command):
    path = write(lines("a;b/1,5;2/9,25;7"))
    for words in ([], ["--decimal", ","]):
        assert "9,25" in command(path, "-k", 2, "--centroids", "-", *words)[1]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("x,1,,,,/a,7,2,3,4,5/b,5,3,1,1,2/c,9,9,7,1,1", 4),
        ("total 48/a 7 2 3 4/b 5 3 1 1/c 9 9 7 1", 3),
    ],
)
def test_a_first_row_with_missing_values_is_data_and_a_short_count_is_not(write, text, rows):
    assert table(write(lines(text))).rows == rows
