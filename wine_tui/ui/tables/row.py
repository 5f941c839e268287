"""One whole row, and how far it is from every centroid.

A cell may be a whole article, so it is wrapped, and its lines are made as they come into view.
"""

from functools import partial

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from wine_tui.engine import Workers
from wine_tui.model.result import Result
from wine_tui.progress import Progress
from wine_tui.report import sentences
from wine_tui.table.columns import Column
from wine_tui.table.vector_column import VectorColumn
from wine_tui.ui.look import Look
from wine_tui.ui.tables.fields import EMPTY, TableData, listed
from wine_tui.ui.tables.lines import GUTTER, PagerLine, aligned, entry, wrapped
from wine_tui.wording import counted, shortened, visible

LONGEST_DETAIL = 200_000


class WholeRow:
    """A row's cells and distances. It is empty until a worker has called `read` and `judge`."""

    def __init__(self, result: Result, point: int, look: Look) -> None:
        self._result, self._point, self._look = result, point, look
        self._row = result.features.table_rows(np.array([point]))
        number = result.features.table.row_numbers(self._row)[0]
        cluster = sentences.cluster_title(result.settings, int(result.fit.labels[point]))
        self.title = visible(f"Row {number:,} · cluster {cluster}")
        self.distances: TableData = EMPTY
        self.note = ""
        self._cells: dict[str, str] = {}

    def read(self, _: Progress) -> None:
        """Fetches the cells, and measures the distances."""
        features, fit = self._result.features, self._result.fit
        self._cells = {column.name: self._cell(column) for column in features.table.columns}
        offsets = fit.centroids - features.points[self._point].astype(np.float64)
        # As everywhere, a value that was clipped counts at its full distance.
        overshoot = features.space.overshoot(features.columns, self._row, 1, Workers(1))
        distances = np.sqrt(np.square(offsets).sum(axis=1) + overshoot)
        order = distances.argsort(kind="stable").tolist()
        fields = [
            listed("Cluster", [self._cluster(each) for each in order], left=True),
            listed("Distance", aligned(distances[order])),
        ]
        self.distances = TableData.of(len(order), fields)

    def judge(self, _: Progress) -> None:
        """Notes whether the row is unusual. This reads all rows."""
        clusters = self._result.clusters
        if clusters.unusual[self._point]:
            oddity = sentences.oddity(clusters, self._point)
            self.note = visible(f"Unusually far from the others{f': {oddity}' if oddity else ''}.")

    def lines(self, width: int) -> list[PagerLine]:
        """Each column's name beside its value, wrapped to that width."""
        margin = min(max(map(cell_len, self._cells), default=0), width // 2 - 2)
        room = width - margin - len(GUTTER)
        lines: list[PagerLine] = []
        for name, cell in self._cells.items():
            for place, text in enumerate(wrapped(cell, room)):
                lines.append(partial(_line, "" if place else name, text, margin))
        return lines

    def _cell(self, column: Column) -> str:
        cell = column.cells(self._row)[0]
        if cell and isinstance(column, VectorColumn):
            return f"a vector of {counted(column.vectors.shape[1], 'number')}"
        return shortened(cell, LONGEST_DETAIL)

    def _cluster(self, cluster: int) -> Text:
        name = shortened(self._result.settings.name_of(cluster), 10)
        return self._look.badge(int(self._result.fit.ids[cluster]), cluster, name)


def _line(heading: str, text: str, margin: int) -> Text:
    return entry(heading, [text], margin)[0]
