"""Whether clusters are found again on other rows, and which are only a few outliers."""

from collections.abc import Iterator

import numpy as np

from wine_tui.arrays import Centroids, Counts, Indices, Labels, Mask, Matrix, Points, Values
from wine_tui.engine import Workers, assign, count_distinct, quick_fit
from wine_tui.structure.agreement import crosstab
from wine_tui.structure.sizes import (
    ENOUGH_ROWS,
    PROBED_ROWS,
    RARE,
    ROWS_PER_CLUSTER,
)

SPLITS = 3
"""Times that the rows are split in two. Each half gets a fit."""


def outlying(sizes: Counts) -> Mask:
    """Clusters that are a few outliers rather than a part of the data."""
    few = sizes <= max(RARE * sizes.sum(), ROWS_PER_CLUSTER)
    return np.asarray(few & (ROWS_PER_CLUSTER * sizes < sizes.mean()))


def half_fits(points: Points, k: int, workers: Workers) -> Iterator[tuple[Centroids, Indices]]:
    """The centroids of each random half, with the rows of the other half."""
    rng = np.random.default_rng(0)
    for _ in range(SPLITS):
        first, second = np.array_split(rng.permutation(len(points)), 2)
        for own, rest in ((first, second), (second, first)):
            half = points[own[: max(PROBED_ROWS, 2 * ENOUGH_ROWS * k)]]
            yield quick_fit(half, count_distinct(half, k), workers).centroids, rest


def refits(points: Points, labels: Labels, k: int, workers: Workers) -> list[Matrix]:
    """For each fit on a random half: K × K counts of the rows' own clusters against its."""
    return [
        crosstab(labels, assign(points, centroids, workers), (k, k))
        for centroids, _ in half_fits(points, k, workers)
    ]


def reliabilities(counts: list[Matrix]) -> Values:
    """From `refits`: for each cluster, its overlap (Jaccard) with its best match, on average."""
    unions = (each.sum(axis=1, keepdims=True) + each.sum(axis=0) - each for each in counts)
    overlaps = [each / np.maximum(union, 1) for each, union in zip(counts, unions, strict=True)]
    return np.asarray(np.max(overlaps, axis=2).mean(axis=0))
