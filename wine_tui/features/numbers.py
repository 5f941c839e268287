"""Putting columns on one footing, in a way that can be stored and applied to other rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from wine_tui.arrays import Array

SKEWED = 1.0
SKEW_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Scaling:
    """Each column becomes (x - offset) / divisor, with x its logarithm where it has a shift."""

    method: str
    offsets: Array
    divisors: Array
    log_shifts: Array
    """Added before the logarithm; 0 for a column that is not logged."""

    @classmethod
    def neutral(cls, method: str, columns: int) -> "Scaling":
        return cls(method, np.zeros(columns), np.ones(columns), np.zeros(columns))

    def apply(self, block: Array) -> Array:
        """Scales float64 rows in place. The same row always gives the same bits."""
        if self.method == "unit":
            reach = np.abs(block).max(axis=1, keepdims=True)
            block /= np.where(reach > 0, reach, 1)
            block /= np.maximum(np.sqrt(np.square(block).sum(axis=1, keepdims=True)), 1)
        elif self.method != "none":
            _take_logs(block, self.log_shifts)
            block -= self.offsets
            block /= self.divisors
        return block

    def restore(self, values: Array, columns: int | slice = slice(None)) -> Array:
        """Back to the file's units. Under `unit` the length is lost, and only direction is left."""
        values, shifts = (
            values * self.divisors[columns] + self.offsets[columns],
            self.log_shifts[columns],
        )
        return np.where(shifts > 0, np.exp(np.where(shifts > 0, values, 0)) - shifts, values)


def fit(method: str, points: Array, low: Array, blocks: Callable[[], Iterator[Array]]) -> Scaling:
    """`blocks` gives the rows of `points` a few at a time."""
    scaling = Scaling.neutral(method, points.shape[1])
    if method in ("none", "unit"):
        return scaling
    shifts = log_shifts(points, low) if method == "log" else scaling.log_shifts

    def logged() -> Iterator[Array]:
        return (_take_logs(block.copy(), shifts) if shifts.any() else block for block in blocks())

    # Measured from the first row, a constant column has a deviation of exactly 0.
    origin = next(logged())[0].copy()
    means = origin + sum(np.einsum("ij->j", block - origin) for block in logged()) / len(points)
    gaps = (block - means for block in logged())
    deviations = np.sqrt(sum(np.einsum("ij,ij->j", gap, gap) for gap in gaps) / len(points))
    return Scaling(method, means, np.where(deviations > 0, deviations, 1), shifts)


def log_shifts(points: Array, low: Array) -> Array:
    """For skewed columns with no negatives: 1, or less for values that 1 would swamp."""
    shifts = np.zeros(points.shape[1])
    eligible = np.flatnonzero(low >= 0)
    rows = max(min(SKEW_ROWS, 2_000_000 // max(len(eligible), 1)), 200)
    sample = points[:: len(points) // rows or 1][:, eligible].astype(np.float64)
    gaps = sample - sample.mean(axis=0)
    with np.errstate(all="ignore"):
        squares = gaps * gaps
        skewed = (squares * gaps).mean(axis=0) / squares.mean(axis=0) ** 1.5 > SKEWED
    positive = np.where(sample > 0, sample, np.inf)
    mostly_small = 2 * (positive < 1).sum(axis=0) > (sample > 0).sum(axis=0)
    # A logarithm does nothing for a column of two values.
    skewed &= positive.min(axis=0) < sample.max(axis=0)
    shifts[eligible] = np.where(skewed, np.where(mostly_small, positive.min(axis=0), 1), 0)
    return shifts


def _take_logs(block: Array, shifts: Array) -> Array:
    """A later file may have negatives where the first had none; they count as 0."""
    if (logged := shifts > 0).any():
        block[:, logged] = np.log(np.maximum(block[:, logged], 0) + shifts[logged])
    return block
