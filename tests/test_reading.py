"""Files as people save them give the numbers of a clean one, or a message with the cause."""

import csv
import gzip
import io
import tempfile
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from wine_tui.errors import DataError
from wine_tui.features.features import prepare
from wine_tui.files import memory
from wine_tui.files.load import load
from wine_tui.files.source import Selection, Source

CLEAN = {"a": [1.5, 1.7, 9.5], "b": [2, 30, 7]}


def features(path, **options):
    selection = {key: options.pop(key) for key in ("columns", "missing") if key in options}
    return prepare(load(Source(path, **options)), Selection(scale="none", **selection))


def numbers(path, **options):
    found = features(path, **options)
    return dict(zip(found.names, found.points.T.tolist(), strict=True))


def lines(text):
    return text.replace("/", "\n") + "\n"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffa,b\r\n1.5,2\r\n1.7,30\r\n9.5,7",
        "a,b\r1.5,2\r1.7,30\r9.5,7\r",
        lines("sep=;/a;b/1.5;2/1.7;30/9.5;7"),
        lines("Survey 2024//a;b/1,5;2/1,7;30/9,5;7"),
        lines("# made in May, by us/# units: mm/a,b/1.5,2/1.7,30/9.5,7"),
        lines('The "big list,/a,b/1.5,2/1.7,30/9.5,7'),
        lines("Report,,/Year,2024,/,,/a,b,name/1.5,2,x/1.7,30,y/9.5,7,z"),
        lines("# a b/1.5 2/1.7 30/9.5 7"),
        lines("  a    b/1.5    2/1.7   30/9.5    7"),
        lines("town       a    b/New York   1.5  2/Rome       1.7  30/Le Mans    9.5  7"),
        lines('a b name/1.5 2\t"x y"/1.7  30\t"z"/9.5 7\t"w w w"'),
        lines("a\tb/1.5\t2/1.7\t\t30/9.5\t7"),
        lines("a | b/1.5 | 2/1.7 | 30/9.5 | 7"),
        lines(' "a" , "b" / "1.5" , 2/1.7 , 30/9.5, 7 '),
        lines("a,b//1.5,2/,/1.7,30/ /9.5,7//"),
        lines("a,b/1.5,2,/1.7,30,,/9.5,7"),
        lines("a,b/mm,kg/1.5,2/1.7,30/9.5,7"),
        lines("a,b/1.5,2/# checked/1.7,30/9.5,7//Source: us"),
        lines('a,b/"1,5",2/"1,7",30/"9,5",7'),
        lines("a;b/1,5 €;2 %/1,7 €;30 %/9,5 €;7 %"),
        lines("a,b/１.５,2/1.7,３０/9.5,7"),
        lines("a,b/x,1.5,2/y,1.7,30/z,9.5,7"),
        lines('"a","b"/"1",1.5,2/"2",1.7,30/"3",9.5,7'),
        lines("a,b,note/1.5,2/1.7,30,x/9.5,7"),
        'a,b,note\n1.5,2,"two\nlines, here"\n1.7,30,x\n9.5,7,12" pipe\n',
        lines("shop,a,b/x,1.5,2/y,1.7,30/z,9.5,7/Total,12.7,39"),
        lines("shop,a,b/x,1.5,2/y,1.7,30/z,9.5,7/,12.7,39"),
        lines("shop,a,b/x,1.5,2/y,1.7,30/Subtotal,3.2,32/z,9.5,7/Grand total,12.7,39"),
        lines("a,b/1.5,2/1.7,30/9.5,7/Total,39"),
        lines("s,a,b/x,1.5,2/y,1.7,30/z,9.5,7//Min,1.5,2/Max,9.5,30/Std dev,4.6,15/Count,3,3"),
        lines("Report,Sales/Year,2024//a,b/1.5,2/1.7,30/9.5,7"),
        lines(",a,b/0,1.5,2/1,1.7,30/0,9.5,7"),
        lines("a,b,__index_level_0__/1.5,2,40/1.7,30,7/9.5,7,19"),
        lines("     a   b/0  1.5   2/1  1.7  30/2  9.5   7"),
    ],
)
def test_an_awkward_file_reads_as_the_clean_one(write, text):
    assert numbers(write(text)) == CLEAN


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'a,b/"1,200",$3.50/"15,000",$4.00/900,$9.10',
            {"a": [1200, 15000, 900], "b": [3.5, 4, 9.1]},
        ),
        ("a;b/1.200;0,5/15.000;1,5/900;2,5", {"a": [1200, 15000, 900], "b": [0.5, 1.5, 2.5]}),
        ("a;b/1.200,5;1 000/−3,5;2'500/(4);5-", {"a": [1200.5, -3.5, -4], "b": [1000, 2500, -5]}),
        ("a,b/1.200,2/3.400,9", {"a": [1.2, 3.4], "b": [2, 9]}),
        ("country,2019,2020/A,1.5,1.6/B,7.5,7.9", {"2019": [1.5, 7.5], "2020": [1.6, 7.9]}),
        ("2019,2020/15,16/75,79", {"2019": [15, 75], "2020": [16, 79]}),
        (
            "x,2019,2020/y,2003,2010/z,1990,2001",
            {"c2": [2019, 2003, 1990], "c3": [2020, 2010, 2001]},
        ),
        (
            "0,1/.5,1.5/.7,.2/.1,.3/.9,.4/.6,.8",
            {"0": [0.5, 0.7, 0.1, 0.9, 0.6], "1": [1.5, 0.2, 0.3, 0.4, 0.8]},
        ),
        ("1,2,3/4,5,6/9,7,8", {"c1": [1, 4, 9], "c2": [2, 5, 7], "c3": [3, 6, 8]}),
        ("100 200/300 400/150 900", {"c1": [100, 300, 150], "c2": [200, 400, 900]}),
        ("price/1,5/2,75/9", {"price": [1.5, 2.75, 9]}),
        ("Title/price/3/9/4", {"price": [3, 9, 4]}),
        ("3.5/9/4", {"c1": [3.5, 9, 4]}),
        ("a,a,/1.5,2,3/2.5,9,1", {"a": [1.5, 2.5], "a_2": [2, 9], "c3": [3, 1]}),
        ("a,b/oops,1/2,9/7,3/1,4", {"a": [2, 7, 1], "b": [9, 3, 4]}),
        ("a,b/1,1/2,2/3,3/6,6", {"a": [1, 2, 3, 6], "b": [1, 2, 3, 6]}),
        ("a,b/1,0/0,1/0,0/0,0/0,0/1,1", {"a": [1, 0, 0, 0, 0, 1], "b": [0, 1, 0, 0, 0, 1]}),
        ("s,a/poor,1/average,3/good,5/average,3/x,2/y,4/z,3", {"a": [1, 3, 5, 3, 2, 4, 3]}),
        ("school,a/Oak,1/Elm,5/All Saints,3", {"a": [1, 5, 3]}),
        ("school,a/Oak,1/Elm,5/Mean,3", {"a": [1, 5]}),
        ("k,a/x,2/total,2/x,4/total,9/x,3/total,1/x,7/x,8/x,5", {"a": [2, 2, 4, 9, 3, 1, 7, 8, 5]}),
        ("Ann,2000,1950/Bob,1500,1200", {"c2": [2000, 1500], "c3": [1950, 1200]}),
        ("1.5,oops/2.5,3/4.5,9/7.5,1", {"c1": [2.5, 4.5, 7.5], "c2": [3, 9, 1]}),
        ("name,0.25,0.5/x,3,4/y,9,1", {"0.25": [3, 9], "0.5": [4, 1]}),
        ("a,b/ $-   ,1/$2.50,9", {"a": [0, 2.5], "b": [1, 9]}),
        (
            "leaf,400,450,500/A,.1,.2,.3/B,.2,.1,.4/C,.9,.8,.7/D,.8,.9,.6",
            {"400": [0.1, 0.2, 0.9, 0.8], "450": [0.2, 0.1, 0.8, 0.9], "500": [0.3, 0.4, 0.7, 0.6]},
        ),
        (
            "Shop,Sales,,Cost,/,2023,2024,2023,2024/A,1.5,2,3,4/B,5.5,6,7,8/C,9.5,1,1,1",
            {"2023": [1.5, 5.5, 9.5], "2024": [2, 6, 1], "2023_2": [3, 7, 1], "2024_2": [4, 8, 1]},
        ),
        ("firm,a/BP,5/Shell,9/Total,4", {"a": [5, 9, 4]}),
    ],
)
def test_cells_have_their_right_values(write, text, expected):
    assert numbers(write(lines(text))) == expected


