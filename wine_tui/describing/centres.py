"""Each cluster's centre in the file's own terms: plain means, and commonest values."""

from collections.abc import Sequence

import numpy as np

from wine_tui.arrays import Centroids, Counts, Indices, Labels, Matrix, Points, Values
from wine_tui.engine import Fit, blocks_of
from wine_tui.features.encoders.base import Cell
from wine_tui.features.encoders.place import wrapped
from wine_tui.features.features import Features
from wine_tui.features.selection import Treatment
from wine_tui.structure.agreement import crosstab
from wine_tui.table.columns import CategoryColumn, Column, VectorColumn

MOST_VALUES = 1000


def centres(features: Features, fit: Fit) -> dict[str, Sequence[Cell]]:
    """By clustered column, a value for each cluster; None where its rows have none."""
    space = features.space
    if space.is_linear and fit.converged:
        if not any(column.missing for column in features.columns.values()):
            return space.decode(fit.centroids)
    labels = fit.labels.astype(np.intp)
    places = [each.name for each in space.inputs if each.treatment is Treatment.PLACE]
    found: dict[str, Sequence[Cell]] = {}
    for name, column in features.columns.items():
        if name in places[1:]:
            longitudes = features.of_points(column.as_numbers().values)
            found[name] = _without_nan(_mean_longitudes(longitudes, labels, fit.sizes))
        else:
            found[name] = _centres_of(column, features, labels, fit.sizes)
    return found


def means(values: Values, labels: Labels, sizes: Counts) -> Values:
    """Of each cluster's values that are no gaps; NaN where there are none."""
    gaps = np.isnan(values)
    if gaps.any():
        sizes = sizes - np.bincount(labels[gaps], minlength=len(sizes))
        values = np.where(gaps, 0, values)
    return np.asarray(np.bincount(labels, values, len(sizes)) / np.where(sizes, sizes, np.nan))


def mean_points(
    points: Points, labels: Labels, sizes: Counts, rows: Indices | None = None
) -> Centroids:
    """Of each cluster's rows; NaN for an empty one. `labels` are of `rows`, or of all."""
    order = labels.argsort(kind="stable")
    sums = np.zeros((len(sizes), points.shape[1]))
    for cluster, members in enumerate(np.split(order, np.cumsum(sizes)[:-1])):
        members = members if rows is None else rows[members]
        for part in blocks_of(len(members), points.shape[1]):
            sums[cluster] += points[members[part]].sum(axis=0, dtype=np.float64)
    return np.asarray(sums / np.where(sizes, sizes, np.nan)[:, None])


def value_counts(codes: Labels, values: int, labels: Labels, k: int) -> tuple[Indices, Matrix]:
    """The codes counted (the commonest, if there are very many), and K × their counts."""
    kept = np.arange(values)
    if values > MOST_VALUES:
        totals = np.bincount(codes + 1, minlength=values + 1)[1:]
        kept = np.sort(np.argsort(-totals, kind="stable")[:MOST_VALUES])
        places = np.full(values + 1, -1)
        places[kept] = np.arange(len(kept))
        codes = places[codes]
    return kept, crosstab(labels, codes + 1, (k, len(kept) + 1))[:, 1:]


def _centres_of(column: Column, features: Features, labels: Labels, sizes: Counts) -> list[Cell]:
    if isinstance(column, CategoryColumn):
        codes = features.of_points(column.codes)
        kept, counts = value_counts(codes, len(column.names), labels, len(sizes))
        return [column.names[kept[each.argmax()]] if each.any() else None for each in counts]
    if isinstance(column, VectorColumn):
        rows = features.table_rows(np.arange(len(labels)))
        if column.missing:
            present = column.present()[rows]
            rows, labels = rows[present], labels[present]
        vectors = mean_points(
            column.vectors, labels, np.bincount(labels, minlength=len(sizes)), rows
        )
        return [None if np.isnan(vector[0]) else vector for vector in vectors]
    return _without_nan(means(features.of_points(column.as_numbers().values), labels, sizes))


def _mean_longitudes(longitudes: Values, labels: Labels, sizes: Counts) -> Values:
    """The plain mean, unless a cluster lies across the date line."""
    angles = np.radians(longitudes)
    east, ahead = (means(part, labels, sizes) for part in (np.sin(angles), np.cos(angles)))
    middles = np.degrees(np.arctan2(east, ahead))
    around = middles + means(wrapped(longitudes - middles[labels]), labels, sizes)
    plain = means(longitudes, labels, sizes)
    return np.where(np.abs(wrapped(plain - around)) < 1e-6, plain, wrapped(around))


def _without_nan(values: Values) -> list[Cell]:
    return [None if np.isnan(value) else value for value in values.tolist()]
