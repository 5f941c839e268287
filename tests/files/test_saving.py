"""Saving changes no cell: in a file's own format exactly, and in another by value."""

import csv
import json
import os
import shutil
import subprocess
import sys
import uuid
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

import wine_tui
from wine_tui.files import load

ROWS = 24
TEXTS = ["plain", 'say "hi"', "a,b;c", "two\nlines", " Größe 名前 ", "<r>&amp;", "1.10", "01", "NA"]
INDIA = timezone(timedelta(hours=5, minutes=30))


def random_columns(seed, kinds):
    """Two measurements, and a random half of `kinds`, each filled from its values and None."""
    rng = np.random.default_rng(seed)
    columns = {
        name: (rng.normal(size=ROWS) + np.arange(ROWS) % 2 * 9).round(4).tolist() for name in "xy"
    }
    for name in rng.permutation(list(kinds))[: len(kinds) // 2 + 1]:
        values = [*kinds[name], None]
        columns[str(name)] = [values[at] for at in rng.integers(len(values), size=ROWS)]
    return columns


@pytest.fixture
def save(command, monkeypatch):
    """Saves a file's rows under a name. For an odd seed, that is done in small batches."""

    def run(path, name, seed=0):
        batched = ("--sample", 12) if seed % 2 else ()
        if batched:
            monkeypatch.setattr(load, "BATCH_BYTES", 3000 if path == "d" else 300)
        status, _, err = command(path, "-k", 2, "--columns", "x,y", "-o", name, *batched)
        assert status == 0, err
        return name

    return run


def sheet_cells(path):
    rows = openpyxl.load_workbook(path).worksheets[0].iter_rows()
    return [[(cell.value, cell.data_type, cell.number_format) for cell in row] for row in rows]


def saved_column(path, name):
    if path.endswith(".parquet"):
        return pq.read_table(path)[name].to_pylist()
    if path.endswith(".jsonl"):
        return [json.loads(line)[name] for line in Path(path).read_bytes().splitlines()]
    if path.endswith(".csv"):
        with open(path, encoding="utf-8", newline="") as file:
            return [row[name] for row in csv.DictReader(file)]
    header, *rows = ([cell[0] for cell in row] for row in sheet_cells(path))
    return [row[header.index(name)] for row in rows]


ARROW = {
    "text": (pa.string(), TEXTS),
    "category": (pa.dictionary(pa.int8(), pa.string()), ["low", "high"]),
    "small": (pa.int16(), [-3, 7]),
    "large": (pa.uint64(), [2**64 - 1, 5]),
    "single": (pa.float32(), [0.1, float("inf")]),
    "decimal": (pa.decimal128(30, 2), [Decimal("12345678901234567890.10"), Decimal(1)]),
    "flag": (pa.bool_(), [True, False]),
    "day": (pa.date32(), [19_000, 2**31 - 1]),
    "zoned": (pa.timestamp("us", "+05:30"), [1_700_000_000_000_001, 0]),
    "named": (pa.timestamp("ns", "Europe/Paris"), [1_700_000_000_000_000_001]),
    "time": (pa.time32("ms"), [1, 3_600_000]),
    "took": (pa.duration("ms"), [-7_200_000, 5]),
    "bytes": (pa.binary(), [b"\xff\0", b"a"]),
    "uuid": (pa.uuid(), [uuid.UUID(int=7).bytes]),
    "tags": (pa.list_(pa.string()), [["a", None], []]),
    "inner": (pa.struct([("a", pa.int8()), ("b", pa.binary())]), [{"a": 1, "b": b"\xfe"}]),
    "map": (pa.map_(pa.string(), pa.int8()), [[("k", 1)]]),
}


@pytest.mark.parametrize("seed", range(4))
def test_parquet_keeps_its_schema_and_metadata(save, seed):
    columns = random_columns(seed, {name: values for name, (_, values) in ARROW.items()})
    fields = [
        pa.field(name, ARROW[name][0] if name in ARROW else pa.float64(), name != "x", {"of": name})
        for name in columns
    ]
    pq.write_table(pa.table(columns, pa.schema(fields, {"by": "us"})), "d", row_group_size=7)
    saved = pq.read_table(save("d", "o.parquet", seed))
    assert saved.drop_columns("cluster").equals(pq.read_table("d"), check_metadata=True)
    assert saved["cluster"].to_pylist() in ([1, 2] * 12, [2, 1] * 12)
    for other in ("o.csv", "o.jsonl", "o.xlsx"):
        assert len(saved_column(save("d", other, seed), "cluster")) == ROWS


JSON = {
    "text": [*map(json.dumps, TEXTS), '"\\ud83d cut"', '"\\u00e9: null"', '"\u2028}"'],
    "number": ["1.10", "1e3", "-0", "NaN", "Infinity"],
    "large": ["18446744073709551615", "5", "1" + "0" * 30],
    "mixed": ["1", '"1"', "true", '{"a": 1}', '[1, "a"]'],
    "inner": ['{"a": {"b": 1}}', '{"c": []}', "{}"],
    "lists": ["[]", '[{"a": 1}, {"a": "b"}]'],
    "^a$": ["null", "false"],
}


@pytest.mark.parametrize("seed", range(4))
def test_json_lines_keeps_its_bytes(save, write, seed):
    columns, end = random_columns(seed, JSON), ["\n", " \r\n", "\n\n"][seed % 3]
    records = [
        ", ".join(f'"{key}" :{cells[row]}' for key, cells in columns.items() if cells[row])
        for row in range(ROWS)
    ]
    path = write("".join(f"{{ {record} }}{end}" for record in records) + "{}")
    *lines, empty, _ = Path(save(path, "o.jsonl", seed)).read_bytes().decode().split("\n")
    labels = [1, 2] * 12 if '"cluster":1' in lines[0] else [2, 1] * 12
    assert lines == [
        f'{{ {record} ,"cluster":{label}}}' + end.rstrip("\n")
        for record, label in zip(records, labels, strict=True)
    ]
    assert empty == '{"cluster":null}'
    for other in ("o.csv", "o.parquet", "o.xlsx"):
        assert saved_column(save(path, other, seed), "cluster")[:ROWS].count(None) == 0


SHEET = {
    "text": [(text, "General") for text in [*TEXTS, "cr\r", "_x0041_"]],
    "kept as text": [("007", "@")],
    "number": [(6.02e23, "0.00E+00"), (0.125, "0.0%"), (1 / 3, '#,##0.00 "€"')],
    "flag": [(True, "General"), (False, "General")],
    "took": [(-2 / 24, "[h]:mm"), (1.75, "[h]:mm"), (0.007, "mm:ss")],
    "when": [(45_000, "d mmm yy"), (45_000.5, "yyyy-mm-dd hh:mm"), (0.375, "h:mm")],
    "mixed": [(1, "General"), ("1", "General"), (True, "General"), ("=#N/A", "General")],
}


@pytest.mark.parametrize("seed", range(4))
def test_a_workbook_keeps_each_cells_value_type_and_format(save, seed):
    columns = random_columns(seed, SHEET)
    options = {"date_1904": seed % 3 == 0, "constant_memory": seed > 1}  # which has inline text
    with xlsxwriter.Workbook("d.xlsx", options) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 1, "A title")
        sheet.write_row(2, 1, list(columns))
        for line, row in enumerate(zip(*columns.values(), strict=True), 3):
            for place, cell in enumerate(row, 1):
                value, shown = cell if isinstance(cell, tuple) else (cell, "General")
                style = book.add_format({"num_format": shown})
                formula_result = ["#N/A"] if value == "=#N/A" else []
                sheet.write(line + (line > 9), place, value, style, *formula_result)
    before = openpyxl.load_workbook("d.xlsx", data_only=True).worksheets[0]
    expected = [
        [(cell.value, cell.data_type, cell.number_format) for cell in row[1:]]
        for row in before.iter_rows(min_row=3)
        if row[1].value is not None
    ]
    saved = [row[:-1] for row in sheet_cells(save("d.xlsx", "o.xlsx", seed))]
    # openpyxl undoes this escape only in shared text.
    assert repr(saved).replace("x005F_", "") == repr(expected).replace("x005F_", "")
    for other in ("o.csv", "o.jsonl", "o.parquet"):
        assert len(saved_column(save("d.xlsx", other, seed), "cluster")) == ROWS


