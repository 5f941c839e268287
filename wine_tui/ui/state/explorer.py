"""How the run on screen is being looked at: view, focus, sorting and the row in hand."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wine_tui.analysis.cloud import Cloud
from wine_tui.analysis.sampling import random_rows
from wine_tui.arrays import Indices
from wine_tui.errors import DataError
from wine_tui.ui.plot.view import View
from wine_tui.ui.state.jobs import Host, Job, JobQueue
from wine_tui.ui.state.ordering import DISTANCE, Sort, next_sort, ordered_rows
from wine_tui.ui.state.run import Run

FOCUS_ROWS = 5000


@dataclass(frozen=True, eq=False)
class Arrangement:
    """The rows of the table, and what they were arranged by."""

    sort: Sort | None = None
    cluster: int | None = None
    rows: Indices | None = None
    """None for all rows in the file's order."""
    cloud: Cloud | None = None
    """With more rows of the cluster in focus."""


class Explorer:
    def __init__(self, host: Host) -> None:
        self.view = View()
        self.arrangement = Arrangement()
        self.centroid_sort: Sort | None = None
        self.position = 0
        """The cursor's place in the Assignments table."""
        self.waiting = ""
        self._host = host
        self._queue = JobQueue()
        self._run: Run | None = None
        self._sort: Sort | None = None
        self._cluster: int | None = None

    @property
    def row(self) -> int:
        """The point under the cursor."""
        rows = self.arrangement.rows
        return self.position if rows is None else int(rows[self.position])

    def follow(self, run: Run) -> None:
        """Keep what still makes sense of a new run, and arrange its rows once it has ended."""
        if run is not self._run:
            if self._run is None or run.features.space.names != self._run.features.space.names:
                self.view = View()
            if self._run is None or run.features is not self._run.features:
                self.position, self._sort, self.centroid_sort = 0, None, None
            self._run, self._cluster, self.arrangement = run, None, Arrangement()
        self._arrange()

    def move_to(self, position: int) -> None:
        if self._run:
            rows = self.arrangement.rows
            self.position = min(
                position, len(self._run.features.points if rows is None else rows) - 1
            )

    def look(self, change: Callable[[View], View]) -> None:
        self.view = change(self.view)
        self._host.changed()

    def sort(self, column: int) -> None:
        """By distance, the farthest come first: they are the outliers."""
        self._sort = next_sort(self._sort, column, descending_first=column == DISTANCE)
        if self._run and self._run.result is None:
            self._host.tell("The rows will be sorted when the run ends.")
        self._arrange(to_top=True)

    def sort_centroids(self, column: int) -> None:
        self.centroid_sort = next_sort(self.centroid_sort, column)
        self._host.changed()

    def toggle_focus(self, cluster: int | None) -> None:
        """On `cluster`, or else on that of the row under the cursor."""
        run = self._run
        if run is None or run.result is None:
            self._host.tell("Focus needs the run's result. Esc stops the run now.")
            return
        cluster = int(run.result.fit.labels[self.row]) if cluster is None else cluster
        if self._cluster is None and not (cluster < run.result.k and run.result.fit.sizes[cluster]):
            self._host.tell("That centroid ends with no rows.")
            return
        self._cluster = cluster if self._cluster is None else None
        self._arrange(self.row)

    def go_to_row(self, row: int) -> None:
        """A row outside the cluster in focus ends the focus."""
        run = self._run
        if run and run.result and self._cluster != run.result.fit.labels[row]:
            self._cluster = None
        self._arrange(row)

    def go_to_file_row(self, number: int) -> None:
        if self._run is None:
            return
        try:
            self.go_to_row(self._run.features.point_numbered(number))
        except DataError as error:
            self._host.tell(str(error), bad=True)

    def _arrange(self, row: int | None = None, *, to_top: bool = False) -> None:
        """Order the table's rows in a worker, and put the cursor on `row` if it is there."""
        run, sort, cluster, before = self._run, self._sort, self._cluster, self.arrangement
        if run is None:
            return
        result = run.result

        def arranged(job: Job[tuple[Arrangement, int]]) -> tuple[Arrangement, int]:
            arrangement = before
            if result and (before.sort, before.cluster) != (sort, cluster):
                rows = ordered_rows(result, sort, cluster, job.progress)
                cloud = None if cluster is None else _closer(run, rows)
                arrangement = Arrangement(sort, cluster, rows, cloud)
            return arrangement, 0 if row is None else int(np.argmax(arrangement.rows == row))

        async def work() -> None:
            if not plain:
                self.arrangement, self.position = await self._queue.start(arranged).result()
                self.waiting = ""
                self._host.changed()

        plain = result is None or (sort is None and cluster is None)
        if plain:
            self.arrangement = Arrangement()
            self.position = (0 if to_top else self.position) if row is None else row
        self.waiting = "" if plain else "Sorting" if cluster == before.cluster else "Focusing"
        self._host.spawn("arrange", work)
        self._host.changed()


def _closer(run: Run, members: Indices) -> Cloud:
    points = run.features.points
    picked = members[random_rows((len(members), points.shape[1]), FOCUS_ROWS, seed=0)]
    return Cloud(picked, np.asarray(points[picked], np.float64), 0, run.cloud.axes)
