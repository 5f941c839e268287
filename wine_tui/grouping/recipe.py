"""What a grouped table was made from, as values that a result can store.

Next month's rows must be summed up as this month's were, whatever they look like by themselves: a
code that happens to have no letters next month is still counted, not averaged. So the summary of
each column is decided once, and kept here.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from wine_tui.errors import DataError
from wine_tui.table.columns import Column
from wine_tui.table.reading import Readings
from wine_tui.table.table import Table
from wine_tui.wording import some


class Summary(StrEnum):
    """What a column of a grouped table says of each group."""

    ROWS = "rows"
    MEAN = "mean"
    COMMONEST = "commonest"
    DAYS_SINCE = "days since"
    DISTINCT = "distinct"
    COMPUTED = "computed"
    """By an expression of `--add`."""
    NONE = "none"
    """For a column of the file that the groups lack."""


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The user's options, and the summaries that are decided already."""

    by: tuple[str, ...]
    add: tuple[tuple[str, str], ...] = ()
    where: str | None = None
    summaries: Mapping[str, Summary] = field(default_factory=dict)
    """By the name of the file's column. Any other column's is judged from its cells."""


@dataclass(frozen=True, eq=False, kw_only=True)
class GroupedTable(Table):
    """A table with one row for each key, in the order of the keys."""

    row_names: Column
    """Each group's key as one column, also where it has several parts."""
    made_from: Mapping[str, tuple[Summary, tuple[str, ...]]]
    """For each other column: what it says of a group, and the columns that it is made from."""
    summaries: Mapping[str, Summary]
    """How each of the file's columns was summed up, by its name in the file."""
    totals: tuple[str, ...]
    """The sums and counts: the columns that add up to a figure for the whole file."""
    file_rows: int
    """The file's rows that are in a group."""
    file_readings: Readings
    """How each of the file's columns that went into it was read."""
    set_aside: int
    """The file's rows that `--where` did not choose."""
    whole: "GroupedTable | None" = None
    """Of a sample: all the groups."""

    def find(self, name: str, *, by_place: bool = True) -> Column:
        """A column by its name or place. The error lists the columns, which are not the file's."""
        try:
            return super().find(name, by_place=by_place)
        except DataError as error:
            names = some([column.name for column in self.columns], 12)
            raise DataError(f"the groups have no column '{name}'; they have {names}") from error
