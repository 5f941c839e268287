"""Positions to character cells, each a braille pattern of 2 × 4 dots with one owner.

A cell has one colour, so where clusters overlap, only the dots of its owner are drawn.
"""

from dataclasses import dataclass

import numpy as np

from wine_tui.arrays import Counts, Indices, Labels, Matrix, Values
from wine_tui.ui.plot.viewport import Box

DOT_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]], np.uint8)
SPAN_WITH_MARGIN = 1.04


@dataclass(frozen=True, eq=False)
class Frame:
    """The part of a plane that a grid of cells covers. Cells are numbered along the lines."""

    width: int
    height: int
    box: Box

    @classmethod
    def around(cls, box: Box, width: int, height: int, *, keep_shape_within: float = 0) -> "Frame":
        """The frame for a box: in true proportions, if no side shrinks by more than the factor."""
        filled = cls(width, height, Box(box.centre, box.span * SPAN_WITH_MARGIN))
        per_dot = filled.per_dot
        if per_dot.max() > keep_shape_within * per_dot.min():
            return filled
        return cls(width, height, Box(box.centre, filled.box.span * per_dot.max() / per_dot))

    @property
    def area(self) -> int:
        """The number of cells."""
        return self.width * self.height

    @property
    def per_dot(self) -> Values:
        """The distance across and up that a dot covers. Equal values mean true proportions."""
        return np.asarray(self.box.span / (2 * self.width, 4 * self.height))

    def dots(self, positions: Matrix) -> tuple[Indices, Indices]:
        """Dot column and row from the top left. A position outside lands on the edge."""
        shares = ((positions - self.box.centre) / self.box.span * (1, -1) + 0.5).clip(0, 1 - 1e-9)
        across, down = (shares * (2 * self.width, 4 * self.height)).astype(int).T
        return across, down

    def cells(self, positions: Matrix) -> Indices:
        """The cell of each position."""
        across, down = self.dots(positions)
        return np.asarray(down // 4 * self.width + across // 2)

    def middles(self, cells: Indices) -> Matrix:
        """The position in the middle of each cell."""
        lines, columns = np.divmod(cells, self.width)
        across, down = (columns + 0.5) / self.width, (lines + 0.5) / self.height
        return np.asarray(
            self.box.centre + np.column_stack([across - 0.5, 0.5 - down]) * self.box.span
        )


def rasterise(
    frame: Frame, positions: Matrix, groups: Labels, votes: Values
) -> tuple[Labels, Counts]:
    """Each cell's group (-1 if empty) and the braille bits of that group's points in it.

    A cell goes to the group with the most votes there; `votes` is what one point of each counts.
    """
    across, down = frame.dots(positions)
    cells = frame.cells(positions)
    pairs, counts = np.unique(cells * len(votes) + groups, return_counts=True)
    cell, group = np.divmod(pairs, len(votes))
    order = np.lexsort((counts * votes[group], cell))
    winners = order[np.diff(cell[order], append=-1) != 0]
    owners = np.full(frame.area, -1)
    owners[cell[winners]] = group[winners]
    bits = np.zeros(len(owners), np.uint8)
    own = owners[cells] == groups
    np.bitwise_or.at(bits, cells[own], DOT_BITS[down[own] % 4, across[own] % 2])
    return owners, bits
