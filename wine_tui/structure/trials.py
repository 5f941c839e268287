"""Clusterings of one sample at any K, and the tests of them. Each is worked out once.

Two things are asked of a K. Is it stable: does a random half of the rows give the same clusters?
And are its clusters separate: do rows that had no say in the centroids thin out between them?
"""

from collections.abc import Sequence

import numpy as np

from wine_tui.arrays import Centroids, Indices, Matrix, Points
from wine_tui.engine import Fit, Workers, assign, count_distinct, quick_fit
from wine_tui.structure.agreement import adjusted_rand, crosstab
from wine_tui.structure.evidence import each_of, half_fits
from wine_tui.structure.sizes import ENOUGH_ROWS, FEW_CLUSTERS, ROWS_PER_CLUSTER
from wine_tui.structure.valleys import Valleys

STABLE = 0.75
"""The adjusted Rand index between the clusters of all rows and those of a half."""


class Trials:
    """`points` are a shuffled sample, and `blurred` the same rows without their steps and piles."""

    def __init__(self, points: Points, blurred: Points, workers: Workers) -> None:
        self.points, self.blurred, self.workers = points, blurred, workers
        self.fits: dict[int, Fit] = {}
        """By K. A caller may put its own here, to have that tested."""
        self._halves: dict[int, list[tuple[Centroids, Indices]]] = {}
        self._refits: dict[int, list[Matrix]] = {}

    def most_clusters(self, wanted: int) -> int:
        """The largest K up to `wanted` that the rows can support; 3 for even a tiny table."""
        rows = len(self.points)
        by_rows = max(rows // ROWS_PER_CLUSTER, min(rows // 3, 3), 1)
        return count_distinct(self.points, min(wanted, by_rows))

    def fit(self, k: int) -> Fit:
        """The clustering of the whole sample. K must be possible."""
        if k not in self.fits:
            self.fits[k] = quick_fit(self.points, k, self.workers)
        return self.fits[k]

    def fit_each(self, ks: Sequence[int]) -> None:
        """Makes those fits now, on several cores where that pays."""
        each_of(self.fit, ks, self.points, self.workers)

    def stability(self, k: int) -> float:
        """1 if every half finds the same clusters, and about 0 if they are chance."""
        return max(float(np.mean([*map(adjusted_rand, self.refits(k))])), 0)

    def refits(self, k: int) -> list[Matrix]:
        """For each half: K × K counts of the rows' own clusters against those that it gives."""
        if k not in self._refits:
            halves = self._halves[k] = half_fits(self.points, k, self.workers)
            labels = (assign(self.points, centroids, self.workers) for centroids, _ in halves)
            self._refits[k] = [crosstab(self.fit(k).labels, each, (k, k)) for each in labels]
        return self._refits[k]

    def valleys(self, k: int) -> Valleys:
        """Those of the whole sample's fit. k-means seeks out thin places, so they flatter it."""
        return self._valleys(self.blurred, self.fit(k).centroids)

    def are_separate(self, k: int) -> bool:
        """Whether the clusters are stable, and have deep valleys also among held-out rows."""
        if not self.valleys(k).are_deep or self.stability(k) < STABLE:
            return False
        return self.held_out_valleys(k).are_deep

    def held_out_valleys(self, k: int) -> Valleys:
        """Those of each half's centroids, among the rows of the other half."""
        self.refits(k)
        found = [
            self._valleys(self.blurred[rest], centroids) for centroids, rest in self._halves[k]
        ]
        return Valleys.pooled(found, repeats=len(found) // 2)

    def separate_groups(self, least: int = 1) -> int:
        """The most clusters, at any small K that is separate, that have a valley on every side.

        It is 0 if they are fewer than `least`, which saves trying the K that are too small.
        """
        most = self.most_clusters(min(FEW_CLUSTERS, 2 * len(self.points) // ENOUGH_ROWS))
        found = {k: self.valleys(k) for k in range(max(least, 2), most + 1)}
        counts = {
            k: each.deep_ones
            for k, each in found.items()
            if each.are_deep and each.deep_ones >= least
        }
        by_count = sorted(counts, key=lambda k: -counts[k])
        return next((counts[k] for k in by_count if self.are_separate(k)), 0)

    def _valleys(self, rows: Points, centroids: Centroids) -> Valleys:
        return Valleys.between(rows, assign(rows, centroids, self.workers), centroids)
