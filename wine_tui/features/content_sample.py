"""A sample of rows that depends only on what the rows hold.

Every decision about a table is made on this sample, so none depends on the order of its rows or
columns. Rows are sorted by a hash of their values, and taken at even steps from that order.
"""

import zlib
from collections.abc import Iterable

import numpy as np

from wine_tui.arrays import Indices, Values
from wine_tui.engine import Workers, blocks_of
from wine_tui.limits import MOST_CLUSTERS
from wine_tui.structure.sizes import ENOUGH_ROWS, MANY_COLUMNS
from wine_tui.table.columns import CategoryColumn, Column, NumberColumn
from wine_tui.table.vector_column import VectorColumn

LARGEST_SAMPLE = ENOUGH_ROWS * MOST_CLUSTERS
HASHED_DIMENSIONS = 8
_MIXER = np.uint64(0x9E3779B900000001)
"""Odd, with mixed high bits, so that a product with it spreads a value over the whole key."""


def sample_by_content(
    columns: Iterable[Column], rows: Indices | None, count: int, workers: Workers
) -> Indices:
    """Some of `rows`, or of all `count`, shuffled: the first few are a sample too."""
    by_name = sorted(columns, key=lambda column: column.name)[:MANY_COLUMNS]
    salted = [
        (values, np.uint64(zlib.crc32(ascii((column.name, place)).encode())) | _MIXER)
        for column in by_name
        for place, values in enumerate(_values(column))
    ]
    keys, place_bits = np.zeros(count, np.uint64), np.uint64(count.bit_length())

    def hash_rows(part: slice) -> None:
        block = keys[part]
        for values, salt in salted:
            bits = np.add(values[part if rows is None else rows[part]], 0.0, dtype=np.float64)
            block ^= bits.view(np.uint64)
            block ^= block >> np.uint64(32)
            block *= salt
        # The row's place goes in the lowest bits, since sorting is far quicker than argsort.
        block >>= place_bits
        block <<= place_bits
        block += np.arange(part.start, part.stop, dtype=np.uint64)

    workers.map(hash_rows, blocks_of(count, 4))
    keys.sort()
    size = min(count, LARGEST_SAMPLE)
    steps = np.random.default_rng(0).permutation(size) * count // max(size, 1)
    places = (keys[steps] % (np.uint64(1) << place_bits)).astype(np.intp)
    return places if rows is None else rows[places]


def _values(column: Column) -> list[Values]:
    if isinstance(column, VectorColumn):
        return list(column.vectors.T[:HASHED_DIMENSIONS])
    if isinstance(column, CategoryColumn):
        return [column.codes]
    return [column.values] if isinstance(column, NumberColumn) else []
