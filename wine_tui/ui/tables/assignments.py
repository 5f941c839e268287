"""The Assignments table at the step on screen.

It may list millions of rows, and only the last step keeps their clusters. So the rows in view are
assigned afresh, and nothing is made for the others.
"""

import numpy as np
from rich.text import Text

from wine_tui.arrays import Indices, Labels, Values
from wine_tui.engine import squared_lengths, take_rows
from wine_tui.report import sentences
from wine_tui.table.columns import NumberColumn
from wine_tui.ui.look import Look
from wine_tui.ui.plot.steps import LastStep, labels_at
from wine_tui.ui.state.browsing.listing import OwnColumn
from wine_tui.ui.state.runs.run import Run
from wine_tui.ui.state.session import Session
from wine_tui.ui.tables import fields
from wine_tui.ui.tables.fields import LONGEST_CELL, SAMPLED_ROWS, WIDEST_TEXT, Field, TableData
from wine_tui.wording import decimals_for, fixed, shortened, visible

UNUSUAL = "!"
BADGE_NAME_WIDTH = 12
"""Of a cluster."""
WIDEST_EMBEDDED_TEXT = 80


class AssignmentsTable:
    """A line for each listed row."""

    def __init__(self, session: Session, run: Run, look: Look) -> None:
        self._run, self._features, self._look = run, run.features, look
        self._step, self._names = session.step, session.names
        self._listing, self.columns = session.explorer.listing, session.explorer.columns
        self._outliers = run.outliers if isinstance(self._step, LastStep) else None
        self._window: tuple[bytes, tuple[Labels, Values] | None] = (b"", None)

    def data(self) -> TableData:
        """The table for a grid."""
        arrow = fields.sort_arrow(self._listing.query.sort, self.columns)
        return TableData(self._listing.count, len(self.columns), self._field, frozen=2, arrow=arrow)

    def title(self, position: int) -> str:
        """The panel's title: with the focus and the search, or else the count of unusual rows."""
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
        return fields.badges("Cluster", ids, self._look, labels, self._names, BADGE_NAME_WIDTH)

    def _field(self, place: int) -> Field:
        table, column = self._features.table, self.columns[place]
        if column is OwnColumn.INDEX:
            rows = table.sampled.total if table.sampled else table.rows
            return Field("Index", len(str(rows)), self._numbers)
        if column is OwnColumn.CLUSTER:
            return self._clusters()
        if isinstance(column, OwnColumn):
            return Field("Distance", 8, self._distances)

        def cells(places: Indices) -> list[str]:
            return [visible(cell[:LONGEST_CELL]) for cell in column.cells(self._table_rows(places))]

        is_the_row = column is self._run.name_column and self._features.space.has_vectors
        widest = WIDEST_EMBEDDED_TEXT if is_the_row else WIDEST_TEXT
        width = fields.width_of(column, table.rows, widest)
        return Field(visible(column.name), width, cells, left=not isinstance(column, NumberColumn))
