"""A table ready to be clustered: its points, and the rows and columns that they stand for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wine_tui.arrays import Indices, Points, Values
from wine_tui.engine import Workers
from wine_tui.errors import DataError
from wine_tui.features.content_sample import sample_by_content
from wine_tui.features.encoders.answers import Answers
from wine_tui.features.notes import METHODS, fill_note, left_out_note, treatment_notes
from wine_tui.features.space import FeatureSpace
from wine_tui.table.columns import CategoryColumn, Column
from wine_tui.table.table import Table
from wine_tui.wording import counted


@dataclass(frozen=True, eq=False, kw_only=True)
class Features:
    """A point for each clustered row, and the way back to the table."""

    table: Table
    space: FeatureSpace
    columns: dict[str, Column]
    """The clustered columns as they are read: -9999 is missing here, but not in `table`."""
    left_out: dict[str, str]
    """Every other column's name, with the reason."""
    label: Column | None
    rows: Indices | None
    """The table's row for each point; None if every row is one."""
    points: Points
    set_aside: int = 0
    """Rows that `--where` did not choose."""
    advice: tuple[str, ...] = ()
    """What the user may want to overrule."""
    known_sample: Indices | None = None
    """`sample`, where fitting has worked it out already."""

    @property
    def rows_skipped(self) -> int:
        """How many of the table's rows have no point, for any reason."""
        return self.table.rows - len(self.points)

    @property
    def rows_missing_values(self) -> int:
        """Rows that were left out for lack of values."""
        return self.rows_skipped - self.set_aside - len(self.table.summary_rows)

    def table_rows(self, points: Indices) -> Indices:
        """The table's rows that these points stand for."""
        return points if self.rows is None else self.rows[points]

    def points_of(self, rows: Indices) -> Indices:
        """The points that stand for these rows of the table, which must be clustered."""
        return rows if self.rows is None else self.rows.searchsorted(rows)

    def of_points(self, values: Values) -> Values:
        """Picks, from an array with an entry for each row of the table, those of the points."""
        return values if self.rows is None else values[self.rows]

    def of_rows(self, values: Values, blank: float) -> Values:
        """Spreads an array with an entry for each point over all the rows of the table."""
        if self.rows is None:
            return values
        spread = np.full(self.table.rows, blank, values.dtype)
        spread[self.rows] = values
        return spread

    def point_numbered(self, number: int) -> int:
        """The point of a row, as users count them."""
        row = self.table.row_numbered(number)
        if self.rows is None:
            return row
        point = int(self.rows.searchsorted(row))
        if point == len(self.rows) or self.rows[point] != row:
            raise DataError(f"row {number:,} is not among the rows that are clustered")
        return point

    @cached_property
    def sample(self) -> Indices:
        """Table rows that are clustered, shuffled, and the same in any order of the file."""
        if self.known_sample is not None:
            return self.known_sample
        return sample_by_content(self.columns.values(), self.rows, len(self.points), Workers(1))

    @cached_property
    def described(self) -> dict[str, Column]:
        """The clustered columns, but with a yes/no column for each of a cell's several answers."""
        parts = {each.columns[0]: each for each in self.space.encoders if isinstance(each, Answers)}
        described: dict[str, Column] = {}
        for name, column in self.columns.items():
            described |= parts[name].as_columns(self.columns) if name in parts else {name: column}
        return described

    @property
    def method(self) -> str:
        """What was done to the numbers, in one line; empty under a textbook scaling."""
        return METHODS[self.space.view] if self.space.view else ""

    @cached_property
    def known_groups(self) -> CategoryColumn | None:
        """The label's value for each point."""
        if self.label is None:
            return None
        groups = self.label.as_categories()
        return CategoryColumn(groups.name, self.of_points(groups.codes), groups.names)

    @cached_property
    def notes(self) -> list[str]:
        """Whatever was left out, filled or changed, as sentences without their full stops."""
        skipped = [f"{counted(self.set_aside, 'row')} by --where"] if self.set_aside else []
        if self.rows_missing_values:
            skipped.append(f"{counted(self.rows_missing_values, 'row')} with missing values")
        incomplete = (column for column in self.columns.values() if column.missing)
        filled = sum(np.count_nonzero(~self.of_points(column.present())) for column in incomplete)
        unused = {name: why for name, why in self.left_out.items() if name not in self.table.keys}
        found = [
            left_out_note([*skipped, *self.table.notes], unused),
            *treatment_notes(self.space.inputs),
            fill_note(int(filled), self.space.scale),
            *self.advice,
            self.method,
        ]
        return [note for note in found if note]
