"""Parquet, workbooks, JSON, arrays, vectors, and several files as one table."""

import gzip
import json
import os
import re
import zipfile
from datetime import date, time
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from tests.helpers import features, lines, numbers, table
from wine_tui.errors import DataError

CLEAN = {"a": [1.5, 1.7, 9.5], "b": [2, 30, 7]}


def workbook(rows, formats=(), name="d.xlsx"):
    with xlsxwriter.Workbook(name, {"strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        styles = [book.add_format({"num_format": each}) for each in formats]
        for line, row in enumerate(rows):
            for place, cell in enumerate(row):
                sheet.write(line, place, cell, *(styles[place : place + 1] if line else ()))
    return name


def test_gzip_parquet_and_npy(write):
    assert numbers(write(gzip.compress(lines("a,b/1.5,2/1.7,30/9.5,7").encode()), "d.gz")) == CLEAN
    others = {"on": [date(2024, 1, 1)] * 3, "tags": [[1], [], [2, 3]], "ok": [True, False, True]}
    pl.DataFrame({**CLEAN, **others}).write_parquet("d.parquet")
    assert numbers("d.parquet") == CLEAN
    assert [each.kind for each in table("d.parquet").columns[2:]] == ["date", "text", "yes/no"]
    np.save("d.npy", np.array([[1, 2], [np.inf, 3], [5, 9], [4, 4]], np.float32))
    assert numbers("d.npy") == {"c1": [1, 5, 4], "c2": [2, 9, 4]}


def test_an_npy_keeps_the_values_that_were_loaded_and_is_never_unpickled():
    np.save("d.npy", np.eye(3))
    found = features("d.npy")
    np.save("d.npy", np.zeros(1))
    assert found.points.tolist() == np.eye(3).tolist()
    np.save("objects.npy", np.array([{}], object), allow_pickle=True)
    with pytest.raises(DataError, match="not an array of numbers"):
        features("objects.npy")


@pytest.mark.parametrize(("code", "dtype"), [("-999.9", pl.Float32), ("1e+300", pl.Float64)])
def test_a_missing_code_is_matched_in_the_stored_type(code, dtype):
    pl.DataFrame({"a": pl.Series([1, float(code), 3, 8], dtype=dtype)}).write_parquet("d.parquet")
    assert numbers("d.parquet", na=code) == {"a": [1, 3, 8]}


@pytest.mark.parametrize(
    ("index", "stored"),
    [
        ("customer", {"customer": [17, 3, 250]}),
        ({"kind": "range", "name": "customer", "start": 17, "stop": 26, "step": 3}, {}),
    ],
)
def test_a_pandas_index_is_an_identifier_and_is_saved(command, index, stored):
    metadata = {"pandas": json.dumps({"index_columns": [index]})}
    pl.DataFrame({**CLEAN, **stored}).write_parquet("d.parquet", metadata=metadata)
    assert features("d.parquet").left_out == {"customer": "identifier"}
    assert command("d.parquet", "-k", 1, "-o", "-")[1].splitlines()[:2] == [
        "a,b,customer,cluster",
        "1.5,2,17,1",
    ]


def test_a_workbook_keeps_its_digits_and_skips_its_cover():
    with xlsxwriter.Workbook("d.xlsx") as book:
        book.add_worksheet("Cover").write(0, 0, "Our data")
        sheet = book.add_worksheet("Data")
        sheet.write(0, 0, "Title")
        for line, row in enumerate(
            [("a", "b"), (1.25e-12, 1.234), (3e-12, 2.345), (7e-12, 9.876)], 2
        ):
            sheet.write_row(line, 1, row)
    assert numbers("d.xlsx") == {"a": [1.25e-12, 3e-12, 7e-12], "b": [1.234, 2.345, 9.876]}
    with pytest.raises(DataError, match="its sheets are Cover, Data"):
        numbers("d.xlsx", sheet="Other")
    with pytest.raises(DataError, match="no rows"):
        numbers("d.xlsx", sheet="cover")


def test_a_stored_number_is_never_parsed_again():
    assert numbers(workbook([["kg"], [1.234], ["1,5"], [2.345]])) == {"kg": [1.234, 1.5, 2.345]}
    path = workbook([["kg", "price"], [1.234, "1,200"], [2.5, "2.300"], [1.125, "3,100"]])
    assert numbers(path, decimal=",") == {"kg": [1.234, 2.5, 1.125], "price": [1.2, 2300, 3.1]}


def test_a_workbooks_dates_times_and_durations_are_saved_as_they_were(command):
    rows = [
        ["on", "at", "took", "code", "x"],
        [date(2024, 1, 5), time(9, 30), 1.5, "007", 1],
        [date(2024, 2, 6), time(17, 1), 70, "012", 5],
    ]
    path = workbook(rows, ["yyyy-mm-dd", "hh:mm", "[h]:mm"])
    saved = command(path, "-k", 1, "-o", "-")[1].splitlines()
    assert saved[1:] == [
        "2024-01-05,09:30:00,36:00:00,007,1,1",
        "2024-02-06,17:01:00,1680:00:00,012,5,1",
    ]


def test_a_stray_far_cell_is_refused_before_the_sheet_is_loaded():
    with xlsxwriter.Workbook("d.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["a", 1, 2, 3])
        sheet.write(1_000_000, 16_000, "x")
    with pytest.raises(DataError, match=r"stray cell.*row 1,000,001"):
        table("d.xlsx")


def test_an_error_that_the_library_cannot_read_is_named():
    with xlsxwriter.Workbook("plain.xlsx") as book:
        book.add_worksheet().write_formula(0, 0, "=1/0", None, "#DIV/0!")
    with zipfile.ZipFile("plain.xlsx") as plain, zipfile.ZipFile("d.xlsx", "w") as changed:
        for name in plain.namelist():
            changed.writestr(name, plain.read(name).replace(b"#DIV/0!", b"#SPILL!"))
    with pytest.raises(DataError, match="shows #SPILL!"):
        table("d.xlsx")


RECORDS = [{"a": a, "in": {"b": b}} for a, b in zip(*CLEAN.values(), strict=True)]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(map(json.dumps, RECORDS)),
        "\ufeff" + "\r\n\r\n".join(map(json.dumps, RECORDS)),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        "\n".join(map(json.dumps, [*RECORDS, {"a": float("nan"), "in": {"b": 1}, "late": "NaN"}])),
    ],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_json_records_with_nested_fields(write, text, pack):
    assert numbers(write(pack(text.encode()))) == {"a": CLEAN["a"], "in.b": CLEAN["b"]}


def npz():
    np.savez("d.npz", points=np.eye(2))
    return Path("d.npz").read_bytes()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: b"SQLite format 3\0" + bytes(99), "an SQLite database; try: sqlite3"),
        (npz, "an .npz archive of points.npy; try: unzip"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(99), r"an old \(.xls\)"),
        (lambda: json.dumps({"rows": RECORDS}, indent=2), "is JSON, but not .* jq"),
        (lambda: json.dumps({"rows": RECORDS}), "is JSON, but not .* jq"),
        (lambda: '{"a": 1}\n{"a": \n', "the line that starts"),
        (lambda: '{"a":' * 9999 + "1" + "}" * 9999, "nested more than"),
        (lambda: b"PAR1\x15\0 and no more", "as Parquet"),
        (lambda: b"PK\x03\x04 and no more", "not a readable workbook"),
    ],
)
def test_another_kind_of_file_is_named_with_a_way_in(write, make, words):
    with pytest.raises(DataError, match=words):
        table(write(make()))


