"""A finished run, and what follows from it."""

from dataclasses import dataclass
from functools import cached_property

from wine_tui.analysis import describe
from wine_tui.analysis.agreement import Agreement, agreement
from wine_tui.analysis.sweep import Sweep
from wine_tui.arrays import Array
from wine_tui.engine.kernels.workers import Workers
from wine_tui.engine.steps import Step
from wine_tui.features.features import Features
from wine_tui.model.settings import Settings
from wine_tui.wording import counted


@dataclass(frozen=True, eq=False)
class Result:
    """The cached properties each read all rows: ask for them off the event loop."""

    settings: Settings
    """With K as a number, also when a sweep chose it."""
    features: Features
    step: Step
    seconds: float
    sweep: Sweep | None = None
    stopped: bool = False
    applied: bool = False
    """The centroids are an earlier result's, and nothing was fitted."""

    @property
    def k(self) -> int:
        return len(self.step.centroids)

    @property
    def labels(self) -> Array:
        assert self.step.labels is not None
        return self.step.labels

    @property
    def sizes(self) -> Array:
        assert self.step.sizes is not None
        return self.step.sizes

    @property
    def inertia(self) -> float:
        assert self.step.inertia is not None
        return self.step.inertia

    @property
    def ending(self) -> str:
        iterations = counted(self.step.iteration, "iteration")
        if self.applied:
            return "Applied the earlier clusters"
        if self.stopped:
            return f"Stopped after {iterations}"
        return (
            f"Converged in {iterations}"
            if self.step.converged
            else f"Hit the limit of {iterations}"
        )

    @cached_property
    def centroids(self) -> Array:
        """In the file's own units. `unit` scaling cannot be undone, so there they are the means."""
        if self.features.scaling.method == "unit":
            return self.profiles.means
        return self.features.scaling.restore(self.step.centroids)

    @cached_property
    def z_scores(self) -> Array:
        return describe.z_scores(self.features.points, self.step.centroids, self.sizes)

    @cached_property
    def phrases(self) -> list[str]:
        return [
            describe.phrase(z_score, size / len(self.labels), self.features.names)
            for z_score, size in zip(self.z_scores, self.sizes, strict=True)
        ]

    @cached_property
    def agreement(self) -> Agreement | None:
        groups = self.features.known_groups()
        return agreement(self.labels, self.k, *groups) if groups else None

    @cached_property
    def profiles(self) -> describe.Profiles:
        points, unscaled = self.features.points, self.features.unscaled
        with Workers(self.settings.threads) as workers:
            return describe.profiles(
                points, unscaled, self.step.centroids, self.labels, self.sizes, workers
            )
