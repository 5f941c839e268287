"""Text that is read a piece at a time: what polars may parse by itself, and how pieces join."""

import numpy as np
import polars as pl
import pytest

from tests.helpers import lines, numbers, table
from wine_tui.errors import DataError
from wine_tui.files import load
from wine_tui.files.cells.cells import MIXED, Cells, joined, text_of, without_blank_rows
from wine_tui.files.input import InputFile
from wine_tui.files.options import ReadOptions
from wine_tui.files.readers import reader_for
from wine_tui.files.readers.delimited import reader
from wine_tui.files.readers.delimited.body import Body
from wine_tui.files.reservoir import Reservoir
from wine_tui.files.source import Source
from wine_tui.table.reading import Kind, Reading


def batches(path, size=1 << 25, **options):
    file = InputFile(path)
    found = reader_for(file).batches(file, ReadOptions(paths=(path,), **options), size)
    return [batch.for_reading() for batch in found]


@pytest.mark.parametrize("separator", [",", " ", "\t"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_regular_file_is_parsed_once_and_not_in_python(write, monkeypatch, separator, end):
    parses, read_csv = [], pl.read_csv
    monkeypatch.setattr(pl, "read_csv", lambda *a, **k: parses.append(1) or read_csv(*a, **k))
    monkeypatch.delattr(Body, "_tidy")
    rows = [
        "n kind x",
        *(f'{n} "a" {n}.25' for n in range(1, 9)),
        "9 b NA",
        *[""] * (1 + (separator != " ")),
    ]
    (cells,) = batches(write(end.join(rows).replace(" ", separator)))
    assert [each.dtype for each in cells.columns] == [pl.Int64, pl.String, pl.Float64]
    assert len(parses) == 1 and cells.rows == 9


def test_only_words_that_repeat_are_parsed_as_categories(write, monkeypatch):
    monkeypatch.setattr(reader, "CATEGORICAL_BYTES", 10)
    path = write("kind,name,size,id\n" + "".join(f"a,name {n}x,5 kg,{n}\n" for n in range(9)))
    (cells,) = batches(path, readings={"id": Reading(kind=Kind.CATEGORY)})
    types = [pl.Categorical, pl.String, pl.String, pl.Categorical]
    assert [each.dtype for each in cells.columns] == types


@pytest.mark.parametrize(
    "text",
    [
        "a b c\n1 2 3\n4  5 6\n7 8 9\n",
        "a b c\n 1 2 3\n4 5 6\n7 8 9\n",
        "a b c\n1 2 3\n4 5 6 \n7\t8 9\n",
        "a,b,c\n1,2,3\r4,5,6\n7,8,9\n",
    ],
)
def test_an_irregular_piece_gives_the_same_cells(write, text):
    assert numbers(write(text)) == {"a": [1, 4, 7], "b": [2, 5, 8], "c": [3, 6, 9]}


def test_a_short_line_among_spaced_ones_is_refused(write):
    with pytest.raises(DataError, match="line 4: 2 cells"):
        table(write(lines("a b c/1 2 3/4 5 6/7 8/1 5 9/2 4 4")))


def test_quotes_inside_cells_are_kept(write):
    found = table(write(lines('x,size/1,ok/2,5" by 7"/3,9" nail/4,2" tack')))
    assert found.find("size").cells(np.arange(4)) == ["ok", '5" by 7"', '9" nail', '2" tack']


def test_a_piece_with_quotes_that_close_is_not_joined_to_the_next(write):
    path = write("x,v\n" + "".join(f'{n},"a"\n' for n in range(100)))
    assert max(each.rows for each in batches(path, size=100)) < 20


def test_a_dialling_code_beyond_the_judged_rows_is_not_lost(write):
    rows = [f"{n},{4930123456 + n}" for n in range(120)]
    (cells,) = batches(write("\n".join(["x,tel", *rows, "1,+4930123456"])))
    assert cells.columns[1][-1] == "+4930123456"


def test_a_padded_cell_is_found_in_any_column_and_any_part(write, monkeypatch):
    monkeypatch.setattr(reader, "SCANNED", 64)
    rows = [f"{n},{n}" for n in range(1, 120)]
    (cells,) = batches(write("\n".join(["a,b", *rows, "007,1", *rows, "1,009", ""])))
    assert "007" in cells.columns[0] and "009" in cells.columns[1]


@pytest.mark.parametrize(
    ("parts", "dtype", "text"),
    [
        ([[1], [2.5]], pl.Float64, ["1.0", "2.5"]),
        ([[1], ["a"]], MIXED, ["1", "a"]),
        ([pl.Series([None], dtype=pl.String), [2]], pl.Int64, [None, "2"]),
        ([pl.Series(["a"], dtype=pl.Categorical), ["b"]], pl.String, ["a", "b"]),
        ([[[1, None]], [[2, 3]]], pl.List(pl.Int64), ["[1, null]", "[2, 3]"]),
    ],
)
def test_pieces_of_different_types_join_without_loss(parts, dtype, text):
    (column,) = joined([Cells(header=["v"], columns=[pl.Series(each)]) for each in parts]).columns
    assert (column.dtype, text_of(column).to_list()) == (dtype, text)


def test_a_sample_never_holds_many_more_rows_than_it_keeps(monkeypatch):
    reservoir, held = Reservoir(100), []
    take = Cells.take
    monkeypatch.setattr(
        Cells, "take", lambda self, rows: held.append(self.rows) or take(self, rows)
    )
    for _ in range(50):
        reservoir.offer(Cells(header=["v"], columns=[pl.Series(range(40))]))
    assert reservoir.taken()[0].rows == 100 and max(held) < 200


def test_a_sample_as_large_as_the_file_is_the_file(write):
    assert table(write(lines("x/1/5/9")), sample=10).sampled is None


def test_json_that_outgrows_a_batch_comes_in_several(write):
    path = write("".join(f'{{"x": {n}.5}}\n' for n in range(500)), "d.jsonl")
    found = batches(path, size=1000)
    assert len(found) > 1 and sum(each.rows for each in found) == 500


@pytest.mark.parametrize(
    ("paths", "stem"), [(("in/sales.csv.gz",), "sales"), (("-",), "data"), ((), "data")]
)
def test_saved_files_are_named_after_the_source(paths, stem):
    assert Source(paths=paths).stem == stem


def test_rows_with_a_number_are_not_spelled_out_to_look_for_blank_ones(monkeypatch):
    monkeypatch.delattr("wine_tui.files.cells.cells.text_of")
    columns = [pl.Series(["a", "b"]), pl.Series([1, None]), pl.Series([None, 2])]
    cells = Cells(header=["a", "b", "c"], columns=columns)
    assert without_blank_rows(cells) is cells and joined([cells]) is cells


def test_a_wide_file_is_parsed_in_fewer_pieces_and_as_fractions(write, monkeypatch):
    monkeypatch.setattr(reader, "WIDE_FILE", 2)
    monkeypatch.setattr(reader, "TEXT_PIECE_BYTES", 100)
    path = write("id,a,b\n" + "".join(f"{n},1.25,3\n" for n in range(1, 70)))
    (cells,) = batches(path)
    assert [each.dtype for each in cells.columns] == [pl.Int64, pl.Float64, pl.Float64]


def test_only_the_first_batch_notes_the_cells_that_do_not_fit(write, monkeypatch):
    monkeypatch.setattr(load, "BATCH_BYTES", 400)
    rows = ["oops,1" if n % 20 == 5 else f"{n}.5,{n}" for n in range(200)]
    first, *later = Source(paths=(write("\n".join(["x,y", *rows])),)).tables()
    assert first.notes and later and not any(each.notes for each in later)
