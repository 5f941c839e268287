"""A refit carries each name to the right cluster, or exits with status 3."""

import json

import numpy as np
import polars as pl
import pytest

from tests.helpers import csv_of
from tests.model.weeks import CENTRES, week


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


def test_a_cluster_that_has_lost_its_rows_is_restarted_and_doubted(fitted, command):
    status, out, err = command(week(1, centres=CENTRES[:2]), "--init", "r.json", "--json")
    assert status == 3 and min(json.loads(out)["sizes"]) > 0
    assert "cannot be trusted" in err and err.count("of its rows look like") == 1


def test_a_changed_unit_is_doubted(fitted, command):
    status, out, _ = command(week(1, price=1024), "--init", "r.json")
    assert status == 3 and "cannot be trusted" in out


def line(name, **sizes):
    """Tight groups along one column, such as at_100=50 for 50 rows at 100."""
    places = np.repeat([float(at.removeprefix("at_")) for at in sizes], list(sizes.values()))
    return csv_of(name, x=places + np.random.default_rng(0).normal(size=len(places)))


@pytest.mark.parametrize(
    ("sizes", "status"),
    [
        ({"at_0": 100, "at_140": 100}, 0),
        ({"at_0": 100, "at_160": 100}, 3),
        ({"at_0": 300, "at_100": 60, "at_170": 40}, 0),
        ({"at_0": 300, "at_100": 40, "at_170": 60}, 3),
    ],
)
def test_a_name_holds_while_most_rows_are_unmistakably_its_own(store, command, sizes, status):
    store(line("old.csv", at_0=100, at_100=100), "-k", 2, "--scale", "none")
    assert command(line("new.csv", **sizes), "--init", "r.json", "--json")[0] == status


def test_segments_of_one_wide_cloud_keep_their_names(store, command):
    old, new = np.random.default_rng(0).normal(size=(2, 500, 12)) * [2, *[1] * 11]
    np.save("old.npy", old)
    np.save("new.npy", new)
    store("old.npy", "-k", 2)
    assert command("new.npy", "--init", "r.json", "--json")[0] == 0


def test_a_refit_keeps_the_condition_and_doubts_it_when_few_rows_meet_it(store, command, result):
    store(line("old.csv", at_0=100, at_100=100, at_900=10), "-k", 2, "--where", "x < 500")
    again = result("old.csv", "--init", "r.json")
    assert (again["where"], again["rows"]) == ("x < 500", 200)
    status, _, err = command(
        line("new.csv", at_0=9, at_100=9, at_900=200), "--init=r.json", "--json"
    )
    assert status == 3 and "stored condition x < 500" in err
