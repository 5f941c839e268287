"""Which rows of the run on screen are listed, and which is in hand.

Sorting or searching millions of rows takes seconds. So a key only changes the query, and the old
listing stays on screen until a thread has answered it.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from wine_tui.errors import DataError
from wine_tui.ui.state.browsing import listing
from wine_tui.ui.state.browsing.listing import ListedColumn, Listing, Query, Sort, next_sort
from wine_tui.ui.state.browsing.search import numbered_point
from wine_tui.ui.state.jobs import Host, Job, JobQueue
from wine_tui.ui.state.runs.run import Run

Placing = Callable[[Listing], int]
"""Where the cursor goes in a new listing."""


class Explorer:
    """Holds the query, the listing that answers it, and the cursor."""

    def __init__(self, host: Host, found: Callable[[int], None]) -> None:
        """`found` is told of each point that a search goes to."""
        self.query = Query()
        """What has been asked for. The listing may still answer an earlier query."""
        self.listing = Listing(count=0)
        self.columns: list[ListedColumn] = []
        self.centroid_sort: Sort | None = None
        self.position = 0
        """The cursor's place in the listing."""
        self.waiting = ""
        self._host, self._found = host, found
        self._queue = JobQueue()
        self._run: Run | None = None

    @property
    def point(self) -> int | None:
        """The point under the cursor; None if no row is listed."""
        if not self.listing.count:
            return None
        return int(self.listing.points_at(np.array([self.position]))[0])

    def follow(self, run: Run) -> None:
        """Keeps what still makes sense of a new run, and sorts its rows once it has ended."""
        if run is not self._run:
            if self._run is None or run.features is not self._run.features:
                self.position, self.query, self.centroid_sort = 0, Query(), None
                self.columns = listing.listed_columns(run)
            self._run, self.listing = run, Listing(count=len(run.features.points))
        position = self.position
        self._ask(replace(self.query, cluster=None), "Sorting", lambda _: position)

    def move_to(self, position: int) -> None:
        """Puts the cursor at that place in the listing, or the nearest that there is."""
        self.position = max(min(position, self.listing.count - 1), 0)

    def sort(self, column: ListedColumn) -> None:
        """Sorts the rows by a column, or reverses them if they are sorted by it."""
        if self._run and self._run.result is None:
            self._host.tell("The rows will be sorted when the run ends.")
        sort = next_sort(self.query.sort, column)
        self._ask(replace(self.query, sort=sort), "Sorting", lambda _: 0)

    def sort_centroids(self, column: ListedColumn) -> None:
        """Sorts the clusters by a column, or reverses them if they are sorted by it."""
        self.centroid_sort = next_sort(self.centroid_sort, column)
        self._host.changed()

    def toggle_focus(self, cluster: int | None) -> None:
        """Lists only `cluster`, or else that of the row under the cursor; or all rows again."""
        result, point = self._run.result if self._run else None, self.point or 0
        if result is None:
            self._host.tell("Focus needs the run's result. Esc stops the run now.")
            return
        if self.query.cluster is not None:
            cluster = None
        elif cluster is None:
            cluster = int(result.fit.labels[point])
        elif cluster >= result.k:
            self._host.tell("That centroid is a spare one, which the run did not keep.")
            return
        query = replace(self.query, cluster=cluster)
        self._ask(query, "Focusing", lambda listed: listed.place_of(point))

    def go_to(self, point: int) -> None:
        """Puts the cursor on a point. One outside the cluster in focus ends the focus."""
        result, query = self._run.result if self._run else None, self.query
        if result and query.cluster != result.fit.labels[point]:
            query = replace(query, cluster=None)
        self._ask(query, "Finding", lambda listed: listed.place_of(point))

    def find(self, text: str) -> None:
        """Searches all rows from the top. A row's own number comes before rows that hold it."""
        if self._run is None:
            return
        numbered, position = numbered_point(self._run.features, text), self.point or 0

        def place(listed: Listing) -> int:
            if not len(listed.matches):
                return listed.place_of(position)
            return listed.match_from(0) if numbered is None else listed.place_of(numbered)

        query = replace(self.query, cluster=None, search=text)
        self._ask(query, "Searching", place, then=self._report_search if text else None)

    def find_next(self) -> None:
        """Goes to the next match, and from the last to the first."""
        if not self.query.search:
            self._host.tell("n goes to the next match. Press / to search first.")
        elif not self.waiting:
            if len(self.listing.matches):
                self.position = self.listing.match_from(self.position + 1)
            self._report_search()
            self._host.changed()

    def _report_search(self) -> None:
        text, point = self.query.search, self.point
        if len(self.listing.matches) and point is not None:
            self._found(point)
            return
        reason = f"No row has '{text}'."
        if self.query.cluster is not None:
            reason = f"No row of this cluster has '{text}'. f lists all rows."
        elif self._run and text.isdecimal() and len(text) < 20:
            try:
                self._run.features.point_numbered(int(text))
            except DataError as error:
                reason = f"No row has '{text}', and {error}."
        self._host.tell(reason, bad=True)

    def _ask(
        self, query: Query, doing: str, place: Placing, *, then: Callable[[], None] | None = None
    ) -> None:
        self.query = query
        if (run := self._run) is None:
            return
        before = self.listing
        possible = query if run.result else Query(search=query.search)

        def work(job: Job[tuple[Listing, int]]) -> tuple[Listing, int]:
            listed = before
            if possible != before.query:
                listed = listing.answer(possible, run, before, job.progress)
            return listed, place(listed)

        def show(listed: Listing, position: int) -> None:
            self.listing, self.waiting = listed, ""
            self.move_to(position)
            if then:
                then()
            self._host.changed()

        async def wait() -> None:
            if not plain:
                show(*await self._queue.start(work).result())

        plain = possible == Query()
        if plain:
            everything = Listing(count=len(run.features.points))
            show(everything, place(everything))
        else:
            self.waiting = doing
            self._host.changed()
        self._host.spawn("list", wait)  # which also cancels an earlier query
