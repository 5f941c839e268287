"""What the engine refuses, each with its cause."""

import numpy as np
from numpy.typing import ArrayLike

from wine_tui.arrays import Centroids, Matrix, Points
from wine_tui.engine.kernels.distinct import count_distinct
from wine_tui.errors import DataError
from wine_tui.limits import LARGEST, MOST_CLUSTERS, MOST_COLUMNS


def as_points(values: ArrayLike, name: str = "points") -> Points:
    """A table of numbers, without copying an array that already is one."""
    if isinstance(values, np.ndarray) and np.any(getattr(values, "mask", False)):
        raise DataError(f"{name} has masked values; drop or fill them first")
    try:
        points = np.asarray(values)
        if points.dtype == object:
            points = points.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise DataError(f"{name} must be a rectangular array of numbers: {error}") from error
    if points.dtype.kind not in "biuf":
        raise DataError(f"{name} must be real numbers, not {points.dtype}")
    if points.ndim and not len(points):
        raise DataError(f"{name} has no rows")
    if points.ndim != 2:
        raise DataError(
            f"{name} must be 2-D (rows × columns), not {points.ndim}-D; "
            "for one column use reshape(-1, 1)"
        )
    if not points.shape[1]:
        raise DataError(f"{name} has no columns")
    if points.shape[1] > MOST_COLUMNS:
        raise DataError(f"{name} has more than the limit of {MOST_COLUMNS:,} columns; use fewer")
    return points


def check_range(values: Matrix, name: str = "points") -> None:
    """Refuses NaN, infinity, and values too large to square."""
    low, high = float(values.min()), float(values.max())
    if np.isnan(low):
        raise DataError(f"{name} contains NaN; drop or fill those rows first")
    if np.isinf(low) or np.isinf(high):
        raise DataError(f"{name} contains infinity; drop those rows first")
    if max(-low, high) > LARGEST:
        raise DataError(f"{name} has values beyond {LARGEST:g}, too large to square; scale them")


def whole_number(value: object, name: str, least: int) -> int:
    """The value as an int, if it is a whole number from `least` up."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise DataError(f"{name} must be a whole number, at least {least}, not {value!r}")
    return int(value)


def check_k(points: Points, k: int) -> None:
    """Refuses a K above the limit, or above the number of distinct rows."""
    if k > MOST_CLUSTERS:
        raise DataError(f"K={k:,} is above the limit of {MOST_CLUSTERS:,}; choose a smaller K")
    if k > len(points):
        raise DataError(f"K={k} is more than the {len(points)} rows; choose a smaller K")
    distinct = count_distinct(points, k)
    if distinct < k:
        rows = "row" if distinct == 1 else "rows"
        raise DataError(f"K={k}, but there are only {distinct} distinct {rows}; choose a smaller K")


def as_centroids(init: ArrayLike, k: int, columns: int) -> Centroids:
    """A caller's start as K × columns of float64."""
    centroids = as_points(init, "init").astype(np.float64)
    if centroids.shape != (k, columns):
        raise DataError(f"init must have shape {(k, columns)}, not {centroids.shape}")
    check_range(centroids, "init")
    return centroids
