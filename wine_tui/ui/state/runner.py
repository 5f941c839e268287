"""The async worker: load, prepare and cluster off the event loop, and report as it goes."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from wine_tui import pipeline
from wine_tui.analysis.cloud import Cloud
from wine_tui.analysis.sweep import Sweep
from wine_tui.data.features import prepare
from wine_tui.data.load import load
from wine_tui.data.options import Source
from wine_tui.data.table import Table
from wine_tui.engine.api import kmeans
from wine_tui.engine.steps import Step
from wine_tui.engine.workers import Stopped
from wine_tui.errors import DataError, explain
from wine_tui.outcome import Outcome
from wine_tui.settings import Settings
from wine_tui.ui.state.jobs import Host, Job, Lane
from wine_tui.ui.state.player import Player
from wine_tui.ui.state.run import Run

TOO_FAST = 0.25
"""A run that takes fewer seconds is replayed; a longer one is followed live."""
PATIENCE = 1.0
"""Someone who has waited this long for a file gets the result without a replay."""
QUIET_RIVAL_WORK = 1_000_000
"""Up to this many values × K, a textbook run is always compared with what `auto` finds."""


class Runner:
    def __init__(self, host: Host, player: Player, settings: Settings) -> None:
        self.wanted = settings
        """The newest settings, which keys build on. The run on screen may be an older one's."""
        self.run: Run | None = None
        self.last_command = ""
        """What repeats the last result."""
        self.waiting = "Starting"
        """What is being done before the wanted run can be shown; empty once it is."""
        self._host = host
        self._player = player
        self._engine = Lane()
        self._loading: tuple[Source, Job[Table]] | None = None
        self._preparing: Job[Run] | None = None
        self._enough = False
        self._best: dict[int, float] = {}

    @property
    def busy(self) -> bool:
        return bool(self.waiting) or (self.run is not None and self.run.outcome is None)

    def start(self, settings: Settings, reload: bool = False) -> None:
        """Replaces any run in progress."""
        source, shown = settings.source, self.run
        if self._loading and (reload or self._loading[0] != source):
            self._loading[1].cancel()
            self._loading = None
        if not self._loading and (reload or not shown or shown.settings.source != source):
            self._loading = source, Lane().start(lambda job: load(source, job.progress))
        self.wanted, self.waiting, self._enough = settings, "Starting", False
        self._host.spawn("run", lambda: self._work(settings))
        self._host.changed()

    def stop(self) -> None:
        """Ends a run with what it has. Before it has begun, goes back to the last result."""
        self._enough = True
        for job in (self._loading and self._loading[1], self._preparing):
            if job:
                job.cancel()

    async def _work(self, settings: Settings) -> None:
        asked = time.monotonic()
        try:
            await self._cluster(await self._prepare(settings), asked)
        except Stopped:
            self._fall_back("Cancelled", bad=False)
        except (DataError, MemoryError) as error:
            if self.run is None:
                self._host.give_up(error)
                return
            self._fall_back(explain(error), bad=True)

    def _fall_back(self, message: str, bad: bool) -> None:
        self._loading, self.waiting = None, ""
        self._host.tell(message, bad)
        if self.run and self.run.outcome is None and self.run.settings != self.wanted:
            self.start(self.run.settings)  # it was cut off by the run that failed
            return
        if self.run:
            self.wanted = self.run.settings
            self._player.resume(self.run)
        self._host.changed()

    async def _prepare(self, settings: Settings) -> Run:
        shown = self.run
        if self._loading:
            loading = self._loading[1]
            table = await loading.result(lambda: self._wait(loading.note), shared=True)
        else:
            assert shown is not None
            table = shown.features.table

        def prepared(job: Job[Run]) -> Run:
            if shown and (shown.features.table, shown.settings.selection) == (
                table,
                settings.selection,
            ):
                features, sample = shown.features, shown.sample
            else:
                features = prepare(table, settings.selection, job.progress)
                sample = Cloud.of(features.points)
            pipeline.check(features, settings)
            return Run(settings, features, sample, sample)

        job = self._preparing = self._engine.start(prepared)
        try:
            return await job.result(lambda: self._wait(job.note))
        finally:
            self._preparing = None if self._preparing is job else self._preparing

    async def _cluster(self, run: Run, asked: float) -> None:
        inbox: deque[Sweep | Step] = deque()
        began = time.monotonic()

        def tick() -> None:
            nonlocal began
            began = began if run.timeline.steps or run.k else time.monotonic()
            self._show(run, inbox)
            if time.monotonic() - began > TOO_FAST and not run.timeline.following:
                self._player.resume(run)

        job = self._engine.start(lambda job: self._compute(run, job.cancelled, inbox.append))
        outcome, run.cloud, rival = await job.result(tick)
        self._show(run, inbox)
        run.settings = self.wanted = outcome.settings
        run.outcome, self.last_command = outcome, outcome.settings.command()
        best = min(outcome.inertia, rival, self._best.get(outcome.k, rival))
        run.best_inertia = self._best[outcome.k] = best
        waited = time.monotonic() - asked > PATIENCE
        if outcome.stopped or (waited and not run.is_textbook and not self._player.paused):
            self._player.skip(run)
        else:
            self._player.resume(run)

    def _compute(
        self, run: Run, cancelled: Callable[[], bool], report: Callable[[Sweep | Step], None]
    ) -> tuple[Outcome, Cloud, float]:
        """On the engine's thread. Also gives the rows to plot, and an inertia to compare with."""
        points = run.features.points
        for event in pipeline.cluster(run.features, run.settings, cancelled, lambda: self._enough):
            if not isinstance(event, Outcome):
                report(event)
        assert isinstance(event, Outcome)
        _ = event.centroids  # which can read all rows, and the tables need them
        rival = event.inertia
        if run.is_textbook and points.size * event.k <= QUIET_RIVAL_WORK:
            rival = kmeans(points, event.k, threads=run.settings.threads).inertia
        return event, run.sample.with_every_cluster(points, event.labels, event.sizes), rival

    def _show(self, run: Run, inbox: deque[Sweep | Step]) -> None:
        while inbox:
            event = inbox.popleft()
            if isinstance(event, Step):
                run.timeline.add(event)
                continue
            run.sweep = event
            if event.clear is not None:
                run.settings = self.wanted = replace(run.settings, k=event.best.k)
        if self.run is not run and (self.run is None or self.run.features is not run.features):
            self._best = {}
        self.run, self.waiting, self._loading = run, "", None
        self._host.changed()

    def _wait(self, note: str) -> None:
        self.waiting = note or self.waiting
        self._host.changed()
