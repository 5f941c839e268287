"""Silhouettes: how much nearer each row is to its own cluster than to the next."""

import numpy as np

from wine_tui.arrays import Labels, Matrix, Points, Values
from wine_tui.engine import squared_distances


class Silhouettes:
    """Keeps the distances between a few thousand points, to score many clusterings of them."""

    def __init__(self, points: Points) -> None:
        self._distances = np.empty((len(points), len(points)), np.float32)
        # Silhouettes have no unit, and this one keeps the distances within float32's range.
        points = np.asarray(points, np.float64) / (float(np.ptp(points, axis=0).max()) or 1)
        for start in range(0, len(points), 200):
            block = slice(start, start + 200)
            squares = squared_distances(points[block], points)
            self._distances[block] = np.sqrt(squares, out=squares)
        np.fill_diagonal(self._distances, 0)

    def mean_distances(self, labels: Labels, k: int) -> Matrix:
        """Rows × K: to the other rows of each cluster; infinite where there are none."""
        members = np.zeros((len(labels), k), np.float32)
        members[np.arange(len(labels)), labels] = 1
        sums = (self._distances @ members).astype(np.float64)
        others = members.sum(axis=0) - members
        return np.asarray(np.divide(sums, others, np.full_like(sums, np.inf), where=others > 0))


def row_silhouettes(mean_distances: Matrix, labels: Labels) -> Values:
    """0 for a row alone in its cluster, or with no other cluster to compare."""
    rows = np.arange(len(labels))
    own = mean_distances[rows, labels]
    others = mean_distances.copy()
    others[rows, labels] = np.inf
    nearest = others.min(axis=1)
    larger = np.maximum(own, nearest)
    defined = np.isfinite(larger) & (larger > 0)
    values = np.zeros(len(labels))
    values[defined] = (nearest[defined] - own[defined]) / larger[defined]
    return values


def mean_silhouette(mean_distances: Matrix, labels: Labels) -> float | None:
    """None with one cluster, or with as many as there are rows."""
    if not 1 < np.count_nonzero(np.bincount(labels)) < len(labels):
        return None
    return float(row_silhouettes(mean_distances, labels).mean())
