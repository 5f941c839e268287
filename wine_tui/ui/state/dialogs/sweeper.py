"""A sweep over K for the Choose K view, and the K in hand."""

from collections.abc import Callable

from wine_tui.choosing.sample_fits import Sweep
from wine_tui.choosing.sweep import Choice, choose_k
from wine_tui.engine import Workers
from wine_tui.errors import DataError
from wine_tui.report import sentences
from wine_tui.ui.state.jobs import Job, JobQueue
from wine_tui.ui.state.runs.run import Run


class Sweeper:
    """It works on a sample, so it can go on beside a run on all rows."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._newest: Sweep | None = run.result.choice if run.result else None
        self._picked: int | None = None
        self.sweep: Sweep | None = None
        self.verdict = "Choosing K…"

    @property
    def place(self) -> int:
        """Among the scores: the one that the user has moved to, or until then the best."""
        if self.sweep is None:
            return 0
        return [score.k for score in self.sweep.scores].index(self._picked or self.sweep.best.k)

    @property
    def k(self) -> int | None:
        return self.sweep.scores[self.place].k if self.sweep else None

    def pick(self, place: int) -> None:
        self._picked = self.sweep.scores[place].k if self.sweep else None

    async def fill(self, changed: Callable[[], None]) -> None:
        def tick() -> None:
            if (state := self._newest) is not None and state is not self.sweep:
                self.sweep = state
                if isinstance(state, Choice):
                    self.verdict = f"{sentences.verdict(state)}\n{sentences.other_choices(state)}"
                else:
                    self.verdict = f"{sentences.activity(state)}…"
                changed()

        try:
            if self._newest is None:
                await JobQueue().start(self._work).result(tick)
            tick()
        except DataError as error:
            self.verdict = str(error)
            changed()

    def _work(self, job: Job[None]) -> None:
        def take(sweep: Sweep) -> None:
            self._newest = sweep

        settings = self._run.settings
        with Workers(settings.threads, job.cancelled) as workers:
            take(choose_k(self._run.features, settings.k_range, workers, take))
