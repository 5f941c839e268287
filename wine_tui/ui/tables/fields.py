"""A table as the grid sees it.

A table may have millions of rows or thousands of columns, so it is given as functions that make a
column, and some of its cells, when they come into view.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.text import Text

from wine_tui.arrays import Indices, Labels
from wine_tui.sampling import spread_rows
from wine_tui.table.columns import Column, NumberColumn
from wine_tui.ui.look import Look
from wine_tui.ui.state.browsing.listing import ListedColumn, Sort
from wine_tui.wording import fixed, visible

PADDING = 1
"""On each side of a cell."""
WIDEST_TEXT = 28
WIDEST_HEADING = 18
LONGEST_CELL = 200
SAMPLED_ROWS = 64


@dataclass(frozen=True)
class Field:
    """One column of a table on screen."""

    heading: str | Text
    width: int
    """What the cells need."""
    cells: Callable[[Indices], Sequence[str | Text]]
    """For these places in the table. Strings are shown as they are, never as markup."""
    left: bool = False

    @property
    def full_width(self) -> int:
        """The width at which no cell is cut, nor a heading of usual length."""
        return max(self.width, min(cell_len(str(self.heading)), WIDEST_HEADING), 1)


@dataclass(frozen=True)
class TableData:
    """A table's size, and what makes the column at each place."""

    rows: int
    columns: int
    field: Callable[[int], Field]
    frozen: int = 1
    """Columns that stay in view while the others scroll."""
    arrow: tuple[int, str] | None = None
    """The place of the column that it is sorted by, and the sign for which way."""

    @property
    def width(self) -> int:
        """The cells that it takes to show every column in full."""
        return sum(self.field(place).full_width + 2 * PADDING for place in range(self.columns))

    @classmethod
    def of(cls, rows: int, fields: Sequence[Field], frozen: int = 1) -> "TableData":
        """A table whose columns are all made already."""
        return cls(rows, len(fields), fields.__getitem__, frozen)


EMPTY = TableData.of(0, [])


def listed(
    heading: str, cells: Sequence[str | Text], *, left: bool = False, widest: int = 1000
) -> Field:
    """A column that is short enough to be made whole."""
    width = min(max((cell_len(str(cell)) for cell in cells), default=0), widest)
    return Field(heading, width, lambda places: [cells[place] for place in places], left)


def badges(  # noqa: PLR0917
    heading: str,
    ids: Indices,
    look: Look,
    clusters: Callable[[Indices], Labels],
    names: Sequence[str],
    widest_name: int,
) -> Field:
    """Each place's cluster by its mark, number and name. Cluster -1 is none yet."""

    def cell(cluster: int) -> Text:
        if cluster < 0:
            return Text("–")
        name = names[cluster] if cluster < len(names) else ""
        return look.badge(int(ids[cluster]), cluster, name, digits=len(str(len(ids))))

    width = len(str(len(ids))) + 2
    if any(names):
        width += 1 + min(max(cell_len(visible(name)) for name in names), widest_name)
    return Field(heading, width, lambda at: [*map(cell, clusters(at).tolist())], left=any(names))


def sort_arrow(sort: Sort | None, columns: list[ListedColumn]) -> tuple[int, str] | None:
    """The place and the sign of the arrow that shows how a table with these columns is sorted."""
    if sort is None or sort.column not in columns:
        return None
    return columns.index(sort.column), "▲▼"[sort.descending]


def width_of(column: Column, rows: int, widest: int = WIDEST_TEXT) -> int:
    """A column's width, judged on some rows. A number is never cut, so its extremes count."""
    cells = column.cells(spread_rows(rows, SAMPLED_ROWS))
    width = min(max(cell_len(visible(cell[:LONGEST_CELL])) for cell in cells), widest)
    if isinstance(column, NumberColumn) and column.typed is None:
        decimals = max(len(cell.partition(".")[2].removesuffix(column.unit)) for cell in cells)
        bounds = (
            fixed(bound, None if column.decimals is None else decimals) for bound in column.extent
        )
        return max(width, *(len(bound + column.unit) for bound in bounds))
    return width
