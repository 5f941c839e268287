"""Two measures of how well clusters stand apart, for many clusterings of the same rows.

The silhouette compares each row's distance to its own cluster with that to the next. It is high
for almost any cut in two. The modularity is the share of near rows that stay together, less
chance, which is low for few clusters. Their product favours neither few nor many.
"""

from functools import cached_property

import numpy as np

from wine_tui.arrays import Indices, Labels, Matrix, Points, Values
from wine_tui.engine import blocks_of, squared_distances
from wine_tui.structure.sizes import ROWS_PER_CLUSTER

NEAR_ROWS = 15
"""For each row; a fifth of the rows where that is fewer."""


class Silhouettes:
    """Keeps the distances between a few thousand points, to score many clusterings of them."""

    def __init__(self, points: Points, unseen: Values | None = None) -> None:
        """`unseen` is each row's squared length in any directions that `points` leaves out."""
        # Silhouettes have no unit, and this one keeps the distances within float32's range.
        unit = float(np.ptp(points, axis=0).max()) or 1
        points = (points - points.mean(axis=0)) / unit
        self._distances = np.empty((len(points), len(points)), np.float32)
        for block in blocks_of(len(points), len(points)):
            squares = squared_distances(points[block], points)
            if unseen is not None:
                squares += (unseen[block, None] + unseen) / unit**2
            self._distances[block] = np.sqrt(squares, out=squares)
        np.fill_diagonal(self._distances, 0)

    def mean(self, labels: Labels, k: int) -> float | None:
        """The mean silhouette; None with one cluster, or with as many as there are rows."""
        return mean_silhouette(self.mean_distances(labels, k), labels)

    def modularity(self, labels: Labels) -> float:
        """The share of near rows that are in one cluster, less chance.

        It is near 1 for many clusters that part no near rows, and 0 for one cluster or for chance.
        """
        rows, neighbours = self._near_pairs
        chance = np.square(np.bincount(labels) / len(labels)).sum()
        return float(np.count_nonzero(labels[rows] == labels[neighbours]) / len(rows) - chance)

    @cached_property
    def _near_pairs(self) -> tuple[Indices, Indices]:
        count = min(NEAR_ROWS, len(self._distances) // ROWS_PER_CLUSTER + 1)
        reach = np.partition(self._distances, count, axis=1)[:, count : count + 1]
        near = self._distances <= reach
        np.fill_diagonal(near, val=False)
        return np.divmod(np.flatnonzero(near), len(near))

    def mean_distances(self, labels: Labels, k: int) -> Matrix:
        """Rows × K: the mean distance to each cluster's other rows; infinite if none."""
        members = np.zeros((len(labels), k), np.float32)
        members[np.arange(len(labels)), labels] = 1
        sums = (self._distances @ members).astype(np.float64)
        others = members.sum(axis=0) - members
        return np.asarray(np.divide(sums, others, np.full_like(sums, np.inf), where=others > 0))


def row_silhouettes(mean_distances: Matrix, labels: Labels) -> Values:
    """Each row's silhouette; 0 if it is alone in its cluster, or there is no other cluster."""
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
    """The points' mean silhouette; None with one cluster, or as many as there are rows."""
    if not 1 < np.count_nonzero(np.bincount(labels)) < len(labels):
        return None
    return float(row_silhouettes(mean_distances, labels).mean())
