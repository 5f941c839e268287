"""Float64 sizes, means and inertia of the clusters, updated from the rows that move."""

import math

import numpy as np

from wine_tui.arrays import Centroids, Counts, Indices, Labels, Matrix, Values
from wine_tui.engine.exact.bounds import Moves
from wine_tui.engine.kernels.blocks import (
    BLOCK_VALUES,
    chunks,
    squared_lengths,
    sums_by_label,
    take_rows,
)
from wine_tui.engine.kernels.rows import PaddedRows

CANCELLATION = 1e5
"""Rows are counted afresh once the sums have been this many times what they now measure."""
PRODUCT_CLUSTERS, WIDE_PRODUCT_CLUSTERS = 32, 48
"""Up to these, a product sums the rows sooner than sorting them by label does."""
WIDE_ROW = 32
WIDE_BLOCK_ROWS = 512
BLOCKS_SUMMED_AT_ONCE = 64
MOST_PARTIAL_SUMS = 16
PARTIAL_SUM_VALUES = 1 << 19
SORTED_ROWS = 1 << 17


class ClusterSums:
    """For each cluster: the sum of its rows, their number, and the sum of their squared lengths.

    Where clusters are small beside their distance from the origin, those sums would cancel, and
    rows are measured from an anchor in their own cluster instead.
    """

    def __init__(self, rows: PaddedRows, labels: Labels, k: int) -> None:
        self._rows = rows
        self._labels = labels
        self._shape = (k, rows.columns + 2)
        self._anchors: Centroids | None = None
        self._totals: Matrix
        """K × (columns + 2): the sum of the rows, their number, and their squared lengths."""
        self._peaks: Values
        """The most that each cluster's squared lengths have been since they were counted."""
        self._anchored_means: Centroids
        self._recount()
        self._keep_precise()

    @property
    def sizes(self) -> Counts:
        """The number of rows in each cluster."""
        return self._totals[:, -2].astype(np.int64)

    def means(self) -> Centroids:
        """K × columns: the mean of each cluster's rows, which is meaningless for an empty one."""
        return (
            self._anchored_means if self._anchors is None else self._anchors + self._anchored_means
        )

    def inertia(self, centroids: Centroids) -> float:
        """The rows' summed squared distances to the centroids of their labels."""
        anchored = centroids if self._anchors is None else centroids - self._anchors
        shifts = anchored - self._anchored_means
        return max(self._scatter, 0) + float(np.vecdot(shifts, shifts) @ self._totals[:, -2])

    def scatters(self) -> Values:
        """Each cluster's inertia about its mean; only as precise as their sum needs."""
        return np.asarray(
            self._totals[:, -1] - np.vecdot(self._totals[:, :-2], self._anchored_means)
        )

    def renumber(self, order: Indices) -> None:
        """Cluster `order[0]` becomes the first, and so on."""
        self._totals, self._peaks = self._totals[order], self._peaks[order]
        self._anchored_means = self._anchored_means[order]
        self._anchors = None if self._anchors is None else self._anchors[order]

    def follow(self, moves: Moves) -> None:
        """Take in moves that the labels already show."""
        if len(moves.rows) > self._rows.count // 3:
            self._recount()
        elif len(moves.rows):
            self._totals += self._sum(moves.rows, self._labels[moves.rows], moves.old_labels)
            squares = self._totals[:, -1]
            np.maximum(self._peaks, squares, out=self._peaks)
            if (self._peaks > CANCELLATION * squares).any():
                self._recount()
            else:
                self._update_means()
        self._keep_precise()

    def _recount(self) -> None:
        self._totals = self._sum(None, self._labels, None)
        self._peaks = self._totals[:, -1].copy()
        self._update_means()

    def _update_means(self) -> None:
        sums = self._totals[:, :-2]
        self._anchored_means = sums / np.maximum(self._totals[:, -2:-1], 1)
        self._scatter = float(self._totals[:, -1].sum() - np.vdot(sums, self._anchored_means))

    def _keep_precise(self) -> None:
        # A second round is for means that were themselves summed far from the origin.
        for _ in range(2):
            if self._peaks.sum() <= CANCELLATION * self._scatter:
                return
            self._anchors = self.means()
            self._recount()

    def _sum(self, numbers: Indices | None, joined: Labels, left: Labels | None) -> Matrix:
        """What the numbered rows (or all) add to the clusters they joined and take from others."""
        is_wide = self._rows.columns >= WIDE_ROW
        few = WIDE_PRODUCT_CLUSTERS if is_wide else PRODUCT_CLUSTERS
        if self._shape[0] <= few and self._anchors is None:
            add = self._add_by_product
            most = min(self._rows.block, 2 * BLOCK_VALUES // self._shape[0])
        elif is_wide:
            return self._sum_wide_rows(numbers, joined, left)
        else:
            add, most = self._add_by_sorting, SORTED_ROWS

        def partial_sum(portion: slice) -> Matrix:
            totals = np.zeros(self._shape)
            for piece in chunks(portion.stop - portion.start, most):
                self._rows.workers.check()
                part = slice(portion.start + piece.start, portion.start + piece.stop)
                which = part if numbers is None else numbers[part]
                add(totals, which, joined[part], None if left is None else left[part])
            return totals

        # Portions are cut by the data and added up in order, so threads change no bits.
        count = min(
            MOST_PARTIAL_SUMS, max(PARTIAL_SUM_VALUES // (self._shape[0] * self._shape[1]), 1)
        )
        parts = chunks(
            len(joined), max(math.ceil(len(joined) / count), min(most, self._rows.block))
        )
        return sum(self._rows.workers.map(partial_sum, parts), np.zeros(1))

    def _sum_wide_rows(
        self, numbers: Indices | None, joined: Labels, left: Labels | None
    ) -> Matrix:
        """Sorted by label, a block of rows touches few clusters, and a small product sums it."""
        labels = joined if left is None else np.concatenate([joined, left])
        order = labels.argsort(kind="stable")

        def sum_block(block: slice) -> tuple[Labels, Matrix]:
            places = order[block]
            own = labels[places]
            signs = np.where(places < len(joined), 1.0, -1.0)
            which = places if numbers is None else numbers[places % len(joined)]
            values = np.ones((len(places), self._shape[1]))
            vectors = values[:, :-2]
            vectors[...] = take_rows(self._rows.points, which, None)
            if self._anchors is not None:
                vectors -= self._anchors.take(own, axis=0)
            values[:, -1] = np.vecdot(vectors, vectors)
            return sums_by_label(values, own, signs)

        totals = np.zeros(self._shape)
        blocks = chunks(len(order), min(WIDE_BLOCK_ROWS, 2 * self._rows.block))
        for batch in chunks(len(blocks), BLOCKS_SUMMED_AT_ONCE):
            for present, sums in self._rows.workers.map(sum_block, blocks[batch]):
                totals[present] += sums
        return totals

    def _add_by_product(
        self, totals: Matrix, which: Indices | slice, joined: Labels, left: Labels | None
    ) -> None:
        values = self._rows.as_float64(which)
        clusters = np.arange(len(totals), dtype=joined.dtype)[:, None]
        signs = (joined == clusters).view(np.int8)
        if left is not None:
            signs -= (left == clusters).view(np.int8)
        members = signs.astype(np.float64)
        # `dot` lets other threads run; `matmul` does not when its result is small.
        totals[:, :-2] += np.dot(members, values)
        totals[:, -2] += np.dot(members, np.ones(len(values)))
        totals[:, -1] += np.dot(members, squared_lengths(values))

    def _add_by_sorting(
        self, totals: Matrix, which: Indices | slice, joined: Labels, left: Labels | None
    ) -> None:
        for sign, labels in ((1, joined), (-1, left)):
            if labels is None:
                continue
            order = labels.argsort(kind="stable")
            for run in chunks(len(order), self._rows.block):
                self._rows.workers.check()
                own = labels[order[run]]
                numbers = (
                    order[run] + which.start if isinstance(which, slice) else which[order[run]]
                )
                values = self._rows.as_float64(numbers)
                if self._anchors is not None:
                    values -= self._anchors.take(own, axis=0)
                edges = np.concatenate([[0], (own[1:] != own[:-1]).nonzero()[0] + 1, [len(own)]])
                starts, present = edges[:-1], own[edges[:-1]]
                totals[present, :-2] += sign * np.add.reduceat(values, starts)
                totals[present, -2] += sign * (edges[1:] - starts)
                totals[present, -1] += sign * np.add.reduceat(squared_lengths(values), starts)