@pytest.mark.parametrize("seed", range(4))
def test_a_csv_keeps_its_cells(save, seed):
    kinds = {
        "text": TEXTS,
        "number": ["1.50", "2", "NA", "1e3"],
        "code": ["007", "+44"],
        "money": ["-$5", "-5 €", "(3)", "-"],
        "took": ["-2:00:00", "0:05:00"],
        "day": ["2024-01-05", "2024-02-01 09:00"],
    }
    columns = random_columns(seed, kinds)
    pl.DataFrame(columns).write_csv("d.csv")
    save("d.csv", "o.csv", seed)
    for name in columns:
        assert saved_column("o.csv", name) == saved_column("d.csv", name)


def test_an_empty_or_repeated_name_changes_only_where_a_format_needs_it(save, write):
    path = write(",x,y,a  b,a  b\n0,1,2,p,q\n1,9,7,r,s\n")
    assert Path(save(path, "o.csv")).read_text().startswith(",x,y,a  b,a  b,cluster\n")
    assert pq.read_schema(save(path, "o.parquet")).names[:5] == ["c1", "x", "y", "a  b", "a b_2"]


def with_cells(cells, name="v"):
    """A CSV of two measurements and those cells, over and over."""
    column = [cells[row % len(cells)] for row in range(ROWS)]
    pl.DataFrame({**random_columns(0, {}), name: column}).write_csv("d.csv")
    return column


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["3", "-40"], [3, -40]),
        (["2.50", "13.25"], [2.5, 13.25]),
        (["97.00", "307.0"], [97.0, 307.0]),
        (["2.0", "0.125"], [2.0, 0.125]),
        (["1,200.5", " 7.5"], [1200.5, 7.5]),
        (["0.10000000000000001", "2.5"], [0.1, 2.5]),
        (["0.10000000000000002", "0.123456789012345678901"], None),
        (["9007199254740993", "1.5"], None),
        (["0.1000000000000000000", "2.5000000000000000000"], [0.1, 2.5]),
        (["01", "36"], None),
        (["+44", "1"], None),
        (["1.10", "1.9"], None),
        (["12E3", "2.5"], None),
    ],
)
@pytest.mark.parametrize("name", ["o.parquet", "o.jsonl", "o.xlsx"])
def test_text_becomes_a_number_only_if_nothing_is_lost(save, cells, numbers, name):
    with_cells(cells)
    assert repr(saved_column(save("d.csv", name), "v")[:2]) == repr(numbers or cells)


