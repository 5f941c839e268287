"""The two textbook starts. Each yields its centroids as they are picked."""

from collections.abc import Iterator

import numpy as np

from wine_tui.arrays import Centroids, Indices, Values
from wine_tui.engine.kernels.distinct import first_distinct
from wine_tui.engine.kernels.rows import PaddedRows


def distinct_rows(rows: PaddedRows, k: int, rng: np.random.Generator) -> Iterator[Centroids]:
    """K distinct rows, each as likely as any other."""
    sizes = (min(2 * k, rows.count), rows.count)
    draws = (rng.choice(rows.count, size, replace=False) for size in sizes)
    picked = rows.as_float64(np.array(first_distinct(rows.points, draws, k)))
    for count in range(1, k + 1):
        yield picked[:count]


def kmeans_plus_plus(rows: PaddedRows, k: int, rng: np.random.Generator) -> Iterator[Centroids]:
    """A random row, then each next with a chance proportional to its squared distance."""
    picked = np.empty((k, rows.columns))
    picked[0] = rows.points[rng.integers(rows.count)]
    yield picked[:1]
    nearest = np.full(rows.count, np.inf)
    for count in range(1, k):
        np.minimum(nearest, rows.distances(picked[count - 1 : count]), out=nearest)
        picked[count] = rows.points[weighted_choice(nearest, 1, rng)[0]]
        yield picked[: count + 1]


def weighted_choice(chances: Values, count: int, rng: np.random.Generator) -> Indices:
    """Places in `chances`, with replacement, each in proportion to its value."""
    running = np.cumsum(chances, dtype=np.float64)
    return np.asarray(running[:-1].searchsorted(rng.random(count) * running[-1], side="right"))
