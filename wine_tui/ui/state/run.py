"""One run, as the screen knows it."""

from dataclasses import dataclass, field

from wine_tui.analysis.cloud import Cloud
from wine_tui.analysis.sweep import Choice, Sweep
from wine_tui.engine import Start, Step
from wine_tui.features.features import Features
from wine_tui.model.pipeline import Prepared
from wine_tui.model.result import Result
from wine_tui.model.settings import Settings
from wine_tui.ui.state.timeline import Timeline


@dataclass(eq=False)
class Run:
    settings: Settings
    prepared: Prepared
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

    @property
    def features(self) -> Features:
        return self.prepared.features

    def take(self, event: Sweep | Step) -> None:
        if isinstance(event, Step):
            self.timeline.add(event)
        else:
            self.sweep = event
            if isinstance(event, Choice):
                self.settings = self.settings.having_chosen(event.best.k)

    @property
    def k(self) -> int | None:
        """None until a sweep has chosen."""
        return self.settings.k if isinstance(self.settings.k, int) else None

    @property
    def needs_wide_tables(self) -> bool:
        table = self.features.table
        return len(table.columns) > 3 or table.rows >= 10_000 or (self.k or 0) > 9

    @property
    def is_textbook(self) -> bool:
        return self.settings.init is not Start.AUTO
