"""The one transform that every number gets: the mean of its standard score and of its rank.

Standard scores let a few giants decide the clusters, and ranks forget how far apart values are.
Their mean keeps the valleys of a column and shortens its tails, with no decision about skew.

Ranks are read off a few evenly spaced knots, after the line of values is squeezed into (-1, 1).
That takes no search, so all columns are fitted and transformed as one block. Here a block is
columns × rows.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wine_tui.arrays import Indices, Matrix
from wine_tui.engine import blocks_of
from wine_tui.structure.sizes import ENOUGH_ROWS, RARE

CLIPPED_AT = 3.0
"""Standard deviations."""
WIDEST = 7.0
"""The most deviations that a column may span, so that a rare 1 among 0s takes no cluster."""
TWO_VALUES_VARIANCE = 0.4
"""For yes/no columns and categories, where a number has 1. One cut removes all the variance of a
yes/no column but under two thirds of a number's, so at 1 it would outvote the measurements."""
KNOTS = 25
UNBOUNDED = 1e30
"""As far out as a score can lie, which keeps it within float32."""


@dataclass(frozen=True, eq=False)
class StandardScores:
    """x becomes (x - centre) / deviation, clipped to low and high. Each is columns × 1."""

    centres: Matrix
    deviations: Matrix
    lows: Matrix
    highs: Matrix

    @classmethod
    def fit(cls, values: Matrix) -> "StandardScores":
        """Fits each column of the block, without the few values at each end.

        Those may be typing errors.
        """
        ordered = np.sort(values, axis=1)
        counts = np.count_nonzero(ordered == ordered, axis=1, keepdims=True)
        few = np.maximum(RARE * counts, np.minimum(2 * counts // ENOUGH_ROWS, 2)).astype(np.intp)
        least, most = (np.take_along_axis(ordered, at, 1) for at in (few * 0, counts - 1))
        low, high = (np.take_along_axis(ordered, at, 1) for at in (few, counts - 1 - few))
        rare = low == high  # the few are all that differs
        low, high = np.where(rare, least, low), np.where(rare, most, high)
        centres, deviations = means_and_deviations(np.clip(ordered, low, high, out=ordered))
        deviations = np.maximum(deviations, (high - low) / WIDEST)
        deviations = np.where(deviations > 0, deviations, 1)
        lows = np.fmin((low - centres) / deviations, -CLIPPED_AT)
        return cls(centres, deviations, lows, np.fmax((high - centres) / deviations, CLIPPED_AT))

    def of(self, values: Matrix) -> Matrix:
        """The scores of a block, not yet clipped.

        It changes `values`, which are float64 so that no digit is lost.
        """
        values -= self.centres
        values /= self.deviations
        return np.clip(values, -UNBOUNDED, UNBOUNDED, out=np.empty_like(values, np.float32))

    def clipped(self, scores: Matrix) -> Matrix:
        """A copy of the scores, with each clipped to its column's bounds."""
        return np.asarray(np.clip(scores, self.lows, self.highs, dtype=np.float32))


@dataclass(frozen=True, eq=False)
class Ranks:
    """Smooth ranks of standard scores. Half of a column's knots lie within middle ± reach."""

    middles: Matrix
    reaches: Matrix
    heights: Matrix
    """Columns × knots."""

    @classmethod
    def fit(cls, scores: Matrix) -> "Ranks":
        """Fits a curve to each column. Heights run from 0 to 1; ties get their mean rank."""
        ordered = np.sort(scores, axis=1)
        counts = np.count_nonzero(ordered == ordered, axis=1, keepdims=True)
        low, middles, high = (
            np.nan_to_num(np.take_along_axis(ordered, counts * share // 8, 1))
            for share in (1, 4, 7)
        )
        reaches = np.where(high > low, (high - low) / 2, 1)
        knots, beyond = _places(scores, middles, reaches, KNOTS)
        # Each value is shared between the knots on both sides of it.
        size, present = len(scores) * KNOTS, (scores == scores).ravel()
        passed = np.bincount(knots.ravel(), np.where(present, beyond.ravel(), 0), size)
        masses = np.bincount(knots.ravel(), present, size) - passed + np.roll(passed, 1)
        masses = masses.reshape(-1, KNOTS) / np.maximum(counts, 1)
        return cls(middles, reaches, masses.cumsum(axis=1) - masses / 2)

    def of(self, scores: Matrix) -> Matrix:
        """The height at each score; NaN where that is missing."""
        heights, rises = self._tables
        found = np.empty(scores.shape, np.float32)
        for part in blocks_of(len(scores), 4 * scores.shape[1] + 1):  # a few columns at a time
            middles, reaches = self.middles[part], self.reaches[part]
            knots, beyond = _places(scores[part], middles, reaches, heights.shape[1])
            beyond *= rises[part].take(knots, mode="clip")
            np.add(beyond, heights[part].take(knots, mode="clip"), out=found[part])
        return found

    @cached_property
    def _tables(self) -> tuple[Matrix, Matrix]:
        heights = self.heights.astype(np.float32)
        return heights, np.diff(heights, append=heights[:, -1:])


def _places(scores: Matrix, middles: Matrix, reaches: Matrix, count: int) -> tuple[Indices, Matrix]:
    """The knot below each score, numbered through all columns, and how far beyond it that is."""
    places = np.subtract(scores, middles, dtype=np.float32)
    spans = np.abs(places)
    spans += reaches.astype(np.float32)
    places /= spans
    places *= np.float32((count - 1) / 2 * (1 - 1e-6))
    places += np.float32((count - 1) / 2)
    whole = np.floor(places, out=spans)
    np.copyto(whole, 0, where=np.isnan(whole))
    places -= whole
    knots = whole.astype(np.intp)
    knots += np.arange(0, len(scores) * count, count)[:, None]
    return knots, places


def means_and_deviations(values: Matrix) -> tuple[Matrix, Matrix]:
    """Each column's mean and standard deviation, as columns × 1; 0 where it has no values."""
    present = values == values
    counts = np.maximum(np.count_nonzero(present, axis=1, keepdims=True), 1)
    known = np.where(present, values, 0)
    means = known.sum(axis=1, keepdims=True, dtype=np.float64) / counts
    known -= means
    known *= present
    return means, np.sqrt(np.vecdot(known, known)[:, None] / counts)
