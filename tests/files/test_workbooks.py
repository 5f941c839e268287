"""Workbooks: which sheet is read, what its formats mean, and the types that are saved."""

import zipfile
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import pytest

from tests.helpers import numbers, table
from wine_tui.errors import DataError
from wine_tui.files import memory
from wine_tui.files.readers.sheet_xml import shows

ROWS = [["x", "y"], [1, 2], [9, 7], [3, 1]]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save("d.xlsx")
    return "d.xlsx"


def names(path, **options):
    return [column.name for column in table(path, **options).columns]


@pytest.mark.parametrize(
    ("number_format", "shown"),
    [("[h]:mm", "duration"), ("mmm yy", "date"), ("h:mm", "time"), ('[Red]0 "days"', "number")],
)
def test_a_format_says_what_a_number_is(number_format, shown):
    assert shows(number_format) == shown


def test_a_sheet_is_chosen_by_its_number():
    assert names(workbook(A=ROWS, B=[["z"], [1], [2]]), sheet="2") == ["z"]


def test_a_table_of_words_is_found_behind_a_cover_page():
    words = [["kind", "size"], *[["a", "big"], ["b", "small"]] * 6]
    assert names(workbook(Cover=[["Survey", "draft"]], Answers=words)) == ["kind", "size"]


def test_lines_are_skipped_and_blank_ones_passed_over():
    assert names(workbook(A=[["a", "b"], [5, 5], [None], *ROWS]), skip=2) == ["x", "y"]


def test_text_with_a_point_follows_the_decimal_commas_beside_it():
    path = workbook(A=[["v", "w"], ["1.200", 1.125], ["3,5", 2], ["950", 7]])
    assert numbers(path) == {"v": [1200, 3.5, 950], "w": [1.125, 2, 7]}


def test_a_word_among_dates_costs_no_date():
    days = [[datetime(2024, 1, day), day] for day in range(1, 9)]
    column = table(workbook(A=[["day", "x"], *days, ["soon", 9]])).find("day")
    assert column.cells(np.array([0, 8])) == ["2024-01-01", "soon"]


def test_each_cells_type_is_saved_to_other_formats(command):
    rows = [["x", "ok", "code"], [1, True, "12"], [9, False, "5"], [3, True, "7"]]
    assert command(workbook(A=rows), "-k", 2, "-o", "o.parquet")[0] == 0
    saved = pl.read_parquet("o.parquet")
    assert saved.dtypes[:3] == [pl.Int64, pl.Boolean, pl.String]
    assert command("o.parquet", "-k", 2, "-o", "o.xlsx")[0] == 0
    assert openpyxl.load_workbook("o.xlsx").active["B2"].value is True


def test_stored_fractions_among_words_keep_their_points(command):
    rows = [["v", "w"], ["1,5", 1.25], ["2,25", "none"], ["9,75", 7.5]]
    assert command(workbook(A=rows), "-k", 2, "--centroids", "c.csv", "--columns", "v")[0] == 0
    assert "9.75" in Path("c.csv").read_text()


def test_another_zip_archive_is_named():
    with zipfile.ZipFile("d.zip", "w") as archive:
        archive.writestr("sales.csv", "x\n1\n")
    with pytest.raises(DataError, match=r"zip archive of sales\.csv"):
        table("d.zip")


def test_a_wide_and_sparse_sheet_must_fit_in_memory(monkeypatch):
    book = openpyxl.load_workbook(workbook(A=ROWS))
    book.active["ZZ4000"] = 1
    book.save("d.xlsx")
    monkeypatch.setattr(memory, "available", lambda: 100e6)
    with pytest.raises(DataError, match="of memory"):
        table("d.xlsx")