def test_a_bare_number_that_was_read_in_another_unit_stays_text(save):
    cells = with_cells(["4.0K", "512", "1.5M", "8.0K"])
    assert saved_column(save("d.csv", "o.xlsx"), "v") == cells


def test_a_batch_of_empty_cells_does_not_make_numbers_text(save):
    with_cells([None] * 20 + ["1.5", "2.5", "3.5", "4.5"])
    assert saved_column(save("d.csv", "o.parquet", seed=1), "v")[19:21] == [None, 1.5]


def test_a_long_text_is_refused_for_a_workbook(command):
    with_cells(["a" * 32_768, "b"])
    assert "holds 32,767 characters" in command("d.csv", "-k", 2, "-o", "o.xlsx")[2]


def test_each_file_of_a_folder_keeps_an_index_that_only_its_metadata_holds(save):
    os.mkdir("parts")
    for start in (10, 20):
        index = pd.RangeIndex(start, start + 2, name="n")
        pd.DataFrame({"x": [1, 9], "y": [2, 7]}, index).to_parquet(f"parts/{start}.parquet")
    assert saved_column(save("parts", "o.parquet"), "n") == [10, 11, 20, 21]


def test_a_csv_gets_an_apostrophe_only_before_what_could_run(save):
    with_cells(["=1+1", "-2+3", "@a", "+cmd|x", "-5 kg", "-1,5"])
    saved = saved_column(save("d.csv", "o.csv"), "v")
    assert saved[:6] == ["'=1+1", "'-2+3", "'@a", "'+cmd|x", "-5 kg", "-1,5"]


