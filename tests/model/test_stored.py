"""Stored results of every format give the labels that they gave.

`tests/stored/labels.csv` has a column for each example there, with the clusters that the release
which wrote it gave to `rows.csv`: `wine-tui rows.csv --apply EXAMPLE -o -`. Never remake an example
of a format that has been released. Those of format 3 were made by:

    wine-tui rows.csv -k 5 --treat joined=date --add "area=length * width" --where "age > 20" --json
    wine-tui rows.csv -k 4 --by id --add "total=sum(spend)" --json
"""

import json
import pickle
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import wine_tui
from tests.helpers import clustered, csv_of
from tests.model.weeks import week
from wine_tui.features.selection import Scale
from wine_tui.model import stored

STORED = Path(__file__).parents[1] / "stored"
LABELS = pl.read_csv(STORED / "labels.csv")


@pytest.mark.parametrize("example", LABELS.columns)
def test_an_example_gives_the_labels_that_its_release_gave(command, example):
    command(STORED / "rows.csv", "--apply", STORED / example, "-o", "out.csv", "--json")
    assert pl.read_csv("out.csv")["cluster"].to_list() == LABELS[example].to_list()


@pytest.mark.parametrize("example", ["format-1-log.json", "format-2-mixed.json"])
def test_an_old_result_that_is_saved_again_keeps_its_labels(command, write, example):
    again = command(STORED / "rows.csv", "--apply", STORED / example, "--json")[1]
    assert (json.loads(again)["format"], json.loads(again)["verdict"]) == (3, None)
    command(STORED / "rows.csv", "--apply", write(again, "again.json"), "-o", "out.csv")
    assert pl.read_csv("out.csv")["cluster"].to_list() == LABELS[example].to_list()


def test_an_old_result_can_be_fitted_again(command):
    out = command(STORED / "rows.csv", "--init", STORED / "format-2-mixed.json", "--json")[1]
    assert json.loads(out)["names"][:3] == ["A", "B", None]


def test_a_result_says_what_it_found_also_when_k_is_given(fitted, result):
    assert (fitted["format"], fitted["verdict"], fitted["words"]) == (3, "separate", None)
    assert len(fitted["descriptions"]) == 3 and any("price" in x for x in fitted["descriptions"])
    assert (fitted["by"], fitted["add"]) == (None, None)
    findings = stored.read("r.json").findings
    assert findings.descriptions == fitted["descriptions"]
    assert [rule.where for rule in findings.rules] == [rule["where"] for rule in fitted["rules"]]
    assert result(week(1, each=2), "--apply", "r.json")["verdict"] == "separate"


def test_a_rule_repeats_the_condition(store):
    rules = store(week(0), "-k", 2, "--where", "price < 600")["rules"]
    assert all(rule["where"].startswith("(price < 600) and ") for rule in rules)


def test_a_model_pickles_without_its_table():
    found = clustered(week(0, each=2000), k=3)
    data = pickle.dumps(found.described_model)
    assert len(data) < 10_000
    model = pickle.loads(data)
    assert model.sizes == [2000] * 3 and model.findings == found.findings


def test_the_json_is_ascii_whatever_the_names(command):
    path = csv_of(**{"h\u00f6he\u202e\U0001f600": [1, 2, 8, 9]})
    out = command(path, "-k", 2, "--json")[1]
    assert out.isascii() and json.loads(out)["space"]["inputs"][0]["name"].endswith("\U0001f600")


@pytest.mark.parametrize("scale", Scale)
@pytest.mark.parametrize("missing", ["drop", "mean"])
def test_a_result_applied_to_its_own_file_gives_the_same_labels(command, scale, missing):
    frame = pl.read_csv(week(0)).with_columns(far=pl.col("cpu").exp().sqrt().log1p() ** 4)
    frame.with_columns(frame["price"].scatter([5, 9], None)).write_csv("d.csv")
    fit = command("d.csv", "-k", 5, "--scale", scale, "--missing", missing, "--json", "-o", "a.npy")
    Path("r.json").write_text(fit[1])
    status, out, _ = command("d.csv", "--apply", "r.json", "--json", "-o", "b.npy")
    assert status == 0 and np.load("a.npy").tolist() == np.load("b.npy").tolist()
    assert json.loads(out)["inertia"] == pytest.approx(json.loads(fit[1])["inertia"])


