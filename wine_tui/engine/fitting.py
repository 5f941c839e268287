"""A whole run as a stream of steps: what the screen, the command line and `kmeans()` consume."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from wine_tui.arrays import Array
from wine_tui.engine.exact.lloyd import Clustering, lloyd
from wine_tui.engine.kernels import checks
from wine_tui.engine.kernels.rows import Rows
from wine_tui.engine.kernels.workers import Workers
from wine_tui.engine.search.auto import auto
from wine_tui.engine.search.seeding import distinct_rows, kmeans_plus_plus
from wine_tui.engine.steps import Phase, Stage, Step, Steps
from wine_tui.errors import DataError

TEXTBOOK_STARTS = {"k-means++": kmeans_plus_plus, "random": distinct_rows}
STARTS = ("auto", *TEXTBOOK_STARTS)


def steps(
    points: ArrayLike,
    k: int,
    init: str | ArrayLike = "auto",
    seed: int = 0,
    max_iter: int = 100,
    threads: int | None = None,
    should_stop: Callable[[], bool] = lambda: False,
) -> Steps:
    """The last step has the labels. Raises `Stopped` within a chunk of `should_stop()`."""
    points = checks.as_points(points)
    k = checks.whole_number(k, "k", 1)
    max_iter = checks.whole_number(max_iter, "max_iter", 1)
    rng = np.random.default_rng(checks.whole_number(seed, "seed", 0))
    threads = None if threads is None else checks.whole_number(threads, "threads", 1)
    if isinstance(init, str) and init not in STARTS:
        raise DataError(f"init must be {', '.join(STARTS)} or a K×d array, not {init!r}")
    with Workers(threads, should_stop) as workers:
        rows = Rows(points, workers)
        checks.check_k(points, k)
        if not isinstance(init, str):
            yield from _textbook(rows, checks.as_centroids(init, k, rows.columns), max_iter)
        elif init == "auto":
            yield from auto(rows, k, rng, max_iter)
        else:
            rows.keep_copy()  # which finds any NaN before a row is drawn
            for picked in TEXTBOOK_STARTS[init](rows, k, rng):
                yield Step(Stage.SEEDING, Phase.PICK, picked, np.arange(len(picked)), rows.count)
            yield from _textbook(rows, picked, max_iter)


def cut_short(points: Array, k: int, latest: Step | None, workers: Workers) -> Step:
    """The last step of a stopped run: all rows assigned to the centroids that it had.

    Random rows stand in for any that it had yet to pick.
    """
    rows = Rows(points, workers)
    centroids = np.empty((0, rows.columns)) if latest is None else latest.centroids
    if len(centroids) < k:
        *_, spare = distinct_rows(rows, k, np.random.default_rng(0))
        unused = [row for row in spare if not (centroids == row).all(axis=1).any()]
        centroids = np.vstack([centroids, *unused])[:k]
    return replace(
        assigned(points, centroids, workers), iteration=latest.iteration if latest else 0
    )


def assigned(points: Array, centroids: Array, workers: Workers) -> Step:
    """All rows given to these centroids, which stay where they are."""
    clustering = Clustering(Rows(points, workers), centroids)
    return replace(clustering.step(), labels=clustering.labels)


def _textbook(rows: Rows, centroids: Array, max_iter: int) -> Steps:
    rows.keep_copy()
    clustering = Clustering(rows, centroids)
    converged = yield from lloyd(clustering, max_iter)
    yield replace(clustering.step(), labels=clustering.labels, converged=converged)
