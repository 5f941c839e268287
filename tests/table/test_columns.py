"""How a column shows its cells, sorts them, and turns into another kind."""

from datetime import datetime, time

import numpy as np
import polars as pl
import pytest

from tests.helpers import csv_of, table
from wine_tui.errors import DataError
from wine_tui.table import spelling
from wine_tui.table.columns import CategoryColumn, NumberColumn
from wine_tui.table.dates import DayCounts, are_date_digits, as_dates, as_days
from wine_tui.table.reading import Reading
from wine_tui.table.records import Records
from wine_tui.table.table import Table
from wine_tui.table.vector_column import VectorColumn
from wine_tui.table.words import are_yes_and_no


def of_numbers(*values, **fields):
    return NumberColumn("v", np.array(values, float), **fields)


def of_cells(*cells, name="v", **options):
    path = csv_of(**{name: pl.Series(cells, dtype=pl.String)}, x=np.arange(len(cells)) * 3)
    return table(path, **options).find(name)


@pytest.mark.parametrize(
    ("cells", "shown"),
    [
        (["007", None, "120"], ["007", "", "120"]),
        (["<5", "12", "30"], ["<5", "12", "30"]),
        (["3+", "1", "2"], ["3+", "1", "2"]),
        (["1", "2", "3"], ["1", "2", "3"]),
        (["100.25", "200.5", "900"], ["100.25", "200.50", "900.00"]),
        (["1e20", "2e20", "3e20"], ["1.000e+20", "2.000e+20", "3.000e+20"]),
    ],
)
def test_cells_are_shown_with_what_the_file_had(cells, shown):
    assert of_cells(*cells).cells(np.arange(3)) == shown


@pytest.mark.parametrize(
    ("values", "text"), [([1e16, 3], ["10000000000000000", "3"]), ([1.5, 3], ["1.5", "3"])]
)
def test_stored_numbers_as_text_lose_no_digit_and_gain_none(values, text):
    assert of_numbers(*values).as_text().to_list() == text


def test_a_mean_gets_decimals_for_the_usual_value_beside_a_giant():
    assert of_numbers(0.5, 0.6, 0.7, 900).show(0.6123) == "0.61"
    assert of_numbers(np.nan, np.nan).show(0.6123) == "0.61"


def test_only_whole_numbers_are_whole():
    assert of_numbers(1, 2).is_whole
    assert not of_numbers(1, 2.5).is_whole and not of_numbers(np.nan).is_whole


def test_padded_numbers_stay_numbers_for_sql():
    assert of_cells("007", "1.0e2", "012").as_series().to_list() == [7, 100, 12]


def test_a_value_that_the_sample_missed_is_a_category_too():
    values = np.zeros(50_000)
    values[1:40] = np.arange(1, 40)
    found = NumberColumn("v", values).by_value()
    assert found.cells(np.arange(40)) == [str(n) for n in range(40)]


def test_categories_keep_their_own_order_and_sort_with_missing_ones_apart():
    sizes = CategoryColumn("v", np.array([1, -1, 0]), ("small", "large"))
    assert sizes.as_typed_categories().names == ("small", "large")
    np.testing.assert_equal(sizes.sort_keys(), [1, np.nan, 0])


def test_a_missing_vector_or_day_is_shown_as_nothing():
    vectors = VectorColumn("v", np.array([[1, 2, 3], [np.nan] * 3], np.float32))
    assert vectors.cells(np.arange(2)) == ["[1.00, 2.00, …] × 3", ""]
    assert DayCounts("v", np.array([0, 30.0])).show(np.nan) == ""


@pytest.mark.parametrize("number", [20240131, 1706659200, 45322])
def test_numbers_that_count_time_are_dates_in_any_form(number):
    column = of_numbers(number, number)
    assert as_dates(column).as_series()[0] == datetime(2024, 1, 31)
    assert as_days(as_days(column)).values[0] == as_days(as_dates(column)).values[0] == 19753


def test_a_stored_order_of_day_and_month_is_followed():
    cells = pl.Series(["01/02/2024", "2024/03/04"])
    column = CategoryColumn.from_text("v", cells, Reading(date_format="dmy"))
    assert as_dates(column).as_series().to_list() == [datetime(2024, 2, 1), datetime(2024, 3, 4)]
    digits = of_numbers(20240131, reading=Reading(date_format="dmy"))
    assert as_days(digits).values[0] == 19753


def test_stored_times_of_day_stay_so():
    column = table(pl.DataFrame({"at": [time(9, 30), time(17)], "x": [1, 2]})).find("at")
    assert as_dates(column).as_series().to_list() == [time(9, 30), time(17)]


@pytest.mark.parametrize(
    ("values", "are_dates"),
    [([202401, 202412], True), ([20240101.5, 20240111], False), ([30000101, 30001101], False)],
)
def test_digits_are_dates_only_if_whole_and_of_our_time(values, are_dates):
    assert are_date_digits(of_numbers(*values)) is are_dates


@pytest.mark.parametrize(
    ("values", "are_answers"), [("Yes no", True), ("y 0", True), ("0 1", False), ("y yes", False)]
)
def test_yes_and_no_take_both_answers_and_a_word(values, are_answers):
    assert are_yes_and_no(values.split()) is are_answers


def test_a_number_has_a_longest_spelling_but_any_padding():
    assert spelling.is_number(" " * 200 + "5") and not spelling.is_number("$" + "1" * 200)


def test_a_name_is_found_in_any_letter_case_and_a_label_is_kept_apart():
    label = CategoryColumn("Group", np.array([0, 1]), ("a", "b"))
    found = Table.of_array("t", np.eye(2), ["x", "y"], label)
    assert found.has("GROUP ") and not found.has("z") and found.role(label) == "label"


def test_a_row_of_a_sample_goes_by_its_number_in_the_file():
    found = table(csv_of(x=np.arange(200) / 7), sample=20)
    numbers = found.row_numbers(np.arange(20)).tolist()
    assert [found.row_numbered(number) for number in numbers] == list(range(20))
    for number in {*range(1, 201)} - {*numbers}:
        with pytest.raises(DataError, match="not in the sample"):
            found.row_numbered(number)


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical])
def test_one_long_text_makes_the_slices_for_saving_short(dtype):
    records = Records(["v"], [pl.Series(["x" * 10_000, *"y" * 999], dtype=dtype)])
    assert max(part.height for part in records.slices(100_000)) <= 10
