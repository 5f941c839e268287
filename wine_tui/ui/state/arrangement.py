"""Where the three panels of the main screen go.

A demo is about its plot, which takes the left. A file is about what its clusters are, and their
descriptions need the whole width, so there the Centroids table lies across the top. Only many
clusters in a wide terminal are better listed down the side.
"""

from dataclasses import dataclass
from enum import StrEnum

from wine_tui.ui.state.session import Session

ROOM_FOR_ALL = (80, 24)
WIDE_SCREEN = 120
BAR_LINES = 5
TABLE_FRAME = 3
"""Lines of a table that are not rows."""
LEAST_CENTROID_ROWS = 8
"""The Centroids table may always have this many. The demo needs them."""


class PanelOrder(StrEnum):
    """The ways to lay out the panels. Each is a class in `app.tcss`."""

    ALONE = "alone"
    PLOT_FIRST = "plot-first"
    HALVES = "halves"
    CENTROIDS_FIRST = "centroids-first"


@dataclass(frozen=True)
class Arrangement:
    """The order, and the lines of the Centroids panel where it shares the screen."""

    order: PanelOrder
    centroid_lines: int


def arrange(session: Session, size: tuple[int, int], *, enlarged: bool) -> Arrangement:
    """Lays out the panels; one at a time when it is enlarged, or in a small terminal."""
    (width, height), run, picking = size, session.run, session.steering.picking
    k = picking.k if picking else (run.k or 2) if run else LEAST_CENTROID_ROWS
    lines = height - BAR_LINES
    half = max(lines // 2 - TABLE_FRAME, LEAST_CENTROID_ROWS)
    if enlarged or width < ROOM_FOR_ALL[0] or height < ROOM_FOR_ALL[1]:
        return Arrangement(PanelOrder.ALONE, lines)
    if not (run.is_of_a_file if run else session.runner.wanted.source.paths):
        order = PanelOrder.HALVES if run and run.needs_wide_tables else PanelOrder.PLOT_FIRST
        return Arrangement(order, min(k, half) + TABLE_FRAME)
    if k > half and width >= WIDE_SCREEN:
        return Arrangement(PanelOrder.HALVES, min(k + TABLE_FRAME, lines * 4 // 5))
    return Arrangement(PanelOrder.CENTROIDS_FIRST, min(k, half) + TABLE_FRAME)
