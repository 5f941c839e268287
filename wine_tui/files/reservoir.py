"""An even sample of rows that arrive in batches, in one pass and the same on any machine."""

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
        self.seen = self.offered = 0
        """How many rows have gone by, and how many of them could be taken."""
        self._is_filtered = False

    def offer(self, cells: Cells, among: Indices | None = None) -> None:
        """Considers the next rows: all, or only those at the places `among`."""
        places = np.arange(cells.rows) if among is None else among
        kept = places[_hashes(places + self.seen) <= self._highest]
        self._parts.append(cells if len(kept) == cells.rows else cells.take(kept))
        self._rows.append(kept + self.seen)
        self.seen, self.offered = self.seen + cells.rows, self.offered + len(places)
        self._is_filtered = among is not None
        if sum(map(len, self._rows)) > 1.5 * self._size:
            self._thin(self._size)

    def taken(self, size: int | None = None) -> tuple[Cells, Sampled | None]:
        """The rows in the file's order, and where they came from; None if they are all.

        `size` asks for fewer than were kept.
        """
        size = min(size or self._size, self.offered)
        if size == self.seen:
            return joined(self._parts), None
        self._thin(size)
        meeting = self.offered if self._is_filtered else None
        return self._parts[0], Sampled(self._rows[0], self.seen, meeting)

    def _thin(self, size: int) -> None:
        rows = np.concatenate(self._rows)
        hashes = _hashes(rows)
        self._highest = np.partition(hashes, size - 1)[size - 1]
        kept = np.flatnonzero(hashes <= self._highest)
        self._parts, self._rows = [joined(self._parts).take(kept)], [rows[kept]]


def _hashes(rows: Indices) -> Values:
    """SplitMix64, which gives no two rows the same hash."""
    bits = (rows.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return np.asarray(bits ^ (bits >> np.uint64(31)))
