"""Which way the plot looks at the data, and the plane that this gives.

Keys only change a `Viewpoint`, which is cheap. Its plane is found later, on the drawing thread.
"""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from wine_tui.features.features import Features
from wine_tui.features.planes import Plane, Planes
from wine_tui.features.selection import Treatment
from wine_tui.projecting import projection
from wine_tui.projecting.cloud import Cloud
from wine_tui.table.columns import Column
from wine_tui.ui.plot.viewport import Viewport

TURN_DEGREES = 15
MAP_SHARE = 0.3
"""A place that holds this much of the variance is what is clustered, and is shown first."""


class ProjectionKind(StrEnum):
    """The ways to flatten the points, by the names that the plot shows."""

    MAP = "map"
    SEPARATION = "best separation"
    PRINCIPAL = "principal components"
    COLUMNS = "columns"


@dataclass(frozen=True, kw_only=True)
class Viewpoint:
    """All that is chosen about the plot. `across` and `up` are places among the columns."""

    kind: ProjectionKind = ProjectionKind.SEPARATION
    across: int = 0
    up: int = 1
    degrees: int = 0
    viewport: Viewport = field(default_factory=Viewport)
    borders: bool = False
    colour_by: Column | None = None
    """None to colour by cluster."""

    def next_kind(self, kinds: list[ProjectionKind]) -> "Viewpoint":
        """The viewpoint with the next of these kinds, neither turned nor zoomed."""
        kind = kinds[(kinds.index(self.kind) + 1) % len(kinds)]
        return replace(self, kind=kind, degrees=0, viewport=Viewport())

    def next_column(self, axis: str, columns: int) -> "Viewpoint":
        """With the next column on axis "x" or "y". The first press only goes to columns."""
        view = replace(self, kind=ProjectionKind.COLUMNS, degrees=0, viewport=Viewport())
        if self.kind is not ProjectionKind.COLUMNS or columns == 1:
            return view
        if columns == 2:
            return replace(view, across=self.up, up=self.across)
        moving, other = (self.across, self.up) if axis == "x" else (self.up, self.across)
        moving = (moving + 1) % columns
        if moving == other:
            moving = (moving + 1) % columns
        return replace(view, across=moving) if axis == "x" else replace(view, up=moving)

    def turned(self, steps: int) -> "Viewpoint":
        """The viewpoint turned by that many steps."""
        degrees = (self.degrees + steps * TURN_DEGREES + 180) % 360 - 180
        return replace(self, degrees=degrees, viewport=Viewport())


@dataclass(frozen=True, eq=False)
class PlotData:
    """What all runs on the same features are plotted from."""

    features: Features
    sample: Cloud
    views: Planes
    kinds: list[ProjectionKind]
    """Those that suit the data, the best first."""

    @classmethod
    def of(cls, features: Features) -> "PlotData":
        """Samples the points, and finds which kinds of projection suit them."""
        sample = Cloud.of(features.points)
        views = Planes(features.space, sample.points.mean(axis=0, dtype=np.float64))
        kinds = [ProjectionKind.SEPARATION, ProjectionKind.PRINCIPAL]
        if len(views.columns) == features.space.width <= 2:
            kinds = [ProjectionKind.COLUMNS, ProjectionKind.PRINCIPAL]
        elif views.columns:
            kinds.append(ProjectionKind.COLUMNS)
        if views.map:
            variances = sample.points.var(axis=0)
            leads = variances[views.map.span].sum() >= MAP_SHARE * variances.sum()
            kinds.insert(0 if leads else len(kinds), ProjectionKind.MAP)
        return cls(features, sample, views, kinds)

    @cached_property
    def only_categories(self) -> bool:
        """Whether no number is clustered, so that many rows are equal."""
        unordered = (Treatment.CATEGORY, Treatment.TICK, Treatment.ANSWERS)
        return all(each.treatment in unordered for each in self.features.space.inputs)

    def plane(self, view: Viewpoint, k: int | None) -> Plane:
        """The viewpoint's plane. It can take a quick fit, so the event loop must not ask."""
        views, columns = self.views, len(self.views.columns)
        if view.kind is ProjectionKind.MAP and views.map:
            return views.map
        if view.kind is not ProjectionKind.COLUMNS:
            axes = self.sample.axes(k if view.kind is ProjectionKind.SEPARATION else None)
        elif columns == 1 or not view.degrees:
            return views.of_columns(view.across, view.up if columns > 1 else None)
        else:
            chosen = list(dict.fromkeys([view.across, view.up, *range(min(columns, 3))]))[:3]
            axes, signs = np.linalg.qr(np.column_stack([*map(views.column_direction, chosen)]))
            axes = axes * np.where(np.diag(signs) < 0, -1, 1)
        return views.along(projection.turned(axes, view.degrees))
