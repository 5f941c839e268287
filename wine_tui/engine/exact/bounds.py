"""Every row's label, kept up to date by looking only at rows that might have moved."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from wine_tui.arrays import Centroids, Indices, Labels, Values
from wine_tui.engine.exact.nearest import NearestCentroids
from wine_tui.engine.kernels.blocks import BLOCK_VALUES, chunks, label_type
from wine_tui.engine.kernels.rows import PaddedRows

SCAN_ROWS = 1 << 20
FEW_ROWS = 2000
"""Up to this many, choosing rows costs more than looking at them all."""
LIKELY_DRIFT = 1.5
"""A move in a random direction closes a margin by about its length over √columns, times this."""


class Moves(NamedTuple):
    """The rows that changed cluster, and the cluster that each one left."""

    rows: Indices
    old_labels: Labels


def joined_moves(parts: list[Moves]) -> Moves:
    """The moves of several chunks as one."""
    if not parts:
        return Moves(np.empty(0, np.intp), np.empty(0, np.uint8))
    if len(parts) == 1:
        return parts[0]
    return Moves(
        np.concatenate([moves.rows for moves in parts]),
        np.concatenate([moves.old_labels for moves in parts]),
    )


def step_lengths(before: Centroids, after: Centroids) -> Values:
    """How far each centroid has moved."""
    steps = after - before
    return np.asarray(np.sqrt(np.vecdot(steps, steps)))


class Bounds(ABC):
    """Every row's label, and what is known of how far it is from changing."""

    def __init__(self, rows: PaddedRows, centroids: Centroids, labels: Labels) -> None:
        self._rows = rows
        self._centroids = centroids
        self.labels = labels

    @abstractmethod
    def update(self, centroids: Centroids, *, exact: bool) -> Moves:
        """Give each row to the nearest of these centroids.

        An update that is not `exact` looks only at the rows that are likely to move. The next
        exact one finds any that it missed.
        """

    def renumber(self, order: Indices) -> None:
        """Cluster `order[0]` becomes the first, and so on."""
        self._centroids = self._centroids[order]
        numbers = np.argsort(order).astype(self.labels.dtype)

        def relabel(part: slice) -> None:
            self.labels[part] = numbers.take(self.labels[part])

        self._rows.workers.map(relabel, chunks(len(self.labels), BLOCK_VALUES))

    def _follow(self, centroids: Centroids) -> Values:
        """Takes on the new centroids, and returns how far each has moved."""
        steps = step_lengths(self._centroids, centroids)
        self._centroids = centroids
        return steps


class HamerlyBounds(Bounds):
    """Hamerly's bounds, with one number for each row.

    A row's margin is how much farther its second centroid is than its first. A step of the
    centroids closes any margin by at most their two longest moves. The drift is the sum of those
    over the steps, and a row is due for another look when the drift has used up its margin.
    """

    def __init__(self, rows: PaddedRows, centroids: Centroids) -> None:
        super().__init__(rows, centroids, np.empty(rows.count, label_type(len(centroids))))
        self._drift = 0.0
        self._deferred_drift = 0.0
        """What updates that were not exact left out of the drift."""
        self._due_at = np.empty(rows.count, np.float32)
        nearest = NearestCentroids(rows, centroids)

        def label_part(part: slice) -> None:
            self.labels[part], self._due_at[part] = nearest.find(part)

        rows.workers.map(label_part, nearest.chunks(rows.count))

    def update(self, centroids: Centroids, *, exact: bool) -> Moves:
        """Looks again at the rows whose margin the drift has used up."""
        rows = self._rows
        drift_share = 1.0 if exact else min(1.0, LIKELY_DRIFT / rows.columns**0.5)
        longest = np.sort(self._follow(centroids))[-2:]
        drift = rows.scale * float(longest.sum())
        self._drift += drift_share * drift
        self._deferred_drift += (1 - drift_share) * drift
        if exact:
            self._drift += self._deferred_drift
            self._deferred_drift = 0.0
        due = self._due()
        if due is None:
            self._drift = self._deferred_drift = 0.0
        if due is None or len(due) > rows.count // 8:
            rows.keep_copy()
        nearest = NearestCentroids(rows, centroids)

        def check_part(part: slice) -> Moves:
            which = part if due is None else due[part]
            moved, labels, margins = nearest.check(which, self.labels[which])
            self._due_at[which] = margins + np.float32(self._drift)
            moves = Moves(moved.astype(np.min_scalar_type(-rows.count)), self.labels[moved])
            self.labels[moved] = labels
            return moves

        parts = nearest.chunks(rows.count if due is None else len(due))
        return joined_moves(rows.workers.map(check_part, parts))

    def _due(self) -> Indices | None:
        """The rows to look at; None if so many that reading them all in order is quicker."""
        count = self._rows.count
        if count <= FEW_ROWS or self._drift > 1e30:
            return None
        now = np.float32(self._drift * (1 + 1e-6))  # allows for the rounding in `_due_at`
        sampled = self._due_at[:: count // 500] <= now
        if np.count_nonzero(sampled) > len(sampled) // 2:
            return None

        def scan(part: slice) -> Indices:
            return np.asarray((self._due_at[part] <= now).nonzero()[0] + part.start)

        return np.concatenate(self._rows.workers.map(scan, chunks(count, SCAN_ROWS)))
