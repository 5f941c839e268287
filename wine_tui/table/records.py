"""A table's cells as they were typed or stored, which is what gets saved."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

import polars as pl

from wine_tui.table.style import Style


@dataclass(frozen=True, eq=False)
class Records:
    header: list[str]
    """As typed, so names may repeat."""
    columns: list[pl.Series]
    style: Style = field(default_factory=Style)
    numbers: dict[int, pl.Series] = field(default_factory=dict)
    """By place: text columns of measurements, as the numbers that were read from them."""

    def slices(self, most_bytes: int = 1 << 24) -> Iterator[pl.DataFrame]:
        """A few rows at a time, with columns named by their place. Few enough to spell out."""
        frame = pl.DataFrame({str(at): column for at, column in enumerate(self.columns)})
        row_bytes = sum(map(_longest_cell, self.columns))
        return frame.iter_slices(max(most_bytes // row_bytes, 1))


Batches: TypeAlias = Callable[[], Iterator[Records]]
"""Gives all the records, a batch at a time, as often as it is called."""


def _longest_cell(column: pl.Series) -> int:
    """Roughly, in bytes of text. One long value can stand in every row of a small file."""
    if column.dtype in (pl.Categorical, pl.Enum):
        column = column.unique().cast(pl.String)
    if column.dtype == pl.String:
        return 8 + int(column.str.len_bytes().fill_null(0).to_numpy().max(initial=0))
    return 8 + 3 * int(column.estimated_size()) // max(len(column), 1)
