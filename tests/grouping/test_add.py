"""--add without --by, and the line that suggests --by."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from tests.helpers import csv_of, table
from wine_tui.files import load
from wine_tui.grouping.repeats import grouping_hint

GOODS = "sku,price,cost\n01,10.50,4\n02,11.50,4\n03,10.50,0\n04,11.50,11\n"


def test_added_columns_are_clustered_and_saved_after_the_files_own(write, command):
    adds = ("--add", "margin=price - cost", "--add", "markup=margin / cost")
    status, out, _ = command(write(GOODS), *adds, "--columns", "margin", "-k", 2, "-o", "-")
    lines = out.splitlines()
    assert status == 0 and lines[0] == "sku,price,cost,margin,markup,cluster"
    assert lines[1].startswith("01,10.50,4,6.5,1.625,") and lines[3].startswith("03,10.50,0,10.5,,")


def test_a_sample_is_of_the_rows_whose_added_column_meets_the_condition(monkeypatch, result):
    monkeypatch.setattr(load, "BATCH_BYTES", 4000)
    path = csv_of(a=np.arange(2000) % 500 + 0.5, b=np.arange(2000) % 7 + 0.5)
    words = ("--add", "twice=2 * a", "--where", "twice < 20", "--sample", 100, "-k", 2)
    assert result(path, *words, "-o", "out.csv")["rows"] == 40
    saved = pl.read_csv("out.csv", infer_schema_length=None)
    assert saved["twice"].equals(2 * saved["a"]) and saved["cluster"].count() == 40


@pytest.mark.parametrize(
    ("add", "cause"),
    [
        ("share=price / sum(price)", "--by"),
        ("Price=cost", "such a column already"),
        ("m=prize - cost", "the nearest is 'price'"),
        ("m=price -", "cannot add m"),
        ("m=price in (select x from read_csv('other.csv'))", "this table's columns"),
    ],
)
def test_a_bad_expression_is_refused(write, command, add, cause):
    status, _, err = command(write(GOODS), "--add", add, "--json")
    assert status == 1 and cause in err


@pytest.mark.parametrize("by", [None, ["sku"]])
def test_a_stored_expression_cannot_read_another_file(write, command, result, by):
    keys = result(write(GOODS), "--add", "margin=price - cost", "-k", 2)
    other = write("x\n1\n", "other.csv")
    keys |= {"by": by, "add": {"margin": f"(select max(x) from read_csv('{other}'))"}}
    status, _, err = command("data.csv", "--apply", write(json.dumps(keys), "r.json"))
    assert status == 1 and "this table's columns" in err


def hint(**columns):
    rows = len(next(iter(columns.values())))
    return grouping_hint(table(csv_of(**columns, x=np.arange(rows) % 7 + 0.5)))


def test_up_to_three_repeating_identifiers_are_offered_fewest_first():
    rows = np.arange(600)
    found = hint(
        order_id=rows // 2, product_id=rows % 90, shop_id=rows % 50, **{"User ID": rows % 20}
    )
    assert found == (
        "The 600 rows have only 20 different User ID, 50 different shop_id and 90 different "
        "product_id; to cluster one row for each, "
        "use --by 'User ID' or --by shop_id or --by product_id"
    )


@pytest.mark.parametrize(
    ("values", "is_offered"),
    [
        (np.arange(40_000) // 2, True),
        (np.arange(600) * 3, False),
        (np.arange(600) % 400, False),
        (np.arange(600) % 9, False),
        (np.maximum(np.arange(600), 450), False),
    ],
)
def test_an_identifier_must_repeat_throughout(values, is_offered):
    assert bool(hint(user_id=values)) is is_offered


def test_the_suggestion_is_among_the_notes_until_it_is_taken(command):
    rows = np.arange(200)
    path = csv_of(user_id=rows % 40, shop_id=rows % 10, x=rows % 40 + 0.5)
    assert "--by user_id" in command(path, "-k", 2, "--json")[2]
    assert "--by" not in command(path, "-k", 2, "--json", "--by", "user_id,shop_id")[2]


def test_a_suggested_name_with_a_comma_is_quoted():
    assert hint(**{"Shop, ID": np.arange(600) % 20}).endswith("""--by '"Shop, ID"'""")


def test_a_code_for_missing_is_missing_in_an_added_column_too(command):
    price = np.where(np.arange(60) % 10, np.arange(60) + 0.5, -9999)
    path = csv_of(price=price, count=np.arange(60) % 7 + 1.5)
    words = (path, "--add", "paid=price * count", "-k", 2, "--force")
    Path("r.json").write_text(command(*words, "--json", "-o", "fitted.csv")[1])
    assert command(path, "--apply", "r.json", "-o", "applied.csv")[0] == 0
    assert command(*words, "--scale", "none", "-o", "plain.csv")[0] == 0
    fitted = pl.read_csv("fitted.csv")
    assert fitted["paid"].null_count() == 6 and fitted["price"].min() == -9999
    assert fitted.equals(pl.read_csv("applied.csv"))
    assert pl.read_csv("plain.csv")["paid"].min() < -9999
