"""Whole runs: what the screen, the command line and `kmeans()` call."""

from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike

from wine_tui.arrays import Centroids, Points
from wine_tui.engine.exact.lloyd import Partition, lloyd
from wine_tui.engine.kernels import checks
from wine_tui.engine.kernels.rows import PaddedRows
from wine_tui.engine.kernels.workers import Workers
from wine_tui.engine.search.auto import auto
from wine_tui.engine.search.seeding import distinct_rows, kmeans_plus_plus
from wine_tui.engine.steps import Fit, Fitting, Phase, Stage, Step
from wine_tui.errors import DataError

QUICK_ITERATIONS = 12


class Start(StrEnum):
    """How the first centroids are chosen."""

    AUTO = "auto"
    PLUS_PLUS = "k-means++"
    RANDOM = "random"


def fit(
    points: ArrayLike,
    k: int,
    workers: Workers,
    *,
    init: str | ArrayLike = Start.AUTO,
    seed: int = 0,
    max_iter: int = 100,
    report: Callable[[Step], None] = lambda _: None,
) -> Fit:
    """Clusters the points. `report` is given every step on the way."""
    points = checks.as_points(points)
    k = checks.whole_number(k, "k", 1)
    max_iter = checks.whole_number(max_iter, "max_iter", 1)
    rng = np.random.default_rng(checks.whole_number(seed, "seed", 0))
    if isinstance(init, str) and init not in list(Start):
        raise DataError(f"init must be {', '.join(Start)} or a K×d array, not {init!r}")
    rows = PaddedRows(points, workers)
    checks.check_k(points, k)
    if not isinstance(init, str):
        start = checks.as_centroids(init, k, rows.columns)
    elif init == Start.AUTO:
        return _run(auto(rows, k, rng, max_iter=max_iter), report)
    else:
        rows.keep_copy()  # which finds any NaN before a row is sampled
        pick = kmeans_plus_plus if init == Start.PLUS_PLUS else distinct_rows
        for start in pick(rows, k, rng):
            report(Step(Stage.SEEDING, Phase.PICK, start, np.arange(len(start)), rows.count))
    return _run(_textbook(rows, start, max_iter), report)


def quick_fit(points: Points, k: int, workers: Workers, *, seed: int = 0) -> Fit:
    """A first look, for callers that need many fits. K must be possible for the points."""
    rng = np.random.default_rng(seed)
    steps = auto(PaddedRows(points, workers), k, rng, max_iter=QUICK_ITERATIONS, quick=True)
    return _run(steps, lambda _: None)


def assigned(points: Points, centroids: Centroids, workers: Workers) -> Fit:
    """All rows given to these centroids, which stay where they are."""
    return Partition.from_centroids(PaddedRows(points, workers), centroids).as_fit(converged=False)


def cut_short(points: Points, k: int, latest: Step | None, workers: Workers) -> Fit:
    """The result of a stopped run: all rows assigned to the centroids of its latest step.

    Random rows stand in for any centroids that it had yet to pick.
    """
    rows = PaddedRows(points, workers)
    centroids = np.empty((0, rows.columns)) if latest is None else latest.centroids
    if len(centroids) < k:
        spare = list(distinct_rows(rows, k, np.random.default_rng(0)))[-1]
        unused = [row for row in spare if not (centroids == row).all(axis=1).any()]
        centroids = np.vstack([centroids, *unused])[:k]
    iterations = latest.iteration if latest else 0
    return replace(assigned(points, centroids, workers), iterations=iterations)


def _textbook(rows: PaddedRows, centroids: Centroids, max_iter: int) -> Fitting:
    rows.keep_copy()
    clustering = Partition.from_centroids(rows, centroids)
    converged = yield from lloyd(clustering, max_iter)
    yield clustering.step()
    return clustering.as_fit(converged=converged)


def _run(steps: Fitting, report: Callable[[Step], None]) -> Fit:
    while True:
        try:
            step = next(steps)
        except StopIteration as end:
            result: Fit = end.value
            return result
        report(step)
