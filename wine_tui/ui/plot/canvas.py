"""The one place that calls plotext. Its figure is global, so calls take turns."""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from rich.segment import Segment
from rich.style import Style

from wine_tui.arrays import Labels, Matrix

Lines = list[list[Segment]]

_TURN = threading.Lock()
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")


@dataclass(frozen=True)
class Axes:
    """Tick labels by the column, or the line from the top, that they stand at."""

    across: dict[int, str]
    up: dict[int, str]

    @property
    def margin(self) -> int:
        """The number of columns to the left of the cells."""
        return max(map(len, self.up.values())) + 1


AXIS_LINES = 2
FILLER = "\u200b"
"""Holds the second cell of a wide glyph."""


def draw(glyphs: Matrix, inks: Matrix, styles: Sequence[Style], axes: Axes | None) -> Lines:
    """The lines of a plot with one glyph a cell, in `styles[ink]`; axes are in the last style.

    plotext is given cells rather than points, and no colours: both would be far slower.
    """
    height, width = glyphs.shape
    margin = axes.margin if axes else 0
    lines, columns = np.nonzero(glyphs != " ")

    def compose(figure: Any) -> None:
        figure.plotsize(width + margin, height + AXIS_LINES * bool(axes))
        figure.xaxes(bool(axes), False)
        figure.yaxes(bool(axes), False)
        figure.xlim(0, max(width - 1, 1))
        figure.ylim(0, max(height - 1, 1))
        across, up = (axes.across, axes.up) if axes else ({}, {})
        figure.xticks(list(across), list(across.values()))
        figure.yticks([height - 1 - line for line in up], list(up.values()))
        markers = glyphs[lines, columns].tolist()
        figure.scatter(columns.tolist(), (height - 1 - lines).tolist(), marker=markers)

    padded = np.pad(inks, ((0, AXIS_LINES), (margin, 0)), constant_values=len(styles) - 1)
    return [
        _segments(text, ink, styles) for text, ink in zip(_build(compose), padded, strict=False)
    ]


def _build(compose: Callable[[Any], None]) -> list[str]:
    import plotext  # not needed for the first frame

    with _TURN:
        plotext.clear_figure()
        plotext.limit_size(False, False)
        plotext.theme("clear")
        compose(plotext)
        return _COLOUR_CODE.sub("", plotext.build()).splitlines()


def _segments(text: str, inks: Labels, styles: Sequence[Style]) -> list[Segment]:
    """A space takes the style before it, which saves escape codes on a slow link."""
    segments, start, current = [], 0, -1
    for place, (glyph, ink) in enumerate(zip(text, inks.tolist(), strict=False)):
        if ink == current:
            continue
        if glyph != " " or current < 0 or backdrop(styles[current]) != backdrop(styles[ink]):
            if place:
                segments.append(Segment(text[start:place].replace(FILLER, ""), styles[current]))
            start, current = place, ink
    return [*segments, Segment(text[start:].replace(FILLER, ""), styles[current])]


def backdrop(style: Style | None) -> object:
    """All that shows of a style on a space."""
    if style is None or not (style.reverse or style.underline):
        return style.bgcolor if style else None
    return style
