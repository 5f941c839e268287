"""The Centroids and Assignments tables, at the step on screen."""

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from wine_tui.arrays import Indices
from wine_tui.engine import squared_lengths, take_rows
from wine_tui.report import sentences
from wine_tui.ui.look import Look
from wine_tui.ui.plot.steps import labels_at
from wine_tui.ui.state import ordering
from wine_tui.ui.state.explorer import Arrangement
from wine_tui.ui.state.ordering import OWN_COLUMNS, Sort
from wine_tui.ui.state.run import Run
from wine_tui.ui.tables import fields
from wine_tui.ui.tables.fields import SAMPLED_ROWS, WIDEST_TEXT, Field, TableData
from wine_tui.wording import decimals_for, fixed, visible

FITTING_COLUMNS = 3
"""With more coordinates than this, the sizes come before them rather than out of sight."""


class Centroids:
    def __init__(self, run: Run, sort: Sort | None, look: Look) -> None:
        self._run, self._look = run, look
        self._step = step = run.timeline.current
        columns = len(run.features.columns)
        self._sizes_at = columns + 1 if columns <= FITTING_COLUMNS else 1
        self.clusters = np.arange(0 if step is None else len(step.centroids))
        """In the order listed."""
        if sort and step:
            keys = self._values(sort.column, self.clusters)
            self.clusters = np.argsort(-keys if sort.descending else keys, kind="stable")
        self._sort = sort

    def data(self) -> TableData:
        columns = len(self._run.features.columns) + 2
        return TableData(len(self.clusters), columns, self._field, sort=self._sort)

    def _coordinate(self, column: int) -> int:
        return column - 1 - (column > self._sizes_at)

    def _values(self, column: int, clusters: Indices) -> Indices:
        step = self._step
        if step is None or column == 0:
            return clusters
        if column == self._sizes_at:
            return np.full(len(clusters), np.nan) if step.sizes is None else step.sizes[clusters]
        return clusters

    def _field(self, column: int) -> Field:
        features = self._run.features

        def values(places: Indices) -> Indices:
            return self._values(column, self.clusters[places])

        if column == 0:
            ids = self.clusters if self._step is None else self._step.ids
            return fields.badges("No", ids, self._look, values)
        if column == self._sizes_at:
            width = len(str(len(features.points)))
            return Field("Rows", width, lambda places: [fixed(size, 0) for size in values(places)])
        source = list(features.columns.values())[self._coordinate(column)]
        cells = features.space.decode(self._step.centroids)[source.name] if self._step else []
        shown = [visible(sentences.centre(source, cells[each])) for each in self.clusters.tolist()]
        return fields.listed(visible(source.name), shown)


class Assignments:
    def __init__(self, run: Run, arrangement: Arrangement, look: Look) -> None:
        self._features, self._look, self._order = run.features, look, arrangement.rows
        self._sample, self._step = run.sample, run.timeline.current
        self._columns = ordering.listed_columns(run.features)
        self._window: tuple[bytes, tuple[Indices, Indices] | None] = (b"", None)
        self._sort = arrangement.sort

    def data(self) -> TableData:
        rows = len(self._features.points if self._order is None else self._order)
        return TableData(
            rows, OWN_COLUMNS + len(self._columns), self._field, frozen=2, sort=self._sort
        )

    def _rows(self, places: Indices) -> Indices:
        return places if self._order is None else self._order[places]

    def _table_rows(self, places: Indices) -> Indices:
        return self._features.table_rows(self._rows(places)).astype(np.intp)

    def _assigned(self, places: Indices) -> tuple[Indices, Indices] | None:
        """The window's clusters and distances; None before the first assignment."""
        if self._window[0] != places.tobytes() and self._step is not None:
            rows = self._rows(places)
            points = take_rows(self._features.points, rows)
            found = None
            if (labels := labels_at(self._step, rows, points)) is not None:
                found = labels, np.sqrt(squared_lengths(points - self._step.centroids[labels]))
            self._window = places.tobytes(), found
        return self._window[1]

    def _clusters(self, places: Indices) -> list[Text] | list[str]:
        if (assigned := self._assigned(places)) is None or self._step is None:
            return ["–"] * len(places)
        return [self._look.badge(int(self._step.ids[each]), each) for each in assigned[0].tolist()]

    def _distances(self, places: Indices) -> list[str]:
        if (assigned := self._assigned(places)) is None:
            return [""] * len(places)
        reach = float(np.ptp(self._sample.points[:SAMPLED_ROWS], axis=0).max())
        decimals = 2 if 1 <= reach < 100 else decimals_for(0, reach)
        return [fixed(distance, decimals) for distance in assigned[1].tolist()]

    def _field(self, column: int) -> Field:
        table = self._features.table
        if column == ordering.INDEX:
            width = len(str(table.rows))
            return Field("Index", width, lambda at: [str(row + 1) for row in self._table_rows(at)])
        if column == ordering.CLUSTER:
            return Field("Cluster", 6, self._clusters)
        if column == ordering.DISTANCE:
            return Field("Distance", 8, self._distances)
        shown = self._columns[column - OWN_COLUMNS]

        def cells(rows: Indices) -> list[str]:
            return [visible(cell[:200]) for cell in shown.cells(rows)]

        sample = cells(np.arange(0, table.rows, table.rows // SAMPLED_ROWS or 1))
        width = min(max(map(cell_len, sample)), WIDEST_TEXT)
        left = shown.kind != "number"
        return Field(visible(shown.name), width, lambda at: cells(self._table_rows(at)), left)
