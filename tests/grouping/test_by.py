"""--by: one row for each key, whatever the batches, and again for next month's rows."""

import io
import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from tests.helpers import settings, table
from wine_tui.files import load
from wine_tui.grouping import partitions
from wine_tui.model import pipeline

LINES = """\
customer_id,order_id,product_id,day,quantity,price,channel,note
12,A1,7,2024-03-01,2,1.5,web,left at the door
12,A1,8,2024-03-01,4,2.5,web,ring the bell twice
12,A2,7,2024-03-08,6,,shop,call before you come
3,A3,7,2024-03-11,1,10.5,web,no plastic bags
3,A4,,2024-03-02,-1,10.5,shop,it came back broken
,A5,8,2024-03-05,9,1.5,web,bought as a guest
7,A6,8,2024-02-10,5,2.5,,a present for someone
"""
REVENUE = ("--add", "revenue=sum(quantity * price)")


@pytest.fixture
def groups(command):
    """The rows that -o writes, without their cluster."""

    def run(path, *words):
        status, out, err = command(path, "-k", 2, *words, "-o", "-")
        assert status == 0, err
        return pl.read_csv(io.StringIO(out)).drop("cluster")

    return run


def orders(name="orders.csv", seed=0, lines=4000):
    """Every second customer buys more of dearer things."""
    rng = np.random.default_rng(seed)
    order = rng.integers(0, lines // 4, lines)
    customer = order % 120
    pl.DataFrame(
        {
            "customer_id": customer + 500,
            "order_id": order + 10_000,
            "product_id": rng.integers(100, 140, lines),
            "day": np.datetime64("2024-01-01") + order % 90,
            "quantity": rng.integers(1, 5, lines) + 10 * (customer % 2),
            "price": (rng.random(lines) + 1 + 5 * (customer % 2)).round(2),
            "channel": rng.choice(["web", "shop", "phone"], lines),
        }
    ).write_csv(name)
    return name


def test_each_column_gets_its_summary_and_groups_come_in_order(write, groups):
    assert groups(write(LINES), "--by", "customer_id", *REVENUE).to_dict(as_series=False) == {
        "customer_id": [3, 7, 12],
        "rows": [2, 1, 3],
        "distinct_order_id": [2, 1, 2],
        "distinct_product_id": [1, 1, 2],
        "days_since_day": [0, 30, 3],
        "quantity": [0, 5, 4],
        "price": [10.5, 2.5, 2],
        "channel": ["shop", None, "web"],
        "revenue": [0, 12.5, 13],
    }


def test_the_condition_chooses_lines_first_and_what_is_left_out_is_counted(write, groups, command):
    words = (write(LINES), "--by", "customer_id", "--where", "day < '2024-03-10'")
    found = groups(*words)
    assert found["rows"].to_list() == [1, 1, 3] and found["days_since_day"].to_list() == [6, 27, 0]
    _, out, err = command(*words, "-k", 2, "--json")
    assert "1 row by --where; 1 row without customer_id; note (" in err
    assert not any("2024" in (rule["where"] or "") for rule in json.loads(out)["rules"])


def test_an_expression_is_for_rows_for_groups_or_of_the_groups_columns(write, groups):
    adds = [
        "line=quantity * price",
        "revenue=sum(line)",
        "basket=revenue / distinct_order_id",
        "twice=2 * rows",
        "span=max(day) - min(day)",
        "quantity=sum(quantity)",
    ]
    found = groups(write(LINES), "--by", "customer_id", *(f"--add={each}" for each in adds))
    assert found.select("line", "basket", "twice", "span", "quantity").row(2) == (
        6.5,
        6.5,
        6,
        7,
        12,
    )


def test_several_keys_name_a_row_together(write):
    found = table(write(LINES), by=["customer_id", "channel"])
    assert found.row_names.cells(np.arange(4)) == ["3 / shop", "3 / web", "12 / shop", "12 / web"]


@pytest.mark.parametrize(
    "keys",
    [["007", "07", "7"], ["1234567890123456788", "1234567890123456789", "5"], ["1.1", "1.10", "2"]],
)
def test_keys_are_kept_as_typed(write, command, keys):
    text = "code,x\n" + "".join(f"{key},{at}\n" for at, key in enumerate(keys * 2))
    out = command(write(text), "--by", "code", "-k", 2, "-o", "-")[1]
    assert sorted(line.split(",")[0] for line in out.splitlines()[1:]) == keys


def test_codes_with_a_letter_among_digits_are_counted(write, groups):
    rows = [f"{at % 2},{'C' if at % 10 == 0 else ''}{5000 + at},{at % 7}" for at in range(40)]
    path = write("\n".join(["customer_id,invoice_no,x", *rows]))
    found = groups(path, "--by", "customer_id", "--add", "orders=count(distinct invoice_no)")
    assert found["distinct_invoice_no"].to_list() == found["orders"].to_list() == [20, 20]


def test_one_word_codes_are_counted_and_padding_tells_them_apart(write, groups):
    text = "shop,receipt,lot,x\na,r-ab,007,1\na,r-cd,7,2\nb,r-ef,8,9\nb,r-gh,8,7\n"
    found = groups(write(text), "--by", "shop")
    assert found.select("distinct_receipt", "distinct_lot").rows() == [(2, 2), (2, 1)]


def test_a_computed_day_is_saved_as_one(write, groups):
    found = groups(write(LINES), "--by", "customer_id", "--add", "first=min(day)")
    assert found["first"][0] == "2024-03-02"


def test_a_total_is_no_group(write, groups, command):
    rows = [f"{'abc'[at % 3]},{at}" for at in range(1, 10)]
    found = groups(write("\n".join(["shop,sales", *rows, "Total,45"])), "--by", "shop")
    assert found["shop"].to_list() == ["a", "b", "c"]
    assert "without shop" not in command("data.csv", "--by", "shop", "-k", 2, "--json")[2]


def test_a_decimal_mark_that_only_later_rows_show_is_found(monkeypatch, write):
    monkeypatch.setattr(load, "BATCH_BYTES", 4000)
    rows = [f"{'ab'[at % 2]};{1 + at % 2},{'500' if at < 700 else '5'}" for at in range(900)]
    found = table(write("\n".join(["shop;kg", *rows])), by="shop")
    assert found.find("kg").values.tolist() == [1.5, 2.5]


def test_a_code_for_missing_is_in_no_mean_now_or_next_month(write, command, groups):
    rows = [f"{'ab'[at % 2]},{-9999 if at > 37 else at % 2 * 10 + at % 19}" for at in range(40)]
    path = write("\n".join(["station,temp", *rows]))
    assert groups(path, "--by", "station")["temp"].to_list() == [9, 19]
    assert groups(path, "--by", "station", "--scale", "none")["temp"].max() < 0
    _, out, err = command(path, "--by", "station", "-k", 2, "--json")
    assert "-9999 in temp (taken as missing)" in err
    later = write("station,temp\na,7\na,-9999\na,9\n", "later.csv")
    assert "a,3,8.0," in command(later, "--apply", write(out, "r.json"), "-o", "-")[1]


def test_the_files_own_names_are_kept(write, groups):
    found = groups(write("shop,rows\na,5\na,7\nb,1\n"), "--by", "shop")
    assert found.to_dict(as_series=False) == {"shop": ["a", "b"], "rows_2": [2, 1], "rows": [6, 1]}


def test_treat_chooses_the_summary(write, groups):
    treats = ("--treat", "product_id=number", "--treat", "quantity=category", "--treat", "day=date")
    found = groups(write(LINES), "--by", "customer_id", *treats)
    assert found.select("product_id", "quantity", "days_since_day").row(0) == (7, -1, 0)


def test_times_of_day_and_doubtful_dates_do_not_stop_the_grouping(write, command):
    path = write("host,day,start_time,cpu\na,01/02/2024,09:30,1\nb,03/04/2024,10:15,5\n")
    status, _, err = command(path, "--by", "host", "-k", 2, "--json")
    assert status == 0 and "day or the month first" in err


def test_only_sums_and_counts_that_add_up_are_totals():
    add = {"revenue": "sum(quantity * price)", "dearest": "max(price)", "each": "revenue / rows"}
    assert table(orders(), by="customer_id", add=add).totals == (
        "rows",
        "distinct_order_id",
        "revenue",
    )


@pytest.mark.parametrize("room", [60_000, 100])
def test_a_file_that_outgrows_its_room_gives_the_same_groups(monkeypatch, groups, room):
    words = (orders(), "--by", "customer_id", *REVENUE, "--add", "middle=median(price)")
    whole = groups(*words)
    monkeypatch.setattr(load, "BATCH_BYTES", 20_000)
    monkeypatch.setattr(partitions, "HELD_BYTES", room)
    monkeypatch.setattr(partitions, "PARTITIONS", 8)
    assert_frame_equal(groups(*words), whole)


@pytest.mark.parametrize(
    ("early", "late"), [("01/02/2024", "13/02/2024"), ("", "2024-02-13"), (20240201, 20240213)]
)
def test_what_the_first_batch_leaves_open_is_judged_all_along(
    monkeypatch, write, groups, early, late
):
    monkeypatch.setattr(load, "BATCH_BYTES", 4000)
    rows = [f"{at % 3},{early if at < 700 else late},{at % 11}" for at in range(900)]
    found = groups(write("\n".join(["shop,due,x", *rows])), "--by", "shop")
    assert found["days_since_due"].to_list() == [0, 0, 0]


@pytest.mark.parametrize("room", [10**9, 100])
def test_a_key_that_turns_from_numbers_to_text_stays_one_key(monkeypatch, write, groups, room):
    monkeypatch.setattr(load, "BATCH_BYTES", 4000)
    monkeypatch.setattr(partitions, "HELD_BYTES", room)
    keys = [at % 3 + 8 for at in range(1500)] + ["guest", 8]
    rows = [f"{key},{100 + at % 4},{at % 11}" for at, key in enumerate(keys)] + ["8,C100,1"]
    found = groups(write("\n".join(["user_id,order_id,x", *rows])), "--by", "user_id")
    assert found.select("user_id", "rows", "distinct_order_id").rows() == [
        ("8", 502, 5),
        ("9", 500, 4),
        ("10", 500, 4),
        ("guest", 1, 1),
    ]


def test_a_sample_is_of_groups_and_all_are_saved(groups, result):
    assert result(orders(), "--by", "customer_id", "--sample", 50, "-k", 2)["sample"] == {
        "rows": 50,
        "of": 120,
    }
    found = groups(orders(), "--by", "customer_id", "--sample", 50)
    assert (found.height, found["rows"].sum()) == (120, 4000)


@pytest.mark.parametrize("option", ["--apply", "--init"])
def test_a_stored_result_takes_next_months_lines(result, option):
    first = result(orders(), "--by", "customer_id", *REVENUE, "-k", 2, "-o", "a.csv")
    assert (first["by"], first["add"]) == (["customer_id"], {"revenue": "sum(quantity * price)"})
    Path("r.json").write_text(json.dumps(first))
    again = result(orders("next.csv", seed=1), option, "r.json", "-o", "b.csv")
    assert (again["by"], again["add"]) == (first["by"], first["add"])
    assert pl.read_csv("a.csv")["cluster"].equals(pl.read_csv("b.csv")["cluster"])


def test_next_months_columns_are_summed_up_and_read_as_this_months(write, command):
    rows = [f"{at % 4},{at:04},{13 + at % 4}/01/2024,{at % 4 // 2 * 9}" for at in range(20)]
    path = write("\n".join(["shop,lot,day,x", *rows]))
    columns = "distinct_lot,days_since_day,x"
    write(command(path, "--by", "shop", "-k", 2, "--columns", columns, "--json")[1], "r.json")
    path = write("shop,lot,day,x\n1,1234,01/02/2024,0\n1,1299,02/02/2024,0\n2,1300,05/02/2024,9\n")
    found = pl.read_csv(io.StringIO(command(path, "--apply", "r.json", "-o", "-")[1]))
    assert found.select("distinct_lot", "days_since_day").rows() == [(2, 3), (1, 0)]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--by", "customer"], "the nearest is 'customer_id'"),
        (["--add", "r=sum(prize)"], "cannot add r: data.csv has no column 'prize'"),
        (["--add", "r=sum(note)"], "computes with a column of text"),
        (["--add", "r=sum(price"], "cannot add r"),
        (["--add", "r=price / sum(price)"], "one value for each group"),
        (["--add", "r=sum(price) / rows"], "rows belongs to a whole group"),
        (["--add", "r=sum(price)", "--add", "s=r / sum(r)"], "r belongs to a whole group"),
        (["--add", "r=rank() over (order by price)"], "only on its own rows"),
        (["--add", "customer_id=max(price)"], "column of --by"),
        (["--where", "price > 99"], "no row of data.csv meets the condition price > 99"),
        (["--where", "price > avg(price)"], "condition"),
        (["--where", "customer_id is null"], "has a value in customer_id"),
        (["--where", "customer_id = 3"], "all rows have the same customer_id"),
        (["--where", "rows > 1"], "before they are grouped"),
        (["--columns", "day"], "the groups have no column 'day'; they have customer_id, rows,"),
    ],
)
def test_a_mistake_is_named(write, command, words, cause):
    by = [] if "--by" in words else ["--by", "customer_id"]
    status, _, err = command(write(LINES), *by, *words, "--json")
    assert status == 1 and cause in err


def test_a_table_is_loaded_again_only_for_what_changes_it(write):
    def alike(first, second, loaded=None):
        return pipeline.loads_alike(settings("a.csv", **first), settings("a.csv", **second), loaded)

    assert alike({"by": "a"}, {"by": "a", "exclude": "b"})
    assert not alike({}, {"by": "a"}) and not alike({}, {"add": {"b": "a"}})
    assert not alike({"by": "a"}, {"by": "a", "where": "b > 0"})
    assert alike({}, {"scale": "none"}) and not alike({"by": "a"}, {"by": "a", "scale": "none"})
    assert alike({}, {"where": "b > 0"}, table(write(LINES)))
    assert not alike({}, {"where": "b > 0"}, table(write(LINES), sample=3))


def test_a_sum_of_distinct_values_is_of_numbers(write, groups):
    found = groups(write(LINES), "--by", "customer_id", "--add", "s=sum(distinct price)")
    assert found["s"].to_list() == [10.5, 2.5, 4]
