"""The choice of K and the verdict, as functions of figures."""

import numpy as np
import pytest

from wine_tui.choosing.scores import Score, best_of, is_still_rising, next_to_test, other_peaks
from wine_tui.choosing.verdict import verdict_of


def score(k, separation, stability=None, **known):
    empty = np.empty(0)
    return Score(
        k=k,
        inertia=1,
        silhouette=separation,
        separation=separation,
        stability=stability,
        centroids=empty,
        labels=empty,
        **known,
    )


def curve(ks, separations):
    return [score(k, separation) for k, separation in zip(ks, separations, strict=True)]


SEPARATE = {"has_valleys": True, "is_separate": True}


@pytest.mark.parametrize(
    ("scores", "k"),
    [
        ([score(2, 0.2, 1), score(3, 0.3, 1)], 3),
        ([score(2, 0.2, 1), score(3, 0.3, 0.6)], 2),
        ([score(2, 0.3, 1), score(3, 0.3, 1)], 2),
        ([score(2, 0.25, 1, **SEPARATE), score(4, 0.3, 1)], 2),
        ([score(2, 0.2, 1, **SEPARATE), score(4, 0.3, 1)], 4),
        ([score(2, 0.25, 1, has_valleys=True), score(4, 0.3, 1)], 4),
        ([score(4, 0.2, 1), score(16, 0.3, 1, only_tiles=True)], 4),
        ([score(2, 0.2), score(3, 0.3)], 3),
        ([score(2, 0.2, 0.1), score(3, 0.3)], 2),
    ],
)
def test_the_best_k(scores, k):
    assert best_of(scores).k == k


@pytest.mark.parametrize(
    ("scores", "k"),
    [
        ([score(2, 0.2), score(3, 0.3)], 3),
        ([score(2, 0.2), score(3, 0.3, 0.9)], None),
        ([score(2, 0.2), score(3, 0.3, 0.5), score(4, 0.25)], 4),
        ([score(2, 0.25, has_valleys=True), score(3, 0.3, 1)], 2),
        ([score(3, 0.3, 0.5), score(12, 0.4, only_tiles=True)], None),
    ],
)
def test_only_a_k_that_could_win_is_tested(scores, k):
    found = next_to_test(scores)
    assert (found and found.k) == k


@pytest.mark.parametrize(
    ("separations", "rising"),
    [
        ([0.1, 0.2, 0.3, 0.4], True),
        ([0.001, 0.002, 0.003, 0.004], True),
        ([0.1, 0.2, 0.3, 0.1], True),
        ([0.42, 0.2, 0.3, 0.4], True),
        ([0.5, 0.2, 0.3, 0.4], False),
        ([0.1, 0.41, 0.4, 0.4], False),
    ],
)
def test_the_range_grows_while_the_score_rises_at_any_level(separations, rising):
    assert is_still_rising(curve([3, 10, 18, 20], separations)) is rising


def test_other_k_are_the_two_best_peaks_that_are_nearly_as_good():
    heights = [0.8, 0.1, 0.9, 0.89, 0.1, 1, 0.1, 0.78, 0.1, 0.7]
    assert [each.k for each in other_peaks(curve(range(2, 12), heights))] == [4, 2]
    assert other_peaks(curve([2, 3, 4], [0.7, 0.1, 1])) == []


@pytest.mark.parametrize(
    ("stability", "overlap", "solid"), [(0.8, 0.75, True), (0.7, 0.9, False), (0.95, 0.65, False)]
)
def test_a_k_is_solid_only_if_each_of_its_clusters_is_found_again(stability, overlap, solid):
    assert score(5, 0.3, stability, least_overlap=overlap).is_solid is solid


@pytest.mark.parametrize(
    ("rows", "k", "stability", "is_separate", "verdict"),
    [
        (100, 3, 1, True, "separate"),
        (15, 2, 1, True, "separate"),
        (100, 3, 0.75, False, "stable"),
        (20, 3, 0.74, False, "weak"),
        (19, 2, 1, False, "too few rows"),
        (30, 16, 1, False, "too few rows"),
    ],
)
def test_the_verdict(rows, k, stability, is_separate, verdict):
    assert verdict_of(rows=rows, k=k, stability=stability, is_separate=is_separate) == verdict


def test_some_k_is_tested_even_if_none_has_any_promise():
    assert next_to_test(curve([2, 3], [0, 0])).k == 2
