"""Clusterings of one sample at any K, and the tests of them. Each is worked out once.

Two things are asked of a K. Is it stable: does a random half of the rows give the same clusters?
And are its clusters separate: do rows that had no say in the centroids thin out between them?
"""

from collections.abc import Sequence

import numpy as np

from wine_tui.arrays import Centroids, Matrix, Points
from wine_tui.engine import Fit, Workers, assign, count_distinct, quick_fit
from wine_tui.structure.agreement import adjusted_rand
from wine_tui.structure.sizes import ENOUGH_ROWS, FEW_CLUSTERS, ROWS_PER_CLUSTER
from wine_tui.structure.stability import HalfFit, each_of, half_fits, refits
from wine_tui.structure.valleys import Valleys

STABLE = 0.75
"""The adjusted Rand index between the clusters of all rows and those of a half."""


class Trials:
    """Fits of one sample and of its halves, for any K, and the tests that they allow.

    `points` are a shuffled sample, and `blurred` the same rows without their steps and piles.
    """

    def __init__(self, points: Points, blurred: Points, workers: Workers) -> None:
        self.points, self.blurred, self.workers = points, blurred, workers
        self._fits: dict[int, Fit] = {}
        self._valleys: dict[int, Valleys] = {}
        self._halves: dict[int, list[HalfFit]] = {}
        self._refits: dict[int, list[Matrix]] = {}

    def most_clusters(self, wanted: int) -> int:
        """The largest K up to `wanted` that the rows can support; 3 for even a tiny table."""
        rows = len(self.points)
        by_rows = max(rows // ROWS_PER_CLUSTER, min(rows // 3, 3), 1)
        return count_distinct(self.points, min(wanted, by_rows))

    def fit(self, k: int) -> Fit:
        """The clustering of the whole sample. K must be possible."""
        if k not in self._fits:
            self._fits[k] = quick_fit(self.points, k, self.workers)
        return self._fits[k]

    def adopt(self, fit: Fit) -> None:
        """Takes a caller's own clustering of the sample as the one to test for its K."""
        k = len(fit.centroids)
        self._fits[k] = fit
        self._valleys.pop(k, None)

    def fit_each(self, ks: Sequence[int]) -> None:
        """Makes those fits now, on several cores where that pays."""
        each_of(self.fit, ks, self.points, self.workers)

    def stability(self, k: int) -> float:
        """How well halves find the clusters again: 1 if all do, and about 0 for chance."""
        return max(float(np.mean([*map(adjusted_rand, self.refits(k))])), 0)

    def refits(self, k: int) -> list[Matrix]:
        """For each half: K × K counts of the rows' own clusters against those that it gives."""
        if k not in self._refits:
            halves = self._halves[k] = half_fits(self.points, k, self.workers)
            self._refits[k] = refits(self.points, self.fit(k).labels, k, halves, self.workers)
        return self._refits[k]

    def valleys(self, k: int) -> Valleys:
        """The valleys of the whole sample's fit. k-means seeks thin places, so they flatter it."""
        if k not in self._valleys:
            self._valleys[k] = self._between(self.blurred, self.fit(k).centroids)
        return self._valleys[k]

    def are_separate(self, k: int) -> bool:
        """Whether the clusters are stable, and have deep valleys also among held-out rows."""
        if not self.valleys(k).are_deep or self.stability(k) < STABLE:
            return False
        return self.held_out_valleys(k).are_deep

    def held_out_valleys(self, k: int) -> Valleys:
        """The valleys between each half's centroids, among the rows of the other half."""
        self.refits(k)
        found = [
            self._between(self.blurred[rest], centroids) for centroids, rest in self._halves[k]
        ]
        return Valleys.pooled(found, repeats=len(found) // 2)

    def separate_groups(self, least: int = 1) -> int:
        """The most clusters, at any small K that is separate, that have a valley on every side.

        It is 0 if they are fewer than `least`, which saves trying the K that are too small.
        """
        most = self.most_clusters(min(FEW_CLUSTERS, 2 * len(self.points) // ENOUGH_ROWS))
        for count in range(most, least - 1, -1):
            for k in range(max(count, 2), most + 1):
                if self.valleys(k).deep_ones == count and self.are_separate(k):
                    return count
        return 0

    def _between(self, rows: Points, centroids: Centroids) -> Valleys:
        return Valleys.between(rows, assign(rows, centroids, self.workers), centroids)
