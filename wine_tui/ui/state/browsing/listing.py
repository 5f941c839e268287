"""What the Assignments table lists: which rows, in what order, and which of them were found.

A listing holds only the order of the points. Cells are made later, for the rows in view.
"""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeAlias

import numpy as np

from wine_tui.arrays import Indices, Values
from wine_tui.engine import take_rows
from wine_tui.model.result import Result
from wine_tui.progress import Progress
from wine_tui.projecting.cloud import Cloud
from wine_tui.sampling import random_rows
from wine_tui.table.columns import Column
from wine_tui.table.vector_column import VectorColumn
from wine_tui.ui.state.browsing.search import matching_points
from wine_tui.ui.state.runs.run import Run

FOCUS_ROWS = 5000


class OwnColumn(Enum):
    """A column of the app's tables that the file does not have."""

    INDEX = auto()
    CLUSTER = auto()
    DISTANCE = auto()
    SIZE = auto()
    DESCRIPTION = auto()
    LABEL = auto()


ListedColumn: TypeAlias = OwnColumn | Column


@dataclass(frozen=True)
class Sort:
    """The column that a table is sorted by, and which way."""

    column: ListedColumn
    descending: bool = False


@dataclass(frozen=True, kw_only=True)
class Query:
    """What the user has asked to have listed."""

    sort: Sort | None = None
    cluster: int | None = None
    """The one in focus."""
    search: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Listing:
    """The answer to a query. It may have no rows, and no matches."""

    count: int
    query: Query = field(default_factory=Query)
    order: Indices | None = None
    """The points listed; None for all, in the file's order."""
    matches: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    """The places in the list that the search found, ascending."""
    cloud: Cloud | None = None
    """Rows to plot of the cluster in focus."""

    def points_at(self, places: Indices) -> Indices:
        """The points at these places in the list."""
        return places if self.order is None else self.order[places]

    def place_of(self, point: int) -> int:
        """A point's place in the list; the top if it is not listed."""
        if self.order is None:
            return point
        return int(np.argmax(self.order == point)) if self.count else 0

    def match_from(self, place: int) -> int:
        """The first match at or after this place, going round at the end. There must be one."""
        return int(self.matches[self.matches.searchsorted(place) % len(self.matches)])


def next_sort(sort: Sort | None, column: ListedColumn) -> Sort:
    """The sort after a press on a column. The farthest rows come first: they are the outliers."""
    if sort and sort.column is column:
        return Sort(column, not sort.descending)
    return Sort(column, descending=column is OwnColumn.DISTANCE)


def listed_columns(run: Run) -> list[ListedColumn]:
    """What people know a row by, then the label, the clustered columns and the rest. No vectors."""
    features, table = run.features, run.features.table
    first: list[ListedColumn] = [OwnColumn.INDEX, OwnColumn.CLUSTER, OwnColumn.DISTANCE]
    if run.name_column:
        first = [OwnColumn.CLUSTER, run.name_column, OwnColumn.DISTANCE, OwnColumn.INDEX]
    label = [features.label] if features.label and table.array is None else []
    others = [table.find(name) for name in [*features.columns, *features.left_out]]
    columns = dict.fromkeys([*first, *label, *others])
    return [each for each in columns if not isinstance(each, VectorColumn)]


def answer(query: Query, run: Run, before: Listing, progress: Progress) -> Listing:
    """The listing for a query, using again what `before` has. Sort and focus need a result."""
    points, result = run.features.points, run.result
    order, cloud = before.order, before.cloud
    if result and (query.sort, query.cluster) != (before.query.sort, before.query.cluster):
        order, cloud = _ordered(result, query, progress), None
        if query.cluster is not None and order is not None and len(order):
            rows = order[random_rows((len(order), points.shape[1]), FOCUS_ROWS, seed=0)]
            cloud = Cloud(rows, take_rows(points, rows), 0, run.cloud.axes)
    matches = np.empty(0, np.intp)
    if query.search:
        found = matching_points(run.features, query.search, progress)
        matches = np.flatnonzero(found if order is None else found[order])
    count = len(points if order is None else order)
    return Listing(count=count, query=query, order=order, matches=matches, cloud=cloud)


def _ordered(result: Result, query: Query, progress: Progress) -> Indices | None:
    labels, sort = result.fit.labels, query.sort
    compact = np.min_scalar_type(-len(labels))
    rows = None if query.cluster is None else np.flatnonzero(labels == query.cluster)
    if sort is None or sort == Sort(OwnColumn.INDEX):
        return rows
    if sort.column is OwnColumn.INDEX:
        return (np.arange(len(labels), dtype=compact) if rows is None else rows)[::-1]
    keys = _keys(result, sort.column)
    keys = keys if rows is None else keys[rows]
    progress("Sorting")
    if sort.descending:  # negated, so that missing values still come last
        keys = np.negative(keys, dtype=np.float64 if keys.dtype.itemsize > 2 else np.int16)
    order = keys.argsort(kind="stable" if keys.dtype.itemsize <= 2 or len(keys) < 100_000 else None)
    return (order if rows is None else rows[order]).astype(compact)


def _keys(result: Result, column: ListedColumn) -> Values:
    if column is OwnColumn.DISTANCE:
        return result.clusters.distances.remoteness
    if isinstance(column, OwnColumn):
        return result.fit.labels
    return result.features.of_points(column.sort_keys())
