"""A sweep over K for the Choose K view, the K in hand, and that K's clusters.

The sweep works on a sample, so it can go on beside a run on all rows. Describing a K takes a moment
too, so it is done on a thread, and only for the K that the cursor stops on.
"""

from collections.abc import Callable
from dataclasses import dataclass

from wine_tui.choosing.sample_fits import Sweep
from wine_tui.choosing.sweep import Choice, choose_k
from wine_tui.describing.tree import Branch, Split, Tree
from wine_tui.engine import Workers
from wine_tui.errors import DataError
from wine_tui.report import sentences
from wine_tui.ui.state.dialogs.lineage import Generation, generations
from wine_tui.ui.state.jobs import Job, JobQueue
from wine_tui.ui.state.runs.run import Run


@dataclass(frozen=True, eq=False, kw_only=True)
class Tier:
    """One K as the tree shows it."""

    k: int
    branches: list[Branch]
    splits: list[Split]
    """Of the K before."""
    names: tuple[str, ...]
    generations: dict[int, Generation]
    """Of every K that had been tried when it was made."""


class Sweeper:
    """Holds the scores so far, and the tier of the K that was described last."""

    def __init__(self, run: Run) -> None:
        self._run, self._result = run, run.result
        self._newest: Sweep | None = run.result.choice if run.result else None
        self._picked: int | None = None
        self._tree: tuple[Sweep, Tree, dict[int, Generation]] | None = None
        self._queue = JobQueue()
        self.sweep: Sweep | None = None
        self.tier: Tier | None = None
        self.verdict = "Choosing K…"

    @property
    def place(self) -> int:
        """Among the scores: the one that the user has moved to, or until then the best."""
        if self.sweep is None:
            return 0
        return [score.k for score in self.sweep.scores].index(self._picked or self.sweep.best.k)

    @property
    def k(self) -> int | None:
        """The K under the cursor; None until one has been tried."""
        return self.sweep.scores[self.place].k if self.sweep else None

    def pick(self, place: int) -> None:
        """Keeps the cursor on the K at that place, while more scores come in."""
        self._picked = self.sweep.scores[place].k if self.sweep else None

    async def fill(self, changed: Callable[[], None]) -> None:
        """Sweeps, unless the run has done so, and calls `changed` as scores come in."""

        def tick() -> None:
            if (state := self._newest) is not None and state is not self.sweep:
                self.sweep = state
                if isinstance(state, Choice):
                    self.verdict = sentences.verdict(state)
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

    async def describe(self, changed: Callable[[], None]) -> None:
        """Makes the tier of the K in hand. During a sweep that is left until the user moves."""
        sweep, k = self.sweep, self.k
        if sweep is None or k is None:
            return
        if isinstance(sweep, Choice) or (self._picked and k != (self.tier and self.tier.k)):
            self.tier = await self._queue.call(lambda: self._tier(sweep, k))
            changed()

    def _tier(self, sweep: Sweep, k: int) -> Tier:
        result = self._result
        if self._tree is None or self._tree[0] is not sweep:
            tree = Tree(sweep, self._run.features, result.clusters if result else None)
            self._tree = sweep, tree, generations(tree, result.fit if result else None)
        _, tree, found = self._tree
        return Tier(
            k=k,
            branches=tree.branches(k),
            splits=tree.splits(before, k) if (before := tree.before(k)) else [],
            names=result.settings.names if result and result.k == k else (),
            generations=found,
        )

    def _work(self, job: Job[None]) -> None:
        def take(sweep: Sweep) -> None:
            self._newest = sweep

        settings = self._run.settings
        with Workers(settings.threads, job.cancelled) as workers:
            take(choose_k(self._run.features, settings.k_range, workers, take))
