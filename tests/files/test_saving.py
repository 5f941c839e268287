"""Saved in another format, or joined with other files, every cell keeps its value."""

import json
import os
import shutil
import uuid
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

import wine_tui
from tests.files.saving import INDIA, ROWS, random_columns, saved_column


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
