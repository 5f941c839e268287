"""A column is read one way: any of its cells, alone or with others, have the same values."""

from pathlib import Path

import msgspec
import numpy as np
import polars as pl
import pytest

from tests.helpers import csv_of, table
from wine_tui.errors import DataError
from wine_tui.files.source import Source
from wine_tui.table.conditions import rows_where
from wine_tui.table.dates import as_days
from wine_tui.table.reading import Kind, Reading


def column(cells, reading=None, name="v", **options):
    """The cells as a column of a CSV file, under a reading that has been through JSON."""
    path = csv_of(**{name: pl.Series(cells, dtype=pl.String), "other": [0.5] * len(cells)})
    stored = msgspec.json.decode(msgspec.json.encode(reading or Reading()), type=Reading)
    source = Source(paths=(path,), readings={name: stored} if reading else {}, **options)
    return source.load().find(name)


def values(found):
    if found.kind is Kind.NUMBER:
        found.as_numbers()
    return found.as_series().to_list()


NUMBERS = [
    (["5d13h", "2h", "45m", "3h"], [133, 2, 0.75, 3]),
    (["-2:00:00", "0:10:07.5", "1 day, 1:00:00", "1h30m"], [-7200, 607.5, 90_000, 5400]),
    (["134 (1m ago)", "0", "2", "7 (3d ago)"], [134, 0, 2, 7]),
    (["2.3 e", "4.5", ": ", "1.5 d", "7 bp"], [2.3, 4.5, None, 1.5, 7]),
    (["2.3 p", "4.5 p"], [2.3, 4.5]),
    (["14.5 Dr", "2,951.25 Cr", "3 Dr"], [-14.5, 2951.25, -3]),
    (["1.200", "3,5", "950", "0,125"], [1200, 3.5, 950, 0.125]),
    (["1,200", "2,219,928.5", "1.250"], [1200, 2219928.5, 1.25]),
    (["512", "4.0K", "2.0K", "1M"], [0.5, 4, 2, 1024]),
    (["$1.5B", "500M", "900"], [1.5e9, 5e8, 900]),
    (["1.5B", "2M", "3"], [1.5e9, 2e6, 3]),
    (["85123A", "85123B", "85124C", "85125D", "7", "8", "9", "10"], [None] * 4 + [7, 8, 9, 10]),
    (["1M", "2M", "3M", "x7", "1G"], [1, 2, 3, None, 1024]),
    (["5 s", "20 ms", "7 s"], [5, 0.02, 7]),
    (["5 drops", "7 drops", "NA"], [5, 7, None]),
    (["1.5D+02", "2", "true", "oops", "(3)", "4-"], [150, 2, 1, None, -3, -4]),
    (["1", "2", "(3", "1.5 bn", "4"], [1, 2, None, None, 4]),
]
WORDS = [
    (["NA", "EU", "APAC"] * 2, ["NA", "EU", "APAC"] * 2),
    (["NA", "red", "blue"] * 2, [None, "red", "blue"] * 2),
    (["NA", "M", "F"] * 2, [None, "M", "F"] * 2),
    (["-", "+", "++"] * 2, ["-", "+", "++"] * 2),
    (["NA", "FR", "DE", "n/a"], ["NA", "FR", "DE", None]),
    (["2XL", "S", "M", "07:30", "1.10"] * 2, ["2XL", "S", "M", "07:30", "1.10"] * 2),
    (["3G", "4G", "5G", "wifi"] * 2, ["3G", "4G", "5G", "wifi"] * 2),
    (["Studio", "1", "2", "01"] * 2, ["Studio", "1", "2", "01"] * 2),
    (["Yes", "no", "yes", "0", "NA"], ["Yes", "no", "Yes", "no", None]),
]