def test_wavelengths_are_names_and_that_is_said(write):
    spectra = np.random.default_rng(0).random((9, 8)).round(4)
    rows = [400.5 + np.arange(8) / 2, *spectra]
    found = features(write("\n".join(",".join(map(str, row)) for row in rows)))
    assert found.points.tolist() == spectra.tolist() and "--no-header" in found.notes[0]


def test_a_spreadsheet_error_is_missing_and_no_comment(write):
    found = features(write("a,b\n#DIV/0!,1\n2,9\n7,3\n1,4\n"), missing="mean")
    assert found.points.tolist() == [[10 / 3, 1], [2, 9], [7, 3], [1, 4]]


@pytest.mark.parametrize(("last", "value"), [("2.5", 2.5), ("$7", 7), ('"1,200"', 1200), ("5 ", 5)])
def test_a_late_spelling_is_read(write, last, value):
    rows = [f"{row * 7 % 100},{row % 9}.25" for row in range(40_000)]
    found = numbers(write("\n".join(["a,b", *rows, f"{last},{last}"])))
    assert (found["a"][-1], found["b"][-1], len(found["a"])) == (value, value, 40_001)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n" + "1,2\n" * 99 + "1,2,3\n", "line 101: 3 cells"),
        ("a,b\n" + "1.5,2\n" * 99_999 + "1,2,3\n", "line 100,001: 3 cells"),
        ('a,b\n1,x\n2,"never\n3,y\n4,z\n', "line 3: a quote"),
        ('a,b\n1,x\n2,"big\n3,y\n4,12"\n5,z\n', "line 3: a quote"),
        ("a b c\n1  2 3\n4 5\n6  7 8\n9 1 2\n", "line 3: 2 cells"),
        ("a;b\n1,200;3\n4,500;9\n", "--decimal"),
        ('a,b\n1.250,"1,2"\n2.375,"2,5"\n', "--decimal"),
        ("a\tb\n948\t1\n985\t5\n1.022\t9\n", "--decimal"),
        ("a,b\n" + "1,2\n3,9\n" * 20 + "\nstaff,rent\n7,9000\n", "second table after data row 40"),
        ('{"a": 1}\n{"a": 2}\n', "is JSON"),
        ("a,b\n1,2\n", "only one row"),
        ("a;b\n1.200;3\n4.500;9\n", "--decimal"),
        ("a,b\n1.5,2.5,3.5\n4.5,5.5,6.5\n7.5,1.5,2.5\n", "2 names but 3 cells on line 2"),
        ("a,b\nCafé,1\n".encode("cp1252"), "--encoding"),
        ("a,b\n1,2\n".encode("utf-16"), "--encoding"),
        ("a,b\n1,2\n".encode("utf-16-le"), "--encoding"),
        ("", "no rows"),
        ("\n \n", "no rows"),
        ("a,b\n", "no rows"),
        ("a,b\nx,y\nz,w\n", "no numeric column"),
        ("a,b\n1,NA\nNA,2\n" + "NA,NA\n" * 3, "no numeric column"),
        ("a,b\n1,1e200\n2,3\n", "beyond 1e"),
        (gzip.compress(b"a,b\n1,2\n" * 99)[:-9], "damaged gzip"),
        (b"PAR1 and no more", "damaged Parquet"),
        (b"PK\x03\x04 and no more", "not a readable workbook"),
        (",".join(["1"] * 50_001), "limit of 50,000"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_file_that_cannot_be_read_rightly_names_the_cause(write, text, cause):
    with pytest.raises(DataError, match=cause):
        features(write(text))


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("a;b/1,200;3/4,500;9", {"decimal": ","}, {"a": [1.2, 4.5], "b": [3, 9]}),
        ("a;b/1,200;3/4,500;9", {"decimal": "."}, {"a": [1200, 4500], "b": [3, 9]}),
        ("a:b/1:3/4:9", {"separator": ":"}, {"a": [1, 4], "b": [3, 9]}),
        ("5,6/1,3/4,9", {"header": True}, {"5": [1, 4], "6": [3, 9]}),
        ("x,y/1,3/4,9", {"header": False}, {"c1": [1, 4], "c2": [3, 9]}),
        ("7,7/a,b/1,3/4,9", {"skip": 1}, {"a": [1, 4], "b": [3, 9]}),
        (
            "a;b/-200,0;1/1,5;3/4;9/-200;2/5;5/6;1",
            {"na": ("-200",)},
            {"a": [1.5, 4, 5, 6], "b": [3, 9, 5, 1]},
        ),
    ],
)
def test_an_option_settles_it(write, text, options, expected):
    assert numbers(write(lines(text)), **options) == expected


