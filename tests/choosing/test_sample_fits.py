"""The rows that K is tried on, and the fits that are made of them."""

import numpy as np
import pytest

from tests.helpers import csv_of, features, groups
from wine_tui.choosing.sample_fits import SampleFits, judged_sample
from wine_tui.choosing.sweep import judge
from wine_tui.engine import Workers, assigned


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
