"""The Centroids table at the step on screen.

While a run is watched, the means are what moves. When a file's run has ended, people want to know
what each cluster is, so its description comes first and the means follow.
"""

from collections.abc import Sequence

import numpy as np
from rich.cells import cell_len

from wine_tui.arrays import Indices, Values
from wine_tui.engine import Step
from wine_tui.features.encoders.base import Cell
from wine_tui.report import sentences
from wine_tui.table.columns import CategoryColumn, Column, NumberColumn
from wine_tui.table.vector_column import VectorColumn
from wine_tui.ui.look import Look
from wine_tui.ui.plot.steps import LastStep
from wine_tui.ui.state.browsing.listing import ListedColumn, OwnColumn
from wine_tui.ui.state.runs.run import Run
from wine_tui.ui.state.session import Session
from wine_tui.ui.tables import fields
from wine_tui.ui.tables.fields import LONGEST_CELL, Field, TableData
from wine_tui.wording import fixed, visible

FITTING_COLUMNS = 3
"""With more columns than this, the sizes come before them rather than out of sight."""
CLUSTER_NAME_WIDTH = 24
WIDEST_LABEL = 28


class CentroidsTable:
    """A line for each cluster. Cells are made only for the lines and columns in view."""

    def __init__(self, session: Session, run: Run, look: Look) -> None:
        self._run, self._look, self._names = run, look, session.names
        self._step = step = session.step
        self._sort = sort = session.explorer.centroid_sort
        self._described = run.described if isinstance(step, LastStep) else None
        self._decoded: tuple[list[int], dict[str, Sequence[Cell]]] = ([], {})
        self.columns = self._listed_columns()
        self.clusters = np.arange(0 if step is None else len(step.centroids))
        """In the order listed."""
        if sort and step and (keys := self._keys(step, sort.column)) is not None:
            self.clusters = np.argsort(-keys if sort.descending else keys, kind="stable")

    def data(self) -> TableData:
        """The table for a grid."""
        arrow = fields.sort_arrow(self._sort, self.columns)
        return TableData(len(self.clusters), len(self.columns), self._field, arrow=arrow)

    def _listed_columns(self) -> list[ListedColumn]:
        run = self._run
        means = [c for c in run.features.columns.values() if not isinstance(c, VectorColumn)]
        if len(means) <= FITTING_COLUMNS and not run.needs_wide_tables:
            return [OwnColumn.CLUSTER, *means, OwnColumn.SIZE]
        words = (
            [OwnColumn.DESCRIPTION] if run.is_of_a_file and isinstance(self._step, LastStep) else []
        )
        if self._described and any(self._described.labels):
            words.append(OwnColumn.LABEL)
        return [OwnColumn.CLUSTER, OwnColumn.SIZE, *words, *means]

    def _keys(self, step: Step, column: ListedColumn) -> Values | None:
        """Values are sorted as the run ends, so that a replay does not shuffle the rows."""
        if column is OwnColumn.CLUSTER:
            return self.clusters
        if column is OwnColumn.SIZE:
            return step.sizes
        result, described = self._run.result, self._run.described
        if result is None or result.k != len(step.centroids):
            return None
        if isinstance(column, OwnColumn):
            if described is None:
                return None
            return _ranks(described.labels if column is OwnColumn.LABEL else described.phrases)
        cells = result.clusters.centres[column.name]
        if isinstance(column, CategoryColumn):
            return _ranks([str(cell or "") for cell in cells])
        return np.array([np.nan if cell is None else cell for cell in cells], float)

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

    def _words(self, heading: str, texts: Sequence[str], widest: int) -> Field:
        cells = [visible(texts[cluster][:LONGEST_CELL]) for cluster in self.clusters.tolist()]
        return fields.listed(visible(heading), cells, left=True, widest=widest)

    def _field(self, place: int) -> Field:
        column, described, features = self.columns[place], self._described, self._run.features
        if column is OwnColumn.CLUSTER:
            ids = self.clusters if self._step is None else self._step.ids
            named = self._names, CLUSTER_NAME_WIDTH
            return fields.badges("No", ids, self._look, self.clusters.__getitem__, *named)
        if column is OwnColumn.SIZE:
            return Field("Rows", len(str(len(features.points))), self._sizes)
        if column is OwnColumn.LABEL and described and features.label:
            return self._words(features.label.name, described.labels, WIDEST_LABEL)
        if isinstance(column, OwnColumn):
            phrases = described.phrases if described else ["…"] * len(self.clusters)
            return self._words("What sets it apart", phrases, LONGEST_CELL)
        return self._means(column)

    def _means(self, column: Column) -> Field:
        def cells(places: Indices) -> list[str]:
            centres = self._centres(column, self.clusters[places].tolist())
            return [visible(sentences.centre(column, each)[:LONGEST_CELL]) for each in centres]

        if isinstance(column, NumberColumn):
            width = max(cell_len(sentences.centre(column, float(end))) for end in column.extent)
            return Field(visible(column.name), width, cells)
        width = fields.width_of(column, self._run.features.table.rows)
        return Field(visible(column.name), width, cells, left=True)


def _ranks(texts: Sequence[str]) -> Indices:
    return np.unique(texts, return_inverse=True)[1]
