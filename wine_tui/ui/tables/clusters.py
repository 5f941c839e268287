"""The Centroids and Assignments tables, at the step on screen."""

from collections.abc import Sequence

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from wine_tui.arrays import Indices, Labels, Values
from wine_tui.engine import Step, squared_lengths, take_rows
from wine_tui.features.encoders.base import Cell
from wine_tui.report import sentences
from wine_tui.sampling import spread_rows
from wine_tui.table.columns import CategoryColumn, Column, NumberColumn
from wine_tui.ui.look import Look
from wine_tui.ui.plot.steps import LastStep, labels_at
from wine_tui.ui.state.browsing.listing import CLUSTER, DISTANCE, INDEX, OWN_COLUMNS
from wine_tui.ui.state.runs.run import Run
from wine_tui.ui.state.session import Session
from wine_tui.ui.tables import fields
from wine_tui.ui.tables.fields import SAMPLED_ROWS, WIDEST_TEXT, Field, TableData
from wine_tui.wording import decimals_for, fixed, shortened, visible

FITTING_COLUMNS = 3
"""With more columns than this, the sizes come before them rather than out of sight."""
LONGEST_CELL = 200
UNUSUAL = "!"


class CentroidsTable:
    def __init__(self, session: Session, run: Run, look: Look) -> None:
        self._run, self._look, self._names = run, look, session.names
        self._step = step = session.step
        self._sort = sort = session.explorer.centroid_sort
        self._columns = list(run.features.columns.values())
        fits = len(self._columns) <= FITTING_COLUMNS and not run.needs_wide_tables
        self._sizes_at = len(self._columns) + 1 if fits else 1
        self._decoded: tuple[list[int], dict[str, Sequence[Cell]]] = ([], {})
        self.clusters = np.arange(0 if step is None else len(step.centroids))
        """In the order listed."""
        if sort and step and (keys := self._keys(step, sort.column)) is not None:
            self.clusters = np.argsort(-keys if sort.descending else keys, kind="stable")

    def data(self) -> TableData:
        return TableData(len(self.clusters), len(self._columns) + 2, self._field, sort=self._sort)

    def column_at(self, place: int) -> Column | None:
        """The clustered column at a place in this table, if it shows one there."""
        if place in (0, self._sizes_at):
            return None
        return self._columns[place - 1 - (place > self._sizes_at)]

    def _keys(self, step: Step, place: int) -> Values | None:
        """Values are sorted as the run ends, so that a replay does not shuffle the rows."""
        column, result = self.column_at(place), self._run.result
        if column is None:
            return step.sizes if place else self.clusters
        if result is None or result.k != len(step.centroids):
            return None
        cells = result.clusters.centres[column.name]
        if isinstance(column, CategoryColumn):
            return np.unique([str(cell or "") for cell in cells], return_inverse=True)[1]
        return np.array([np.nan if cell is None else np.ravel(cell)[0] for cell in cells], float)

    def _centres(self, column: Column, clusters: list[int]) -> Sequence[Cell]:
        result, step = self._run.result, self._step
        if result and isinstance(step, LastStep):
            return [result.clusters.centres[column.name][cluster] for cluster in clusters]
        if step and self._decoded[0] != clusters:
            self._decoded = clusters, self._run.features.space.decode(step.centroids[clusters])
        return self._decoded[1][column.name]

    def _sizes(self, places: Indices) -> list[str]:
        if self._step is None or self._step.sizes is None:
            return [""] * len(places)
        return [fixed(size, 0) for size in self._step.sizes[self.clusters[places]].tolist()]

    def _field(self, place: int) -> Field:
        if place == 0:
            ids = self.clusters if self._step is None else self._step.ids
            return fields.badges("No", ids, self._look, self.clusters.__getitem__, self._names)
        if (column := self.column_at(place)) is None:
            return Field("Rows", len(str(len(self._run.features.points))), self._sizes)

        def cells(places: Indices) -> list[str]:
            centres = self._centres(column, self.clusters[places].tolist())
            return [visible(sentences.centre(column, each)[:LONGEST_CELL]) for each in centres]

        if isinstance(column, NumberColumn):
            width = max(cell_len(column.show(bound)) for bound in column.extent)
            return Field(visible(column.name), width, cells)
        return Field(visible(column.name), _text_width(column, self._run), cells, left=True)