def test_other_encodings_are_read_when_named(write):
    for encoding in ("cp1252", "utf-16"):
        path = write("Größe,b\n1,3\n4,9\n".encode(encoding))
        assert numbers(path, encoding=encoding) == {"Größe": [1, 4], "b": [3, 9]}


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("a,b/0,0.1/1,0.1/10,0.1", {"b": "constant"}),
        ("store_id,paid/1001,1/2002,9/3003,1.2/4004,9.2", {"store_id": "identifier"}),
        (
            "zip,branch,paid/94110,007,1/10027,012,9/94110,007,1.2",
            {"zip": "code", "branch": "code"},
        ),
        ("userId,Phone No,v/5,5551234,1/9,5559876,7", {"userId": "identifier", "Phone No": "code"}),
        (",v/0,5/1,3/2,9/3,4/4,1", {"c1": "row counter"}),
        ("on,date,v/2024-01-05,20240105,1/2024-02-01,20240201,5", {"on": "date", "date": "date"}),
        (
            "name,gappy,v/x,1,1/y,,9/z,,4/w,5,2",
            {"name": "text", "gappy": "more than a third empty"},
        ),
        ("acid,width,id,phone_calls,age/1,2,0.5,3,20/5,9,0.7,8,21/9,11,0.2,1,22", {}),
    ],
)
def test_columns_that_are_no_measurements_are_left_out_with_the_reason(write, text, skipped):
    assert features(write(lines(text))).columns_skipped == skipped


