"""Whether clusters are found again on other rows: fits of random halves, and their overlaps."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from wine_tui.arrays import Centroids, Indices, Labels, Matrix, Points, Values
from wine_tui.engine import Workers, assign, count_distinct, quick_fit
from wine_tui.structure.agreement import crosstab
from wine_tui.structure.sizes import ENOUGH_ROWS, PROBED_ROWS

Item = TypeVar("Item")
Done = TypeVar("Done")

SHARED_VALUES = 200_000
SPLITS = 3
"""Times that the rows are split in two. Each half gets a fit."""


class HalfFit(NamedTuple):
    """The centroids of a random half of the rows, and the rows of the other half."""

    centroids: Centroids
    held_out: Indices


def each_of(
    work: Callable[[Item], Done], items: Sequence[Item], points: Points, workers: Workers
) -> list[Done]:
    """Does the work on each item: side by side, unless the points are too few for that to pay."""
    return workers.map(work, items) if points.size > SHARED_VALUES else [*map(work, items)]


def half_fits(points: Points, k: int, workers: Workers) -> list[HalfFit]:
    """A fit of each half, for a few random splits of the points."""
    rng = np.random.default_rng(0)
    splits = [np.array_split(rng.permutation(len(points)), 2) for _ in range(SPLITS)]

    def fitted(parts: list[Indices]) -> HalfFit:
        half = points[parts[0][: max(PROBED_ROWS, 2 * ENOUGH_ROWS * k)]]
        return HalfFit(quick_fit(half, count_distinct(half, k), workers).centroids, parts[1])

    return each_of(fitted, [parts[::way] for parts in splits for way in (1, -1)], points, workers)


def refits(
    points: Points, labels: Labels, k: int, halves: list[HalfFit], workers: Workers
) -> list[Matrix]:
    """For each half: K × K counts of the rows' own clusters against those that it gives them."""
    return [crosstab(labels, assign(points, half.centroids, workers), (k, k)) for half in halves]


def stabilities(counts: list[Matrix]) -> Values:
    """From `refits`: for each cluster, its overlap (Jaccard) with its best match, on average."""
    unions = (each.sum(axis=1, keepdims=True) + each.sum(axis=0) - each for each in counts)
    overlaps = [each / np.maximum(union, 1) for each, union in zip(counts, unions, strict=True)]
    return np.asarray(np.max(overlaps, axis=2).mean(axis=0))
