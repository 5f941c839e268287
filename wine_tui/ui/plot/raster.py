"""Points to character cells, each a braille pattern of 2 × 4 dots with one owner."""

from dataclasses import dataclass

import numpy as np

from wine_tui.arrays import Indices

DOT_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]], np.uint8)
ROUND_ENOUGH = 1.7
"""A picture is stretched to fill the panel only if it would otherwise leave this much unused."""


@dataclass(frozen=True, eq=False)
class Frame:
    """Which part of the plane the cells cover."""

    width: int
    height: int
    centre: Indices
    span: Indices

    @classmethod
    def around(cls, places: Indices, width: int, height: int, *, keep_shape: bool) -> "Frame":
        low, high = np.array([(axis.min(), axis.max()) for axis in places.T]).T
        span = np.where(high > low, high - low, (high - low).max() or 1) * 1.04
        dots = np.array([2 * width, 4 * height])
        per_dot = span / dots
        if keep_shape and per_dot.max() < ROUND_ENOUGH * per_dot.min():
            span = per_dot.max() * dots
        return cls(width, height, (low + high) / 2, span)

    def dots(self, places: Indices) -> tuple[Indices, Indices]:
        """Dot column and row from the top left. A place outside lands on the edge."""
        shares = ((places - self.centre) / self.span * (1, -1) + 0.5).clip(0, 1 - 1e-9)
        return (shares[:, 0] * 2 * self.width).astype(int), (shares[:, 1] * 4 * self.height).astype(
            int
        )

    def cells(self, places: Indices) -> Indices:
        """Cells are numbered along the lines, from the top left."""
        across, down = self.dots(places)
        return np.asarray(down // 4 * self.width + across // 2)

    def place(self, column: float, line: float) -> Indices:
        """The middle of a cell."""
        shares = np.array([(column + 0.5) / self.width - 0.5, 0.5 - (line + 0.5) / self.height])
        return np.asarray(self.centre + shares * self.span)


def rasterise(
    frame: Frame, places: Indices, groups: Indices, votes: Indices
) -> tuple[Indices, Indices]:
    """Each cell's group (-1 if empty) and the braille bits of that group's points in it.

    A cell goes to the group with the most votes there; `votes` is what one point of each counts.
    """
    across, down = frame.dots(places)
    cells = frame.cells(places)
    pairs, counts = np.unique(cells * len(votes) + groups, return_counts=True)
    cell, group = np.divmod(pairs, len(votes))
    order = np.lexsort((counts * votes[group], cell))
    winners = order[np.diff(cell[order], append=-1) != 0]
    owners = np.full(frame.width * frame.height, -1)
    owners[cell[winners]] = group[winners]
    bits = np.zeros(len(owners), np.uint8)
    own = owners[cells] == groups
    np.bitwise_or.at(bits, cells[own], DOT_BITS[down[own] % 4, across[own] % 2])
    return owners, bits
