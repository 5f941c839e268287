"""A grid of characters being drawn on.

Layers are drawn one over another, and words must not cover each other, so each cell keeps its
glyph, its colour, its background and whether it has been claimed.
"""

import numpy as np
from rich.cells import cell_len
from rich.style import Style

from wine_tui.arrays import Indices, Labels, Values
from wine_tui.ui.plot import canvas

BRAILLE = np.array([chr(0x2800 + bits) for bits in range(256)])


class Sketch:
    """A grid of characters being drawn on. Cells are numbered along the lines from the top left."""

    def __init__(self, width: int, height: int) -> None:
        self._width, self._height = width, height
        self._glyphs = np.full(width * height, " ")
        self._inks = np.zeros(width * height, int)
        self._papers = np.zeros(width * height, int)
        self._styles = [Style()]
        self._claimed = np.zeros(width * height, bool)

    def put(
        self, cells: Indices, glyphs: Values | str, styles: list[Style], which: Labels | int = 0
    ) -> None:
        """Puts the glyphs in the cells, each in `styles[which]`."""
        self._glyphs[cells] = glyphs
        self._inks[cells] = len(self._styles) + which
        self._styles += styles

    def put_behind(self, cells: Indices, glyphs: Values, style: Style) -> None:
        """Puts the glyphs in those of the cells that are empty."""
        empty = self._glyphs[cells] == " "
        self.put(cells[empty], glyphs[empty], [style])

    def shade(self, cells: Indices, styles: list[Style], which: Labels | int = 0) -> None:
        """Gives cells a background, which hides nothing."""
        self._papers[cells] = len(self._styles) + which
        self._styles += styles

    def claim(self, cells: Indices) -> None:
        """Keeps writing off these cells."""
        self._claimed[cells] = True

    def write(self, cell: int, text: str, style: Style) -> int:
        """Writes centred on the cell, or as near as there is room. Returns its last cell."""
        line, column = divmod(cell, self._width)
        length = cell_len(text)
        column = max(min(column - length // 2, self._width - length), 0)
        for down, right in ((0, 0), (-1, 0), (1, 0), (0, length), (0, -length)):
            if self._write_at(line + down, column + right, text, style):
                return (line + down) * self._width + column + right + length - 1
        return cell

    def write_beside(self, cell: int, text: str, style: Style, *, spare: int = 0) -> None:
        """Writes right of the cell or else left of it, if `spare` more cells are free too."""
        line, column = divmod(cell, self._width)
        if not self._write_at(line, column + 1, f" {text}{' ' * spare}", style):
            self._write_at(
                line, column - cell_len(text) - 1 - spare, f"{' ' * spare}{text} ", style
            )

    def _write_at(self, line: int, column: int, text: str, style: Style) -> bool:
        glyphs = [part for each in text for part in (each, canvas.FILLER)[: cell_len(each)]]
        if not (0 <= line < self._height and 0 <= column <= self._width - len(glyphs)):
            return False
        cells = line * self._width + column + np.arange(len(glyphs))
        if self._claimed[cells].any():
            return False
        self.claim(cells)
        if style.reverse:
            self._papers[cells] = 0
        self.put(cells, np.array(glyphs), [style])
        return True

    def lines(self, axes: canvas.Axes | None, axis_style: Style) -> canvas.Lines:
        """The finished drawing, with the axes if there are any."""
        count, shape = len(self._styles), (self._height, self._width)
        pairs, inks = np.unique(self._papers * count + self._inks, return_inverse=True)
        styles = [self._styles[pair // count] + self._styles[pair % count] for pair in pairs]
        return canvas.draw(
            self._glyphs.reshape(shape), inks.reshape(shape), [*styles, axis_style], axes
        )
