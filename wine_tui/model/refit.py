"""Fitting again from an earlier result, and whether its names still hold afterwards.

A refit hands on names by cluster number. If a unit has changed or a group has gone, k-means still
converges, but to clusters that the names no longer describe. So a name is trusted only if the
earlier result would itself give it to most of the new cluster's rows.
"""

from dataclasses import dataclass

import numpy as np

from wine_tui.arrays import Centroids, Counts, Labels, Values
from wine_tui.describing.centres import mean_points, means
from wine_tui.describing.clusters import Clusters
from wine_tui.engine import Workers, squared_distances, squared_distances_to_own
from wine_tui.features.features import Features
from wine_tui.model.model import row_labels

LEAST_RECOGNISED = 0.5


@dataclass(frozen=True, eq=False)
class Refit:
    """A fit beside the result that it started from. Arrays have an entry for each cluster."""

    movements: Values
    """How far the centroid is from the earlier one, in spreads of its cluster."""
    recognised: Values
    """The share of its rows that look like those of the earlier cluster of that number."""

    @property
    def doubtful(self) -> list[int]:
        """The clusters whose earlier number and name cannot be trusted."""
        return [int(cluster) for cluster in np.flatnonzero(self.recognised <= LEAST_RECOGNISED)]


def carried_centroids(applied: Clusters, features: Features) -> Centroids:
    """K starting centroids among `features`, given the same rows in the earlier clusters.

    The columns are scaled afresh, so each earlier cluster is carried over by its rows.
    """
    labels = features.of_points(row_labels(applied))
    centroids = mean_points(features.points, labels, applied.fit.sizes)
    # A cluster that has no rows now is put out of reach, so the engine restarts it at a far row.
    return np.where(np.isnan(centroids), 1e3 * (1 + np.nanmax(np.abs(centroids))), centroids)


def compare_fits(applied: Clusters, labels: Labels, sizes: Counts, workers: Workers) -> Refit:
    """How far a fit's clusters have moved from the earlier ones, and how alike they are.

    `labels` and `sizes` are the new fit's; `applied` has its rows in the earlier clusters.
    """
    points, before = applied.features.points, applied.fit.centroids
    now = mean_points(points, labels, sizes)
    spreads = np.sqrt(means(squared_distances_to_own(points, now, labels, workers), labels, sizes))
    moved = np.linalg.norm(now - before, axis=1) / np.where(spreads > 0, spreads, 1)

    # A tight cluster can move many spreads and be unmistakable, if no other is anywhere near.
    halfway = np.sqrt(squared_distances(before).min(axis=1)) / 2
    reach = np.maximum(applied.fences, halfway)
    recognised = (applied.fit.labels == labels) & (applied.distances.to_centroid <= reach[labels])
    shares = np.bincount(labels[recognised], minlength=len(sizes)) / np.maximum(sizes, 1)
    return Refit(np.nan_to_num(moved), shares)
