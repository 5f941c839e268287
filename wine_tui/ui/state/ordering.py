"""The order of the Assignments table: which rows, sorted by what."""

from dataclasses import dataclass

import numpy as np

from wine_tui.arrays import Array
from wine_tui.engine.kernels.rows import Rows
from wine_tui.engine.kernels.workers import Workers
from wine_tui.features.features import Features
from wine_tui.files.source import Progress
from wine_tui.model.result import Result

INDEX, CLUSTER, DISTANCE = range(3)
OWN_COLUMNS = 3
LEADING_TEXT_COLUMNS = 2


@dataclass(frozen=True)
class Sort:
    column: int
    descending: bool = False


def next_sort(sort: Sort | None, column: int, descending_first: bool = False) -> Sort:
    return Sort(column, not sort.descending if sort and sort.column == column else descending_first)


def listed_columns(features: Features) -> list[int]:
    """In the order listed: what people know a row by, the clustered columns, the rest."""
    columns, used = features.table.columns, set(features.columns)
    rest = [place for place in range(len(columns)) if place not in used]
    names = [place for place in rest if columns[place].reason in ("text", "identifier")]
    names = [place for place in names if 2 * columns[place].missing < len(features.table.numbers)]
    label = [] if features.label is None else [features.label]
    return list(dict.fromkeys([*label, *names[:LEADING_TEXT_COLUMNS], *features.columns, *rest]))


def ordered_rows(
    result: Result, sort: Sort | None, cluster: int | None, progress: Progress
) -> Array:
    count = len(result.labels)
    rows = (
        None
        if cluster is None
        else np.flatnonzero(result.labels == result.labels.dtype.type(cluster))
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


def _keys(result: Result, column: int) -> Array:
    features = result.features
    if column == CLUSTER:
        return result.labels
    if column == DISTANCE:
        with Workers(result.settings.threads) as workers:
            return Rows(features.points, workers).distances(result.step.centroids, result.labels)
    place = listed_columns(features)[column - OWN_COLUMNS]
    if features.table.columns[place].kind != "number" and features.table.has_text(place):
        codes = features.categories(place)[0]
        return np.where(codes < 0, np.nan, codes)
    values = features.table.numbers[slice(None) if features.rows is None else features.rows, place]
    return np.asarray(values, np.float64)