def test_an_identifier_stays_text_and_decimal_commas_are_numbers(save, write):
    column = with_cells([str(row * 37 + 1000) for row in range(ROWS)], "customer_id")
    assert saved_column(save("d.csv", "o.parquet"), "customer_id") == column
    path = write("x;y;v\n1,5;2;1.200\n9,5;7;3,125\n")
    assert saved_column(save(path, "o.jsonl"), "v") == [1200, 3.125]


@pytest.mark.parametrize(
    ("name", "word", "saved"),
    [
        ("o.parquet", "NA", ["1.5", "2.5", "NA"]),
        ("o.jsonl", "NA", [1.5, 2.5, None]),
        ("o.jsonl", "inf", ["1.5", "2.5", "inf"]),
        ("o.xlsx", "inf", [1.5, 2.5, "inf"]),
    ],
)
def test_a_word_among_numbers_is_not_lost(save, name, word, saved):
    with_cells(["1.5", "2.5", word])
    assert saved_column(save("d.csv", name), "v")[:3] == saved


@pytest.mark.parametrize("name", ["o.parquet", "o.jsonl", "o.xlsx"])
@pytest.mark.parametrize(("last", "first", "saved"), [("2.5", 1, 2.5), ("007", "1", "007")])
def test_the_last_batch_can_change_a_columns_type(save, name, last, first, saved):
    with_cells([*("153" * 8)[:-1], last])
    column = saved_column(save("d.csv", name, seed=1), "v")
    assert (column[0], column[-1], len(column)) == (first, saved, ROWS)


@pytest.mark.parametrize(
    ("values", "name", "saved"),
    [
        (pa.array([Decimal(10**19 + 1)]), "o.xlsx", "10000000000000000001"),
        (pa.array([Decimal("1.50")]), "o.xlsx", 1.5),
        (pa.array([10**15 + 1]), "o.xlsx", "1000000000000001"),
        (pa.array([0.1], pa.float32()), "o.xlsx", 0.1),
        (pa.array([date(2024, 2, 29)]), "o.xlsx", datetime(2024, 2, 29)),
        (pa.array([date(1900, 2, 28)]), "o.xlsx", "1900-02-28"),
        (pa.array([datetime(2024, 1, 1, microsecond=1)]), "o.xlsx", "2024-01-01 00:00:00.000001"),
        (pa.array([time(9, 30)]), "o.xlsx", time(9, 30)),
        (pa.array([timedelta(hours=36)]), "o.xlsx", timedelta(hours=36)),
        (pa.array([timedelta(hours=-2)]), "o.xlsx", "-2:00:00"),
        (pa.array(["a\r\n<b>\x01"]), "o.xlsx", "a\r\n<b>_x0001_"),
        (pa.array(["_x0041_"]), "o.xlsx", "_x005F_x0041_"),
        (
            pa.array([datetime(2024, 1, 1, tzinfo=UTC)]),
            "o.xlsx",
            "2024-01-01 00:00:00.000000+00:00",
        ),
        (
            pa.array([datetime(2024, 1, 1, tzinfo=INDIA)]),
            "o.csv",
            "2024-01-01 00:00:00.000000+05:30",
        ),
        (pa.array([2**31 - 1], pa.date32()), "o.csv", "infinity"),
        (pa.array([uuid.UUID(int=7).bytes], pa.uuid()), "o.csv", str(uuid.UUID(int=7))),
        (pa.array([b"\xff\0"]), "o.jsonl", "ff00"),
        (pa.array([[b"\xff"]]), "o.csv", '["ff"]'),
        (pa.array([float("inf")]), "o.jsonl", "inf"),
        (pa.array([{"a": 1}], pa.map_(pa.string(), pa.int8())), "o.csv", '{"a":1}'),
        (pa.array([["a", 'b"']]), "o.csv", '["a","b\\""]'),
    ],
)
def test_a_stored_value_that_a_format_cannot_hold_becomes_text(save, values, name, saved):
    pq.write_table(pa.table({"x": [1, 9], "y": [2, 7], "v": values.take([0, 0])}), "d")
    assert saved_column(save("d", name), "v")[0] == saved


