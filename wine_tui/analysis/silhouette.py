"""Silhouettes: how much nearer each row is to its own cluster than to the next."""

import numpy as np

from wine_tui.arrays import Array
from wine_tui.engine.kernels.blocks import chunks, squared_distances
from wine_tui.engine.kernels.workers import Workers

KEPT_ROWS = 3000
"""Up to this many rows, their distances are kept (72 MB) to score many clusterings."""
BLOCK_DISTANCES = 1 << 18


class Silhouettes:
    def __init__(self, points: Array, workers: Workers) -> None:
        self._points = points - points.mean(axis=0)
        self._workers = workers
        self._blocks = chunks(len(points), max(BLOCK_DISTANCES // len(points), 16))
        self._kept: dict[int, Array] = {}

    def mean_distances(self, labels: Array, k: int) -> Array:
        """From each row to the other rows of each cluster; infinite where there are none."""
        members = np.zeros((len(labels), k))
        members[np.arange(len(labels)), labels] = 1
        sums = np.concatenate(
            self._workers.map(lambda block: np.dot(self._distances(block), members), self._blocks)
        )
        others = members.sum(axis=0) - members
        return np.asarray(np.divide(sums, others, np.full_like(sums, np.inf), where=others > 0))

    def _distances(self, block: slice) -> Array:
        if block.start in self._kept:
            return self._kept[block.start]
        distances = np.sqrt(squared_distances(self._points[block], self._points))
        np.fill_diagonal(distances[:, block], 0)
        if len(self._points) <= KEPT_ROWS:
            self._kept[block.start] = distances
        return distances


def row_silhouettes(mean_distances: Array, labels: Array) -> Array:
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


def mean_silhouette(mean_distances: Array, labels: Array) -> float | None:
    """None with one cluster, or with as many as there are rows."""
    if not 1 < np.count_nonzero(np.bincount(labels)) < len(labels):
        return None
    return float(row_silhouettes(mean_distances, labels).mean())
