"""Whether clusters are real: do they come back on other rows, and are there gaps between them?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wine_tui.analysis.agreement import adjusted_rand, crosstab
from wine_tui.arrays import Centroids, Counts, Indices, Labels, Mask, Matrix, Points, Values
from wine_tui.engine import Workers, assign, count_distinct, quick_fit, squared_distances

SPLITS = 2
"""Times that the rows are split in two. Each half gets a fit."""
HALF_ROWS = 1000
"""A half has at most this many rows, or `ROWS_PER_CLUSTER` for each cluster if that is more."""
ROWS_PER_CLUSTER = 50
WINDOW = 0.17
"""Half the width of the stretches that are counted, as a share of the way between centroids."""
VALLEY = 0.65
"""The rows midway, as a share of those at a centroid. An even ring cut in two gives 0.73."""
SURE = 2.3
"""Standard errors by which a valley must be deeper than that."""


@dataclass(frozen=True, eq=False)
class Valleys:
    """For each pair of neighbouring clusters: the rows midway, and those at the thinner end."""

    middles: Values
    ends: Values

    @property
    def are_deep(self) -> bool:
        """Taken together."""
        return bool(_is_deep(self.middles.sum(), self.ends.sum()))

    @property
    def are_all_deep(self) -> bool:
        return self.are_deep and bool((self.middles < VALLEY / 2 * self.ends).all())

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
    """Along the lines that join the centroids into a shortest tree. Outliers are passed over."""
    real = np.flatnonzero(~outlying(np.bincount(labels, minlength=len(centroids))))
    middles, ends = [], []
    for first, second in real[_shortest_tree(centroids[real])]:
        line = centroids[second] - centroids[first]
        pair = points[(labels == first) | (labels == second)]
        along = (pair - centroids[first]) @ line / (line @ line or 1)
        start, middle, end = (np.count_nonzero(abs(along - at) < WINDOW) for at in (0, 0.5, 1))
        middles.append(middle)
        ends.append(min(start, end))
    return Valleys(np.array(middles, float), np.array(ends, float))


def held_out_valleys(points: Points, k: int, workers: Workers) -> Valleys:
    """Counted on rows that had no say in the centroids: k-means finds chance gaps in any others."""
    found = [
        valleys(points[rest], assign(points[rest], centroids, workers), centroids)
        for centroids, rest in _half_fits(points, k, workers)
    ]
    # Each row has been held out once for each split.
    middles = np.concatenate([each.middles for each in found]) / SPLITS
    return Valleys(middles, np.concatenate([each.ends for each in found]) / SPLITS)


def _half_fits(points: Points, k: int, workers: Workers) -> Iterator[tuple[Centroids, Indices]]:
    """Each half's centroids, with the rows of the other half."""
    rng = np.random.default_rng(0)
    for _ in range(SPLITS):
        first, second = np.array_split(rng.permutation(len(points)), 2)
        for own, rest in ((first, second), (second, first)):
            half = points[own[: max(HALF_ROWS, ROWS_PER_CLUSTER * k)]]
            yield quick_fit(half, count_distinct(half, k), workers).centroids, rest


def _is_deep(middle: float, end: float) -> bool:
    """Square roots of counts have a standard error of a half."""
    error = 0.5 * np.sqrt(1 + VALLEY)
    return bool(np.sqrt(VALLEY * end) - np.sqrt(middle + 0.375) > SURE * error)


def _shortest_tree(centroids: Centroids) -> Indices:
    """Prim's minimum spanning tree, as K - 1 rows of two centroids' numbers."""
    distances = squared_distances(centroids)
    joined = np.arange(len(centroids)) == 0
    nearest, shortest = np.zeros(len(centroids), np.intp), distances[0].copy()
    edges = []
    for _ in range(len(centroids) - 1):
        new = np.flatnonzero(~joined)[shortest[~joined].argmin()]
        edges.append((nearest[new], new))
        joined[new] = True
        nearer = distances[new] < shortest
        nearest[nearer], shortest[nearer] = new, distances[new, nearer]
    return np.array(edges, np.intp).reshape(-1, 2)
