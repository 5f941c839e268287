"""Takes settings through loading, preparing and clustering, and puts the run on screen."""

import asyncio
import gc
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from wine_tui.choosing.sample_fits import Sweep
from wine_tui.command.repeating import command_of
from wine_tui.engine import Step
from wine_tui.errors import DataError, Stopped, explain
from wine_tui.model import pipeline
from wine_tui.model.result import Ending, Result
from wine_tui.model.settings import Settings
from wine_tui.table.table import Table
from wine_tui.ui.state.jobs import TICK, Host, Job, JobQueue
from wine_tui.ui.state.runs import names, work
from wine_tui.ui.state.runs.history import History
from wine_tui.ui.state.runs.player import Player
from wine_tui.ui.state.runs.run import Run

TOO_FAST = 0.25
"""A run that takes fewer seconds is replayed; a longer one is followed live."""
PATIENCE = 1.0
"""Someone who has waited this long for a file gets the result without a replay."""
LARGE = 5_000_000
"""Values in a table that is worth freeing promptly."""


@dataclass(frozen=True)
class Idle:
    """No run is under way."""


@dataclass(frozen=True, eq=False)
class Clustering:
    run: Run
    replay: bool
    asked_at: float


@dataclass(eq=False, kw_only=True)
class Preparing:
    """Settings have been asked for, and it is not yet known whether the data allows them."""

    settings: Settings
    table: Job[Table]
    """Shared with later requests for the same source, so that a new K does not load it again."""
    behind: Idle | Clustering
    """What goes on meanwhile, and stays if the settings are refused."""
    replay: bool
    note: str = "Starting"
    stopped: bool = False
    asked_at: float = field(default_factory=time.monotonic)


