"""A table ready to be clustered: its points, and the rows and columns that they stand for."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wine_tui.arrays import Indices, Points, Values
from wine_tui.engine import Workers
from wine_tui.errors import DataError
from wine_tui.features.encoders.answers import Answers
from wine_tui.features.encoders.base import Training
from wine_tui.features.inputs import read_inputs
from wine_tui.features.notes import METHODS, fill_note, left_out_note, treatment_notes
from wine_tui.features.planning import NOT_CHOSEN, Plan, find_label, make_plan
from wine_tui.features.sample import sample_by_content
from wine_tui.features.selection import Missing, Scale, Selection
from wine_tui.features.space import FeatureSpace, usable_rows
from wine_tui.sampling import JUDGED_ROWS
from wine_tui.table.columns import CategoryColumn, Column
from wine_tui.table.conditions import rows_where
from wine_tui.table.roles import Role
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
    sampled: Indices | None = None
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
        if self.sampled is not None:
            return self.sampled
        return sample_by_content(self.columns.values(), self.rows, len(self.points), Workers(1))

    @cached_property
    def described(self) -> dict[str, Column]:
        """The clustered columns, but with a yes/no column for each of a cell's several answers."""
        parts = {each.columns[0]: each for each in self.space.encoders if isinstance(each, Answers)}
        described: dict[str, Column] = {}
        for name, column in self.columns.items():
            described |= parts[name].spread(self.columns) if name in parts else {name: column}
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


def fit_features(
    table: Table, selection: Selection, workers: Workers, *, like: FeatureSpace | None = None
) -> Features:
    """Fits a feature space to the table; with the columns and treatments of `like`, if given."""
    chosen = chosen_rows(table, selection)
    if like is None:
        plan = make_plan(table, selection, chosen, workers)
        least_present = len(plan.inputs) if selection.missing is Missing.DROP else 1
    else:
        plan, least_present = _plan_of(like, table, selection), like.least_present
    columns = plan.columns or read_inputs(table, plan.inputs)
    rows, set_aside = _rows_to_cluster(table, columns, least_present, chosen)
    if rows is not None and not len(rows):
        advice = "use fewer columns, or --missing mean" if least_present > 1 else "check the file"
        raise DataError(f"every row has a missing value; {advice}")
    count = table.rows if rows is None else len(rows)
    sample = plan.sample
    if sample is not None and rows is not None:
        sample = sample[np.isin(sample, rows)]
    if plan.scale is Scale.AUTO and (sample is None or len(sample) < min(count, JUDGED_ROWS)):
        sample = sample_by_content(columns.values(), rows, count, workers)
    judged = np.empty(0, np.intp) if sample is None else sample[:JUDGED_ROWS]
    training = Training(columns=columns, rows=rows, count=count, sample=judged, scale=plan.scale)
    space = FeatureSpace.fit(plan.inputs, training, workers, least_present=least_present)
    features = _encoded(table, space, plan, columns, (rows, set_aside), workers=workers)
    return replace(features, advice=plan.advice, sampled=sample)


def place_in(space: FeatureSpace, table: Table, selection: Selection, workers: Workers) -> Features:
    """The table's rows in a space that is fitted already. There may be no points at all."""
    plan = _plan_of(space, table, selection)
    columns = read_inputs(table, space.inputs)
    chosen = chosen_rows(table, selection, may_be_none=True)
    rows = _rows_to_cluster(table, columns, space.least_present, chosen)
    return _encoded(table, space, plan, columns, rows, workers=workers)


def _encoded(
    table: Table,
    space: FeatureSpace,
    plan: Plan,
    columns: dict[str, Column],
    rows: tuple[Indices | None, int],
    *,
    workers: Workers,
) -> Features:
    clustered, set_aside = rows
    return Features(
        table=table,
        space=space,
        columns=columns,
        left_out=plan.left_out,
        label=plan.label,
        rows=clustered,
        points=space.encode(table, columns, clustered, workers),
        set_aside=set_aside,
    )


def _plan_of(space: FeatureSpace, table: Table, selection: Selection) -> Plan:
    used = {table.find(name, by_place=False).name for name in space.names}
    label = find_label(table, selection, space.scale, used)
    left_out = {
        column.name: Role.LABEL if column is label else NOT_CHOSEN
        for column in table.columns
        if column.name not in used
    }
    return Plan(space.scale, space.inputs, left_out, label)


def chosen_rows(table: Table, selection: Selection, *, may_be_none: bool = False) -> Indices | None:
    """The rows that meet `--where`; None where there is no condition."""
    if not selection.where:
        return None
    chosen = rows_where(table, selection.where).copy()
    chosen[table.summary_rows] = False
    if not chosen.any() and not may_be_none:
        raise DataError(f"no row meets the condition {selection.where}")
    return np.flatnonzero(chosen)


def _rows_to_cluster(
    table: Table, columns: dict[str, Column], least_present: int, chosen: Indices | None
) -> tuple[Indices | None, int]:
    """Those rows (None for all), and how many others the condition set aside."""
    usable = usable_rows(table, columns, least_present)
    if chosen is None:
        return (None if usable.all() else np.flatnonzero(usable)), 0
    return chosen[usable[chosen]], table.rows - len(table.summary_rows) - len(chosen)
