"""Everything that the plot depends on, and where that puts each row.

Two equal scenes give the same picture, so nothing is drawn when nothing has changed.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wine_tui.arrays import Indices, Mask, Matrix, Points
from wine_tui.engine import Step, take_rows
from wine_tui.features.planes import Plane
from wine_tui.projecting.cloud import Cloud
from wine_tui.table.columns import Column
from wine_tui.ui.look import Look
from wine_tui.ui.plot.viewpoint import PlotData, ProjectionKind, Viewpoint
from wine_tui.ui.plot.viewport import EVERYTHING, Box, far_rows

# Multiples of these fill the range from 0 to 1 evenly, and independently of each other.
SCATTERING = (0.6180339887498949, 0.7548776662466927)
PILE_RADIUS = 0.06
"""Of the plot: how far apart equal rows of categories are drawn, so that piles show their size."""


@dataclass(frozen=True, kw_only=True)
class Scene:
    """What to draw, from which side, and at which size in cells."""

    data: PlotData
    cloud: Cloud
    k: int | None
    steps: tuple[Step, ...]
    """Ends with the step on screen. With more than one, centroids leave trails."""
    view: Viewpoint
    look: Look
    width: int
    height: int
    shows_chances: bool = False
    """Whether rows are shaded by their chance of being picked, as k-means++ gives it."""
    point: int | None = None
    """The one under the cursor."""
    highlighted: int | None = None
    focused: int | None = None
    names: tuple[str, ...] = ()
    name_column: Column | None = None
    detail: Cloud | None = None
    """More rows for a view that is zoomed in."""

    @property
    def step(self) -> Step | None:
        """The step on screen; None before the first."""
        return self.steps[-1] if self.steps else None

    @property
    def is_picking(self) -> bool:
        """Whether some of the first centroids have been picked, and another is to come."""
        return self.step is not None and len(self.step.centroids) < (self.k or 0)

    @property
    def kind(self) -> ProjectionKind:
        """The kind of projection. With no K yet, there is nothing to separate."""
        undecided = self.view.kind is ProjectionKind.SEPARATION and not self.k
        return ProjectionKind.PRINCIPAL if undecided else self.view.kind

    @cached_property
    def plane(self) -> Plane:
        """The plane that the points are projected on."""
        return self.data.plane(self.view, self.k)

    @property
    def is_line(self) -> bool:
        """Whether the plane has only one direction."""
        return self.plane.is_line

    def positions(self, points: Points, rows: Indices | None = None) -> Matrix:
        """Points × 2: where rows, or centroids, lie. On a line, rows are spread out upwards."""
        positions = np.array(self.plane.positions(points), np.float64)
        if rows is not None and self.data.only_categories:
            turns, areas = (rows[:, None] * SCATTERING % 1).T
            around = np.column_stack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)])
            positions += around * np.sqrt(areas)[:, None] * self._pile_radius
        if self.is_line:
            positions[:, 1] = 0.5 if rows is None else rows * SCATTERING[0] % 1
        return positions

    def position_of(self, point: int) -> Matrix:
        """1 × 2: where one row lies."""
        rows = np.array([point])
        return self.positions(take_rows(self.data.features.points, rows), rows)

    @cached_property
    def cloud_positions(self) -> Matrix:
        """Where each row of the cloud lies."""
        return self.positions(self.cloud.points, self.cloud.rows)

    @cached_property
    def far(self) -> Mask:
        """The rows of the cloud that the home view leaves at its edge."""
        if self.view.viewport.level == EVERYTHING or self.data.only_categories:
            return np.zeros(len(self.cloud.rows), bool)
        return far_rows(self.cloud_positions, self.cloud_positions[self.cloud.added :])

    @cached_property
    def home(self) -> Box:
        """The part of the plane that is shown before any zoom."""
        return Box.around(self.cloud_positions[~self.far])

    @cached_property
    def _pile_radius(self) -> float:
        return PILE_RADIUS * float(Box.around(self.plane.positions(self.cloud.points)).span.max())