class AssignmentsTable:
    def __init__(self, session: Session, run: Run, look: Look) -> None:
        self._run, self._features, self._look = run, run.features, look
        self._step, self._names = session.step, session.names
        self._listing, self._columns = session.explorer.listing, session.explorer.columns
        self._outliers = run.outliers if isinstance(self._step, LastStep) else None
        self._window: tuple[bytes, tuple[Labels, Values] | None] = (b"", None)

    def data(self) -> TableData:
        columns, sort = OWN_COLUMNS + len(self._columns), self._listing.query.sort
        return TableData(self._listing.count, columns, self._field, frozen=2, sort=sort)

    def title(self, position: int) -> str:
        """With the focus and the search; or else with what marks an unusual row."""
        query, matches, parts = self._listing.query, self._listing.matches, ["Assignments"]
        if query.cluster is not None:
            settings = self._run.settings
            parts.append(f"cluster {sentences.cluster_title(settings, query.cluster)}")
        if query.search:
            reached = int(matches.searchsorted(position, "right"))
            parts.append(f"{reached:,}/{len(matches):,} '{shortened(query.search, 12)}'")
        if len(parts) == 1 and self._outliers and self._outliers.count:
            parts.append(f"{self._outliers.count:,} unusual ({UNUSUAL})")
        return visible(" · ".join(parts))

    def _table_rows(self, places: Indices) -> Indices:
        return self._features.table_rows(self._listing.points_at(places)).astype(np.intp)

    def _assigned(self, places: Indices) -> tuple[Labels, Values] | None:
        """The window's clusters and distances; None before the first assignment."""
        if self._window[0] != places.tobytes() and self._step is not None:
            rows = self._listing.points_at(places)
            points = take_rows(self._features.points, rows)
            found = None
            if (labels := labels_at(self._step, rows, points)) is not None:
                found = labels, np.sqrt(squared_lengths(points - self._step.centroids[labels]))
            self._window = places.tobytes(), found
        return self._window[1]

    def _numbers(self, places: Indices) -> list[str]:
        return list(map(str, self._features.table.row_numbers(self._table_rows(places)).tolist()))

    def _distances(self, places: Indices) -> list[str] | list[Text]:
        if (assigned := self._assigned(places)) is None:
            return [""] * len(places)
        reach = float(np.ptp(self._run.data.sample.points[:SAMPLED_ROWS], axis=0).max())
        decimals = 2 if 1 <= reach < 100 else decimals_for(0, reach)
        if self._outliers is None:
            return [fixed(distance, decimals) for distance in assigned[1].tolist()]
        points = self._listing.points_at(places)
        rows = zip(self._outliers.distances[points], self._outliers.unusual[points], strict=True)
        return [
            Text.assemble(
                (f"{UNUSUAL} " if unusual else "", self._look.alert), fixed(far, decimals)
            )
            for far, unusual in rows
        ]

    def _clusters(self) -> Field:
        def labels(places: Indices) -> Labels:
            assigned = self._assigned(places)
            return np.full(len(places), -1) if assigned is None else assigned[0]

        ids = np.empty(0, int) if self._step is None else self._step.ids
        return fields.badges("Cluster", ids, self._look, labels, self._names)

    def _field(self, place: int) -> Field:
        table = self._features.table
        if place == INDEX:
            rows = table.sampled.total if table.sampled else table.rows
            return Field("Index", len(str(rows)), self._numbers)
        if place == CLUSTER:
            return self._clusters()
        if place == DISTANCE:
            return Field("Distance", 8, self._distances)
        column = self._columns[place - OWN_COLUMNS]

        def cells(places: Indices) -> list[str]:
            return [visible(cell[:LONGEST_CELL]) for cell in column.cells(self._table_rows(places))]

        width, left = _text_width(column, self._run), not isinstance(column, NumberColumn)
        return Field(visible(column.name), width, cells, left)


def _text_width(column: Column, run: Run) -> int:
    """Judged on some rows. A number is never cut, so it gets the room of the column's extremes."""
    cells = column.cells(spread_rows(run.features.table.rows, SAMPLED_ROWS))
    width = min(max(cell_len(visible(cell[:LONGEST_CELL])) for cell in cells), WIDEST_TEXT)
    if isinstance(column, NumberColumn) and column.typed is None:
        decimals = max(len(cell.partition(".")[2].removesuffix(column.unit)) for cell in cells)
        bounds = (
            fixed(bound, None if column.decimals is None else decimals) for bound in column.extent
        )
        return max(width, *(len(bound + column.unit) for bound in bounds))
    return width
