"""What the Assignments table lists: which rows, in what order, and which of them were found."""

from dataclasses import dataclass, field

import numpy as np

from wine_tui.arrays import Indices, Values
from wine_tui.engine import take_rows
from wine_tui.features.features import Features
from wine_tui.model.result import Result
from wine_tui.progress import Progress
from wine_tui.projecting.cloud import Cloud
from wine_tui.sampling import random_rows
from wine_tui.table.columns import Column
from wine_tui.table.roles import Role
from wine_tui.ui.state.browsing.search import matching_points
from wine_tui.ui.state.runs.run import Run

INDEX, CLUSTER, DISTANCE = range(3)
OWN_COLUMNS = 3
LEADING_TEXT_COLUMNS = 2
FOCUS_ROWS = 5000


@dataclass(frozen=True)
class Sort:
    column: int
    descending: bool = False


@dataclass(frozen=True, kw_only=True)
class Query:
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
        return places if self.order is None else self.order[places]

    def place_of(self, point: int) -> int:
        """The top, if it is not listed."""
        if self.order is None:
            return point
        return int(np.argmax(self.order == point)) if self.count else 0

    def match_from(self, place: int) -> int:
        """The first at or after this place, going round at the end. There must be one."""
        return int(self.matches[self.matches.searchsorted(place) % len(self.matches)])


def next_sort(sort: Sort | None, column: int, *, descending_first: bool = False) -> Sort:
    return Sort(column, not sort.descending if sort and sort.column == column else descending_first)


def listed_columns(features: Features) -> list[Column]:
    """What people know a row by, then the label, the clustered columns and the rest."""
    table, reasons = features.table, features.left_out
    rest = [table.find(name) for name in reasons]
    roles = (Role.TEXT, Role.IDENTIFIER)
    names = [each for role in roles for each in rest if reasons[each.name] == role]
    names = [each for each in names if 2 * each.missing < table.rows][:LEADING_TEXT_COLUMNS]
    used = [table.find(name) for name in features.columns]
    label = [features.label] if features.label and table.array is None else []
    return list(dict.fromkeys([*names, *label, *used, *rest]))


def answer(query: Query, run: Run, before: Listing, progress: Progress) -> Listing:
    """Sorting and focus need the run's result. What `before` has worked out is used again."""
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
    if sort is None or sort == Sort(INDEX):
        return rows
    if sort.column == INDEX:
        return (np.arange(len(labels), dtype=compact) if rows is None else rows)[::-1]
    keys = _keys(result, sort.column)
    keys = keys if rows is None else keys[rows]
    progress("Sorting")
    if sort.descending:  # negated, so that missing values still come last
        keys = np.negative(keys, dtype=np.float64 if keys.dtype.itemsize > 2 else np.int16)
    order = keys.argsort(kind="stable" if keys.dtype.itemsize <= 2 or len(keys) < 100_000 else None)
    return (order if rows is None else rows[order]).astype(compact)


def _keys(result: Result, column: int) -> Values:
    if column == CLUSTER:
        return result.fit.labels
    if column == DISTANCE:
        return result.clusters.distances.remoteness
    features = result.features
    return features.of_points(listed_columns(features)[column - OWN_COLUMNS].sort_keys())
