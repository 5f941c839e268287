"""Labels for wide rows and many clusters, kept up to date by comparing few pairs of them."""

import numpy as np

from wine_tui.arrays import Centroids, Indices, Labels, Mask, Matrix, Values
from wine_tui.engine.exact.bounds import Bounds, Moves, step_lengths
from wine_tui.engine.exact.nearest import NearestCentroids
from wine_tui.engine.kernels.blocks import chunks
from wine_tui.engine.kernels.rows import PaddedRows

BLOCK_BOUNDS_COLUMNS, BLOCK_BOUNDS_CLUSTERS, BLOCK_BOUNDS_VALUES = 256, 64, 60_000
"""With fewer of these (values are K × columns), Python's cost for each block outweighs the gain."""
MOST_BLOCK_COLUMNS = 4096
"""With more, a block of rows would take too much memory."""
BLOCKS_AT_ONCE = 256
BLOCK_ROWS = 384
LIKELY_PAIR_DRIFT = 3
"""As for `HamerlyBounds`, but larger, since it applies to a row's own two centroids."""
LONGEST_STEP = 1e30
"""Longer than any margin, and still within float32."""
RESORT_SHARE = 0.3
"""The rows are sorted into new blocks when this share of them has changed cluster."""


def suits_blocks(rows: PaddedRows, k: int) -> bool:
    """Whether a row's distances cost so much that choosing among the centroids pays."""
    return (
        BLOCK_BOUNDS_COLUMNS <= rows.columns <= MOST_BLOCK_COLUMNS
        and k >= BLOCK_BOUNDS_CLUSTERS
        and k * rows.columns >= BLOCK_BOUNDS_VALUES
    )


class BlockBounds(Bounds):
    """Elkan's bounds, with one for each block of rows and each centroid.

    Rows are sorted by cluster and cut into blocks. A block's margin against a centroid is the
    least by which that centroid is farther from any of its rows than the row's own. A step closes
    it by at most the move of that centroid plus the longest move among the block's own. A block
    is compared only with the centroids whose margin is used up.

    Updates that are not exact leave those margins alone. They go by each row's own margin against
    its runner-up, which proves nothing about a third centroid.
    """

    def __init__(self, rows: PaddedRows, centroids: Centroids, labels: Labels) -> None:
        """`labels` need not be right. The first update checks them all."""
        super().__init__(rows, centroids, labels)
        self._blocks = chunks(rows.count, BLOCK_ROWS)
        self._order: Indices
        """The row numbers, sorted by cluster. The blocks are slices of this."""
        self._margins: Matrix
        """Blocks × K."""
        self._unchecked: Mask
        """Blocks × K: pairs to compare even if no centroid moves."""
        self._proved_labels = labels.copy()
        self._proved_centroids = centroids
        """The labels and centroids that `_margins` holds for: those of the last exact update."""
        self._runners_up = np.zeros_like(labels)
        self._row_margins = np.zeros(rows.count, np.float32)
        self._sort_rows()

    def update(self, centroids: Centroids, *, exact: bool) -> Moves:
        """Gives each row to the nearest of these centroids, skipping blocks that cannot change."""
        self._rows.keep_copy()
        steps = self._follow(centroids)
        nearest = NearestCentroids(self._rows, centroids)
        old_labels = self.labels.copy()
        if exact:
            self._check_blocks(nearest)
        else:
            self._check_likely_rows(nearest, steps)
        moved = (self.labels != old_labels).nonzero()[0]
        self._moved_since_sorting += len(moved)
        return Moves(moved, old_labels[moved])

    def _check_likely_rows(self, nearest: NearestCentroids, steps: Values) -> None:
        """Compares with all centroids the rows whose runner-up may have caught up."""
        share = LIKELY_PAIR_DRIFT / self._rows.columns**0.5
        closing = np.minimum(steps * (share * self._rows.scale), LONGEST_STEP).astype(np.float32)
        self._row_margins -= closing.take(self.labels) + closing.take(self._runners_up)
        due = (self._row_margins < 0).nonzero()[0]
        everyone = np.arange(len(self._centroids))
        parts = chunks(len(due), min(BLOCK_ROWS, max(len(due) // 2, 64)))
        self._rows.workers.map(lambda part: self._compare(nearest, due[part], everyone), parts)

    def _check_blocks(self, nearest: NearestCentroids) -> None:
        if self._moved_since_sorting > RESORT_SHARE * self._rows.count:
            self._sort_rows()
        due = self._close_margins()
        self.labels[:] = self._proved_labels  # which are right wherever nothing is due

        def check_block(block: int) -> None:
            numbers = self._order[self._blocks[block]]
            due[block, self.labels[numbers]] = True
            candidates = due[block].nonzero()[0]
            self._margins[block, candidates] = self._compare(nearest, numbers, candidates)

        self._rows.workers.map(check_block, np.flatnonzero(due.any(axis=1)).tolist())
        self._proved_labels[:] = self.labels
        self._proved_centroids = self._centroids

    def _compare(self, nearest: NearestCentroids, numbers: Indices, candidates: Indices) -> Values:
        """Labels the numbered rows, and returns each candidate's margin."""
        ranking = nearest.find_among(numbers, candidates)
        self.labels[numbers] = ranking.labels
        self._runners_up[numbers] = ranking.runners_up
        self._row_margins[numbers] = ranking.row_margins
        return ranking.candidate_margins

    def renumber(self, order: Indices) -> None:
        """Cluster `order[0]` becomes the first, and so on."""
        super().renumber(order)
        numbers = np.argsort(order).astype(self.labels.dtype)
        self._proved_labels = numbers.take(self._proved_labels)
        self._runners_up = numbers.take(self._runners_up)
        self._proved_centroids = self._proved_centroids[order]
        self._margins = self._margins[:, order]
        self._unchecked = self._margins <= 0  # a tie may now go the other way

    def _sort_rows(self) -> None:
        self._order = self.labels.argsort(kind="stable").astype(
            np.min_scalar_type(-self._rows.count)
        )
        self._margins = np.zeros((len(self._blocks), len(self._centroids)), np.float32)
        self._unchecked = np.ones(self._margins.shape, bool)
        self._moved_since_sorting = 0

    def _close_margins(self) -> Mask:
        """Takes the centroids' moves off the margins. Returns the pairs to compare, blocks × K."""
        steps = step_lengths(self._proved_centroids, self._centroids) * self._rows.scale
        # Rounded up, so that float32 never makes a move vanish or a margin grow.
        rounded_up = np.clip(steps * (1 + 1e-6), 1 / LONGEST_STEP, LONGEST_STEP)
        steps = np.where(steps > 0, rounded_up, 0).astype(np.float32)
        due, self._unchecked = self._unchecked, np.zeros_like(self._unchecked)
        for batch in chunks(len(self._blocks), BLOCKS_AT_ONCE):
            blocks, margins = self._blocks[batch], self._margins[batch]
            labels = self._proved_labels.take(self._order[blocks[0].start : blocks[-1].stop])
            starts = [block.start - blocks[0].start for block in blocks]
            closing = np.maximum.reduceat(steps.take(labels), starts)[:, None] + steps
            margins *= np.float32(1 - 1e-6)
            margins -= closing
            due[batch] |= (margins <= 0) & (closing > 0)
        return due
