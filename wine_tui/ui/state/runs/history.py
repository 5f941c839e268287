"""The runs that have ended on the data on screen."""

from dataclasses import dataclass, replace

from wine_tui.model.result import Ending, Result
from wine_tui.model.settings import Settings

NOTABLY_WORSE = 0.001


@dataclass(frozen=True, kw_only=True)
class PastRun:
    settings: Settings
    """They decide the result, so returning to a run is running it again."""
    k: int
    iterations: int
    inertia: float


class History:
    def __init__(self) -> None:
        self.runs: list[PastRun] = []

    def add(self, result: Result) -> None:
        """A run that was stopped cannot be repeated, so it is not kept."""
        if result.ending is not Ending.STOPPED and self.place_of(result.settings) is None:
            self.runs.append(
                PastRun(
                    settings=replace(result.settings, names=()),
                    k=result.k,
                    iterations=result.fit.iterations + result.search_iterations,
                    inertia=result.fit.inertia,
                )
            )

    def add_if_better(self, result: Result) -> None:
        """For a run that the user has not seen, and that only matters if it beats all of theirs."""
        best = self.best(result.k)
        if best and best.inertia > result.fit.inertia * (1 + NOTABLY_WORSE):
            self.add(result)

    def place_of(self, settings: Settings) -> int | None:
        unnamed = replace(settings, names=())
        return next((at for at, run in enumerate(self.runs) if run.settings == unnamed), None)

    def best(self, k: int) -> PastRun | None:
        """Inertia falls as K grows, so only runs with the same K compare."""
        return min((run for run in self.runs if run.k == k), key=lambda r: r.inertia, default=None)

    def excess(self, k: int, inertia: float) -> str:
        """How far above the best an inertia is, such as "41.6%"; empty if it is about as low."""
        best = self.best(k)
        if best is None or inertia <= best.inertia * (1 + NOTABLY_WORSE):
            return ""
        return f"{inertia / best.inertia - 1:.1%}" if inertia < 100 * best.inertia else "far"
