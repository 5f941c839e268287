"""The engine against a plain float64 Lloyd loop, and the small inputs that others get wrong."""

import os
import threading
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

from wine_tui import kmeans
from wine_tui.demos.balls import CENTRES, RADII, balls
from wine_tui.engine import Start, cut_short, fit
from wine_tui.engine.kernels.workers import Workers, usable_cores
from wine_tui.engine.steps import Phase, Stage
from wine_tui.errors import Stopped

STARTS = [start.value for start in Start]


def steps(points, k, init="auto", seed=0):
    seen = []
    with Workers() as workers:
        fit(points, k, workers, init=init, seed=seed, report=seen.append)
    return seen


def column(*values):
    return np.array(values, dtype=float).reshape(-1, 1)


def distances(points, centroids):
    return np.stack([((points - centroid) ** 2).sum(axis=1) for centroid in centroids], axis=1)


def plain_lloyd(points, centroids, max_iter):
    """Labels and centroids; None if a cluster empties, where methods differ."""
    labels = distances(points, centroids).argmin(axis=1)
    for _ in range(max_iter):
        if len(set(labels)) < len(centroids):
            return None
        centroids = np.array([points[labels == c].mean(axis=0) for c in range(len(centroids))])
        labels, before = distances(points, centroids).argmin(axis=1), labels
        if (labels == before).all():
            break
    return labels, centroids


def assert_exact(points, result):
    points = np.asarray(points, dtype=float)
    squared = distances(points, result.centroids)
    assert (result.labels == squared.argmin(axis=1)).all()
    assert result.inertia == pytest.approx(squared.min(axis=1).sum(), rel=1e-9, abs=0)
    if result.converged:
        for cluster, centroid in enumerate(result.centroids):
            members = points[result.labels == cluster]
            mean = members[0] + (members - members[0]).mean(axis=0)
            assert (
                np.abs(centroid - mean)
                <= 1e-12 * np.abs(members).max(axis=0) + 1e-13 * points.std(axis=0)
            ).all()


def blobs(rng, rows, columns, groups=5, apart=3):
    centres = rng.normal(scale=apart, size=(groups, columns))
    return centres[rng.integers(groups, size=rows)] + rng.normal(size=(rows, columns))


def read_only(points):
    points.flags.writeable = False
    return points


