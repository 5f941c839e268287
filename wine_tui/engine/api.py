"""The engine's Python face."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wine_tui.engine.exact.nearest import assign
from wine_tui.engine.fitting import fit
from wine_tui.engine.kernels.checks import as_points, whole_number
from wine_tui.engine.kernels.workers import Workers
from wine_tui.errors import DataError


@dataclass(frozen=True, eq=False)
class KMeansResult:
    """What `kmeans()` found: K × columns centroids, and a label for each row."""

    centroids: NDArray[np.float64]
    labels: NDArray[np.int32]
    """Each row's nearest centroid, counting from 0."""
    inertia: float
    """The sum, over all rows, of the squared distance to the row's centroid."""
    iterations: int
    converged: bool
    columns: tuple[object, ...] | None = None
    """The names of the columns, if the points were a data frame."""

    def predict(self, new_points: ArrayLike) -> NDArray[np.int32]:
        """The nearest centroid of each new row. Between data frames, columns match by name."""
        names = _column_names(new_points)
        if self.columns and names and names != self.columns:
            if lacking := [name for name in self.columns if name not in names]:
                raise DataError(f"new_points has no column {lacking[0]!r}")
            new_points = cast(Any, new_points)[list(self.columns)]
        points = as_points(new_points, "new_points")
        if points.shape[1] != self.centroids.shape[1]:
            raise DataError(
                f"new_points has {points.shape[1]} columns, "
                f"but the centroids have {self.centroids.shape[1]}"
            )
        with Workers() as workers:
            return assign(points, self.centroids, workers).astype(np.int32)


def kmeans(  # noqa: PLR0917
    points: ArrayLike,
    k: int,
    init: str | ArrayLike = "auto",
    seed: int = 0,
    max_iter: int = 100,
    threads: int | None = None,
) -> KMeansResult:
    """Cluster the rows of `points`, which is neither scaled nor changed.

    `init` is "auto" (a search for the best clustering, numbered largest first), "k-means++",
    "random", or a K×d array. `threads` defaults to the cores that this process may use, and
    never changes the result. Bad input raises `ValueError`.
    """
    if threads is not None:
        threads = whole_number(threads, "threads", 1)
    with Workers(threads) as workers:
        found = fit(points, k, workers, init=init, seed=seed, max_iter=max_iter)
    labels = found.labels.astype(np.int32)
    return KMeansResult(
        found.centroids,
        labels,
        found.inertia,
        found.iterations,
        found.converged,
        _column_names(points),
    )


def _column_names(points: object) -> tuple[object, ...] | None:
    """Of a pandas or polars data frame."""
    names = getattr(points, "columns", None)
    return None if names is None else tuple(names)
