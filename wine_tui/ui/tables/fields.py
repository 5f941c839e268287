"""A table as the grid sees it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from wine_tui.arrays import Array
from wine_tui.table.table import Column, Table
from wine_tui.ui.look import Look
from wine_tui.ui.state.ordering import Sort
from wine_tui.wording import fixed, visible

WIDEST_TEXT = 24
WIDEST_HEADING = 18
SAMPLED_ROWS = 64


@dataclass(frozen=True)
class Field:
    heading: str | Text
    width: int
    """What the cells need."""
    cells: Callable[[Array], Sequence[str | Text]]
    """For these places in the table. Strings are shown as they are, never as markup."""
    left: bool = False

    @property
    def full_width(self) -> int:
        return max(self.width, min(cell_len(str(self.heading)), WIDEST_HEADING), 1)


@dataclass(frozen=True)
class TableData:
    rows: int
    columns: int
    field: Callable[[int], Field]
    frozen: int = 1
    """Columns that stay in view while the others scroll."""
    sort: Sort | None = None

    @classmethod
    def of(cls, rows: int, fields: Sequence[Field], frozen: int = 1) -> "TableData":
        return cls(rows, len(fields), fields.__getitem__, frozen)


EMPTY = TableData.of(0, [])


def listed(heading: str, cells: Sequence[str | Text], left: bool = False) -> Field:
    """A column that is short enough to be made whole."""
    width = max((cell_len(str(cell)) for cell in cells), default=0)
    return Field(heading, width, lambda places: [cells[place] for place in places], left)


def badges(heading: str, ids: Array, look: Look, clusters: Callable[[Array], Array]) -> Field:
    def cells(places: Array) -> list[Text]:
        return [look.badge(int(ids[each]), int(each)) for each in clusters(places)]

    return Field(heading, len(str(len(ids))) + 2, cells)


def numbers(column: Column, decimals: int | None, values: Callable[[Array], Array]) -> Field:
    width = max(len(fixed(bound, decimals)) for bound in (column.low, column.high))
    return Field(
        visible(column.name),
        width,
        lambda places: [fixed(value, decimals) for value in values(places).tolist()],
    )


def value_decimals(table: Table, place: int) -> int | None:
    """As many as the file has, but no more than two beyond what its range needs."""
    needed, sample = table.decimals(place), table.sample(place)
    if table.rows_per_ball or needed is None:
        return needed
    exact = (
        n for n in range(needed + 3) if np.allclose(sample.round(n), sample, rtol=1e-12, atol=0)
    )
    return next(exact, needed + 1)
