"""Which columns are measurements, and why the others are left out."""

import numpy as np
import polars as pl
import pytest

from tests.helpers import csv_of, features, lines, numbers, table
from wine_tui.errors import DataError


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("a,b/0,0.1/1,0.1/10,0.1", {"b": "constant"}),
        ("store_id,paid/1001,1/2002,9/3003,1.2/4004,9.2", {"store_id": "identifier"}),
        (
            "zip,branch,paid/94110,007,1/10027,012,9/94110,007,1.2",
            {"zip": "code", "branch": "code"},
        ),
        (
            "userId,Phone No,v/5,5551234,1/9,5559876,7",
            {"userId": "identifier", "Phone No": "identifier"},
        ),
        (
            "InvoiceNo,account_number,Customer #,v/5363,104,73,1/5370,580,18,7",
            dict.fromkeys(["InvoiceNo", "account_number", "Customer #"], "identifier"),
        ),
        (",v/0,5/1,3/2,9/3,4/4,1", {"c1": "identifier"}),
        ("on,date,v/2024-01-05,20240105,1/2024-02-01,20240201,5", {"on": "date", "date": "date"}),
        ("start time,v/09:30,1/17:05,5", {"start time": "date"}),
        (
            "name,gappy,v/x,1,1/y,,9/z,,4/w,5,2",
            {"name": "text", "gappy": "more than a third empty"},
        ),
        ("distinct_order_id,v/3,1/9,7/3,2", {}),
        ("acid,width,id,phone_calls,age/1,2,0.5,3,20/5,9,0.7,8,21/9,11,0.2,1,22", {}),
        ("x,minutes,y/1,12,1/2,05,1/3,47,2/4,30,3/5,8,8/6,9,9", {}),
    ],
)
def test_columns_that_are_no_measurements_are_left_out_with_the_reason(write, text, left_out):
    assert features(write(lines(text)), scale="standard").left_out == left_out


def test_values_outweigh_names():
    rng = np.random.default_rng(0)
    names = [
        "revenue",
        "sku_count",
        "visits_mobile",
        "amount_due",
        "time_ns",
        "sales_year_to_date",
        "3SsnPorch",
    ]
    columns = {name: rng.integers(21_000, 59_000, 40) for name in names}
    columns |= {"revenue": rng.integers(2e8, 9e8, 40), "time_ns": rng.integers(2e10, 9e10, 40)}
    assert features(csv_of(**columns, age=np.arange(18, 58))).left_out == {}


def test_numbers_with_letters_among_them_are_codes_and_cost_no_row():
    items = [f"{85000 + n * 7}{'ABCL'[n % 4] if n % 5 == 0 else ''}" for n in range(60)]
    found = features(csv_of(stock=items, price=np.arange(60) ** 2 / 7), missing="drop")
    assert (found.left_out, found.rows) == ({"stock": "code"}, None)


def test_a_late_leading_zero_still_makes_a_code(write):
    rows = [f"{100 + row % 800},{row % 7}" for row in range(50_000)]
    assert features(write("\n".join(["branch,v", *rows, "007,1"]))).left_out == {"branch": "code"}


def test_one_padded_cell_among_numbers_of_any_length_makes_no_code(write):
    rows = [f"{row * 37 % 1500},{row % 7}" for row in range(300)]
    assert features(write("\n".join(["paid,v", *rows, "007,1"]))).left_out == {}


def test_columns_are_found_in_any_letter_case_by_place_and_by_pattern(write):
    path = write(lines("Store_ID,paid,e1,e2,e*/1001,1,2,3,4/2002,9,8,7,6"))
    assert numbers(path, columns=["PAID", "c1"]) == {"paid": [1, 9], "Store_ID": [1001, 2002]}
    assert list(numbers(path, columns="e?")) == ["e1", "e2", "e*"]
    assert list(numbers(path, exclude="e*")) == ["paid", "e1", "e2"]
    with pytest.raises(DataError, match="no column 'payd'; the nearest is 'paid'"):
        numbers(path, columns="payd")


def test_a_pattern_keeps_its_letter_case_where_that_matches(write):
    found = table(write(lines("A1,A2,age/1,2,3/4,5,7")))
    assert [each.name for each in found.matching("A*")] == ["A1", "A2"]
    assert [each.name for each in found.matching("AG*")] == ["age"]
    with pytest.raises(DataError, match="its columns are A1, A2, age"):
        found.find("weight")


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("temp_num", [52, 17, 54], "measurement"),
        ("arrow_number", [52, 17, 54], "measurement"),
        ("emp_num", [52, 17, 54], "identifier"),
        ("salesorderid", [52, 17, 54], "identifier"),
        ("store_id", [-1, 17, 54], "identifier"),
        ("store_id", [-2, 17, 54], "measurement"),
        ("mobile", [9876543210, 1765432109, 7654321098], "identifier"),
        ("order", [1200, 9100, 1200], "measurement"),
        ("order", [1200, 1900, 1200], "identifier"),
        ("order", [12, 19, 15], "measurement"),
        ("no", [1, 2, 3], "row counter"),
        ("v", list(range(20)), "row counter"),
        ("v", list(range(1000, 1020)), "row counter"),
        ("v", ["15", "27", "31", "44", "x2"], "measurement"),
        ("v", list(range(19)), "measurement"),
        ("v", [*range(2, 21), 1], "identifier"),
        ("v", [*range(3, 22), 2], "measurement"),
        ("v", [1, 1, *range(3, 21)], "measurement"),
        ("v", [20240105, 20240301], "measurement"),
        ("v", [20240105, 20240301] * 3, "date"),
        ("v", [20241305, 20240301] * 3, "measurement"),
        ("created", [1704153600, 1706659200], "date"),
        ("due", [45293, 45322], "date"),
        ("due", [45293, 75322], "measurement"),
        ("contact", ["ann@example.org", "bo@example.com"] * 3, "identifier"),
        ("channel", ["email", "shop @ home"] * 3, "measurement"),
        ("v", [f"{10**19 + n}" for n in range(3)], "code"),
    ],
)
def test_the_role_of_a_column(name, values, role):
    found = table(csv_of(**{"first": [0.5] * len(values), name: values}))
    assert found.role(found.find(name)) == role


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("v", [None, None, None], "empty"),
        ("user_id", ["ann", "bob", "ann"], "identifier"),
        ("v", ["007", "007", "007"], "constant"),
        ("v", ["1e17", "1e17", "1e17"], "constant"),
        ("user_id", ["$5", "$9", "$7"], "measurement"),
        ("user_id", ["-5", "9", "7"], "measurement"),
        ("due", ["5", "9", "30"], "measurement"),
    ],
)
def test_the_role_of_cells_as_they_were_typed(name, cells, role):
    found = table(csv_of(x=[1.5, 2, 7], **{name: pl.Series(cells, dtype=pl.String)}))
    assert found.role(found.find(name)) == role
