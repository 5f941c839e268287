"""Takes settings through loading, preparing and clustering, and puts the run on screen.

Keys come faster than runs end, and new settings may yet be refused (a K above the number of rows,
a bad condition). So a run passes through three places, and replaces the one in the next place
only when it gets there:

    preparing   its table is being loaded, and its settings checked against the data
    clustering  the engine is working on it
    on_screen   it has something to show, and stays after it has ended
"""

import asyncio
import gc
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from wine_tui.choosing.sample_fits import Sweep
from wine_tui.command.repeating import command_of
from wine_tui.engine import Step
from wine_tui.errors import DataError, Stopped, explain
from wine_tui.grouping.repeats import grouping_hint
from wine_tui.model import pipeline
from wine_tui.model.result import Ending, Result
from wine_tui.model.settings import Settings
from wine_tui.table.table import Table
from wine_tui.ui.state.jobs import TICK, Host, Job, JobQueue
from wine_tui.ui.state.runs import work
from wine_tui.ui.state.runs.history import History, PastRun
from wine_tui.ui.state.runs.names import NameBook, trimmed
from wine_tui.ui.state.runs.player import Player
from wine_tui.ui.state.runs.run import Run
from wine_tui.wording import some

TOO_FAST = 0.25
"""A run that takes fewer seconds is replayed; a longer one is followed live."""
PATIENCE_SECONDS = 1.0
"""Someone who has waited this long for a file gets the result without a replay."""
LARGE = 5_000_000
"""Values in a table that is worth freeing promptly."""


@dataclass(eq=False, kw_only=True)
class Request:
    """Settings that have been asked for, while it is not yet known whether the data allows them."""

    settings: Settings
    table: Job[Table]
    """Shared with later requests for the same table, so that a new K does not load it again."""
    reload: bool
    replay: bool
    note: str = "Starting"
    stopped: bool = False
    asked_at: float = field(default_factory=time.monotonic)


