"""A table's rows as its files have them, which is what gets saved.

Parsing a cell loses how it was written, so saving never goes through a table's columns. It reads
the rows again, a part at a time, and puts the new columns beside them.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import polars as pl

from wine_tui.progress import Progress
from wine_tui.table.style import Style


@dataclass(frozen=True, eq=False)
class Original:
    """Some rows in their own format's terms. Only the writer of that format looks further in."""

    header: list[str]
    """The columns that it holds. Any other column of the records was added to these."""


@dataclass(frozen=True, eq=False)
class Records:
    """Consecutive rows of one file: text as it was typed, and other cells as they were stored."""

    header: list[str]
    """As typed, so names may repeat."""
    columns: list[pl.Series]
    style: Style = field(default_factory=Style)
    numbers: dict[int, pl.Series] = field(default_factory=dict)
    """By place, for text columns of measurements: the number that each cell was read as."""
    original: Original | None = None

    @property
    def rows(self) -> int:
        """How many rows there are."""
        return len(self.columns[0])

    def slices(self, most_bytes: int = 1 << 24) -> Iterator[pl.DataFrame]:
        """A few rows at a time, with columns named by their place. Few enough to spell out."""
        frame = pl.DataFrame({str(at): column for at, column in enumerate(self.columns)})
        row_bytes = sum(map(_longest_cell, self.columns))
        return frame.iter_slices(max(most_bytes // row_bytes, 1))


RecordSource: TypeAlias = Callable[[Progress], Iterator[Records]]
"""Gives all of a table's records in order, a part at a time, as often as it is called."""
Batches: TypeAlias = Callable[[], Iterator[Records]]
"""The same for all the rows that are to be written."""


def frame_records(frame: pl.DataFrame, style: Style) -> RecordSource:
    """The records of a table that was computed, and so has no file."""
    return lambda _: iter([Records(frame.columns, frame.get_columns(), style)])


def with_added(source: RecordSource, added: Sequence[pl.Series]) -> RecordSource:
    """The same records with more columns, each of which has a cell for every row of the table."""
    return lambda progress: beside(source(progress), added)


def beside(parts: Iterable[Records], added: Sequence[pl.Series]) -> Iterator[Records]:
    """Each part with its own rows of the `added` columns at the end."""
    done = 0
    for part in parts:
        yield replace(
            part,
            header=[*part.header, *(column.name for column in added)],
            columns=[*part.columns, *(column.slice(done, part.rows) for column in added)],
        )
        done += part.rows


def _longest_cell(column: pl.Series) -> int:
    """Roughly, in bytes of text. One long value can stand in every row of a small file."""
    if column.dtype in (pl.Categorical, pl.Enum):
        column = column.unique().cast(pl.String)
    if column.dtype == pl.String:
        return 8 + int(column.str.len_bytes().fill_null(0).to_numpy().max(initial=0))
    return 8 + 3 * int(column.estimated_size()) // max(len(column), 1)
