"""A table as the grid sees it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.text import Text

from wine_tui.arrays import Indices, Labels
from wine_tui.ui.look import Look
from wine_tui.ui.state.browsing.listing import Sort
from wine_tui.wording import visible

WIDEST_TEXT = 24
WIDEST_HEADING = 18
WIDEST_NAME = 12
SAMPLED_ROWS = 64


@dataclass(frozen=True)
class Field:
    heading: str | Text
    width: int
    """What the cells need."""
    cells: Callable[[Indices], Sequence[str | Text]]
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


def listed(heading: str, cells: Sequence[str | Text], *, left: bool = False) -> Field:
    """A column that is short enough to be made whole."""
    width = max((cell_len(str(cell)) for cell in cells), default=0)
    return Field(heading, width, lambda places: [cells[place] for place in places], left)


def badges(
    heading: str,
    ids: Indices,
    look: Look,
    clusters: Callable[[Indices], Labels],
    names: Sequence[str] = (),
) -> Field:
    """Each place's cluster by its mark, number and name. Cluster -1 is none yet."""

    def cell(cluster: int) -> Text:
        if cluster < 0:
            return Text("–")
        return look.badge(
            int(ids[cluster]), cluster, names[cluster] if cluster < len(names) else ""
        )

    width = len(str(len(ids))) + 2
    if any(names):
        width += 1 + min(max(cell_len(visible(name)) for name in names), WIDEST_NAME)
    return Field(heading, width, lambda at: [*map(cell, clusters(at).tolist())], left=any(names))
