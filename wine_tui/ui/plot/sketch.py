"""A grid of characters being drawn on."""

import numpy as np
from rich.style import Style

from wine_tui.arrays import Indices
from wine_tui.ui.plot import canvas

BRAILLE = np.array([chr(0x2800 + bits) for bits in range(256)])


class Sketch:
    """Cells are numbered along the lines, from the top left."""

    def __init__(self, width: int, height: int) -> None:
        self._shape = (height, width)
        self._glyphs = np.full(width * height, " ")
        self._inks = np.zeros(width * height, int)
        self._styles = [Style()]
        self._lettered = np.zeros(width * height, bool)

    def put(
        self, cells: Indices, glyphs: Indices | str, styles: list[Style], which: Indices | int = 0
    ) -> None:
        """Each cell in `styles[which]`."""
        self._glyphs[cells] = glyphs
        self._inks[cells] = len(self._styles) + which
        self._styles += styles

    def write(self, cell: int, text: str, style: Style) -> None:
        """Centred on the cell, or as near as it can be without covering earlier writing."""
        height, width = self._shape
        line, column = divmod(cell, width)
        column = max(min(column - len(text) // 2, width - len(text)), 0)
        for near in (line, line - 1, line + 1):
            cells = near * width + column + np.arange(min(len(text), width))
            if 0 <= near < height and not self._lettered[cells].any():
                self._lettered[cells] = True
                self.put(cells, np.array(list(text[:width])), [style])
                return

    def lines(self, axes: canvas.Axes | None, axis_style: Style) -> canvas.Lines:
        glyphs, inks = self._glyphs.reshape(self._shape), self._inks.reshape(self._shape)
        return canvas.draw(glyphs, inks, [*self._styles, axis_style], axes)
