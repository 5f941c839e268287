"""The runs that have ended on one file or demo, so that attempts can be compared.

Settings decide a result, so a past run is kept as its settings and a few figures, and returning to
it is running it again. Inertia compares only between runs with the same K on the same points.
"""

from dataclasses import dataclass, field, replace

from wine_tui.choosing.verdict import Verdict
from wine_tui.model.result import Ending, Result
from wine_tui.model.settings import Settings
from wine_tui.wording import percent

NOTABLY_WORSE = 0.001
STUCK = 0.01
"""A run is stuck if its inertia is more than this share above the lowest that is known."""


@dataclass(frozen=True, kw_only=True)
class PastRun:
    """What is kept of a run that has ended."""

    settings: Settings
    k: int
    iterations: int
    inertia: float

    @classmethod
    def of(cls, result: Result) -> "PastRun":
        """The result's settings, without its names, and its figures."""
        return cls(
            settings=replace(result.settings, names=()),
            k=result.k,
            iterations=result.fit.iterations + result.search_iterations,
            inertia=result.fit.inertia,
        )

    def is_above(self, other: "PastRun", share: float) -> bool:
        """Whether its inertia is more than that share above the other's."""
        return self.inertia > other.inertia * (1 + share)

    def excess_over(self, other: "PastRun") -> str:
        """How far its inertia is above the other's, such as "41.6%"."""
        if self.inertia >= 100 * other.inertia:
            return "far"
        return percent(self.inertia / other.inertia - 1, 1)


@dataclass
class History:
    """The past runs in the order that they ended, and the verdicts that are known."""

    runs: list[PastRun] = field(default_factory=list)
    verdicts: dict[PastRun, Verdict] = field(default_factory=dict)

    def add(self, result: Result) -> None:
        """Lists the result, unless it is listed, or was stopped and so cannot be repeated."""
        if result.ending is not Ending.STOPPED and self.place_of(result.settings) is None:
            self.runs.append(PastRun.of(result))

    def add_if_better(self, unseen: PastRun) -> None:
        """Lists a run that the user has not watched, if it beats all of theirs that are like it."""
        if all(run.is_above(unseen, NOTABLY_WORSE) for run in self.like(unseen)):
            self.runs.append(unseen)

    def place_of(self, settings: Settings) -> int | None:
        """Where in `runs` the run with these settings is, if it is there."""
        unnamed = replace(settings, names=())
        return next((at for at, run in enumerate(self.runs) if run.settings == unnamed), None)

    def like(self, run: PastRun) -> list[PastRun]:
        """The listed runs whose inertia compares with this one's."""
        key = run.k, run.settings.selection
        return [each for each in self.runs if (each.k, each.settings.selection) == key]

    def best_like(self, run: PastRun) -> PastRun:
        """Of this run and those like it, the one with the lowest inertia."""
        return min([*self.like(run), run], key=lambda each: each.inertia)
