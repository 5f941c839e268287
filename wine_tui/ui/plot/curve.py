"""A score against K, for choosing K.

It shows the shape, such as an elbow or a peak. The figures are in the table beside it.
"""

import numpy as np
from rich.style import Style

from wine_tui.ui.look import Look
from wine_tui.ui.plot.canvas import AXIS_LINES, Axes, Lines
from wine_tui.ui.plot.raster import Frame, rasterise
from wine_tui.ui.plot.sketch import BRAILLE, Sketch
from wine_tui.ui.plot.ticks import round_ticks
from wine_tui.ui.plot.viewport import Box
from wine_tui.wording import amount


def curve(
    values: dict[int, float],
    top: int,
    chosen: int,
    look: Look,
    size: tuple[int, int],
) -> Lines:
    """The lines of a plot of the values by K, with `chosen` marked; none if there is no room.

    The axis runs to `top` from the start, so that it holds still while the curve fills in.
    """
    width, height = size
    if not values or width < 20 or height < 5:
        return []
    places = np.array(list(values.items()), float)
    low, high = places[:, 1].min(), places[:, 1].max()
    height -= AXIS_LINES
    up = (
        {0: amount(high, 3), height - 1: amount(low, 3)}
        if high > low
        else {height // 2: amount(low, 3)}
    )
    corners = np.array([(places[0, 0], low), (top, high)])
    frame = Frame.around(Box.around(corners), width - Axes({}, up).margin, height)

    along = np.linspace(places[0, 0], places[-1, 0], 16 * width)
    line = np.column_stack([along, np.interp(along, *places.T)])
    owners, bits = rasterise(frame, line, np.zeros(len(line), int), np.ones(1))
    cells = np.flatnonzero(owners >= 0)
    sketch = Sketch(frame.width, height)
    sketch.put(cells, "." if look.ascii else BRAILLE[bits[cells]], [look.style(0)])
    if chosen in values:
        sketch.put(frame.cells(np.array([(chosen, values[chosen])])), "●", [Style(bold=True)])

    ks = frame.middles(np.arange(frame.width))[:, 0]
    return sketch.lines(Axes(round_ticks(ks, apart=4, sideways=True, least=1), up), look.faint)