def test_pandas_gets_its_frame_back_and_periods_are_spelled(save):
    periods = {unit: pd.period_range("2020-01-06", periods=ROWS, freq=unit) for unit in "MQW"}
    frame = pd.DataFrame({**random_columns(0, {}), **periods}, pd.RangeIndex(5, 5 + ROWS, name="n"))
    frame.to_parquet("d")
    saved = pd.read_parquet(save("d", "o.parquet"))
    pd.testing.assert_frame_equal(saved.drop(columns="cluster"), frame)
    save("d", "o.csv")
    assert [saved_column("o.csv", unit)[0] for unit in "MQW"] == ["2020-01", "2020Q1", "2020-01-12"]


@pytest.mark.parametrize("last", [datetime.max, pd.Timestamp(1)])
def test_spark_is_told_of_the_new_column_and_keeps_its_timestamps(save, last):
    key = b"org.apache.spark.sql.parquet.row.metadata"
    table = pa.table({"x": [1, 9], "y": [2, 7], "at": pd.Series([last, last])})
    options = {"use_deprecated_int96_timestamps": True, "compression": "gzip"}
    with pq.ParquetWriter("d", table.schema, store_schema=False, **options) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({key: '{"fields": []}'})
    saved = pq.ParquetFile(
        save("d", "o.parquet"), coerce_int96_timestamp_unit=table["at"].type.unit
    )
    assert [each["name"] for each in json.loads(saved.metadata.metadata[key])["fields"]] == [
        "cluster"
    ]
    stored = saved.metadata.row_group(0).column(2)
    assert (stored.physical_type, stored.compression) == ("INT96", "GZIP")
    assert saved.read()["at"].equals(table["at"])
    assert saved_column(save("d", "o.csv"), "at")[1] == str(last)


@pytest.mark.parametrize(
    ("first", "second", "saved"),
    [
        (pa.array([1], pa.int8()), pa.array([2.5]), [1.0, 2.5]),
        (pa.array([2**53 + 1]), pa.array([2.5]), ["9007199254740993", "2.5"]),
        (pa.array([Decimal("0.1")]), pa.array([2.5]), ["0.1", "2.5"]),
        (pa.array([1]), pa.array([None], pa.string()), [1, None]),
        (pa.array([None], pa.string()), pa.array([1]), [None, "1"]),
    ],
)
def test_the_files_of_a_folder_get_a_type_that_holds_them_all(save, first, second, saved):
    os.mkdir("parts")
    pq.write_table(pa.table({"x": [1], "y": [2], "v": first}), "parts/1.parquet")
    pq.write_table(pa.table({"V": second, "y": [7], "x": [9]}), "parts/2.parquet")
    shutil.copy("parts/2.parquet", "parts/3.parquet")
    found = pq.read_table(save("parts", "o.parquet")).to_pydict()
    assert (found["x"], found["v"][:2], found["source"][1]) == ([1, 9, 9], saved, "2.parquet")


def test_workbooks_that_count_days_from_different_years_are_joined(save):
    os.mkdir("parts")
    for place in (0, 1):
        with xlsxwriter.Workbook(f"parts/{place}.xlsx", {"date_1904": place}) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["x", "y", "on"])
            sheet.write_row(1, 0, [place, place])
            sheet.write(1, 2, date(2024, 1, 5), book.add_format({"num_format": "d mmm yy"}))
    assert saved_column(save("parts", "o.xlsx"), "on") == [datetime(2024, 1, 5)] * 2