class Runner:
    """A run in progress is replaced only once its successor is known to be possible."""

    def __init__(
        self, host: Host, player: Player, settings: Settings, shown: Callable[[Run], None]
    ) -> None:
        """`shown` is told of a new run on screen, and again when that run ends."""
        self.state: Idle | Preparing | Clustering = Idle()
        self.run: Run | None = None
        """The one on screen."""
        self.history = History()
        self.last_command = ""
        self._host, self._player, self._shown = host, player, shown
        self._first = settings
        self._named: Result | None = None
        """The last result, if it has names to hand on."""
        self._preparer, self._engine, self._analyst = JobQueue(), JobQueue(), JobQueue()

    @property
    def wanted(self) -> Settings:
        """The newest settings, which keys build on."""
        if isinstance(self.state, Preparing):
            return self.state.settings
        latest = self._latest
        return latest.settings if latest else self._first

    @property
    def waiting(self) -> str:
        """What stands between the wanted run and the screen; empty if nothing does."""
        if isinstance(self.state, Preparing):
            return self.state.note
        return "" if self._latest is self.run else "Starting"

    @property
    def busy(self) -> bool:
        return not isinstance(self.state, Idle)

    @property
    def _running(self) -> Idle | Clustering:
        return self.state.behind if isinstance(self.state, Preparing) else self.state

    @property
    def _latest(self) -> Run | None:
        running = self._running
        return running.run if isinstance(running, Clustering) else self.run

    def start(self, settings: Settings, *, reload: bool = False, replay: bool = True) -> None:
        table = self._table_for(settings, reload=reload)
        request = Preparing(settings=settings, table=table, behind=self._running, replay=replay)
        self.state = request
        self._host.spawn("prepare", lambda: self._prepare(request))
        self._host.changed()

    def stop(self) -> None:
        """Cancels what has not begun, and ends a run in progress with what it has."""
        if isinstance(self.state, Preparing):
            self.state.stopped = True
            self.state.table.cancel()
        if isinstance(running := self._running, Clustering):
            running.run.enough = True

    def rename(self, new_names: tuple[str, ...]) -> None:
        if self.run and self.run.result:
            self._keep(self.run, self.run.result.renamed(names.trimmed(new_names)))
            self._host.changed()

    def _table_for(self, settings: Settings, *, reload: bool) -> Job[Table]:
        if isinstance(earlier := self.state, Preparing):
            if earlier.settings.source == settings.source and not (reload or earlier.stopped):
                return earlier.table
            earlier.table.cancel()
        latest = self._latest
        if latest and latest.settings.source == settings.source and not reload:
            table = latest.features.table
            return self._preparer.start(lambda _: table)
        return self._preparer.start(lambda job: pipeline.load(settings, job.progress))

    async def _prepare(self, request: Preparing) -> None:
        def report(note: str) -> None:
            request.note = note or request.note
            self._host.changed()

        def prepare(job: Job[Run]) -> Run:
            def progress(note: str) -> None:
                if request.stopped:
                    job.cancel()
                job.progress(note)

            return work.prepare(table, request.settings, latest, progress)

        try:
            table = await request.table.result(lambda: report(request.table.note), shared=True)
            latest = self._latest
            job = self._preparer.start(prepare)
            run = await job.result(lambda: report(job.note))
        except (Stopped, DataError, MemoryError) as error:
            self.state = request.behind
            self._report_failure(error)
            return
        self.state = clustering = Clustering(run, request.replay, request.asked_at)
        self._host.spawn("run", lambda: self._cluster(clustering))

    def _report_failure(self, error: Exception) -> None:
        if isinstance(error, Stopped):
            self._host.tell("Cancelled")
        elif self._latest is None:
            self._host.give_up(error)
        else:
            self._host.tell(explain(error), bad=True)
        self._host.changed()

    async def _cluster(self, clustering: Clustering) -> None:
        run, began = clustering.run, time.monotonic()
        inbox: deque[Sweep | Step] = deque()

        def tick() -> None:
            nonlocal began
            if run.k is None:  # a sweep's time is not the run's
                began = time.monotonic()
            self._show(run, inbox)
            slow = time.monotonic() - began > TOO_FAST and not run.is_opening
            if slow and not run.timeline.following:
                self._player.resume(run)

        if self.run and self.run.features is not run.features and run.features.points.size > LARGE:
            # Let go of the old data first. Finished workers hold it in reference cycles.
            self._show(run, inbox)
            await asyncio.sleep(TICK)
            gc.collect()
        job = self._engine.start(lambda job: work.cluster(run, inbox.append, job.cancelled))
        try:
            finished = await job.result(tick)
        except (DataError, MemoryError) as error:
            self._end_clustering()
            self._report_failure(error)
            return
        self._end_clustering()
        self._show(run, inbox)
        self._finish(run, finished)
        waited = time.monotonic() - clustering.asked_at > PATIENCE
        to_watch = run.is_textbook or run.is_opening or self._player.paused
        stopped = finished.result.ending is Ending.STOPPED
        if stopped or not clustering.replay or (waited and not to_watch):
            self._player.skip(run)
        else:
            self._player.resume(run)
        # In this worker, so that the next run cancels it if it has not begun.
        with suppress(MemoryError):  # the result is good without them
            job_after = self._analyst.start(lambda _: work.find_outliers(finished.result))
            run.outliers = await job_after.result()
        self._host.changed()

    def _end_clustering(self) -> None:
        if isinstance(self.state, Preparing):
            self.state.behind = Idle()
        else:
            self.state = Idle()

    def _show(self, run: Run, inbox: deque[Sweep | Step]) -> None:
        while inbox:
            run.take(inbox.popleft())
        if self.run is not run:
            if self.run is None or self.run.features is not run.features:
                self.history = History()
                self._drop_names(run, "the data")
            self.run = run
            self._shown(run)
        self._host.changed()

    def _finish(self, run: Run, finished: work.Finished) -> None:
        result, before = finished.result, self._named
        run.timeline.finish(result.fit)
        run.cloud = finished.cloud
        if before and before.k == result.k:
            result = result.renamed(names.carried_over(before, result, run.cloud.rows))
        else:
            self._drop_names(run, "K")
        self._keep(run, result)
        self.history.add(result)
        if finished.rival:
            self.history.add_if_better(finished.rival)
        self._shown(run)

    def _keep(self, run: Run, result: Result) -> None:
        run.result, run.settings, self.last_command = result, result.settings, command_of(result)
        self._named = result if any(result.settings.names) else None

    def _drop_names(self, run: Run, changed: str) -> None:
        if self._named and not run.settings.names:
            self._host.tell(f"The clusters' names were dropped, because {changed} changed.")
        self._named = None
