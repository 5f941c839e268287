"""Stored results: applying them, drift, fitting again, and older formats."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import wine_tui
from tests.helpers import csv_of, groups
from wine_tui.features.selection import Scale

STORED = Path(__file__).parents[1] / "stored"
CENTRES = [(100, 300), (400, 320), (250, 900)]


def week(seed, name="week.csv", each=100, centres=CENTRES, price=1):
    rng = np.random.default_rng(seed)
    points, truth = groups(np.array(centres) / 20, each, seed)
    kinds = np.array(["web", "db", "batch", "new"])[
        np.where(rng.random(len(truth)) < 0.9, truth, 0)
    ]
    order = rng.permutation(len(truth))
    return csv_of(
        name, cpu=points[order, 0] * 20, price=points[order, 1] * 20 * price, kind=kinds[order]
    )


@pytest.fixture
def fitted(command):
    Path("r.json").write_text(command(week(0), "-k", 3, "--names", "A,B,C", "--json")[1])
    return json.loads(Path("r.json").read_text())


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
        "column margin has numbers in %"
        in command(write("rss,margin\n2G,5%\n"), "--apply", "r.json")[2]
    )


@pytest.mark.parametrize("each", [2, 30, 5000])
def test_fresh_rows_from_the_same_source_have_not_drifted(fitted, command, each):
    assert [command(week(seed, each=each), "--apply", "r.json")[0] for seed in range(1, 5)] == [
        0
    ] * 4


@pytest.mark.parametrize(
    ("change", "column"),
    [
        ({"price": 100}, "price"),
        ({"price": 100, "each": 2}, "price"),
        ({"centres": [*CENTRES, (900, 320)]}, "cpu"),
    ],
)
def test_drift_names_the_columns_and_exits_3_after_writing(fitted, command, change, column):
    status, out, err = command(week(1, **change), "--apply", "r.json", "--json", "-o", "o.csv")
    drift = json.loads(out)["drift"]
    assert (status, drift["drifted"]) == (3, True) and drift["unusual"] >= 6
    assert f"drifted, in {column}" in err and pl.read_csv("o.csv")["cluster_name"].null_count() == 0


def test_an_empty_cluster_is_not_described(fitted, command):
    status, out, _ = command(week(1, centres=CENTRES[:1]), "--apply", "r.json")
    assert status == 3 and out.count("(no rows)") == 2 and "went from 33% to 100%" in out


def test_fitting_again_keeps_numbers_and_names_and_says_how_far_each_moved(fitted, command, result):
    pl.concat(
        [pl.read_csv(week(seed, centres=CENTRES[start:])) for seed, start in ((1, 0), (2, 2))]
    ).write_csv("next.csv")
    again = result("next.csv", "--init", "r.json")
    assert again["names"] == ["A", "B", "C"] and sorted(again["sizes"]) == [100, 100, 200]
    for before, now in zip(fitted["centroids"], again["centroids"], strict=True):
        assert now[:2] == pytest.approx(before[:2], abs=10)
    assert command("next.csv", "--init", "r.json")[1].count("of its spread") == 3
    assert "leave out -k" in command("next.csv", "--init", "r.json", "-k", 4)[2]


def test_fitting_again_survives_a_cluster_that_has_lost_its_rows(fitted, result):
    assert min(result(week(1, centres=CENTRES[:2]), "--init", "r.json")["sizes"]) > 0