def test_names_that_polars_takes_for_patterns_and_a_data_frame_are_saved():
    frame = pd.DataFrame({"*": [1.5, 9.5], "^a$": [2, 7], "code": ["01", "1.10"]})
    for name in ("o.parquet", "o.jsonl", "o.xlsx"):
        wine_tui.cluster(frame, 2).save(name)
        assert [saved_column(name, each) for each in frame] == frame.T.to_numpy().tolist()


def test_a_signal_while_a_workbook_is_saved_leaves_nothing(write, tmp_path):
    path = write("x,y\n1,2\n9,7\n")
    code = (
        "import os, signal; from wine_tui.files.writers import workbook;"
        "workbook._styles = lambda _: signal.raise_signal(signal.SIGTERM);"
        "from wine_tui.cli.main import main; main()"
    )
    root = str(Path(wine_tui.__file__).parents[1])
    environment = {**os.environ, "PYTHONPATH": root, "TMPDIR": str(tmp_path)}
    ended = subprocess.run([sys.executable, "-c", code, path, "-k2", "-oo.xlsx"], env=environment)
    assert (ended.returncode, os.listdir(tmp_path)) == (143, ["data.csv"])


def test_a_workbooks_numbers_keep_their_points_beside_text_with_commas(save):
    frame = pd.DataFrame({"x": [1.25, 9.5, 2.5], "y": [1.5, 8.5, 2], "v": ["1,5", "2,25", "3,75"]})
    frame.to_excel("d.xlsx", index=False)
    assert Path(save("d.xlsx", "o.csv")).read_text().splitlines()[1].startswith('1.25,1.5,"1,5"')


def test_applied_centroids_are_the_stored_ones_in_every_format(command):
    pl.DataFrame({"x": [1, 2, 8, 9]}).write_csv("old.csv")
    pl.DataFrame({"x": [3, 12]}).write_csv("new.csv")
    Path("r.json").write_text(command("old.csv", "-k", 2, "--json")[1])
    for name in ("c.npy", "c.csv"):
        assert command("new.csv", "--apply", "r.json", "--centroids", name)[0] == 0
    assert np.load("c.npy")[:, 0].tolist() == pl.read_csv("c.csv")["x"].to_list() == [1.5, 8.5]


def test_a_frames_categories_and_huge_integers_are_saved_to_parquet():
    huge = pl.Series([2**100, 1], dtype=pl.Int128)
    frame = pl.DataFrame({"x": [1, 9], "c": pl.Series(["a", "b"], dtype=pl.Categorical), "n": huge})
    wine_tui.cluster(frame, 2, columns=["x"]).save("o.parquet")
    saved = pq.read_table("o.parquet")
    assert saved["n"][0].as_py() == str(2**100) and saved["c"].type.index_type == pa.int32()


def test_a_failure_in_writing_the_last_batch_leaves_no_file(command, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left")

    pl.DataFrame({"x": [1, 9]}).write_csv("d.csv")
    monkeypatch.setattr(pq.ParquetWriter, "write_table", fail)
    assert command("d.csv", "-k", 2, "-o", "o.parquet")[0] == 1 and os.listdir() == ["d.csv"]


def test_a_table_that_is_wider_than_a_sheet_is_refused(command, monkeypatch):
    monkeypatch.setattr("wine_tui.files.writers.workbook.SHEET_COLUMNS", 2)
    pl.DataFrame({"x": [1, 9], "y": [2, 7]}).write_csv("d.csv")
    assert "a sheet holds 2 columns" in command("d.csv", "-k", 2, "-o", "o.xlsx")[2]


def test_a_pandas_index_that_only_counts_is_no_column(save):
    pd.DataFrame({"x": [1, 9], "y": [2, 7]}).to_parquet("d")
    assert Path(save("d", "o.csv")).read_text().startswith("x,y,cluster")


def test_weeks_end_on_their_own_day(save):
    weeks = pd.period_range("2020-01-06", periods=2, freq="W-FRI")
    pd.DataFrame({"x": [1, 9], "y": [2, 7], "w": weeks}).to_parquet("d")
    assert saved_column(save("d", "o.csv"), "w")[0] == "2020-01-10"