@pytest.mark.parametrize(("cells", "expected"), NUMBERS + WORDS)
def test_a_cell_alone_has_the_value_that_it_has_among_the_others(cells, expected):
    whole = column(cells)
    assert values(whole) == expected
    for cell, value in dict(zip(cells, expected, strict=True)).items():
        alone = column([cell], whole.reading)
        assert (values(alone), alone.kind) == ([value], whole.kind)


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["1", "2", "3"] * 13 + ["Studio"] * 3, Kind.CATEGORY),
        (["1", "2", "3"] * 20 + ["oops"] * 2, Kind.NUMBER),
        (["1", "2", "3"] * 3 + ["oops"], Kind.NUMBER),
        (["1", "2", "3", "Don't know"] * 5, Kind.NUMBER),
        (["1", "2", "3", "v"] * 5, Kind.NUMBER),
        (["1", "2", "3+"] * 5, Kind.NUMBER),
        ([str(n) for n in range(30)] * 2 + ["later"] * 9, Kind.NUMBER),
        (["1.5", "2.5", "3.5", "4.5", "x", "x"], Kind.NUMBER),
        (["1.5", "2.5", "3.5"] + ["pending"] * 30 + [str(n) for n in range(24)], Kind.NUMBER),
        (["2024-01-05", "2024-01-06"] + ["TBD"] * 9, Kind.DATE),
        (["<=50K", ">50K"] * 3, Kind.CATEGORY),
        (["None"] * 4, Kind.CATEGORY),
        (["NA"] * 4, Kind.NUMBER),
        (["Marketing 1", "Decor 2", "Junk 3"], Kind.TEXT),
        (["12A", "13A", "14A"], Kind.TEXT),
        (["0", "1"] * 2, Kind.NUMBER),
        ([f"shop{n}" for n in range(1000)] * 3, Kind.CATEGORY),
        ([f"shop{n}" for n in range(1001)] * 3, Kind.TEXT),
        (["[1, 2]", "[3, 4]", "[5, 6]"], Kind.VECTOR),
        (["[1, 2]", "[3, 4]", "[5, 6, 7]"], Kind.TEXT),
    ],
)
def test_the_kind_of_a_column(cells, kind):
    assert column(cells).kind is kind


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("start", ["09:30", "17:05"], Kind.DATE),
        ("lap", ["09:30", "17:05"], Kind.NUMBER),
        ("time", ["01:30", "02:05"], Kind.NUMBER),
        ("time", ["19:30", "42:05"], Kind.NUMBER),
    ],
)
def test_a_clock_is_a_time_of_day_or_a_duration(name, cells, kind):
    assert column(cells, name=name).kind is kind


def test_cells_that_do_not_fit_are_counted():
    path = csv_of(
        price=["1.5", "oops", "2.5", "NA", "3.5", "ask"],
        day=["2024-01-05", "2024-02-31", *["2024-01-06"] * 4],
        invoice_no=["1", "2", "C3", "7", "5", "6"],
    )
    assert table(path).notes == ("3 unreadable cells in price, day (such as 'oops')",)
    answers = {"ok": column(["yes", "no"]).reading}
    later = Source(paths=(csv_of(ok=["1", "maybe"], x=[1, 2]),), readings=answers).load()
    assert values(later.find("ok")) == ["yes", None] and "1 unreadable" in later.notes[0]


def test_a_rare_word_among_many_dates_is_counted():
    days = ["2024-01-05"] * 20_000
    days[10_002] = "TBD"
    assert "1 unreadable cell" in table(csv_of(day=days, x=np.arange(20_000) % 7)).notes[0]


def test_a_later_file_may_have_another_mark_or_unit_but_never_silently_another_value():
    points = column(["1.5", "2.125"]).reading
    assert values(column(["1,125", "0,5"], points)) == [1.125, 0.5]
    assert values(column(["1.200", "950,5"], points)) == [1200, 950.5]
    Path("later.csv").write_text("v;w\n1,125;2\n")
    with pytest.raises(DataError, match="--decimal"):
        values(Source(paths=("later.csv",), readings={"V": points}).load().find("v"))
    commas = column(["1,5", "2,25"]).reading
    assert values(column(["7", "0,5"], commas)) == [7, 0.5]
    Path("later.csv").write_text("v,w\n1.312,2\n")
    with pytest.raises(DataError, match="--decimal"):
        values(Source(paths=("later.csv",), readings={"v": commas}).load().find("v"))
    sizes = column(["2M", "3M", "1G"]).reading
    assert values(column(["2G"], sizes)) == [2048]
    for cells in (["5"], ["5ms"]):
        with pytest.raises(DataError, match="fitted on numbers in M"):
            values(column(cells, sizes))


