"""Which part of a plane is in view: zooming and panning, whatever the size of the panel.

It is kept in shares of the home view, so it stays right when the panel is resized.
"""

from dataclasses import dataclass, replace

import numpy as np

from wine_tui.arrays import Mask, Matrix, Values
from wine_tui.projecting.framing import near_limits

EVERYTHING, HOME, CLOSEST = -1, 0, 16
PAN = 0.2
"""Of the view, for each press of an arrow."""
INSIDE = 0.3
"""The row that is zoomed on stays within this share of the view from its middle."""


@dataclass(frozen=True, eq=False)
class Box:
    """A rectangle in a plane. Both fields are (across, up)."""

    centre: Values
    span: Values

    @classmethod
    def around(cls, positions: Matrix) -> "Box":
        """The smallest box with these positions. A side of no length gets the other's."""
        low, high = np.array([(axis.min(), axis.max()) for axis in positions.T], float).T
        span = np.where(high > low, high - low, (high - low).max() or 1)
        return cls((low + high) / 2, span)

    def holds(self, positions: Matrix) -> Mask:
        """For each position, whether it is inside."""
        across, up = positions.T
        low, high = self.centre - self.span / 2, self.centre + self.span / 2
        return np.asarray(
            (low[0] <= across) & (across <= high[0]) & (low[1] <= up) & (up <= high[1])
        )


def far_rows(positions: Matrix, sample: Matrix) -> Mask:
    """The few positions that would squeeze all the others into a corner."""
    low, high = near_limits(sample)
    return np.asarray(((positions < low) | (positions > high)).any(axis=1))


@dataclass(frozen=True)
class Viewport:
    """How far the plot is zoomed in, and on what."""

    level: int = HOME
    """Each level above `HOME` doubles the size. `EVERYTHING` takes in the far rows too."""
    anchor: int | None = None
    """The point that was zoomed on."""
    offset: tuple[float, float] = (0, 0)
    """In widths and heights of the home view."""

    @property
    def zoom(self) -> int:
        """How many times larger than at home the rows are drawn."""
        return 1 << max(self.level, HOME)

    def closer(self, point: int | None) -> "Viewport":
        """One level closer: on the point, unless the user has already panned away from it."""
        if self.level == EVERYTHING:
            return Viewport()
        level = min(self.level + 1, CLOSEST)
        if point is None or point == self.anchor:
            return replace(self, level=level)
        if self.anchor is None and self.offset != (0, 0):
            return replace(self, level=level)
        return Viewport(level, point)

    def farther(self) -> "Viewport":
        """One level farther. From home, that takes in the far rows."""
        if self.level > HOME + 1:
            return replace(self, level=self.level - 1)
        return Viewport(EVERYTHING) if self in (Viewport(), Viewport(EVERYTHING)) else Viewport()

    def panned(self, right: int, up: int) -> "Viewport":
        """Moved by that many presses of the arrows."""
        across, upward = np.clip(self.offset + np.array([right, up]) * PAN / self.zoom, -1, 1)
        return replace(self, offset=(round(float(across), 9), round(float(upward), 9)))

    def zoomed_at(self, levels: int, pointer: Values, middle: Values) -> "Viewport":
        """Keeps what is under the pointer in place. Both places are measured as `offset` is."""
        if self.level == EVERYTHING or self.level + levels <= HOME:
            return Viewport()
        level = min(self.level + levels, CLOSEST)
        across, up = pointer + (middle - pointer) * 2.0 ** (self.level - level)
        return Viewport(level, None, (float(across), float(up)))

    def box(self, home: Box, anchor: Values | None) -> Box:
        """The part of the plane in view. `anchor` is where the point lies that was zoomed on."""
        span, centre = home.span / self.zoom, home.centre
        if anchor is not None:
            centre = anchor - np.clip((anchor - centre) / home.span, -INSIDE, INSIDE) * span
        return Box(centre + home.span * self.offset, span)
