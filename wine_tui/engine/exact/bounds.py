"""Every row's label, kept up to date by looking only at rows that might have moved."""

from typing import NamedTuple

import numpy as np

from wine_tui.arrays import Array
from wine_tui.engine.exact.nearest import Nearest
from wine_tui.engine.kernels.blocks import BLOCK_VALUES, chunks, label_type
from wine_tui.engine.kernels.rows import PaddedRows

SCAN_ROWS = 1 << 20
FEW_ROWS = 2000
"""Up to this many, choosing rows costs more than looking at them all."""


class Moves(NamedTuple):
    rows: Array
    old_labels: Array


class HamerlyBounds:
    """Hamerly's bounds with one clock.

    A step of the centroids closes a row's margin by at most their two longest moves. The clock
    sums those, and a row is due for another look when they have used up its margin.
    """

    def __init__(self, rows: PaddedRows, centroids: Array) -> None:
        self._rows = rows
        self._centroids = centroids
        self._clock = 0.0
        self._proved = True
        self._due_at = np.empty(rows.count, np.float32)
        self.labels = np.empty(rows.count, label_type(len(centroids)))
        nearest = Nearest(rows, centroids)

        def first_look(part: slice) -> None:
            self.labels[part], self._due_at[part] = nearest.find(part)

        rows.workers.map(first_look, nearest.chunks(rows.count))

    def update(self, centroids: Array, caution: float = 1.0) -> Moves:
        """Follow the centroids.

        A `caution` below 1 runs the clock slow and may miss rows, so the next update at full
        caution looks at them all.
        """
        rows = self._rows
        steps = centroids - self._centroids
        longest = np.sqrt(np.sort(np.vecdot(steps, steps))[-2:])
        self._clock += caution * rows.scale * float(longest.sum())
        self._centroids = centroids
        due = self._due() if self._proved or caution < 1 else None
        self._proved = caution == 1 or due is None
        if due is None:
            self._clock = 0.0
        if due is None or len(due) > rows.count // 8:
            rows.keep_copy()
        nearest = Nearest(rows, centroids)

        def look(part: slice) -> Moves:
            which = part if due is None else due[part]
            moved, labels, margins = nearest.check(which, self.labels[which])
            self._due_at[which] = margins + np.float32(self._clock)
            moves = Moves(moved.astype(np.min_scalar_type(-rows.count)), self.labels[moved])
            self.labels[moved] = labels
            return moves

        found = rows.workers.map(look, nearest.chunks(rows.count if due is None else len(due)))
        if len(found) == 1:
            return found[0]
        found.append(Moves(np.empty(0, np.int8), self.labels[:0]))
        return Moves(*map(np.concatenate, zip(*found, strict=True)))

    def renumber(self, order: Array) -> None:
        self._centroids = self._centroids[order]
        numbers = np.argsort(order).astype(self.labels.dtype)

        def relabel(part: slice) -> None:
            self.labels[part] = numbers.take(self.labels[part])

        self._rows.workers.map(relabel, chunks(len(self.labels), BLOCK_VALUES))

    def _due(self) -> Array | None:
        """The rows to look at; None if so many that reading them all in order is quicker."""
        count = self._rows.count
        if count <= FEW_ROWS or self._clock > 1e30:
            return None
        now = np.float32(self._clock * (1 + 1e-6))  # allows for the rounding in `_due_at`
        polled = self._due_at[:: count // 500] <= now
        if np.count_nonzero(polled) > len(polled) // 2:
            return None

        def scan(part: slice) -> Array:
            return np.asarray((self._due_at[part] <= now).nonzero()[0] + part.start)

        return np.concatenate(self._rows.workers.map(scan, chunks(count, SCAN_ROWS)))
