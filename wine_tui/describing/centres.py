"""Each cluster's centre in the file's own terms: plain means, and commonest values.

A centroid lies among transformed columns, so turned back it is no mean that a user could check.
The centres are therefore taken from the rows, unless the transform is linear.
"""

import math
from collections.abc import Sequence

import numpy as np

from wine_tui.arrays import Centroids, Counts, Indices, Labels, Points, Values
from wine_tui.describing.sums import Sums
from wine_tui.engine import Fit, blocks_of
from wine_tui.features.encoders.base import Cell
from wine_tui.features.encoders.place import within_half_turn
from wine_tui.features.features import Features
from wine_tui.features.selection import Treatment
from wine_tui.table.columns import CategoryColumn, NumberColumn
from wine_tui.table.vector_column import VectorColumn


def centres(features: Features, fit: Fit, sums: Sums) -> dict[str, Sequence[Cell]]:
    """By clustered column, a value for each cluster; None where its rows have none."""
    space, columns = features.space, features.columns
    if space.is_linear and fit.converged:
        if not any(column.missing for column in columns.values()):
            return space.decode(fit.centroids)
    numbers = {name: each for name, each in columns.items() if isinstance(each, NumberColumn)}
    plain_means = dict(zip(numbers, sums.means(list(numbers.values())).tolist(), strict=True))
    places = [each.name for each in space.inputs if each.treatment is Treatment.PLACE]
    for name in places[1:]:
        longitudes = features.of_points(numbers[name].values)
        plain_means[name] = _mean_longitudes(longitudes, fit.labels, fit.sizes).tolist()
    found: dict[str, Sequence[Cell]] = {}
    for name, column in columns.items():
        if name in plain_means:
            found[name] = [None if math.isnan(mean) else mean for mean in plain_means[name]]
        elif isinstance(column, VectorColumn):
            found[name] = _mean_vectors(column, features, fit)
        else:
            found[name] = _commonest(column.as_categories(), sums)
    return found


def means(values: Values, labels: Labels, sizes: Counts) -> Values:
    """The mean of each cluster's values, without the missing ones; NaN where there are none."""
    missing = np.isnan(values)
    if missing.any():
        sizes = sizes - np.bincount(labels[missing], minlength=len(sizes))
        values = np.where(missing, 0, values)
    return np.asarray(np.bincount(labels, values, len(sizes)) / np.where(sizes, sizes, np.nan))


def mean_points(
    points: Points, labels: Labels, sizes: Counts, rows: Indices | None = None
) -> Centroids:
    """The mean of each cluster's points; NaN for an empty one. `labels` are of `rows`, or all."""
    order = labels.argsort(kind="stable")
    sums = np.zeros((len(sizes), points.shape[1]))
    for cluster, members in enumerate(np.split(order, np.cumsum(sizes)[:-1])):
        members = members if rows is None else rows[members]
        for part in blocks_of(len(members), points.shape[1]):
            sums[cluster] += points[members[part]].sum(axis=0, dtype=np.float64)
    return np.asarray(sums / np.where(sizes, sizes, np.nan)[:, None])


def _commonest(column: CategoryColumn, sums: Sums) -> list[Cell]:
    kept, counts = sums.value_counts(column)
    return [column.names[kept[each.argmax()]] if each.any() else None for each in counts]


def _mean_vectors(column: VectorColumn, features: Features, fit: Fit) -> list[Cell]:
    labels = fit.labels
    rows = features.table_rows(np.arange(len(labels)))
    if column.missing:
        present = column.present()[rows]
        rows, labels = rows[present], labels[present]
    sizes = np.bincount(labels, minlength=len(fit.sizes))
    vectors = mean_points(column.vectors, labels, sizes, rows)
    return [None if np.isnan(vector[0]) else vector for vector in vectors]


def _mean_longitudes(longitudes: Values, labels: Labels, sizes: Counts) -> Values:
    """The plain mean, unless a cluster lies across the date line."""
    angles = np.radians(longitudes)
    east, ahead = (means(part, labels, sizes) for part in (np.sin(angles), np.cos(angles)))
    middles = np.degrees(np.arctan2(east, ahead))
    around = middles + means(within_half_turn(longitudes - middles[labels]), labels, sizes)
    plain = means(longitudes, labels, sizes)
    return np.where(
        np.abs(within_half_turn(plain - around)) < 1e-6, plain, within_half_turn(around)
    )
