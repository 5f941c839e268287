"""The caller's points, and their float32 form that the matrix products read."""

from typing import Literal

import numpy as np

from wine_tui.arrays import Centroids, Indices, Labels, Matrix, Points, Values
from wine_tui.engine.kernels.blocks import (
    BLOCK_VALUES,
    NARROW,
    blocks_of,
    chunks,
    gather,
    squared_lengths,
    take_rows,
)
from wine_tui.engine.kernels.checks import check_range
from wine_tui.engine.kernels.workers import Workers
from wine_tui.errors import DataError
from wine_tui.limits import LARGEST

FARTHEST = 1e13
"""A vector longer than this is beyond what float32 is trusted with."""
UNTRUSTED = 1e37
"""The squared length given to such a row. Its error bound then sends it to float64."""


class PaddedRows:
    """The rows in the form that turns distances into one matrix product.

    A padded row is [x, 1, |x|²], with x centred and scaled. Blocks hold them as columns.
    """

    def __init__(self, points: Points, workers: Workers) -> None:
        self.points = points
        self.workers = workers
        self.count, self.columns = points.shape
        self.block = max(BLOCK_VALUES // (self.columns + 2), 16)
        few = self.as_float64(slice(None, None, max(self.count // min(self.block, 64), 1)))
        check_range(few)
        # A median is one of the values, so outliers cost the other rows no precision.
        self.centre = np.sort(few, axis=0)[len(few) // 2].copy()
        reach = float(np.abs(few - self.centre).max()) or self._reach()
        if 0 < reach < 1 / LARGEST:
            raise DataError(f"points differ by under {1 / LARGEST:g}, too little to square")
        self.scale = 1.0 if 1e-4 < reach < 1e8 else 2.0 ** -int(np.frexp(reach)[1])
        self.typical_length = float(np.square(self.shifted(few)).sum()) / len(few)
        self._as_it_is = self.scale == 1 and self.centre @ self.centre < self.typical_length / 4
        if self._as_it_is:
            self.centre[:] = 0
        self._copy: Matrix | None = None
        self._order: Literal["C", "F"] = "C" if self.columns <= NARROW else "F"

    def as_float64(self, which: Indices | slice) -> Points:
        """Those of the caller's rows as float64, in the caller's own units."""
        return take_rows(self.points, which)

    def shifted(self, vectors: Points) -> Points:
        """The caller's vectors, centred and scaled as the padded rows are, in float64."""
        return np.asarray((vectors - self.centre) * self.scale)

    def unshifted(self, vectors: Points) -> Points:
        """Centred and scaled vectors, back in the caller's units."""
        return np.asarray(vectors / np.float64(self.scale) + self.centre)

    def padded(self, which: Indices | slice) -> Matrix:
        """The padded form of these rows: (columns + 2) × rows, float32."""
        if self._copy is None:
            source = take_rows(self.points, which, None)
            return self._pad(source, self._empty(len(source)))
        if isinstance(which, slice):
            return self._copy[:, which]
        if self._order == "C":
            return gather(self._copy, which, axis=1)
        return self._copy.T.take(which, axis=0).T

    def keep_copy(self) -> None:
        """Pad every row once. A run that reads them only once is quicker without."""
        if self._copy is None:
            copy = self._empty(self.count)
            parts = chunks(self.count, 2 * self.block)
            self.workers.map(lambda part: self._pad(self.points[part], copy[:, part]), parts)
            self._copy = copy

    def distances(self, centroids: Centroids, labels: Labels | None = None) -> Values:
        """Float64 squared distance from each row to its centroid (the first, without labels)."""
        return squared_distances_to_own(self.points, centroids, labels, self.workers)

    def _empty(self, count: int) -> Matrix:
        return np.empty((self.columns + 2, count), np.float32, self._order)

    def _pad(self, source: Points, padded: Matrix) -> Matrix:
        vectors, lengths = padded[:-2], padded[-1]
        with np.errstate(all="ignore"):  # NaN and overflow show in the lengths
            for part in chunks(len(source), self.block):
                self._shift(source[part], vectors[:, part])
            np.einsum("ij,ij->j", vectors, vectors, out=lengths)
        padded[-2] = 1
        if not lengths.max() < FARTHEST**2:
            check_range(source)
            untrusted = ~(lengths < FARTHEST**2)
            vectors[:, untrusted] = 0
            lengths[untrusted] = UNTRUSTED
        return padded

    def _shift(self, source: Points, vectors: Matrix) -> None:
        if self._as_it_is:
            vectors[...] = source.T
        elif self.scale != 1:
            vectors[...] = self.shifted(source).T
        else:
            centre = self.centre.astype(np.float32) if source.dtype == np.float32 else self.centre
            np.subtract(source.T, centre[:, None], out=vectors, order=self._order)

    def _reach(self) -> float:
        """How far any value is from the centre."""

        def reach(part: slice) -> float:
            values = self.as_float64(part)
            check_range(values)
            return float(np.abs(values - self.centre).max())

        return max(self.workers.map(reach, chunks(self.count, self.block)))


def squared_distances_to_own(
    points: Points, centroids: Centroids, labels: Labels | None, workers: Workers
) -> Values:
    """Float64 squared distance from each row to its centroid (the first, without labels)."""
    distances = np.empty(len(points))

    def measure(part: slice) -> None:
        if labels is None:
            offsets = take_rows(points, part) - centroids[0]
        else:
            offsets = np.asarray(centroids.take(labels[part], axis=0), np.float64)
            offsets -= points[part]
        distances[part] = squared_lengths(offsets)

    workers.map(measure, blocks_of(*points.shape))
    return distances
