"""A sweep over K for the Choose K view, and the K in hand."""

from collections.abc import Callable

from wine_tui.analysis.sweep import Sweep, sweep
from wine_tui.engine.kernels.workers import Workers
from wine_tui.errors import DataError
from wine_tui.report import summary
from wine_tui.ui.state.jobs import Job, JobQueue
from wine_tui.ui.state.run import Run


class Sweeper:
    """It works on a sample, so it can go on beside a run on all rows."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._newest = run.result.sweep if run.result else None
        self._picked: int | None = None
        self.sweep: Sweep | None = None
        self.verdict = "Choosing K…"

    @property
    def place(self) -> int:
        """Among the scores: the one that the user has moved to, or until then the best."""
        assert self.sweep is not None
        return [score.k for score in self.sweep.scores].index(self._picked or self.sweep.best.k)

    @property
    def k(self) -> int | None:
        return self.sweep.scores[self.place].k if self.sweep else None

    def pick(self, place: int) -> None:
        self._picked = self.sweep.scores[place].k if self.sweep else None

    async def fill(self, changed: Callable[[], None]) -> None:
        def tick() -> None:
            if (state := self._newest) is not None and state is not self.sweep:
                self.sweep, done = state, state.clear is not None
                self.verdict = summary.verdict(state) if done else f"{summary.activity(state)}…"
                changed()

        try:
            if self._newest is None:
                await JobQueue().start(self._work).result(tick)
            tick()
        except DataError as error:
            self.verdict = str(error)
            changed()

    def _work(self, job: Job[None]) -> None:
        settings, points = self._run.settings, self._run.features.points
        with Workers(settings.threads, job.cancelled) as workers:
            for state in sweep(points, settings.k_range, settings.seed, workers):
                self._newest = state
