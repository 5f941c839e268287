"""From a table to its `Features`: in a space that is fitted to it, or in a stored one."""

from dataclasses import replace

import numpy as np

from wine_tui.arrays import Indices
from wine_tui.engine import Workers
from wine_tui.errors import DataError
from wine_tui.features.content_sample import sample_by_content
from wine_tui.features.encoders.base import Training
from wine_tui.features.features import Features
from wine_tui.features.inputs import read_inputs
from wine_tui.features.planning import NOT_CHOSEN, Plan, find_label, make_plan
from wine_tui.features.selection import Missing, Scale, Selection
from wine_tui.features.space import FeatureSpace, usable_rows
from wine_tui.sampling import JUDGED_ROWS
from wine_tui.table.columns import Column
from wine_tui.table.conditions import rows_where
from wine_tui.table.roles import Role
from wine_tui.table.table import Table


def fit_features(
    table: Table, selection: Selection, workers: Workers, *, like: FeatureSpace | None = None
) -> Features:
    """Fits a feature space to the table; with the columns and treatments of `like`, if given."""
    meeting = rows_meeting(table, selection)
    if like is None:
        plan = make_plan(table, selection, meeting, workers)
        least_present = len(plan.inputs) if selection.missing is Missing.DROP else 1
    else:
        plan, least_present = _plan_of(like, table, selection), like.least_present
    columns = plan.columns or read_inputs(table, plan.inputs)
    rows, set_aside = _rows_to_cluster(table, columns, least_present, meeting)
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
    return replace(features, advice=plan.advice, known_sample=sample)


def features_in(
    space: FeatureSpace, table: Table, selection: Selection, workers: Workers
) -> Features:
    """The table's rows in a space that is fitted already. There may be no points at all."""
    plan = _plan_of(space, table, selection)
    columns = read_inputs(table, space.inputs)
    meeting = rows_meeting(table, selection, may_be_none=True)
    rows = _rows_to_cluster(table, columns, space.least_present, meeting)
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


def rows_meeting(
    table: Table, selection: Selection, *, may_be_none: bool = False
) -> Indices | None:
    """The rows that meet `--where`; None where there is no condition."""
    if not selection.where:
        return None
    meeting = rows_where(table, selection.where).copy()
    meeting[table.summary_rows] = False
    if not meeting.any() and not may_be_none:
        raise DataError(f"no row meets the condition {selection.where}")
    return np.flatnonzero(meeting)


def _rows_to_cluster(
    table: Table, columns: dict[str, Column], least_present: int, meeting: Indices | None
) -> tuple[Indices | None, int]:
    """Those rows (None for all), and how many others the condition set aside."""
    usable = usable_rows(table, columns, least_present)
    if meeting is None:
        return (None if usable.all() else np.flatnonzero(usable)), 0
    return meeting[usable[meeting]], table.rows - len(table.summary_rows) - len(meeting)
