"""The engine against a plain float64 Lloyd loop."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.oracle import FORMS, STARTS, assert_exact, blobs, column, distances, plain_lloyd
from wine_tui import kmeans
from wine_tui.engine import Workers
from wine_tui.engine.exact.lloyd import Partition
from wine_tui.engine.kernels.rows import PaddedRows

SHAPES = st.tuples(
    st.sampled_from([60, 700, 5000]), st.sampled_from([1, 2, 5, 24, 130]), st.integers(1, 12)
)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("init", STARTS)
def test_a_result_is_a_float64_fixed_point(form, init):
    rng = np.random.default_rng(len(form))
    for rows, columns, k, max_iter in [(90, 1, 4, 100), (6000, 3, 40, 100), (3000, 30, 6, 3)]:
        points = FORMS[form](blobs(rng, rows, columns))
        before = points.copy()
        assert_exact(points, kmeans(points, k, init, seed=rows, max_iter=max_iter))
        assert (points == before).all()


@given(st.integers(0, 10**6), SHAPES, st.sampled_from(list(FORMS)), st.integers(1, 30))
def test_a_given_start_follows_the_plain_loop(seed, shape, form, max_iter):
    rng = np.random.default_rng(seed)
    rows, columns, k = shape
    points = FORMS[form](blobs(rng, rows, columns))
    exact = points.astype(float)
    start = rng.permutation(np.unique(exact, axis=0))[:k]
    result = kmeans(points, len(start), start, max_iter=max_iter)
    assert_exact(points, result)
    if expected := plain_lloyd(exact, start, max_iter):
        assert (result.labels == expected[0]).all()


@given(st.integers(0, 10**6), st.integers(2, 6))
def test_ties_among_whole_numbers_break_as_in_the_plain_loop(seed, k):
    rng = np.random.default_rng(seed)
    points = rng.integers(6, size=(40, 2)).astype(float)
    start = rng.permutation(np.unique(points, axis=0))[:k]
    if expected := plain_lloyd(points, start, 100):
        assert (kmeans(points, k, start).labels == expected[0]).all()
    result = kmeans(points, k, seed=seed)
    assert (result.predict(points) == result.labels).all()
    assert_exact(points, result)


def test_a_start_beyond_float32_is_handled():
    points = column(0, 1, 10, 12)
    assert_exact(points, kmeans(points, 3, column(-1e100, 1e99, 1e101)))


def test_an_exact_assignment_finds_what_quick_ones_missed():
    rng = np.random.default_rng(0)
    points = np.zeros((20_000, 100))
    points[:, :2] = rng.random((len(points), 2))  # here a move closes margins by its whole length
    missed = 0
    with Workers() as workers:
        clustering = Partition.from_centroids(PaddedRows(points, workers), points[:6])
        for turn in range(30):
            clustering.move(clustering.means())
            exact = turn % 3 == 2
            clustering.assign(exact=exact)
            nearest = distances(points, clustering.centroids).argmin(axis=1)
            wrong = np.count_nonzero(clustering.labels != nearest)
            assert not (exact and wrong)
            missed += wrong
    assert missed


@pytest.mark.parametrize("form", FORMS)
def test_many_clusters_of_wide_rows_follow_the_plain_loop(form):
    rng = np.random.default_rng(len(form))
    points = FORMS[form](blobs(rng, 1500, 40, apart=1))
    exact = points.astype(float)
    start = rng.permutation(np.unique(exact, axis=0))[:40]
    result = kmeans(points, 40, start)
    assert_exact(points, result)
    if expected := plain_lloyd(exact, start, 100):
        assert (result.labels == expected[0]).all()