class Runner:
    """Holds the run in each of the three places, and what outlives a run: history and names."""

    def __init__(
        self, host: Host, player: Player, settings: Settings, shown: Callable[[Run], None]
    ) -> None:
        """`shown` is told of a new run on screen, and again when that run ends."""
        self.preparing: Request | None = None
        self.clustering: Run | None = None
        self.on_screen: Run | None = None
        self.history = History()
        self.last_command = ""
        self._host, self._player, self._shown = host, player, shown
        self._first = settings
        self._names = NameBook()
        self._last_names: tuple[str, ...] = ()
        self._preparer, self._engine = JobQueue(), JobQueue()
        self._describer, self._judge = JobQueue(), JobQueue()

    @property
    def wanted(self) -> Settings:
        """The newest settings, which keys build on."""
        newest = self.preparing or self.clustering or self.on_screen
        return newest.settings if newest else self._first

    @property
    def waiting(self) -> str:
        """What stands between the wanted run and the screen; empty if nothing does."""
        if self.preparing:
            return self.preparing.note
        return "" if self.clustering in (None, self.on_screen) else "Starting"

    @property
    def busy(self) -> bool:
        """Whether a run is being prepared or clustered."""
        return bool(self.preparing or self.clustering)

    def start(
        self,
        settings: Settings,
        *,
        table: Table | None = None,
        reload: bool = False,
        replay: bool = True,
    ) -> None:
        """Asks for a run. `table` is that of the settings, if the caller has loaded it."""
        job = self._table_for(settings, table, reload=reload)
        if self.preparing and self.preparing.table is job:
            reload = self.preparing.reload
        request = Request(settings=settings, table=job, reload=reload, replay=replay)
        self.preparing = request
        self._host.spawn("prepare", lambda: self._prepare(request))
        self._host.changed()

    def stop(self) -> None:
        """Cancels what has not begun, and ends a run in progress with what it has."""
        if self.preparing:
            self.preparing.stopped = True
            self.preparing.table.cancel()
        if self.clustering:
            self.clustering.enough = True

    def rename(self, names: tuple[str, ...]) -> None:
        """Gives these names to the clusters on screen."""
        if (run := self.on_screen) and run.result:
            renamed = run.result.renamed(trimmed(names))
            self._names = self._names.learning(renamed, run.cloud.rows, run.names)
            self._keep(run, renamed)
            self._host.changed()

    def _table_for(self, settings: Settings, table: Table | None, *, reload: bool) -> Job[Table]:
        if earlier := self.preparing:
            if pipeline.loads_alike(earlier.settings, settings) and not (reload or earlier.stopped):
                return earlier.table
            earlier.table.cancel()
        latest = self.clustering or self.on_screen
        if latest and not reload:
            if pipeline.loads_alike(latest.settings, settings, latest.features.table):
                table = latest.features.table
        return self._preparer.start(
            lambda job: table or pipeline.load_table(settings, job.progress)
        )

    async def _prepare(self, request: Request) -> None:
        def report(note: str) -> None:
            request.note = note or request.note
            self._host.changed()

        def prepare(job: Job[Run]) -> Run:
            def progress(note: str) -> None:
                if request.stopped:
                    job.cancel()
                job.progress(note)

            return work.prepare_run(table, request.settings, latest, progress)

        try:
            table = await request.table.result(lambda: report(request.table.note), shared=True)
            latest = self.clustering or self.on_screen
            job = self._preparer.start(prepare)
            run = await job.result(lambda: report(job.note))
        except (Stopped, DataError, MemoryError) as error:
            self.preparing = None
            self._report_failure(error)
            return
        if latest and (request.reload or latest.settings.source != request.settings.source):
            self._forget(run)
        self.preparing, self.clustering = None, run
        replay, asked_at = request.replay, request.asked_at
        self._host.spawn("run", lambda: self._cluster(run, asked_at, replay=replay))

    def _forget(self, run: Run) -> None:
        """Other data has other rows, which neither the past runs nor the names are about."""
        if any(self._last_names) and not run.settings.names:
            self._host.tell("The clusters' names were dropped, because the data changed.")
        self.history, self._names, self._last_names = History(), NameBook(), ()

    def _report_failure(self, error: Exception) -> None:
        if isinstance(error, Stopped):
            self._host.tell("Cancelled")
        elif self.clustering or self.on_screen:
            self._host.tell(explain(error), bad=True)
        else:
            self._host.give_up(error)
        self._host.changed()

    async def _cluster(self, run: Run, asked_at: float, *, replay: bool) -> None:
        began, names = time.monotonic(), self._names
        inbox: deque[Sweep | Step] = deque()

        def tick() -> None:
            nonlocal began
            if run.k is None:  # a sweep's time is not the run's
                began = time.monotonic()
            self._show(run, inbox)
            slow = time.monotonic() - began > TOO_FAST and not run.is_opening
            if slow and not run.timeline.following:
                self._player.resume(run)

        has_other_points = self.on_screen and self.on_screen.features is not run.features
        if has_other_points and run.features.points.size > LARGE:
            # Let go of the old data first. Finished workers hold it in reference cycles.
            self._show(run, inbox)
            await asyncio.sleep(TICK)
            gc.collect()
        job = self._engine.start(
            lambda job: work.cluster_run(run, names, inbox.append, job.cancelled)
        )
        try:
            finished = await job.result(tick)
        except (DataError, MemoryError) as error:
            self.clustering = None
            self._report_failure(error)
            return
        self.clustering = None
        self._show(run, inbox)
        self._finish(run, finished)
        waited = time.monotonic() - asked_at > PATIENCE_SECONDS
        to_watch = run.is_textbook or run.is_opening or self._player.paused
        if finished.result.ending is Ending.STOPPED or not replay or (waited and not to_watch):
            self._player.skip(run)
        else:
            self._player.resume(run)
        # In this worker, so that the next run cancels whatever of it has not begun.
        try:
            await self._study(run, finished.result)
        except Exception as error:  # whatever it was, the result on screen is still good
            self._host.tell(explain(error), bad=True)

    async def _study(self, run: Run, result: Result) -> None:
        """Adds the facts that are too slow to hold up a result, the most wanted first."""
        if run.is_of_a_file:
            run.described = await self._describer.call(lambda: work.describe(result))
            self._host.changed()
        if run.is_of_a_file and run.grouping_hint is None:
            run.grouping_hint = await self._describer.call(
                lambda: grouping_hint(run.features.table)
            )
            self._host.changed()
        if run.is_of_a_file and result.ending is not Ending.STOPPED:
            run.verdict = await self._judge.call(lambda: result.verdict)
            self.history.verdicts[PastRun.of(result)] = run.verdict
            self._host.changed()
        run.outliers = await self._describer.call(lambda: work.find_outliers(result))
        self._host.changed()

    def _show(self, run: Run, inbox: deque[Sweep | Step]) -> None:
        while inbox:
            run.take(inbox.popleft())
        if self.on_screen is not run:
            self.on_screen = run
            self._shown(run)
        self._host.changed()

    def _finish(self, run: Run, finished: work.Finished) -> None:
        result = finished.result
        run.timeline.finish(result.fit)
        run.cloud = finished.cloud
        if any(result.settings.names):  # from the command line, or from an earlier result
            self._names = NameBook().learning(result, run.cloud.rows, ())
        else:
            result = result.renamed(finished.names)
        if lost := [
            name for name in self._last_names if name and name not in result.settings.names
        ]:
            self._host.tell(f"No cluster is now made of the rows named {some(lost)}.")
        self._keep(run, result)
        self.history.add(result)
        if finished.rival:
            self.history.add_if_better(finished.rival)
        self._shown(run)

    def _keep(self, run: Run, result: Result) -> None:
        run.result, run.settings = result, result.settings
        self.last_command, self._last_names = command_of(result), result.settings.names
