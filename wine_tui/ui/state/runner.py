"""The async workers: one loads and prepares the wanted run, and one clusters and reports."""

import asyncio
import gc
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from wine_tui.analysis.cloud import Cloud
from wine_tui.analysis.sweep import Sweep
from wine_tui.demos import Demo
from wine_tui.engine import Step, kmeans
from wine_tui.errors import DataError, Stopped, explain
from wine_tui.files.source import Source
from wine_tui.model import pipeline
from wine_tui.model.result import Ending, Result
from wine_tui.model.settings import Settings
from wine_tui.table.table import Table
from wine_tui.ui.state.jobs import TICK, Host, Job, JobQueue
from wine_tui.ui.state.player import Player
from wine_tui.ui.state.run import Run

TOO_FAST = 0.25
"""A run that takes fewer seconds is replayed; a longer one is followed live."""
PATIENCE = 1.0
"""Someone who has waited this long for a file gets the result without a replay."""
LARGE = 5_000_000
"""Values in a table that is worth freeing promptly."""
QUIET_RIVAL_WORK = 1_000_000
"""Up to this many values × K, a textbook run is always compared with what `auto` finds."""


@dataclass(eq=False)
class _Request:
    """Settings that have been asked for, and are not on screen yet."""

    settings: Settings
    made: float
    note: str = "Starting"
    preparing: Job[Run] | None = None


class Runner:
    """A run in progress is replaced only once its successor is known to be possible."""

    def __init__(
        self, host: Host, player: Player, settings: Settings, shown: Callable[[Run], None]
    ) -> None:
        """`shown` is told of a new run on screen, and again when that run ends."""
        self.run: Run | None = None
        self.last_command = ""
        """What repeats the last result."""
        self._host, self._player, self._shown = host, player, shown
        self._first = settings
        self._request: _Request | None = _Request(settings, time.monotonic())
        self._loading: tuple[Source | Demo, Job[Table]] | None = None
        self._computing: Run | None = None
        self._preparer, self._engine = JobQueue(), JobQueue()
        self._best: dict[int, float] = {}

    @property
    def wanted(self) -> Settings:
        """The newest settings, which keys build on."""
        newest = self._request or self._computing or self.run
        return newest.settings if newest else self._first

    @property
    def waiting(self) -> str:
        return self._request.note if self._request else ""

    @property
    def busy(self) -> bool:
        return bool(self._request or self._computing)

    def start(self, settings: Settings, *, reload: bool = False) -> None:
        source, latest = settings.source, self._computing or self.run
        if self._loading and (reload or self._loading[0] != source):
            self._loading[1].cancel()
            self._loading = None
        # Loading belongs to no request, so that a new K does not start it again.
        if not self._loading and (reload or not latest or latest.settings.source != source):
            self._loading = (
                source,
                self._preparer.start(lambda job: pipeline.load(settings, job.progress)),
            )
        request = self._request = _Request(settings, time.monotonic())
        self._host.spawn("prepare", lambda: self._prepare(request))
        self._host.changed()

    def stop(self) -> None:
        """Cancels what has not begun, and ends a run in progress with what it has."""
        if self._loading:
            self._loading[1].cancel()
        if self._request and self._request.preparing:
            self._request.preparing.cancel()
        if self._computing:
            self._computing.enough = True

    async def _prepare(self, request: _Request) -> None:
        settings, latest = request.settings, self._computing or self.run

        def report(note: str) -> None:
            request.note = note or request.note
            self._host.changed()

        try:
            if self._loading:
                loading = self._loading[1]
                table = await loading.result(lambda: report(loading.note), shared=True)
            elif latest:
                table = latest.features.table
            job = self._preparer.start(lambda job: _prepared(table, settings, latest, job))
            request.preparing = job
            run = await job.result(lambda: report(job.note))
        except (Stopped, DataError, MemoryError) as error:
            self._fail(request, error)
            return
        self._loading, self._computing, request.preparing = None, run, None
        self._host.spawn("run", lambda: self._cluster(request, run))

    def _fail(self, request: _Request, error: Exception) -> None:
        if self._request is request:
            self._request = self._loading = None
        if isinstance(error, Stopped):
            self._host.tell("Cancelled")
        elif self.run is None and self._computing is None:
            self._host.give_up(error)
        else:
            self._host.tell(explain(error), bad=True)
        self._host.changed()

    async def _cluster(self, request: _Request, run: Run) -> None:
        inbox: deque[Sweep | Step] = deque()
        began = time.monotonic()

        def tick() -> None:
            nonlocal began
            if run.k is None:  # a sweep's time is not the run's
                began = time.monotonic()
            self._show(request, run, inbox)
            if time.monotonic() - began > TOO_FAST and not run.timeline.following:
                self._player.resume(run)

        if self.run and self.run.features is not run.features and run.features.points.size > LARGE:
            # Let go of the old data first. Finished workers hold it in reference cycles.
            self._show(request, run, inbox)
            await asyncio.sleep(TICK)
            gc.collect()
        job = self._engine.start(lambda job: _compute(run, job.cancelled, inbox.append))
        try:
            result, run.cloud, rival = await job.result(tick)
        except (DataError, MemoryError) as error:
            self._computing = None
            self._fail(request, error)
            return
        self._show(request, run, inbox)
        run.timeline.finish(result.fit)
        run.result, run.settings, self._computing = result, result.settings, None
        self.last_command = result.command
        best = min(result.fit.inertia, rival, self._best.get(result.k, rival))
        run.best_inertia = self._best[result.k] = best
        self._shown(run)
        waited = time.monotonic() - request.made > PATIENCE
        if result.ending is Ending.STOPPED or (
            waited and not run.is_textbook and not self._player.paused
        ):
            self._player.skip(run)
        else:
            self._player.resume(run)

    def _show(self, request: _Request, run: Run, inbox: deque[Sweep | Step]) -> None:
        while inbox:
            run.take(inbox.popleft())
        if self._request is request:
            self._request = None
        if self.run is not run:
            if self.run is None or self.run.features is not run.features:
                self._best = {}
            self.run = run
            self._shown(run)
        self._host.changed()


def _prepared(table: Table, settings: Settings, latest: Run | None, job: Job[Run]) -> Run:
    if latest and (latest.features.table, latest.settings.selection) == (table, settings.selection):
        prepared = pipeline.prepare(table, settings, job.progress, latest.features)
        sample = latest.sample
    else:
        prepared = pipeline.prepare(table, settings, job.progress)
        sample = Cloud.of(prepared.features.points)
    job.progress("Starting")
    return Run(prepared.settings, prepared, sample, sample)


def _compute(
    run: Run, cancelled: Callable[[], bool], report: Callable[[Sweep | Step], None]
) -> tuple[Result, Cloud, float]:
    """On the engine's thread. Also gives the rows to plot, and an inertia to compare with."""
    points = run.features.points
    result = pipeline.cluster(run.prepared, report, cancelled=cancelled, enough=lambda: run.enough)
    _ = result.clusters.centres  # which can read all rows, and the tables need them
    fit, rival = result.fit, result.fit.inertia
    if run.is_textbook and points.size * result.k <= QUIET_RIVAL_WORK:
        rival = kmeans(points, result.k, threads=run.settings.threads).inertia
    return result, run.sample.with_every_cluster(points, fit.labels, fit.sizes), rival
