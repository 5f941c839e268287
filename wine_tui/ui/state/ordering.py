"""The order of the Assignments table: which rows, sorted by what."""

from dataclasses import dataclass

import numpy as np

from wine_tui.arrays import Indices
from wine_tui.features.features import Features
from wine_tui.model.result import Result
from wine_tui.progress import Progress
from wine_tui.table.columns import Column
from wine_tui.table.roles import Role

INDEX, CLUSTER, DISTANCE = range(3)
OWN_COLUMNS = 3
LEADING_TEXT_COLUMNS = 2


@dataclass(frozen=True)
class Sort:
    column: int
    descending: bool = False


def next_sort(sort: Sort | None, column: int, *, descending_first: bool = False) -> Sort:
    return Sort(column, not sort.descending if sort and sort.column == column else descending_first)


def listed_columns(features: Features) -> list[Column]:
    """In the order listed: what people know a row by, the clustered columns, the rest."""
    table = features.table
    rest = [column for column in table.columns if column.name in features.left_out]
    names = [each for each in rest if features.left_out[each.name] in (Role.TEXT, Role.IDENTIFIER)]
    names = [each for each in names if 2 * each.missing < table.rows][:LEADING_TEXT_COLUMNS]
    used = [table.find(name) for name in features.columns]
    label = [] if features.label is None else [features.label]
    return list(dict.fromkeys([*names, *label, *used, *rest]))


def ordered_rows(
    result: Result, sort: Sort | None, cluster: int | None, progress: Progress
) -> Indices:
    count = len(result.fit.labels)
    rows = (
        None
        if cluster is None
        else np.flatnonzero(result.fit.labels == result.fit.labels.dtype.type(cluster))
    )
    if sort is None or sort.column == INDEX:
        order = np.arange(count, dtype=np.min_scalar_type(-count)) if rows is None else rows
        return order[::-1] if sort and sort.descending else order
    keys = _keys(result, sort.column)
    keys = keys if rows is None else keys[rows]
    progress("Sorting")
    if sort.descending:  # negated, so that missing values still come last
        keys = np.negative(keys, dtype=np.float64 if keys.dtype.itemsize > 2 else np.int16)
    order = keys.argsort(kind="stable" if keys.dtype.itemsize <= 2 or len(keys) < 100_000 else None)
    return (order if rows is None else rows[order]).astype(np.min_scalar_type(-count))


def _keys(result: Result, column: int) -> Indices:
    features = result.features
    if column == CLUSTER:
        return result.fit.labels
    if column == DISTANCE:
        return result.clusters.distances.remoteness
    return features.of_points(listed_columns(features)[column - OWN_COLUMNS].sort_keys())
