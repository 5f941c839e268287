"""One run, as the screen knows it."""

from dataclasses import dataclass, field

import numpy as np

from wine_tui.analysis.cloud import Cloud
from wine_tui.analysis.sweep import Sweep
from wine_tui.arrays import Array
from wine_tui.data.features import Features
from wine_tui.engine.blocks import squared_gaps
from wine_tui.engine.run import TEXTBOOK_STARTS
from wine_tui.engine.steps import Step
from wine_tui.outcome import Outcome
from wine_tui.settings import Settings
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
    outcome: Outcome | None = None
    best_inertia: float | None = None
    """The lowest that any run has reached with these features and this K."""

    @property
    def k(self) -> int | None:
        """None until a sweep has chosen."""
        return self.settings.k if isinstance(self.settings.k, int) else None

    @property
    def is_textbook(self) -> bool:
        return self.settings.init in TEXTBOOK_STARTS


def labels_at(step: Step | None, rows: Array, points: Array) -> Array | None:
    """The clusters of some rows, whose points these are, at any step."""
    if step is not None and step.labels is not None:
        return step.labels[rows]
    centroids = None if step is None else assigned_to(step)
    return None if centroids is None else nearest(points, centroids)


def nearest(points: Array, centroids: Array) -> Array:
    step = max((1 << 19) // len(centroids), 1)
    blocks = [points[start : start + step] for start in range(0, len(points), step)]
    return np.concatenate([squared_gaps(block, centroids).argmin(axis=1) for block in blocks])
