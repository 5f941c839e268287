"""How far rows are from their centroids, and which are unusually far.

Clusters differ in width, so each has its own fence. It goes by quartiles, which the unusual rows
themselves cannot move.
"""

from dataclasses import dataclass

import numpy as np

from wine_tui.arrays import Centroids, Counts, Labels, Values
from wine_tui.engine import Workers, squared_distances, squared_distances_to_own, take_rows
from wine_tui.features.features import Features
from wine_tui.structure.sizes import outlying

FENCE = 3
"""Interquartile ranges above the upper quartile: Tukey's "far out"."""
ROWS_FOR_OWN_FENCE = 10
"""For a cluster to have a fence of its own."""


@dataclass(frozen=True, eq=False)
class Distances:
    """How far the points are from their centroids.

    One entry for each point. Values that were clipped count at their full distance.
    """

    to_centroid: Values
    remoteness: Values
    """The same, but for a cluster of a few outliers: to the nearest centroid of the others."""


@dataclass(frozen=True, eq=False)
class Yardstick:
    """For each cluster of a fitted result: its rows, and how remote a usual row can be."""

    sizes: Counts
    fences: Values


def measure_distances(
    features: Features, centroids: Centroids, labels: Labels, fitted_sizes: Counts, workers: Workers
) -> Distances:
    """The distances of the features' points. `fitted_sizes` tell which clusters are outliers."""
    overshoot = features.space.overshoot(features.columns, features.rows, len(labels), workers)
    squares = squared_distances_to_own(features.points, centroids, labels, workers)
    squares += overshoot
    remoteness = to_centroid = np.sqrt(squares, out=squares)
    few = outlying(fitted_sizes)
    if few.any() and len(far := np.flatnonzero(few[labels])):
        remoteness = to_centroid.copy()
        for rows in np.array_split(far, len(far) // 2000 + 1):
            nearest = squared_distances(take_rows(features.points, rows), centroids[~few]).min(
                axis=1
            )
            remoteness[rows] = np.sqrt(nearest + overshoot[rows])
    return Distances(to_centroid, remoteness)


def find_fences(overall: Values, sampled: Values, labels: Labels, sizes: Counts) -> Values:
    """For each cluster, the remoteness beyond which a row is unusual. A loose cluster gets more.

    `overall` is that of rows from all along the table, and `sampled` that of some rows of every
    cluster, which have these `labels`.
    """
    least = _fence(overall)
    limits = np.full(len(sizes), least)
    for cluster in np.flatnonzero((sizes >= ROWS_FOR_OWN_FENCE) & ~outlying(sizes)):
        limits[cluster] = max(least, _fence(sampled[labels == cluster]))
    return limits


def _fence(values: Values) -> float:
    lower, upper = np.quantile(values, [0.25, 0.75])
    # In many dimensions, and among categories, most rows are equally far.
    typical = upper or float(np.sqrt(np.square(values).mean())) or 1e-9
    return float(max(upper + FENCE * (upper - lower), 1.5 * typical))
