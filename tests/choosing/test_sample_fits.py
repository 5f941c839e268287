"""The rows that K is tried on, and the fits that are made of them."""

import numpy as np
import polars as pl
import pytest

from tests.helpers import csv_of, features, groups
from wine_tui.choosing.sample_fits import SampleFits, judged_sample
from wine_tui.choosing.sweep import KRange, choose_k, judge
from wine_tui.engine import Workers, assigned
from wine_tui.structure.trials import Trials


@pytest.fixture
def four_groups():
    x, y = groups([(0, 0), (20, 0), (0, 20), (20, 20)])[0].T
    return features(csv_of(x=x, y=y), scale="none")


@pytest.mark.parametrize(
    ("distinct", "repeated", "judged"), [(30, 30, 30), (30, 5, 35), (10, 10, 20)]
)
def test_copies_count_once_only_if_most_of_enough_rows_have_one(distinct, repeated, judged):
    rows = np.random.default_rng(0).normal(size=(distinct, 2))
    x, y = np.vstack([rows, rows[:repeated]]).T
    assert len(judged_sample(features(csv_of(x=x, y=y)), 2).rows) == judged


def test_a_fit_that_is_worse_than_a_smaller_ks_is_grown_from_that(four_groups):
    with Workers(1) as workers:
        fits = SampleFits(four_groups, 2, 5, workers)
        fits.reach(5)
        fits.add(4)
        points = fits.trials.points
        fits.trials.adopt(assigned(points, points[points.sum(axis=1) < 9][:5], workers))
        fits.add(5)
    assert fits.scores[1].inertia < fits.scores[0].inertia


def test_only_a_fit_that_was_not_searched_for_is_judged_by_its_own_centroids(four_groups):
    stuck = np.array([(-1.0, 0), (1, 0), (20, 0), (10, 20)])
    with Workers(1) as workers:
        fit = assigned(four_groups.points, stuck, workers)
        assert judge(four_groups, fit, workers, searched=True) == "separate"
        assert judge(four_groups, fit, workers, searched=False) != "separate"


def only_tiles(found, k):
    with Workers(1) as workers:
        fits = SampleFits(found, 2, k, workers)
        fits.reach(k)
        fits.add(k)
        return fits.test(k).only_tiles


def test_many_cuts_of_one_cloud_only_tile_it_unless_it_is_of_vectors():
    cloud = np.random.default_rng(0).random((1000, 2), np.float32)
    assert only_tiles(features(csv_of(x=cloud[:, 0], y=cloud[:, 1])), 10)
    assert not only_tiles(features(pl.DataFrame({"v": cloud}), scale="none"), 10)


def test_a_row_that_alone_differs_is_found_outside_the_sample():
    x = np.zeros(60_000)
    x[[7, 11]] = 5, 9
    with Workers(1) as workers:
        fits = SampleFits(features(x[:, None]), 3, 3, workers)
    assert len(np.unique(fits.trials.points)) == 3


def test_copies_of_vectors_count_once_and_are_not_blurred():
    vectors = np.random.default_rng(0).random((30, 9), np.float32)
    vectors[:, 0] = 0
    vectors[::2, 1] = 0
    judged = judged_sample(features(pl.DataFrame({"v": np.vstack([vectors] * 2)})), 2)
    assert len(judged.rows) == 30 and np.array_equal(judged.points, judged.blurred)


def test_a_few_cuts_of_one_cloud_are_segments_and_many_are_tiles_before_any_test():
    x, y = np.random.default_rng(0).random((2, 1000))
    with Workers(1) as workers:
        fits = SampleFits(features(csv_of(x=x, y=y)), 2, 10, workers)
        fits.reach(10)
        fits.add(3)
        fits.add(10)
    assert [each.only_tiles for each in fits.scores] == [False, True]


def test_a_sweep_fits_as_many_k_at_a_time_as_there_are_threads(four_groups, monkeypatch):
    together = []
    monkeypatch.setattr(Trials, "fit_each", lambda _, ks: together.append(ks))
    with Workers(2) as workers:
        choose_k(four_groups, KRange(2, 5), workers)
    assert together == [[2, 3], [4, 5]]
