"""One run, as the screen knows it."""

from dataclasses import dataclass, field

from wine_tui.analysis.cloud import Cloud
from wine_tui.analysis.sweep import Sweep
from wine_tui.arrays import Array
from wine_tui.engine.exact.nearest import assign
from wine_tui.engine.fitting import TEXTBOOK_STARTS
from wine_tui.engine.kernels.workers import Workers
from wine_tui.engine.steps import Step
from wine_tui.features.features import Features
from wine_tui.model.result import Result
from wine_tui.model.settings import Settings
from wine_tui.ui.state.timeline import Timeline, assigned_to


@dataclass(eq=False)
class Run:
    settings: Settings
    features: Features
    sample: Cloud
    """The same for every run on these features."""
    cloud: Cloud
    """What is plotted: once the run ends, the sample and rows of any cluster that it lacks."""
    timeline: Timeline = field(default_factory=Timeline)
    sweep: Sweep | None = None
    result: Result | None = None
    enough: bool = False
    """Set to end the run with what it has."""
    best_inertia: float | None = None
    """The lowest that any run has reached with these features and this K."""

    def take(self, event: Sweep | Step) -> None:
        if isinstance(event, Step):
            self.timeline.add(event)
        else:
            self.sweep = event
            if event.clear is not None:
                self.settings = self.settings.having_chosen(event.best.k)

    @property
    def k(self) -> int | None:
        """None until a sweep has chosen."""
        return self.settings.k if isinstance(self.settings.k, int) else None

    @property
    def needs_wide_tables(self) -> bool:
        table = self.features.table
        return len(table.columns) > 3 or len(table.numbers) >= 10_000 or (self.k or 0) > 9

    @property
    def is_textbook(self) -> bool:
        return self.settings.init in TEXTBOOK_STARTS


def labels_at(step: Step | None, rows: Array, points: Array) -> Array | None:
    """The clusters of some rows, whose points these are, at any step."""
    if step is not None and step.labels is not None:
        return step.labels[rows]
    centroids = None if step is None else assigned_to(step)
    return None if centroids is None else assign(points, centroids, Workers(1))
