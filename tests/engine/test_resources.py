"""Threads, stopping and memory."""

import threading
import tracemalloc

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from tests.engine.oracle import (
    STARTS,
    blobs,
    distances,
)
from wine_tui import kmeans
from wine_tui.demos.balls import balls
from wine_tui.engine import cut_short, fit
from wine_tui.engine.kernels.workers import Workers
from wine_tui.errors import Stopped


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


@pytest.mark.parametrize(("shape", "k"), [((300_000, 4), 300), ((40_000, 256), 1024)])
def test_memory_stays_near_one_float32_copy_whatever_k(shape, k):
    points = np.random.default_rng(0).random(shape)
    tracemalloc.start()
    kmeans(points, k, max_iter=3, threads=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < points.size * 4 + 32 * len(points) + 64e6