VECTORS = [[3.0, 4.0], [0.0, -2.5], [6.0, 8.0]]


@pytest.mark.parametrize("form", ["list", "array", "jsonl", "cells", "numpy cells"])
def test_a_vector_is_one_column_and_is_clustered_by_direction(form):
    frame = pl.DataFrame({"tokens": [5, 9, 2], "v": VECTORS})
    if form in ("list", "array"):
        frame.cast({"v": pl.Array(pl.Float32, 2)} if form == "array" else {}).write_parquet("d")
    elif form == "jsonl":
        frame.write_ndjson("d")
    else:
        spell = str if form == "cells" else lambda vector: str(np.array(vector))
        pd.DataFrame({"tokens": [5, 9, 2], "v": list(map(spell, VECTORS))}).to_csv("d", index=False)
    found = features("d")
    assert (found.space.names, found.points.dtype) == (["v"], np.float32)
    assert np.allclose(found.points, [[0.6, 0.8], [0, -1], [0.6, 0.8]])


def test_unit_vectors_are_not_copied():
    pl.DataFrame({"v": np.eye(4, dtype=np.float32)}).write_parquet("d.parquet")
    found = features("d.parquet")
    assert found.points is found.table.columns[0].vectors


def test_a_ragged_vector_is_named_and_a_missing_one_is_left_out():
    pl.DataFrame({"v": [*VECTORS, None, [1.0]], "x": [1, 5, 2, 8, 4]}).write_parquet("d.parquet")
    with pytest.raises(DataError, match="vector in row 5 has 1 number"):
        features("d.parquet")
    assert features("d.parquet", exclude="v").space.names == ["x"]
    pl.DataFrame({"v": [None, *VECTORS]}).write_parquet("d.parquet")
    assert features("d.parquet").rows.tolist() == [1, 2, 3]


