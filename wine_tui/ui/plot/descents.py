"""How the inertia falls in many runs: a panel for each start, on one scale.

A run begins several times above the best, and may get stuck a few percent above it. To show both,
height is the logarithm of the excess over the best. Runs that end alike hide each other's lines,
so a bar beside the panel counts those that ended at each height.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rich.segment import Segment
from rich.style import Style

from wine_tui.arrays import Mask, Matrix, Values
from wine_tui.ui.look import Look
from wine_tui.ui.plot.canvas import AXIS_LINES, Axes, Lines
from wine_tui.ui.plot.raster import Frame, rasterise
from wine_tui.ui.plot.sketch import BRAILLE, Sketch
from wine_tui.ui.plot.ticks import round_ticks
from wine_tui.ui.plot.viewport import Box

LINEAR_BELOW = 0.03
"""An excess below this is drawn about in proportion, so that none at all has a place."""
EXCESS_LABELS = {
    0: "best",
    0.1: "+10%",
    1: "2×",
    9: "10×",
    99: "100×",
    0.01: "+1%",
    0.3: "+30%",
    3: "4×",
}
"""Excesses and their labels, in the order that they are given room."""
LABEL_WIDTH = 5
LEAST_SIZE = (44, 6)
COUNT_CELLS = 5


@dataclass(frozen=True, eq=False)
class Descents:
    """The runs of one start."""

    title: str
    excesses: list[Values]
    """For each run, its inertia at each iteration as a share above the best."""
    stuck: Mask
    chosen: int | None
    """The run that stands out."""


def draw_descents(
    panels: Sequence[Descents], most_runs: int, look: Look, size: tuple[int, int]
) -> Lines:
    """The panels side by side. A bar is full at `most_runs`. Empty without runs or room."""
    runs = [each for panel in panels for each in panel.excesses]
    if not runs or size[0] < LEAST_SIZE[0] or size[1] < LEAST_SIZE[1]:
        return []
    width, height = size[0] - LABEL_WIDTH, size[1] - AXIS_LINES - 1
    room = width // len(panels)
    bar = max(room // 5, 2)
    # One far start must not flatten all the others, so the highest few begin above the panel.
    top = max(np.quantile([each.max() for each in runs], 0.9), *(each[-1] for each in runs), 0.1)
    across: dict[int, str] = {}
    sketch, titles = Sketch(width, height), [Segment(" " * LABEL_WIDTH, Style())]
    frame = _frame(room - bar - COUNT_CELLS, height, max(map(len, runs)), _heights(top))
    ticks = round_ticks(frame.middles(np.arange(frame.width))[:, 0], 5, sideways=True, least=1)
    for place, panel in enumerate(panels):
        left = place * room
        if panel.excesses:
            _draw_lines(sketch, panel, frame, (left, width), look)
            _draw_bars(sketch, panel, frame, (left + frame.width, width), bar / most_runs, look)
        across |= {left + cell: label for cell, label in ticks.items()}
        titles.append(Segment(panel.title[: room - 1].ljust(room), Style(bold=True)))
    return [titles, *sketch.lines(Axes(across, _height_ticks(frame, top)), look.faint)]


def _heights(excesses: Values | float) -> Values:
    return np.asarray(np.log1p(np.maximum(excesses, 0) / LINEAR_BELOW))


def _frame(width: int, height: int, iterations: int, top: Values) -> Frame:
    """No excess lies in the middle of the lowest line."""
    low = -top / (2 * height - 1)
    return Frame(width, height, Box.around(np.array([(-iterations / 100, low), (iterations, top)])))


def _height_ticks(frame: Frame, top: float) -> dict[int, str]:
    ticks: dict[int, str] = {}
    for excess, label in EXCESS_LABELS.items():
        line = int(frame.cells(np.array([(0, _heights(excess))]))[0]) // frame.width
        if excess <= top and all(abs(line - other) > 1 for other in ticks):
            ticks[line] = label.rjust(LABEL_WIDTH - 1)
    return ticks


def _draw_lines(
    sketch: Sketch, panel: Descents, frame: Frame, place: tuple[int, int], look: Look
) -> None:
    """Each goes on to the edge, where its bar is. `place` is that panel's left, and the width."""
    lines = [_line(each, frame) for each in panel.excesses]
    groups = panel.stuck.astype(int)
    if panel.chosen is not None:
        groups[panel.chosen] = 2
    positions, owners = np.vstack(lines), np.repeat(groups, [len(each) for each in lines])
    inside = positions[:, 1] <= frame.box.centre[1] + frame.box.span[1] / 2
    owners, bits = rasterise(frame, positions[inside], owners[inside], np.array([1, 4, 1e6]))
    cells = np.flatnonzero(owners >= 0)
    glyphs = np.array(list(".+#"))[owners[cells]] if look.marked else BRAILLE[bits[cells]]
    styles = [look.style(0), look.alert + Style(bold=False), Style(bold=True)]
    line, column = np.divmod(cells, frame.width)
    sketch.put(line * place[1] + place[0] + column, glyphs, styles, owners[cells])


def _line(excesses: Values, frame: Frame) -> Matrix:
    """Points along a run's line, close enough to leave no dot out where it is steep."""
    heights = _heights(np.append(excesses, excesses[-1]))
    corners = np.column_stack([np.append(np.arange(len(excesses)), frame.box.span[0]), heights])
    dots = (
        np.abs(np.diff(corners, axis=0, prepend=corners[:1]) / frame.per_dot).max(axis=1).cumsum()
    )
    along = np.arange(0, dots[-1] + 1)
    return np.column_stack([np.interp(along, dots, axis) for axis in corners.T])


def _draw_bars(  # noqa: PLR0917
    sketch: Sketch,
    panel: Descents,
    frame: Frame,
    place: tuple[int, int],
    per_run: float,
    look: Look,
) -> None:
    ends = _heights(np.array([each[-1] for each in panel.excesses]))
    lines = frame.cells(np.column_stack([np.zeros(len(ends)), ends])) // frame.width
    # The lowest line is kept for the runs that are not stuck, so that its count is theirs.
    lines = np.where(panel.stuck, np.minimum(lines, frame.height - 2), frame.height - 1)
    for line, count in zip(*np.unique(lines, return_counts=True), strict=True):
        style = look.style(0) if line == frame.height - 1 else look.alert
        glyphs = list(f"{'▇' * max(round(count * per_run), 1)} {count}")
        sketch.put(line * place[1] + place[0] + np.arange(len(glyphs)), np.array(glyphs), [style])
