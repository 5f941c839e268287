"""Whether clusters are real: do they come back on other rows, and are there gaps between them?"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from wine_tui.arrays import Centroids, Counts, Indices, Labels, Mask, Matrix, Points, Values
from wine_tui.engine import Workers, assign, count_distinct, quick_fit, squared_distances
from wine_tui.structure.agreement import adjusted_rand, crosstab

FEWEST_SPLITS, MOST_SPLITS = 2, 8
"""Times that the rows are split in two. Each half gets a fit."""
SPLIT_VALUES = 50_000
"""A small table's halves differ more by chance, and cost less, so it is split more often."""
HALF_ROWS = 1000
"""A half has at most this many rows, or `ROWS_PER_CLUSTER` for each cluster if that is more."""
ROWS_PER_CLUSTER = 50
WINDOW = 0.17
"""Half the width of the stretches that are counted, as a share of the way between centroids."""
NEIGHBOURS = 4
VALLEY = 0.6
"""The rows midway, as a share of those at a centroid. An even ring cut in two gives 0.73."""
SURE = 2.4
"""Standard errors by which there must be fewer rows midway."""


@dataclass(frozen=True, eq=False)
class Valleys:
    """For each cluster and one neighbour: the rows midway, and those at the thinner end."""

    middles: Values
    ends: Values
    shares: Values
    """How much of each count is new evidence: two clusters can name the same valley."""

    @property
    def are_deep(self) -> bool:
        """Taken together. The square root of a count has a standard error of a half."""
        fewer = np.sqrt(self.ends @ self.shares) - np.sqrt(self.middles @ self.shares + 0.375)
        return self.ratio < VALLEY and bool(fewer > SURE * np.sqrt(0.5))

    @property
    def are_all_deep(self) -> bool:
        """Each on its own."""
        fewer = np.sqrt(self.ends) - np.sqrt(self.middles + 0.375)
        each = (self.middles < VALLEY * self.ends) & (fewer > SURE * np.sqrt(0.5))
        return len(each) > 0 and bool(each.all())

    @property
    def are_mostly_deep(self) -> bool:
        """For fits on halves, of which one may have gone astray."""
        return bool(np.sum(self.middles < VALLEY * self.ends) >= 0.85 * len(self.ends))

    @property
    def ratio(self) -> float:
        return float(self.middles.sum() / max(self.ends.sum(), 1))


def outlying(sizes: Counts) -> Mask:
    """Clusters that are a few outliers rather than a part of the data."""
    rows = sizes.sum()
    few = sizes <= max(0.01 * rows, min(5, 0.05 * rows))
    return np.asarray(few & (sizes < 0.2 * sizes.mean()))


def refits(points: Points, labels: Labels, k: int, workers: Workers) -> list[Matrix]:
    """For each fit on a random half: K × K counts of the rows' own clusters against its."""
    return [
        crosstab(labels, assign(points, centroids, workers), (k, k))
        for centroids, _ in _half_fits(points, k, workers)
    ]


def stability(counts: list[Matrix]) -> float:
    """From `refits`: 1 if every half finds the same clusters, about 0 if they are chance."""
    return max(float(np.mean([adjusted_rand(each) for each in counts])), 0)


def reliabilities(counts: list[Matrix]) -> Values:
    """From `refits`: for each cluster, its overlap (Jaccard) with its best match, on average."""
    overlaps = [
        (each / np.maximum(each.sum(axis=1, keepdims=True) + each.sum(axis=0) - each, 1)).max(
            axis=1
        )
        for each in counts
    ]
    return np.asarray(np.mean(overlaps, axis=0))


def valleys(points: Points, labels: Labels, centroids: Centroids) -> Valleys:
    """Each cluster's shallowest valley towards a neighbour. Outliers are passed over.

    The shallowest, since an arc of a ring has a gap on one side, but runs on into the next arc.
    """
    sizes = np.bincount(labels, minlength=len(centroids))
    real = np.flatnonzero(~outlying(sizes))
    members = np.split(points[labels.argsort(kind="stable")], np.cumsum(sizes)[:-1])
    nearest = squared_distances(centroids[real]).argsort(axis=1)[
        :, : min(NEIGHBOURS, len(real) - 1)
    ]

    @cache
    def counts(first: int, second: int) -> tuple[int, int]:
        line = centroids[second] - centroids[first]
        # The ends are where these rows are: among many columns, that is short of the centroids.
        near, far = members[first] @ line, members[second] @ line
        along = (np.concatenate([near, far]) - near.mean()) / (far.mean() - near.mean() or 1)
        start, middle, end = (np.count_nonzero(abs(along - at) < WINDOW) for at in (0, 0.5, 1))
        return int(middle), int(min(start, end))

    def shallowness(pair: tuple[int, int]) -> float:
        middle, end = counts(*pair)
        return middle / (end + 1)

    pairs = [
        max(((min(own, other), max(own, other)) for other in others), key=shallowness)
        for own, others in zip(real.tolist(), real[nearest].tolist(), strict=True)
        if others
    ]
    middles, ends = np.array([counts(*pair) for pair in pairs], float).reshape(-1, 2).T
    return Valleys(middles, ends, np.array([1 / pairs.count(pair) for pair in pairs]))


def held_out_valleys(points: Points, k: int, workers: Workers) -> Valleys:
    """Counted on rows that had no say in the centroids: k-means finds chance gaps in any others."""
    found = [
        valleys(points[rest], assign(points[rest], centroids, workers), centroids)
        for centroids, rest in _half_fits(points, k, workers)
    ]
    return Valleys(
        np.concatenate([each.middles for each in found]),
        np.concatenate([each.ends for each in found]),
        np.concatenate([each.shares for each in found]) / _splits(points),  # each has every row
    )


def _splits(points: Points) -> int:
    return min(max(SPLIT_VALUES // points.size, FEWEST_SPLITS), MOST_SPLITS)


def _half_fits(points: Points, k: int, workers: Workers) -> Iterator[tuple[Centroids, Indices]]:
    """Each half's centroids, with the rows of the other half."""
    rng = np.random.default_rng(0)
    for _ in range(_splits(points)):
        first, second = np.array_split(rng.permutation(len(points)), 2)
        for own, rest in ((first, second), (second, first)):
            half = points[own[: max(HALF_ROWS, ROWS_PER_CLUSTER * k)]]
            yield quick_fit(half, count_distinct(half, k), workers).centroids, rest
