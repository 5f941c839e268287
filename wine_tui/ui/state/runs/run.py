"""One run, as the screen knows it.

It is on screen long before all is known about it, so its fields fill in: steps, then the result,
then the facts that take another pass.
"""

from dataclasses import dataclass, field

from wine_tui.arrays import Mask, Values
from wine_tui.choosing.sample_fits import Sweep
from wine_tui.choosing.sweep import Choice
from wine_tui.choosing.verdict import Verdict
from wine_tui.demos import Demo
from wine_tui.engine import Start, Step
from wine_tui.features.features import Features
from wine_tui.model.pipeline import Prepared
from wine_tui.model.result import Result
from wine_tui.model.settings import Settings, StartResult
from wine_tui.projecting.cloud import Cloud
from wine_tui.table.columns import Column
from wine_tui.ui.plot.viewpoint import PlotData
from wine_tui.ui.state.runs.timeline import Timeline

LESSON_ROWS = 100_000
"""A demo with more rows is there for its speed, and is not slowed down."""


@dataclass(frozen=True, eq=False)
class Outliers:
    """For each point of a result: how far it is from its centroid, and whether that is unusual."""

    distances: Values
    unusual: Mask
    count: int


@dataclass(frozen=True, kw_only=True)
class Described:
    """What the main screen says of a result's clusters. It holds users' text as it is."""

    phrases: list[str]
    labels: list[str]
    """What the label is in each cluster; empty strings without one."""
    other_k: str
    """A sentence on another K that is worth a look; empty if none is."""


@dataclass(eq=False, kw_only=True)
class Run:
    """One run as far as it has come. Only the event loop changes it."""

    settings: Settings
    prepared: Prepared
    data: PlotData
    cloud: Cloud
    """What is plotted: once the run ends, the sample and rows of any cluster that it lacks."""
    name_column: Column | None
    grouping_hint: str | None = None
    """What suggests `--by` for this table; None until that is known."""
    is_opening: bool = False
    """The first run on a demo, which is played slowly enough to follow."""
    timeline: Timeline = field(default_factory=Timeline)
    sweep: Sweep | None = None
    result: Result | None = None
    described: Described | None = None
    """These three read all rows, so they come after the result. A demo gets only the last."""
    verdict: Verdict | None = None
    outliers: Outliers | None = None
    enough: bool = False
    """Set to end the run with what it has."""

    def take(self, event: Sweep | Step) -> None:
        """Adds what the engine or the sweep has reported."""
        if isinstance(event, Sweep):
            self.sweep = event
            if isinstance(event, Choice):
                self.settings = self.settings.having_chosen(event.best.k)
        elif self.is_lesson:
            self.timeline.add_spelled_out(event)
        else:
            self.timeline.add(event)

    @property
    def features(self) -> Features:
        """The table and its points."""
        return self.data.features

    @property
    def k(self) -> int | None:
        """The number of clusters; None until a sweep has chosen it."""
        return self.settings.k if isinstance(self.settings.k, int) else None

    @property
    def names(self) -> tuple[str, ...]:
        """The clusters' names. Until the run has ended, it is not known which takes which."""
        return self.result.settings.names if self.result else ()

    @property
    def is_at_result(self) -> bool:
        """Whether it has ended, and its last step is on screen."""
        return self.result is not None and self.timeline.at_end

    @property
    def needs_wide_tables(self) -> bool:
        """Whether its tables need more room than those of a small demo."""
        table = self.features.table
        if not self.is_of_a_file and not any(self.names):
            return table.rows >= 10_000 or (self.k or 0) > 9
        return True

    @property
    def is_textbook(self) -> bool:
        """Whether it is plain Lloyd's algorithm from picked rows, which is watched step by step."""
        init = self.settings.init
        return init is not Start.AUTO and not isinstance(init, StartResult)

    @property
    def is_of_a_file(self) -> bool:
        """Whether it is of a file, which is opened for its clusters and not to watch them form."""
        return not isinstance(self.settings.source, Demo)

    @property
    def is_lesson(self) -> bool:
        """Whether it is on a demo that is small enough to be shown slowly."""
        return not self.is_of_a_file and self.features.table.rows <= LESSON_ROWS