def test_a_folder_is_one_table_whose_columns_match_by_name(write, command):
    os.makedirs("parts/later")
    write("a,b\n1.5,2\n", "parts/1.csv")
    write("a,b\n", "parts/2.csv")
    write("", "parts/_SUCCESS")
    write("Notes", "parts/README.md")
    pl.DataFrame({"B": [30, 7], "a": [1.7, 9.5]}).write_parquet("parts/later/3.parquet")
    assert numbers("parts") == CLEAN
    assert command("parts", "-k", 1, "-o", "-")[1].splitlines() == [
        "a,b,source,cluster", "1.5,2,1.csv,1",
        "1.7,30,later/3.parquet,1", "9.5,7,later/3.parquet,1",
    ]  # fmt: skip
    assert "is the input" in command("parts", "-o", "parts/1.csv", "--force")[2]
    write("a,c\n1,2\n", "odd.csv")
    assert (
        "odd.csv does not fit with parts/1.csv: it lacks b and has c"
        in command("parts/1.csv", "odd.csv")[2]
    )


def test_rows_are_not_saved_from_a_file_that_has_changed(write):
    found = table(write("a\n1\n5\n"))
    write("a\n1\n5\n9\n")
    with pytest.raises(DataError, match="has changed"):
        list(found.records(lambda _: None))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_arrays_that_were_appended_to_one_file_are_refused(write, pack):
    np.save("d.npy", np.eye(3))
    with pytest.raises(DataError, match="several arrays"):
        table(write(pack(Path("d.npy").read_bytes() * 2)))


@pytest.mark.parametrize(
    ("shown", "days"), [("mm:ss", [0.005, 0.0125]), ("[h]:mm", [-0.25, 2]), ("h:mm", [0.5, 1.5])]
)
def test_a_workbooks_durations_are_numbers(shown, days):
    found = table(workbook([["took", "x"], *([each, 1] for each in days)], [shown])).columns[0]
    assert (found.values.tolist(), found.unit) == ([each * 86_400 for each in days], "s")


def test_a_chart_is_no_sheet(capfd):
    with xlsxwriter.Workbook("d.xlsx") as book:
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Data!$A$2:$A$4"})
        book.add_chartsheet().set_chart(chart)
        book.add_worksheet("Data").write_column(0, 0, ["a", 1, 5, 3])
    assert (table("d.xlsx").notes, capfd.readouterr().err) == ((), "")


def test_a_sheets_xml_can_have_prefixes_and_leave_out_places(command):
    path = workbook([["x", 2020, "t"], [1, 2, "a"], [], [9, 0.5, "b"]], ["0", "0.0%"])
    with zipfile.ZipFile(path) as plain, zipfile.ZipFile("other.xlsx", "w") as changed:
        for name in plain.namelist():
            xml = plain.read(name)
            if "sheet1" in name:
                xml = re.sub(rb' r="(?:[A-Z]\d|2)"', b"", xml).replace(b"xmlns=", b"xmlns:x=")
                xml = re.sub(rb"<(/?)(\w)", rb"<\1x:\2", xml)
            changed.writestr(name, xml)
    assert command("other.xlsx", "-k", 1, "--header", "-o", "o.xlsx")[0] == 0
    sheet = openpyxl.load_workbook("o.xlsx").worksheets[0]
    assert list(sheet.values) == [("x", 2020, "t", "cluster"), (1, 2, "a", 1), (9, 0.5, "b", 1)]
    assert sheet["B3"].number_format == "0.0%"


def test_a_date_that_is_shown_as_a_time_is_still_a_date(command):
    path = workbook([["at", "x"], [45_000.5, 1], [45_001.25, 5]], ["h:mm"])
    assert "2023-03-15 12:00:00" in command(path, "-k", 1, "-o", "-")[1]


def test_a_workbook_gets_the_names_that_were_read_and_keeps_text_as_text(command):
    rows = [[n, 2 * n, "2024-01-05 09:00:00"] for n in (1, 5, 9)]
    path = workbook([["size", None, "at"], ["w", "h", None], *rows])
    command(path, "-k", 1, "-o", "o.xlsx")
    names = next(openpyxl.load_workbook("o.xlsx").worksheets[0].values)
    assert names == ("size w", "size h", "at", "cluster")
    command(path, "-k", 1, "-o", "o.parquet")
    assert pl.read_parquet("o.parquet")["at"][0] == "2024-01-05 09:00:00"


def test_a_second_table_below_a_blank_row_of_a_sheet_is_refused():
    rows = [["a", "b"], *([n, n * n] for n in range(9)), [], ["c", "d"], [1, 2], [3, 5]]
    with pytest.raises(DataError, match="second table"):
        table(workbook(rows))
