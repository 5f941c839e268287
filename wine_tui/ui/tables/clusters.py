"""The Centroids and Assignments tables, at the step on screen."""

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from wine_tui.arrays import Array
from wine_tui.engine.kernels.blocks import squared_lengths, take_rows
from wine_tui.ui.look import Look
from wine_tui.ui.state import ordering
from wine_tui.ui.state.explorer import Arrangement
from wine_tui.ui.state.ordering import OWN_COLUMNS, Sort
from wine_tui.ui.state.run import Run, labels_at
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

    def _values(self, column: int, clusters: Array) -> Array:
        step, run = self._step, self._run
        if step is None or column == 0:
            return clusters
        if column == self._sizes_at:
            return np.full(len(clusters), np.nan) if step.sizes is None else step.sizes[clusters]
        if run.result and step is run.result.step:
            return np.asarray(run.result.centroids[clusters, self._coordinate(column)])
        place = self._coordinate(column)
        return run.features.scaling.restore(step.centroids[clusters, place], place)

    def _field(self, column: int) -> Field:
        features = self._run.features

        def values(places: Array) -> Array:
            return self._values(column, self.clusters[places])

        if column == 0:
            ids = self.clusters if self._step is None else self._step.ids
            return fields.badges("No", ids, self._look, values)
        if column == self._sizes_at:
            width = len(str(len(features.points)))
            return Field("Rows", width, lambda places: [fixed(size, 0) for size in values(places)])
        place = features.columns[self._coordinate(column)]
        return fields.numbers(features.table.columns[place], features.table.decimals(place), values)


class Assignments:
    def __init__(self, run: Run, arrangement: Arrangement, look: Look) -> None:
        self._features, self._look, self._order = run.features, look, arrangement.rows
        self._sample, self._step = run.sample, run.timeline.current
        self._columns = ordering.listed_columns(run.features)
        self._window: tuple[bytes, tuple[Array, Array] | None] = (b"", None)
        self._sort = arrangement.sort

    def data(self) -> TableData:
        rows = len(self._features.points if self._order is None else self._order)
        return TableData(
            rows, OWN_COLUMNS + len(self._columns), self._field, frozen=2, sort=self._sort
        )

    def _rows(self, places: Array) -> Array:
        return places if self._order is None else self._order[places]

    def _table_rows(self, places: Array) -> Array:
        return self._features.table_rows(self._rows(places)).astype(np.intp)

    def _assigned(self, places: Array) -> tuple[Array, Array] | None:
        """The window's clusters and distances; None before the first assignment."""
        if self._window[0] != places.tobytes() and self._step is not None:
            rows = self._rows(places)
            points = take_rows(self._features.points, rows)
            found = None
            if (labels := labels_at(self._step, rows, points)) is not None:
                found = labels, np.sqrt(squared_lengths(points - self._step.centroids[labels]))
            self._window = places.tobytes(), found
        return self._window[1]

    def _clusters(self, places: Array) -> list[Text] | list[str]:
        if (assigned := self._assigned(places)) is None or self._step is None:
            return ["–"] * len(places)
        return [self._look.badge(int(self._step.ids[each]), each) for each in assigned[0].tolist()]

    def _distances(self, places: Array) -> list[str]:
        if (assigned := self._assigned(places)) is None:
            return [""] * len(places)
        reach = float(np.ptp(self._sample.points[:SAMPLED_ROWS], axis=0).max())
        decimals = 2 if 1 <= reach < 100 else decimals_for(0, reach)
        return [fixed(distance, decimals) for distance in assigned[1].tolist()]

    def _field(self, column: int) -> Field:
        table = self._features.table
        if column == ordering.INDEX:
            width = len(str(len(table.numbers)))
            return Field("Index", width, lambda at: [str(row + 1) for row in self._table_rows(at)])
        if column == ordering.CLUSTER:
            return Field("Cluster", 6, self._clusters)
        if column == ordering.DISTANCE:
            return Field("Distance", 8, self._distances)
        place = self._columns[column - OWN_COLUMNS]
        shown, text = table.columns[place], table.text
        if text is None or not table.has_text(place):
            decimals = fields.value_decimals(table, place)
            return fields.numbers(
                shown, decimals, lambda at: table.numbers[self._table_rows(at), place]
            )

        def cells(rows: Array) -> list[str]:
            return [visible(cell.strip()[:200]) for cell in text.cells(place, rows)]

        sample = cells(np.arange(0, len(table.numbers), len(table.numbers) // SAMPLED_ROWS or 1))
        width = min(max(map(cell_len, sample)), WIDEST_TEXT)
        left = shown.kind != "number"
        return Field(visible(shown.name), width, lambda at: cells(self._table_rows(at)), left)