def with_outlier(points, size):
    points[len(points) // 2 + 1] = size
    return points


FORMS = {
    "plain": lambda x: x,
    "far from the origin": lambda x: x + 1.7e9,
    "unequal columns": lambda x: x * 1e4 ** np.linspace(-2, 2, x.shape[1]),
    "beyond float32": lambda x: x * 1e60,
    "below float32": lambda x: x * 1e-60,
    "one outlier": lambda x: with_outlier(x, 1e12),
    "an outlier beyond float32": lambda x: with_outlier(x, 1e45),
    "two far islands": lambda x: x + 1e8 * (np.arange(len(x)) % 2)[:, None],
    "repeated rows": lambda x: np.repeat(x[: len(x) // 3], 3, axis=0),
    "integers": lambda x: np.rint(x * 20).astype(np.int16),
    "float32": lambda x: (x + 100).astype(np.float32),
    "strided": lambda x: np.repeat(x, 2, axis=1)[::-1, ::2],
    "column-major": np.asfortranarray,
    "read-only": read_only,
}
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


def test_the_demo_is_eight_solid_balls():
    offsets = balls(4000, 1).reshape(8, -1, 3) - CENTRES[:, None]
    radii = np.linalg.norm(offsets, axis=2) / np.array(RADII)[:, None]
    assert radii.max() < 1
    assert np.mean(radii < 0.5) == pytest.approx(1 / 8, abs=0.01)


def test_every_data_seed_of_the_demo_gives_its_eight_balls():
    for seed in range(200):
        result = kmeans(balls(1000, seed), 8)
        assert (result.labels == np.repeat(range(8), 1000)).all()
        assert np.linalg.norm(result.centroids - CENTRES, axis=1).max() < 0.1


def test_auto_finds_every_cluster_of_a_grid():
    rng = np.random.default_rng(0)
    centres = np.array([(x, y) for x in range(7) for y in range(7)]) * 6.0
    points = np.repeat(centres, 80, axis=0) + rng.normal(size=(49 * 80, 2))
    for seed in range(10):
        found = kmeans(points, 49, seed=seed).centroids
        assert distances(centres, found).min(axis=1).max() < 1


def test_kmeans_plus_plus_picks_by_squared_distance():
    points, draws = column(0, 1, 3), 3000
    picks = Counter(
        tuple(
            next(s for s in steps(points, 2, "k-means++", seed) if len(s.centroids) == 2).centroids[
                :, 0
            ]
        )
        for seed in range(draws)
    )
    chances = {
        (0, 1): 1 / 10,
        (0, 3): 9 / 10,
        (1, 0): 1 / 5,
        (1, 3): 4 / 5,
        (3, 0): 9 / 13,
        (3, 1): 4 / 13,
    }
    assert set(picks) == set(chances)
    for pair, chance in chances.items():
        assert picks[pair] / draws == pytest.approx(chance / 3, abs=0.025)


def test_random_picks_distinct_rows():
    points = column(*[0] * 5000, 1, 2)
    picked = [step for step in steps(points, 3, "random") if step.phase is Phase.PICK][-1]
    assert sorted(picked.centroids[:, 0]) == [0, 1, 2]


def test_an_emptied_cluster_is_restarted():
    result = kmeans(column(0, 1, 10, 12), 3, column(0, 11, 100))
    assert len(set(result.labels)) == 3
    assert result.inertia in (0.5, 2)


def test_timestamps_keep_their_differences():
    result = kmeans(1700000000 + column(0, 1, 10, 11), 2)
    assert (list(result.labels), result.inertia) == ([0, 0, 1, 1], 1)


def test_a_far_row_does_not_end_the_run_early():
    assert kmeans(column(*range(10), 100000), 3, column(0, 1, 100000)).inertia in (20, 22.5)


def test_inertia_is_over_all_rows():
    points = np.repeat(column(0, 1, 10, 11), 1000, axis=0)
    assert [kmeans(points, k).inertia for k in (1, 2, 3, 4)] == [101000, 1000, 500, 0]


def test_auto_numbers_the_largest_cluster_first():
    for seed in range(20):
        assert list(kmeans(column(0, 1, 2, 50, 51), 2, seed=seed).labels) == [0, 0, 0, 1, 1]
        assert list(kmeans(column(50, 0, 1, 2, 51), 2, seed=seed).labels) == [1, 0, 0, 0, 1]


@pytest.mark.parametrize(
    ("init", "columns", "k"), [("auto", 4, 7), ("auto", 40, 40), ("random", 4, 7)]
)
def test_threads_change_no_bits(init, columns, k):
    points = blobs(np.random.default_rng(0), 600_000 // columns, columns, apart=1)
    one, *others = (kmeans(points, k, init, max_iter=12, threads=count) for count in (1, 2, 5))
    for other in others:
        assert (one.labels == other.labels).all()
        assert one.centroids.tobytes() == other.centroids.tobytes()
        assert one.inertia == other.inertia


def test_a_small_far_group_gets_its_own_cluster():
    points = np.random.default_rng(0).random((1_000_010, 1))
    points[500_000:500_010] = 1000
    assert list(np.bincount(kmeans(points, 2).labels)) == [1_000_000, 10]


def test_far_groups_that_the_sample_missed_are_repaired_from_all_rows():
    points = balls(30_000, 0)
    points[1000:1003], points[7000:7002] = 900, -900
    run = list(steps(points, 8))
    assert any(step.stage is Stage.REPAIR for step in run)
    assert list(run[-1].sizes[-2:]) == [3, 2]


def test_tight_clusters_on_far_islands_are_told_apart():
    centres = column(0, 10, 20, 1e7, 1e7 + 10, 1e7 + 20)
    points = np.repeat(centres, 500, axis=0) + np.random.default_rng(0).normal(size=(3000, 1))
    for seed in range(10):
        assert list(np.bincount(kmeans(points, 6, seed=seed).labels)) == [500] * 6


def test_the_limit_is_never_called_converged():
    points = np.random.default_rng(0).random((20_000, 4))
    for init in STARTS:
        result = kmeans(points, 20, init, max_iter=2)
        assert (result.iterations, result.converged) == (2, False)
        assert_exact(points, result)


@pytest.mark.parametrize("init", STARTS)
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_one_bad_value_deep_in_the_data_is_refused(init, bad):
    points = balls(5000, 0)
    points[12_345, 1] = bad
    with pytest.raises(ValueError, match="NaN" if np.isnan(bad) else "infinity"):
        kmeans(points, 8, init)


@pytest.mark.parametrize(
    ("points", "options", "cause"),
    [
        (column(4, 4, 4, 9, 9, 9), {"k": 3}, "only 2 distinct rows"),
        (column(0.0, -0.0), {"k": 2}, "only 1 distinct row"),
        (column(1, np.nan), {}, "NaN"),
        (column(1, -np.inf), {}, "infinity"),
        (column(1, 1e200), {}, "too large"),
        (column(0, 1e-200), {}, "too little"),
        (np.empty((0, 2)), {}, "no rows"),
        (np.empty((2, 0)), {}, "no columns"),
        (np.zeros((1, 50_001)), {}, "50,000 columns"),
        ([1, 2, 3], {}, "2-D"),
        ([["a"], ["b"]], {}, "real numbers"),
        ([[1, 2], [3]], {}, "rectangular"),
        (np.ma.masked_equal([[1], [2]], 2), {}, "masked"),
        (column(1, 2), {"k": 0}, "k must be"),
        (column(1, 2), {"k": 1.5}, "k must be"),
        (column(1, 2), {"k": 3}, "more than the 2 rows"),
        (column(*range(2000)), {"k": 1025}, "limit of 1,024"),
        (column(1, 2), {"init": "best"}, "init must be"),
        (column(1, 2), {"init": [[1, 2]]}, "shape"),
        (column(1, 2), {"max_iter": 0}, "max_iter"),
        (column(1, 2), {"threads": 0}, "threads"),
        (column(1, 2), {"seed": -1}, "seed"),
    ],
)
def test_bad_input_names_its_cause(points, options, cause):
    with pytest.raises(ValueError, match=cause):
        kmeans(points, **{"k": 1, **options})


def test_predict_checks_its_columns():
    result = kmeans(balls(10, 0), 8)
    assert list(result.predict(CENTRES)) == list(range(8))
    with pytest.raises(ValueError, match="2 columns"):
        result.predict([[1, 2]])


@pytest.mark.parametrize("init", STARTS)
def test_a_run_stops_wherever_it_is_and_can_be_cut_short(init):
    points = blobs(np.random.default_rng(0), 30_000, 3, apart=1)
    for allowed in (0, 3, 10, 30):
        calls, seen = iter(range(10**6)), []
        stopping = Workers(should_stop=lambda: next(calls) >= allowed)  # noqa: B023
        with pytest.raises(Stopped), stopping:
            fit(points, 9, stopping, init=init, report=seen.append)
        latest = next((step for step in reversed(seen) if len(step.centroids) <= 9), None)
        with Workers() as workers:
            last = cut_short(points, 9, latest, workers)
        assert len(last.centroids) == 9 and not last.converged
        assert (last.labels == distances(points, last.centroids).argmin(axis=1)).all()


def test_overlapping_runs_leave_the_blas_threads_as_they_were():
    with threadpool_limits(2):
        before = threadpool_info()
        first, second = Workers().__enter__(), Workers().__enter__()
        first.__exit__(), second.__exit__()
        assert threadpool_info() == before


def test_no_thread_outlives_a_run():
    before = threading.active_count()
    kmeans(balls(20_000, 0), 8, threads=3)
    assert threading.active_count() == before


def test_a_container_quota_limits_the_threads(monkeypatch):
    from joblib.externals.loky.backend import context

    monkeypatch.setattr(os, "cpu_count", lambda: 16)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(16)), raising=False)
    monkeypatch.setattr(context, "_cpu_count_cgroup", lambda *_: 1)
    assert usable_cores() == Workers().threads == 1


def test_memory_does_not_grow_with_rows_times_k():
    points = np.random.default_rng(0).random((300_000, 4))
    tracemalloc.start()
    kmeans(points, 300, max_iter=3, threads=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < points.size * 4 + 32 * len(points) + 64e6
