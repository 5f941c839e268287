"""An even sample of rows that arrive in batches."""

import numpy as np

from wine_tui.arrays import Indices, Values
from wine_tui.files.cells.cells import Cells, joined
from wine_tui.table.table import Sampled


class Reservoir:
    """Keeps the rows whose numbers hash lowest: the same ones, however the batches are cut."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._parts: list[Cells] = []
        self._rows: list[Indices] = []
        self._highest = np.uint64(2**64 - 1)
        self.seen = 0

    def offer(self, cells: Cells) -> None:
        rows = np.arange(self.seen, self.seen + cells.rows)
        kept = np.flatnonzero(_hashes(rows) <= self._highest)
        self._parts.append(cells if len(kept) == cells.rows else cells.take(kept))
        self._rows.append(rows[kept])
        self.seen += cells.rows
        if sum(map(len, self._rows)) > 1.5 * self._size:
            self._thin()

    def taken(self) -> tuple[Cells, Sampled | None]:
        """The rows in the file's order, and where they came from; None if they are all."""
        if self.seen <= self._size:
            return joined(self._parts), None
        self._thin()
        return self._parts[0], Sampled(self._rows[0], self.seen)

    def _thin(self) -> None:
        rows = np.concatenate(self._rows)
        hashes = _hashes(rows)
        self._highest = np.partition(hashes, self._size - 1)[self._size - 1]
        kept = np.flatnonzero(hashes <= self._highest)
        self._parts, self._rows = [joined(self._parts).take(kept)], [rows[kept]]


def _hashes(rows: Indices) -> Values:
    """SplitMix64, which gives no two rows the same hash."""
    bits = (rows.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return np.asarray(bits ^ (bits >> np.uint64(31)))
