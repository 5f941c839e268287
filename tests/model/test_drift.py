"""Drift: each share that is compared, just above and below where it starts to matter."""

import json

import numpy as np
import polars as pl
import pytest

from tests.helpers import csv_of, table
from tests.model.weeks import CENTRES, week
from wine_tui.model import stored
from wine_tui.model.baseline import Baseline, ColumnBaseline
from wine_tui.model.drift import Change, fall_in_meeting


@pytest.fixture
def drift(command):
    """The drift of a file from r.json, which must agree with the exit status."""

    def apply(path, *words):
        status, out, err = command(path, "--apply", "r.json", "--json", *words)
        found = json.loads(out)["drift"]
        assert status == (3 if found["drifted"] else 0)
        return found | {"said": err}

    return apply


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


@pytest.mark.parametrize(
    ("change", "moved"),
    [
        (Change(5000, 10_000, 6600, 10_000), True),
        (Change(5000, 10_000, 3400, 10_000), True),
        (Change(5000, 10_000, 6400, 10_000), False),
        (Change(50, 100, 78, 100), True),
        (Change(50, 100, 73, 100), False),
    ],
)
def test_a_share_must_move_far_and_beyond_chance(change, moved):
    assert change.moved(1) is moved


def test_more_comparisons_need_more_evidence():
    assert not Change(50, 100, 78, 100).moved(100)


def test_a_change_in_the_clusters_shares_alone_is_drift(store, drift):
    def corners(name, sizes):
        noise = np.random.default_rng(0).normal(size=(sum(sizes), 2))
        points = np.repeat([(0, 0), (0, 20), (20, 0), (20, 20)], sizes, axis=0) + noise
        return csv_of(name, a=points[:, 0], b=points[:, 1])

    store(corners("old.csv", [250] * 4), "-k", 4, "--scale", "none")
    found = drift(corners("new.csv", [450, 50, 50, 450]))
    assert found["drifted"] and "went from 25% to 45%" in found["said"]


@pytest.mark.parametrize(("rows", "drifted"), [(20, False), (60, True)])
def test_rows_between_the_clusters_are_drift_once_they_are_many(store, drift, rows, drifted):
    store(week(0, each=400), "-k", 3, "--exclude", "kind", "--scale", "none")
    frame = pl.read_csv(week(1, each=200))
    between = frame.head(rows).with_columns(cpu=100.0, price=900.0)
    pl.concat([frame, between]).write_csv("new.csv")
    assert drift("new.csv")["columns"] == (["cpu"] if drifted else [])


@pytest.mark.parametrize(
    ("column", "value", "rows", "drifted"),
    [
        ("kind", "cache", 60, True),
        ("kind", "cache", 25, False),
        ("price", None, 120, True),
        ("price", None, 60, False),
    ],
)
def test_new_categories_and_missing_values_are_drift(store, drift, column, value, rows, drifted):
    store(week(0, each=400), "-k", 3)
    frame = pl.read_csv(week(1, each=200))
    frame.with_columns(frame[column].scatter(range(rows), value)).write_csv("new.csv")
    assert (column in drift("new.csv")["columns"]) is drifted


def texts(name, topics, each, seed):
    """Embeddings in which a new topic is hardly farther from a centroid than a known one."""
    centres = np.random.default_rng(0).normal(size=(30, 40)) * 0.8
    noise = np.random.default_rng(seed).normal(size=(len(topics) * each, 40))
    vectors = np.repeat(centres[list(topics)], each, axis=0) + noise
    pl.DataFrame({"embedding": vectors.astype(np.float32)}).write_parquet(name)
    return name


def test_new_topics_are_drift_and_fresh_texts_are_not(store, drift):
    store(texts("old.parquet", range(24), 12, seed=1), "-k", 24)
    assert not drift(texts("same.parquet", range(24), 100, seed=2))["drifted"]
    found = drift(texts("new.parquet", range(30), 20, seed=3))
    assert found["columns"] == ["embedding"] and "new topics" in found["said"]


def test_new_topics_are_seen_in_a_plain_array_too(store, drift):
    def array(name, topics, seed):
        vectors = pl.read_parquet(texts("t.parquet", topics, 20, seed))["embedding"].to_numpy()
        np.save(name, np.hstack([vectors, vectors]))
        return name

    store(array("old.npy", range(24), seed=1), "-k", 24)
    assert "new topics" in drift(array("new.npy", range(30), seed=2))["said"]


def months(name, january, others):
    rng = np.random.default_rng(january)
    month = ["jan"] * january + ["feb"] * others
    return csv_of(name, month=month, spend=rng.normal(size=len(month)))


@pytest.mark.parametrize(
    ("before", "now", "drifted"),
    [(900, 700, True), (900, 800, False), (100, 30, True), (140, 80, False), (500, 1000, False)],
)
def test_a_fall_in_the_rows_that_meet_the_condition_is_drift(store, drift, before, now, drifted):
    store(months("a.csv", before, 1000 - before), "-k", 2, "--where", "month = 'jan'")
    found = drift(months("b.csv", now, 1000 - now))
    assert found["drifted"] is drifted
    assert ("meet the stored condition month = 'jan'" in found["said"]) is drifted


def test_another_condition_is_not_compared_and_an_unmet_one_is_quoted(store, drift, command):
    store(months("a.csv", 900, 100), "-k", 2, "--where", "month = 'jan'")
    assert not drift(months("b.csv", 900, 100), "--where", "month = 'feb'")["drifted"]
    status, _, err = command(months("c.csv", 0, 50), "--apply", "r.json")
    assert status == 1 and "month = 'jan'" in err and "--where true" in err


def test_chance_is_ruled_out_at_one_in_a_thousand():
    assert Change(0, 5, 5, 5).moved(1) and not Change(0, 6, 4, 4).moved(1)


def test_a_condition_that_the_fit_did_not_have_is_no_drift(fitted, drift):
    assert not drift(week(1), "--where", "cpu > -1000")["drifted"]
    baseline = stored.read("r.json").baseline
    assert fall_in_meeting(baseline, (1, 1000)) is None


def test_stored_counts_must_fit_their_cuts():
    with pytest.raises(ValueError, match="two entries more"):
        ColumnBaseline(name="v", counts=[0, 0], cuts=[1.0])


def test_a_column_of_tiny_numbers_drifts_as_any_other(store, drift):
    rng = np.random.default_rng(0)
    big, tiny = np.repeat([0, 50], 200) + rng.normal(size=400), rng.random(400) * 1e-9
    store(csv_of(big=big, tiny=tiny), "-k", 2, "--scale", "none")
    assert drift(csv_of("new.csv", big=big, tiny=tiny / 2))["columns"] == ["tiny"]


def test_a_column_that_the_sample_had_no_value_of_counts_only_its_missing_rows():
    found = table(csv_of(n=[1.5, None, 3, 4], c=["a", "a", None, "a"]))
    columns = [ColumnBaseline(name=name, counts=[0, 9]) for name in "nc"]
    baseline = Baseline(sizes=[9], fences=[1], unusual=0, sample_size=9, columns=columns)
    assert baseline.counts({name: found.find(name) for name in "nc"}, np.arange(4)) == [[0, 1]] * 2
