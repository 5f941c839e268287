"""Each start from many seeds, to show how often it gets stuck.

One run cannot show that k-means++ beats random starts, since either can be lucky. The trials use
all rows, however long that takes, so that any of them can be replayed exactly. They take the
starts in turn, so the shares can be compared at any moment.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wine_tui.arrays import Values
from wine_tui.choosing.sample_fits import Sweep
from wine_tui.engine import Phase, Start, Step
from wine_tui.model.pipeline import Prepared
from wine_tui.ui.state.jobs import Job, JobQueue
from wine_tui.ui.state.runs import work
from wine_tui.ui.state.runs.history import STUCK, PastRun

STARTS = (Start.RANDOM, Start.PLUS_PLUS, Start.AUTO)
SEEDS = 100


@dataclass(frozen=True, eq=False)
class Trial:
    """One run, and its inertia after the first assignment and after each move."""

    run: PastRun
    inertias: Values


@dataclass(frozen=True, eq=False)
class Standings:
    """The trials that have ended so far."""

    trials: tuple[Trial, ...] = ()

    @property
    def best(self) -> PastRun:
        """The run with the lowest inertia. There must be a trial."""
        return min((each.run for each in self.trials), key=lambda run: run.inertia)

    def of(self, start: Start) -> list[Trial]:
        """The trials of one start, by seed."""
        return [each for each in self.trials if each.run.settings.init is start]

    def stuck(self, start: Start) -> list[Trial]:
        """Those that ended notably above the best of any start, the worst first."""
        if not self.trials:
            return []
        best = self.best
        stuck = [each for each in self.of(start) if each.run.is_above(best, STUCK)]
        return sorted(stuck, key=lambda each: -each.run.inertia)


class StartTrials:
    """Runs the trials on a thread. They can be stopped, and go on from where they were."""

    def __init__(self, prepared: Prepared, k: int) -> None:
        self.k, self.seeds = k, SEEDS
        self.standings = Standings()
        self.stopped = False
        self._prepared = prepared
        self._ended: list[Trial] = []
        self._queue = JobQueue()

    @property
    def is_complete(self) -> bool:
        """Whether the standings hold every start from every seed."""
        return len(self.standings.trials) == self.seeds * len(STARTS)

    async def fill(self, changed: Callable[[], None]) -> None:
        """Runs the trials that are left, unless stopped. Cancelling this stops the thread."""

        def tick() -> None:
            if len(self._ended) > len(self.standings.trials):
                self.standings = Standings(tuple(self._ended))
                changed()

        if not self.stopped:
            await self._queue.start(self._work).result(tick)
        tick()

    def _work(self, job: Job[None]) -> None:
        while len(self._ended) < self.seeds * len(STARTS):
            job.progress("")  # which raises to cancel
            seed, place = divmod(len(self._ended), len(STARTS))
            self._ended.append(self._trial(STARTS[place], seed, job.cancelled))

    def _trial(self, start: Start, seed: int, cancelled: Callable[[], bool]) -> Trial:
        inertias: list[float] = []

        def note(step: Sweep | Step) -> None:
            # The search also tries spare centroids, whose inertia is not that of this K.
            if (
                isinstance(step, Step)
                and step.inertia is not None
                and len(step.centroids) == self.k
            ):
                if step.phase is Phase.MOVE or not inertias:
                    inertias.append(step.inertia)

        found = work.restarted(
            self._prepared, self.k, start, seed, cancelled=cancelled, report=note
        )
        return Trial(PastRun.of(found), np.array([*inertias, found.fit.inertia]))