def test_na_among_answers_in_capitals_is_missing():
    assert values(column(["YES", "NO", "NA"])) == ["YES", "NO", None]
    assert table("data.csv").notes == ()


def test_a_bare_number_beside_kilobytes_is_bytes_only_below_a_kilobyte():
    with pytest.raises(DataError, match="not in the same unit"):
        values(column(["4.0K", "2.0K", "5000"]))


def test_a_fraction_beside_larger_numbers_is_no_thousand():
    Path("d.tsv").write_text("v\tw\n9\t1\n12\t5\n1.250\t9\n")
    assert values(table("d.tsv").find("v")) == [9, 12, 1.25]


def test_credits_and_debits_are_signs_and_no_unit():
    assert column(["14.5 Dr", "3.5 Cr"]).cells(np.arange(2)) == ["-14.5", "3.5"]


def test_millions_in_two_currencies_do_not_relate():
    with pytest.raises(DataError, match="not in the same unit"):
        values(column(["$2M", "€3M", "€900"]))


def test_the_fitted_names_show_the_header_of_a_few_rows():
    Path("later.csv").write_text("2019,2020\n2003,2010\n")
    years = dict.fromkeys(["2019", "2020"], column(["5", "7"]).reading)
    assert values(Source(paths=("later.csv",), readings=years).load().find("2019")) == [2003]


def test_named_spellings_of_missing_are_stored_and_added_to():
    reading = column(["1", "-9", "3"], na=("-9",)).reading
    assert values(column(["-9.0", "-8", "5"], reading, na=("-8",))) == [None, None, 5]
    assert values(column(["NA", "EU", "US"] * 2, na=("NA",)))[:2] == [None, "EU"]


def test_treating_starts_again_from_the_cells_as_typed():
    versions = column(["1.10", "1.1", "2.25", "NA"])
    assert versions.as_typed_categories().names == ("1.1", "1.10", "2.25")
    assert column(["1.10"], versions.reading).as_typed_categories().names == ("1.10",)
    assert column(["3G", "4G", "5G"]).as_typed_categories().names == ("3G", "4G", "5G")
    assert column(["01", "1", "2"]).as_typed_categories().names == ("01", "1", "2")
    assert column(["2", "10"]).as_typed_categories().names == ("2", "10")

    sizes = column(["1G", "512M", "2G", "full"] * 2).as_numbers()
    assert values(sizes)[:4] == [1, 0.5, 2, None]
    assert values(column(["512M"], sizes.reading).as_numbers()) == [0.5]
    assert values(column(["full"], sizes.reading).as_numbers()) == [None]
    with pytest.raises(DataError, match="holds no numbers"):
        column(["a", "b"]).as_numbers()

    times = as_days(column(["1704153600", "1706659200"]))
    assert as_days(column(["86400"], times.reading)).values.tolist() == [1]


def test_typed_cells_are_those_of_the_sampled_rows():
    path = csv_of(v=[f"{n}.50" for n in range(50)], w=range(50))
    found = table(path, sample=10)
    assert found.find("v").as_text().to_list() == [f"{n}.50" for n in found.sampled.rows]


def test_a_partial_reading_gives_what_version_2_did():
    network = ["3G", "4G", "wifi"] * 2
    assert values(column(network, Reading.partial(Kind.NUMBER, unit="G")))[:3] == [3, 4, None]
    by_value = column(network, Reading.partial(Kind.CATEGORY, categories=["3", "4"]))
    assert by_value.as_typed_categories().names == ("3", "4")
    assert values(column(["2.3 e", "4"], Reading.partial(Kind.NUMBER, unit=""))) == [None, 4]
    assert values(column(["yes", "no"], Reading.partial(Kind.NUMBER)).as_numbers()) == [1, 0]
    region = column(["NA"], Reading.partial(Kind.CATEGORY, categories=["EU", "NA"]))
    assert region.as_typed_categories().names == ("NA",)


