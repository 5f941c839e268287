"""Files as people save them give the numbers of a clean one, or a message with the cause."""

import csv
import gzip
import io
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import features, lines, numbers, table
from wine_tui.errors import DataError
from wine_tui.files.readers.delimited import reader

CLEAN = {"a": [1.5, 1.7, 9.5], "b": [2, 30, 7]}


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
            {
                "Sales 2023": [1.5, 5.5, 9.5],
                "Sales 2024": [2, 6, 1],
                "Cost 2023": [3, 7, 1],
                "Cost 2024": [4, 8, 1],
            },
        ),
        ("Size,,z/x,y,/1.5,2,3/4.5,5,9", {"Size x": [1.5, 4.5], "Size y": [2, 5], "z": [3, 9]}),
        (
            "Shop,2021,2022/A,510,1850/B,480,690/C,9100,9400",
            {"2021": [510, 480, 9100], "2022": [1850, 690, 9400]},
        ),
        (
            "pupil,1,2,3/Al,1,2,1/Bo,2,1,5/Cy,5,4,4",
            {"1": [1, 2, 5], "2": [2, 1, 4], "3": [1, 5, 4]},
        ),
        (
            "at,lead,zinc,ph/A,<1,<5,7.2/B,1.5,2.5,7.1/C,2.5,1.5,6/D,3,1,5",
            {"lead": [1, 1.5, 2.5, 3], "zinc": [5, 2.5, 1.5, 1], "ph": [7.2, 7.1, 6, 5]},
        ),
        ("% fat,# of rooms/1.2,1/2.2,4", {"% fat": [1.2, 2.2], "# of rooms": [1, 4]}),
        (
            "who,cm,kg/Al,160,55/Bo,181,82/Max,165,60/Min,175,71",
            {"cm": [160, 181, 165, 175], "kg": [55, 82, 60, 71]},
        ),
        (
            "Q1,Q2/Your age?,Hours a week?/id one,id two/30,2.5/41,9.5/52,1/20,4",
            {"Q1": [30, 41, 52, 20], "Q2": [2.5, 9.5, 1, 4]},
        ),
        (
            "rss,p99,up/512M,12ms,00:30:33/1.5GiB,1.5s,1:00:00/256M,20ms,1h30m",
            {"rss": [512, 1536, 256], "p99": [12, 1500, 20], "up": [1833, 3600, 5400]},
        ),
        ("size,v/512,1/4.0K,2/2.0K,9", {"size": [0.5, 4, 2], "v": [1, 2, 9]}),
        ("dose,v/5 drops,1/7 drops,2/2 drops,9", {"dose": [5, 7, 2], "v": [1, 2, 9]}),
        ("firm,a/BP,5/Shell,9/Total,4", {"a": [5, 9, 4]}),
    ],
)
def test_cells_have_their_right_values(write, text, expected):
    assert numbers(write(lines(text))) == expected


def test_wavelengths_are_names_and_that_is_said(write):
    spectra = np.random.default_rng(0).random((9, 8)).round(4)
    rows = [400.5 + np.arange(8) / 2, *spectra]
    found = features(write("\n".join(",".join(map(str, row)) for row in rows)), scale="none")
    assert found.points.tolist() == spectra.tolist() and "--no-header" in found.notes[0]


def test_a_spreadsheet_error_is_missing_and_no_comment(write):
    found = features(write("a,b\n#DIV/0!,1\n2,9\n7,3\n1,4\n"), scale="none")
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
        ("a b c\n1  2 3\n4 5\n6  7 8\n9 1 2\n", "line 3: 2 cells"),
        ("a;b\n1,200;3\n4,500;9\n", "--decimal"),
        ('a,b\n1.250,"1,2"\n2.375,"2,5"\n', "--decimal"),
        ("a\tb\n948\t1\n985\t5\n1.022\t9\n", "--decimal"),
        ("a,b\n" + "1,2\n3,9\n" * 20 + "\nstaff,rent\n7,9000\n", "second table after data row 40"),
        ("a,b\n12%,1\n0.15,2\n13%,5\n", "'0.15' in row 2 and '12%' in row 1"),
        ("a,b\n441,1\n445,2\n14.6G,5\n", "'14.6G' in row 3"),
        ("a,b\n4M,1\n5M,2\n14ms,5\n", "'14ms' in row 3"),
        ("a,b\n1,2\n", "only one row"),
        ("a;b\n1.200;3\n4.500;9\n", "--decimal"),
        ("a,b\n1.5,2.5,3.5\n4.5,5.5,6.5\n7.5,1.5,2.5\n", "2 names but 3 cells on line 2"),
        ("a,b\nCafé,1\n".encode("cp1252"), "--encoding"),
        ("a,b\n1,2\n".encode("utf-16"), "--encoding"),
        ("a,b\n1,2\n".encode("utf-16-le"), "--encoding"),
        ("", "no rows"),
        ("\n \n", "no rows"),
        ("a,b\n", "no rows"),
        ("a,b\nx,y\nz,w\n", "no column to cluster"),
        ("a,b\n1,NA\nNA,2\n" + "NA,NA\n" * 3, "no column to cluster"),
        ("a,b\n1,1e200\n2,3\n", "beyond 1e"),
        (gzip.compress(b"a,b\n1,2\n" * 99, mtime=0)[:-9], "damaged gzip"),
        (",".join(["1"] * 50_001), "limit of 50,000"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_file_that_cannot_be_read_rightly_names_the_cause(write, text, cause):
    with pytest.raises(DataError, match=cause):
        numbers(write(text))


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


def test_what_was_skipped_is_reported(write):
    found = features(
        write(lines("Survey//shop,a,b/x,1,2/y,NA,3/z,5,9/w,2,2/Total,8,16")), missing="drop"
    )
    assert found.notes[:1] == [
        "Left out 1 row with missing values; 1 line above the table; totals in row 5; shop (text)"
    ]
    assert found.rows.tolist() == [0, 2, 3]


def test_a_name_with_brackets_is_no_pattern(write):
    write(lines("a/1/5"), "d1.csv")
    assert numbers(write(lines("a/7/9"), "d[1].csv")) == {"a": [7, 9]}


def test_valid_csv_is_read_as_it_stands(write):
    cells = ["Elm St, 4, 5\n6, 7", "a\rb", "c\r\nd", "  indented", " " * 4000 + "x", "y" * 140_000]
    out = io.StringIO()
    csv.writer(out).writerows([("PAR1", "x^2"), *((cell, n * 1.5) for n, cell in enumerate(cells))])
    found = table(write(out.getvalue()))
    assert [column.name for column in found.columns] == ["PAR1", "x^2"]
    assert next(found.records(lambda _: None)).columns[0].to_list() == cells


def test_a_file_read_in_pieces_is_the_same_table(write, monkeypatch):
    rows = [f'{n % 7}.125,"two\nlines {n}",{"abc"[n % 3]},{n * n % 91}' for n in range(400)]
    rows[300] = 'oops,x,a,"$1,200"'
    path = write("\n".join(["a,note,kind,b", *rows]))
    whole = numbers(path, missing="mean")
    monkeypatch.setattr(reader, "TEXT_PIECE_BYTES", 1500)
    assert numbers(path, missing="mean") == whole and whole["b"][300] == 1200
    with pytest.raises(DataError, match="line 802: 5 cells"):
        table(write("\n".join(["a,note,kind,b", *rows[:300], *rows[:100], "1,2,3,4,5"])))


@settings(max_examples=80)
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
        assert features(path, scale="none").points.tolist() == values.tolist()
