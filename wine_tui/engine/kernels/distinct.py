"""Finding rows that differ, without sorting the table."""

from collections.abc import Iterable, Iterator

import numpy as np

from wine_tui.arrays import Indices, Points
from wine_tui.engine.kernels.blocks import BLOCK_VALUES, chunks, take_rows


def first_distinct(points: Points, batches: Iterable[Indices], wanted: int) -> list[int]:
    """The first `wanted` row numbers in `batches` whose rows all differ, or as many as exist."""
    mixers = np.arange(1, points.shape[1] + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    found: dict[int, int] = {}
    for batch in batches:
        for part in chunks(len(batch), BLOCK_VALUES // points.shape[1]):
            bits = (take_rows(points, batch[part]) + 0.0).view(np.uint64) + mixers  # -0.0 is 0.0
            for shift in (32, 29):
                bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(0xBF58476D1CE4E5B9)
            hashes = np.einsum("ij->i", bits ^ (bits >> np.uint64(32)))
            for place in np.sort(np.unique(hashes, return_index=True)[1])[: 2 * wanted]:
                found.setdefault(int(hashes[place]), int(batch[part][place]))
                if len(found) == wanted:
                    return list(found.values())
    return list(found.values())


def count_distinct(points: Points, enough: int) -> int:
    """How many different rows there are, counting no further than `enough`."""
    count = len(points)

    def batches() -> Iterator[Indices]:
        yield np.arange(0, count, max(count // (2 * enough), 1))  # these few usually suffice
        for start in range(0, count, BLOCK_VALUES):
            yield np.arange(start, min(start + BLOCK_VALUES, count))

    return len(first_distinct(points, batches(), enough))