def test_stored_numbers_follow_a_reading_of_another_kind_and_keep_no_needless_text():
    pl.DataFrame({"v": [1, 2], "w": [5, 7]}).write_parquet("d.parquet")
    readings = {"v": column(["Studio", "1", "2"] * 2).reading}
    found = Source(paths=("d.parquet",), readings=readings).load()
    assert found.find("v").names == ("1", "2")
    assert found.find("w").typed is None


def test_brackets_elsewhere_in_a_condition_do_not_change_what_a_day_means():
    path = csv_of(at=["2024-01-05 09:30", "2024-01-06 09:30"], x=[1.5, 2.5])
    assert rows_where(table(path), "at <= '2024-01-05' and (x > 0)").tolist() == [True, False]


def test_a_reading_knows_only_the_marks_that_its_cells_held():
    points = column(["1.125", "0.125", "$3"]).reading
    assert (points.decimal, points.marks) == (".", ".")
    assert column(["$7", "$8"], points).reading == points


@pytest.mark.parametrize("points", [1, 9])
def test_a_column_with_both_decimal_marks_leaves_thousands_in_doubt(points):
    with pytest.raises(DataError, match="--decimal"):
        values(column(["1.5"] * points + ["2,25", "1,200"]))


def test_m_is_minutes_beside_other_times():
    assert values(column(["30m", "45m", "2h"])) == [30, 45, 120]


def test_a_clash_of_units_names_both_cells_or_else_the_fit():
    with pytest.raises(DataError, match=r"'5 s'.* and '1 kg'"):
        values(column(["3 g", "1 kg", "2 kg", "5 s"]))
    with pytest.raises(DataError, match="fitted on numbers in kg"):
        values(column(["1 kg", "5 s"], column(["1 kg", "2 kg"]).reading))


def test_a_named_decimal_mark_holds_for_a_column_that_is_treated_as_numbers_later():
    cells = ["1,200", "soon", "later", "soon", "later", "soon"]
    assert column(cells, decimal=",").as_numbers().values[0] == 1.2
    assert column(["1,200", "3,400"], decimal=",").as_series().to_list() == [1.2, 3.4]


def test_a_stored_kind_holds_for_a_file_that_has_only_numbers_there():
    frame = pl.DataFrame({"v": [1, 2]})
    for kind in (Kind.CATEGORY, Kind.TEXT):
        assert Source(frame=frame, readings={"v": Reading(kind=kind)}).load().find("v").kind is kind
    fitted = column(["1,5", "2,25"]).reading
    assert Source(frame=frame, readings={"v": fitted}).load().find("v").reading == fitted
    assert column(["yes", "no"], fitted).kind is Kind.NUMBER


def test_a_few_words_in_a_long_and_empty_column_decide_its_kind():
    cells = pl.Series([None] * 60_000, dtype=pl.String).scatter([7, 9], ["red", "blue"])
    assert table(pl.DataFrame({"v": cells})).find("v").kind is not Kind.NUMBER


@pytest.mark.parametrize(("words", "kind"), [(3, Kind.NUMBER), (7, Kind.CATEGORY)])
def test_a_word_among_few_numbers_is_a_value_only_if_it_is_common(words, kind):
    assert column((["more"] * words + ["1", "2", "3", "4"] * 25)[:100]).kind is kind


def test_na_is_a_region_among_other_codes():
    assert values(column(["EU", "NA", "AS"] * 3))[:3] == ["EU", "NA", "AS"]


def test_whole_numbers_take_the_decimal_mark_of_their_file(write):
    assert table(write("n;v\n1;1,5\n7;2,25\n")).find("n").reading.decimal == ","
