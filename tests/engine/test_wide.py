"""Wide rows with many clusters, which have their own bounds, sums and search."""

import numpy as np
import pytest

from tests.engine.oracle import FORMS, assert_exact, blobs, distances, plain_lloyd, steps
from wine_tui import kmeans
from wine_tui.engine import Workers
from wine_tui.engine.exact import block_bounds
from wine_tui.engine.exact.lloyd import Partition
from wine_tui.engine.kernels.rows import PaddedRows
from wine_tui.engine.search import wide_search

COLUMNS, K = wide_search.WIDE_SEARCH_COLUMNS, wide_search.WIDE_SEARCH_CLUSTERS


@pytest.fixture
def small_scale(monkeypatch):
    """Lets a thousand rows take the paths of many more, in many blocks."""
    monkeypatch.setattr(wide_search, "WIDE_SEARCH_ROWS", 0)
    monkeypatch.setattr(block_bounds, "BLOCK_ROWS", 40)
    monkeypatch.setattr(block_bounds, "BLOCKS_AT_ONCE", 5)
    monkeypatch.setattr(block_bounds, "BLOCK_BOUNDS_COLUMNS", 0)
    monkeypatch.setattr(block_bounds, "BLOCK_BOUNDS_VALUES", 0)


def sheet(rng, rows):
    """Rows near a plane: many of them change cluster, and for many steps."""
    flat = rng.normal(size=(rows, 2)) @ rng.normal(size=(2, COLUMNS))
    return flat + rng.normal(scale=0.05, size=flat.shape)


@pytest.mark.usefixtures("small_scale")
@pytest.mark.parametrize("form", FORMS)
def test_a_given_start_follows_the_plain_loop(form):
    rng = np.random.default_rng(len(form))
    points = FORMS[form](sheet(rng, 900))
    exact = points.astype(float)
    start = rng.permutation(np.unique(exact, axis=0))[:K]
    result = kmeans(points, K, start, max_iter=8)
    assert_exact(points, result)
    if expected := plain_lloyd(exact, start, 8):
        assert (result.labels == expected[0]).all()


@pytest.mark.usefixtures("small_scale")
@pytest.mark.parametrize("form", FORMS)
def test_the_search_ends_at_a_float64_fixed_point(form):
    points = FORMS[form](sheet(np.random.default_rng(len(form)), 900))
    result = kmeans(points, K)
    assert result.converged
    assert_exact(points, result)


@pytest.mark.usefixtures("small_scale")
@pytest.mark.parametrize("seed", range(3))
def test_an_exact_assignment_finds_what_quick_ones_missed(seed):
    rng = np.random.default_rng(seed)
    points = sheet(rng, 900)
    with Workers() as workers:
        clustering = Partition.from_centroids(PaddedRows(points, workers), points[:K])
        for turn in range(30):
            jumps = rng.normal(size=(K, 1)) * (rng.random((K, 1)) < 0.1) * 0.2
            clustering.move(clustering.means() + jumps * points[turn])
            if turn % 3:
                clustering.assign(exact=False)
                continue
            clustering.assign()
            if turn % 2:
                clustering.renumber(rng.permutation(K))
            nearest = distances(points, clustering.centroids).argmin(axis=1)
            assert (clustering.labels == nearest).all()


@pytest.mark.usefixtures("small_scale")
def test_ties_go_to_the_first_centroid():
    for seed in range(5):
        points = np.zeros((500, COLUMNS))
        points[:, :3] = np.random.default_rng(seed).integers(6, size=(500, 3))
        assert_exact(points, kmeans(points, K, seed=seed))
        assert_exact(points, kmeans(points, K, "random", seed=seed))


@pytest.mark.usefixtures("small_scale")
def test_a_start_beyond_float32_is_handled():
    points = sheet(np.random.default_rng(0), 400)
    start = points[:K].copy()
    start[:3] *= [[1e100], [1e30], [-1e15]]
    assert_exact(points, kmeans(points, K, start))


@pytest.mark.usefixtures("small_scale")
@pytest.mark.parametrize("max_iter", [1, 2])
def test_the_labels_are_exact_at_the_limit(max_iter):
    points = sheet(np.random.default_rng(0), 2000)
    result = kmeans(points, K, max_iter=max_iter)
    assert result.iterations == max_iter
    assert_exact(points, result)


def test_the_search_finds_every_cluster_and_a_small_far_group():
    rng = np.random.default_rng(0)
    truth = rng.integers(99, size=30_000)
    points = rng.normal(size=(99, COLUMNS))[truth] + rng.normal(size=(len(truth), COLUMNS))
    truth[500:503], points[500:503, 7] = 99, 1000
    labels = kmeans(points, 100).labels
    assert len(set(zip(truth, labels, strict=True))) == 100


def test_the_search_hands_over_to_the_usual_bounds():
    points = sheet(np.random.default_rng(0), wide_search.WIDE_SEARCH_ROWS)
    assert_exact(points, kmeans(points, K))


def test_every_step_of_the_search_has_k_centroids():
    points = blobs(np.random.default_rng(0), wide_search.WIDE_SEARCH_ROWS, COLUMNS, groups=K)
    assert {step.centroids.shape for step in steps(points, K)} == {(K, COLUMNS)}


@pytest.mark.parametrize(("columns", "k"), [(COLUMNS, K), (256, 240)])
def test_threads_change_no_bits(columns, k):
    points = blobs(np.random.default_rng(0), 10_000, columns, groups=40, apart=0.5)
    one, *others = (kmeans(points, k, max_iter=12, threads=count) for count in (1, 2, 5))
    for other in others:
        assert (one.labels == other.labels).all()
        assert one.centroids.tobytes() == other.centroids.tobytes()


def test_merging_joins_the_cheapest_pairs():
    centroids = np.array([[0.0], [10], [1], [20], [23]])
    sizes = np.array([3.0, 1, 1, 100, 100])
    assert wide_search.merged(centroids, sizes, 4).tolist() == [[0.25], [10], [20], [23]]
    assert wide_search.merged(centroids, sizes, 3)[:, 0] == pytest.approx([2.2, 20, 23])
