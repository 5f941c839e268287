"""A table ready to be clustered: its points, and the rows and columns that they stand for."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wine_tui.arrays import Indices, Mask, Points, Values
from wine_tui.engine import Workers
from wine_tui.errors import DataError
from wine_tui.features.inputs import Input
from wine_tui.features.planning import NOT_CHOSEN, Plan, find_label, make_plan
from wine_tui.features.selection import Missing, Scale, Selection, Treatment
from wine_tui.features.space import FeatureSpace, read_inputs, usable_rows
from wine_tui.table.columns import CategoryColumn, Column
from wine_tui.table.conditions import rows_where
from wine_tui.table.roles import Role
from wine_tui.table.table import Table
from wine_tui.wording import amount, counted, some


@dataclass(frozen=True, eq=False, kw_only=True)
class Features:
    table: Table
    space: FeatureSpace
    columns: dict[str, Column]
    """The clustered columns as their treatments read them: -200 is a gap here, not in `table`."""
    left_out: dict[str, str]
    """Every other column's name, with the reason."""
    label: Column | None
    rows: Indices | None
    """The table's row for each point; None if every row is one."""
    points: Points
    set_aside: int = 0
    """Rows that `--where` did not choose."""

    @property
    def rows_skipped(self) -> int:
        return self.table.rows - len(self.points)

    @property
    def rows_with_gaps(self) -> int:
        """Rows that were left out for lack of values."""
        return self.rows_skipped - self.set_aside - len(self.table.summary_rows)

    def table_rows(self, points: Indices) -> Indices:
        return points if self.rows is None else self.rows[points]

    def of_points(self, values: Values) -> Values:
        """From one entry for each row of the table to one for each point."""
        return values if self.rows is None else values[self.rows]

    def of_rows(self, values: Values, blank: float) -> Values:
        """From one entry for each point to one for each row of the table."""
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

    def have_gaps(self, points: Indices) -> Mask:
        rows, found = self.table_rows(points), np.zeros(len(points), bool)
        for column in self.columns.values():
            if column.missing:
                found |= ~column.present()[rows]
        return found

    def blurred(self, points: Indices, rng: np.random.Generator) -> Points:
        return self.space.blurred(self.columns, self.table_rows(points), rng)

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
        if self.rows_with_gaps:
            skipped.append(f"{counted(self.rows_with_gaps, 'row')} with missing values")
        skipped += self.table.notes
        by_reason = defaultdict(list)
        for name, reason in self.left_out.items():
            if reason not in (Role.LABEL, NOT_CHOSEN):
                by_reason[reason].append(name)
        skipped += [f"{some(names)} ({reason})" for reason, names in by_reason.items()]
        notes = [f"Left out {'; '.join(skipped)}"] if skipped else []
        return notes + _treatment_notes(self.space.inputs) + self._fill_notes()

    def _fill_notes(self) -> list[str]:
        gappy = [column for column in self.columns.values() if column.missing]
        filled = sum(np.count_nonzero(~self.of_points(column.present())) for column in gappy)
        how = "" if self.space.scale is Scale.AUTO else " with the mean"
        return [f"Filled {counted(int(filled), 'missing value')}{how}"] if filled else []


def fit_features(
    table: Table, selection: Selection, workers: Workers, *, like: FeatureSpace | None = None
) -> Features:
    """Fits a feature space to the table; with the columns and treatments of `like`, if given."""
    chosen = chosen_rows(table, selection)
    if like is None:
        plan = make_plan(table, selection, chosen)
        least_present = len(plan.inputs) if selection.missing is Missing.DROP else 1
    else:
        plan, least_present = _plan_of(like, table, selection), like.least_present
    columns = read_inputs(table, plan.inputs)
    rows, set_aside = _rows_to_cluster(table, columns, least_present, chosen)
    if rows is not None and not len(rows):
        advice = "use fewer columns, or --missing mean" if least_present > 1 else "check the file"
        raise DataError(f"every row has a missing value; {advice}")
    space = FeatureSpace.fit(
        plan.inputs, columns, rows, scale=plan.scale, least_present=least_present
    )
    return _encoded(table, space, plan, columns, (rows, set_aside), workers=workers)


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


def _treatment_notes(inputs: list[Input]) -> list[str]:
    notes = []
    by_code = defaultdict(list)
    for each in inputs:
        for code in each.gap_codes:
            by_code[code].append(each.name)
    for code, names in by_code.items():
        notes.append(f"Took {amount(code, 7)} as missing in {some(names)}")
    sentences = {
        Treatment.LOG: "Used the logarithm of {}",
        Treatment.CATEGORY: "Used {} as categories",
        Treatment.PLACE: "Used {} as a place on the globe",
        Treatment.DATE: "Used {} as dates",
    }
    for treatment, sentence in sentences.items():
        if names := [each.name for each in inputs if each.treatment is treatment]:
            notes.append(sentence.format(some(names)))
    if names := [each.name for each in inputs if each.copies > 1]:
        notes.append(f"Counted repeating columns once: {some(names, 4)}")
    if names := [f"{each.name} × {each.weight:g}" for each in inputs if each.weight != 1]:
        notes.append(f"Weighted {some(names)}")
    return notes