def test_a_late_leading_zero_still_makes_a_code(write):
    rows = [f"{100 + row % 800},{row % 7}" for row in range(50_000)]
    assert features(write("\n".join(["branch,v", *rows, "007,1"]))).columns_skipped == {
        "branch": "code"
    }


def test_named_columns_win_in_any_letter_case(write):
    path = write(lines("Store_ID,paid/1001,1/2002,9"))
    assert numbers(path, columns=("PAID", "store_id")) == {"paid": [1, 9], "Store_ID": [1001, 2002]}
    with pytest.raises(DataError, match="no column 'payd'; the nearest is 'paid'"):
        numbers(path, columns=("payd",))


def test_what_was_skipped_is_reported(write):
    found = features(write(lines("Survey//shop,a,b/x,1,2/y,NA,3/z,5,9/w,2,2/Total,8,16")))
    assert found.notes == [
        "Left out 1 row with missing values; 1 line above the table; totals in row 5; shop (text)"
    ]
    assert (found.rows.tolist(), found.first_gaps(5)) == ([0, 2, 3], [1])


def test_a_name_with_brackets_is_no_pattern(write):
    write(lines("a/1/5"), "d1.csv")
    assert numbers(write(lines("a/7/9"), "d[1].csv")) == {"a": [7, 9]}


def test_gzip_parquet_and_npy(write):
    assert numbers(write(gzip.compress(lines("a,b/1.5,2/1.7,30/9.5,7").encode()), "d.gz")) == CLEAN
    others = {"on": [date(2024, 1, 1)] * 3, "tags": [[1], [], [2]], "ok": [True, False, True]}
    pl.DataFrame({**CLEAN, **others}).write_parquet("d.parquet")
    assert numbers("d.parquet") == CLEAN
    np.save("d.npy", np.array([[1, 2], [np.nan, 3], [5, 9], [4, 4]], np.float32))
    assert numbers("d.npy") == {"c1": [1, 5, 4], "c2": [2, 9, 4]}


def test_an_npy_is_mapped_and_never_unpickled():
    np.save("d.npy", np.eye(3))
    assert not features("d.npy").points.flags.writeable
    np.save("objects.npy", np.array([{}], object), allow_pickle=True)
    with pytest.raises(DataError, match="not an array of numbers"):
        features("objects.npy")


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


def test_data_beyond_the_memory_is_refused(write, monkeypatch):
    with pytest.raises(DataError, match="GB of memory"):
        load(Source(points=10**13))
    monkeypatch.setattr(memory, "available", lambda: 100)
    with pytest.raises(DataError, match="GB of memory"):
        load(Source(write("1,2\n" * 100)))


@settings(max_examples=300)
@given(
    seed=st.integers(0, 10**6),
    separator=st.sampled_from(",;\t| "),
    decimal=st.sampled_from(".,"),
    grouping=st.booleans(),
    sign=st.sampled_from(["{}", "${}", "{}%", "{}\u00a0€"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    top=st.sampled_from(["", "\ufeff", "Sales report\n\n", "# note, with; signs\n"]),
    flags=st.tuples(*[st.booleans()] * 4),
)
def test_any_dialect_reads_back(
    seed, separator, decimal, grouping, sign, quoting, line_end, top, flags
):
    named, has_text, blank_rows, zipped = flags
    rng = np.random.default_rng(seed)
    values = (rng.normal(size=(rng.integers(4, 30), rng.integers(2, 6))) * 3000).round(2)

    def cell(value):
        text = f"{value:,.2f}" if grouping else f"{value:.2f}"
        return sign.format(text.translate(str.maketrans(".,", ",.")) if decimal == "," else text)

    rows = [
        [f"Shop {n}, east"] * has_text + [cell(value) for value in row]
        for n, row in enumerate(values)
    ]
    rows = [[f"col {place}" for place in range(len(rows[0]))]] * named + rows
    rows[3:3] = [[]] * blank_rows
    out = io.StringIO()
    csv.writer(out, delimiter=separator, quoting=quoting, lineterminator=line_end).writerows(rows)
    data = (top.replace("\n", line_end) + out.getvalue()).encode()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table")
        path.write_bytes(gzip.compress(data) if zipped else data)
        assert features(str(path)).points.tolist() == values.tolist()