def test_a_stored_result_of_format_1_labels_next_months_file(write, command):
    path = write("note,VISITS,spend\nx,40,9000\ny,2,11\nz,-99,8\nw,38,NA\nv,,\n")
    status, out, _ = command(path, "--apply", STORED / "format-1.json", "-o", "-")
    assert (status, [line.split(",")[-1] for line in out.splitlines()[1:]]) == (0, list("21122"))


def test_format_1_takes_percentages_as_it_did(write):
    assert wine_tui.load(STORED / "format-1.json").predict(
        write("spend,visits\n9000%,40\n11%,2\n")
    ).tolist() == [1, 0]


def test_a_stored_result_of_format_2_labels_next_months_file(write, command):
    path = write(
        "format,region,floor_m2,visits,basket,online_pct\ndepot,north,1500,150,NA,50\nkiosk,moon,41,900,6,3\n"
    )
    out = command(path, "--apply", STORED / "format-2.json", "-o", "-")[1]
    assert [line.split(",")[-2:] for line in out.splitlines()[1:]] == [
        ["4", "Depots"],
        ["1", "Kiosks"],
    ]


@pytest.mark.parametrize(
    ("stored", "change", "cause"),
    [
        (1, {"format": 4}, "format 4"),
        (1, {"columns": ["spend", "trips"]}, "no column 'trips'"),
        (1, {"scaled_centroids": [[1]]}, "scaled_centroids"),
        (1, {"scaling": None}, "damaged"),
        (1, {"fill": [1]}, "fill must have 2"),
        (2, {"space": {"scale": "auto"}}, "damaged"),
        (2, {"k": 2}, "damaged"),
    ],
)
def test_a_result_that_cannot_be_applied_names_the_cause(write, command, stored, change, cause):
    keys = json.loads((STORED / f"format-{stored}.json").read_text()) | change
    status, _, err = command(
        write("spend,visits\n1,2\n"), "--apply", write(json.dumps(keys), "r.json")
    )
    assert status == 1 and cause in err


def test_a_result_carries_its_decimal_mark_but_never_against_the_new_files_hints(write, command):
    write(
        command(write("a\tb\n1.200\t1,5\n1.250\t2\n9.000\t1\n"), "-k", 2, "--scale=none", "--json")[
            1
        ],
        "r.json",
    )
    assert wine_tui.load("r.json").predict(write("a\tb\n9.050\t1\n1.210\t2\n")).tolist() == [1, 0]
    write(command(write("shop,kg\na,1.1\nb,1.2\nc,9.0\n"), "-k", 2, "--json")[1], "r.json")
    assert "--decimal" in command(write("shop;kg\na;1,125\nb;9,125\n"), "--apply", "r.json")[2]


def test_units_are_converted_or_refused(write, command):
    write(
        command(
            write("rss,margin\n10M,0.05\n12M,0.06\n2000M,0.05\n"), "-k", 2, "--scale=none", "--json"
        )[1],
        "r.json",
    )
    assert wine_tui.load("r.json").predict(write("rss,margin\n2G,0.05\n0.01G,0.06\n")).tolist() == [
        1,
        0,
    ]
    assert (
        "in column margin, '5%' in row 1 is in another unit"
        in command(write("rss,margin\n2G,5%\n"), "--apply", "r.json")[2]
    )


def test_an_array_of_another_width_is_refused_since_its_columns_have_no_names(store, command):
    points = np.random.default_rng(0).normal(size=(40, 4))
    np.save("fitted.npy", points[:, :3])
    np.save("wider.npy", points)
    store("fitted.npy", "-k", 2, "--exclude", "c3")
    assert command("fitted.npy", "--apply", "r.json")[0] == 0
    status, _, err = command("wider.npy", "--apply", "r.json")
    assert status == 1 and "has 4 columns, and the result was fitted on 3" in err
    with pytest.raises(ValueError, match="fitted on 3"):
        wine_tui.load("r.json").predict(points)
