"""The one transform of numbers, and the choice of a view."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import clustered, features, same_grouping
from wine_tui.engine import Workers
from wine_tui.features.views import View, best_view

RNG = np.random.default_rng
SHAPES = {
    "bell": lambda rng: rng.normal(1e9, 1e-3, 400),
    "tail": lambda rng: rng.lognormal(0, 1.5, 400),
    "zeros": lambda rng: rng.exponential(size=400) * (rng.random(400) < 0.6),
    "rating": lambda rng: rng.integers(1, 6, 400).astype(float),
}


@settings(max_examples=12)
@given(st.sampled_from(list(SHAPES)), st.integers(0, 1000))
def test_a_number_is_the_mean_of_its_score_and_its_rank_and_can_be_turned_back(shape, seed):
    values = SHAPES[shape](RNG(seed))
    found = features(pl.DataFrame({"x": values}), k=2)
    inner = np.clip(values, *np.sort(values)[[4, -5]])
    scores, ranks = (values - inner.mean()) / inner.std(), pl.Series(values).rank().to_numpy()
    blend = np.clip(scores, -3, 3) + (ranks - ranks.mean()) / ranks.std()
    points = found.points[:, 0]
    assert np.abs(points - (blend - blend.mean()) / blend.std()).mean() < 0.04
    assert (points.mean(), points.std()) == pytest.approx((0, 1), abs=1e-3)
    assert (np.diff(points[values.argsort()]) >= 0).all()
    restored, near = np.array(found.space.decode(found.points)["x"]), np.abs(scores) < 2.5
    assert restored[near] == pytest.approx(values[near], abs=1e-3 * values.std(), rel=0)


def test_two_values_count_for_less_than_a_number_and_a_rare_one_takes_no_cluster():
    table = pl.DataFrame({"half": np.arange(1000) % 2 * 5, "rare": np.arange(1000) < 3})
    found = features(table.cast(pl.Int64), columns=["half", "rare"], k=2)
    assert found.points[:, 0].var() == pytest.approx(0.4, rel=1e-3)
    assert np.ptp(found.points[:, 1]) == pytest.approx(7 * 0.4**0.5, rel=1e-3)
    assert found.space.flags.tolist() == [0, 1]
    assert not found.space.overshoot(found.columns, None, 1000, Workers(1)).any()


def test_a_treatment_overrules_the_blend():
    values = RNG(0).lognormal(0, 2, 300)
    table = pl.DataFrame({"x": values})
    plain, logged = (features(table, treat={"x": how}).points[:, 0] for how in ("number", "log"))
    assert plain == pytest.approx((values - values.mean()) / values.std(), abs=1e-3)
    assert np.corrcoef(logged, np.log(values))[0, 1] > 0.97


@pytest.mark.parametrize(
    ("whitened", "blend", "unranked", "view"),
    [
        (0, 0, 0, "blend"),
        (2, 2, 2, "whitened"),
        (1, 0, 0, "whitened"),
        (2, 4, 4, "blend"),
        (5, 5, 8, "unranked"),
        (5, 0, 7, "unranked"),
        (5, 0, 6, "whitened"),
        (0, 5, 6, "blend"),
        (0, 0, 2, "blend"),
        (0, 0, 3, "unranked"),
    ],
)
def test_the_view_with_most_separate_groups_wins(whitened, blend, unranked, view):
    assert best_view(dict(zip(View, (whitened, blend, unranked), strict=True)), lead=2) == view


def test_one_long_cloud_is_not_whitened():
    rng = RNG(0)
    found = features(pl.DataFrame(rng.normal(size=(400, 1)) + rng.normal(0, 0.5, (400, 5))))
    assert found.notes == ["Compared numbers half by size and half by rank"]


def test_shapes_are_found_whatever_their_size():
    rng, truth = RNG(0), np.arange(150) % 3
    shapes = 1 + 3 * np.exp(-np.square(np.arange(12) - np.array([2, 6, 10])[:, None]) / 3)
    loads = shapes[truth] * rng.lognormal(0, 1, (150, 1)) * rng.lognormal(0, 0.1, (150, 12))
    result = clustered(pl.DataFrame(loads))
    assert same_grouping(result.fit.labels, truth) and "whitened" in result.features.method


def test_groups_that_are_orders_of_magnitude_apart():
    truth = np.arange(240) % 4
    result = clustered(pl.DataFrame({"bytes": RNG(0).lognormal(10 + 3 * truth, 0.15)}))
    assert same_grouping(result.fit.labels, truth) and result.features.space.view == "unranked"
