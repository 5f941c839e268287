"""`--by`: one row for each customer, host or country, from one pass over a file's rows.

Each batch is parsed as any table is, cut down to the rows and columns that are needed, and set
aside. polars then groups those rows, a partition at a time if they are many.
"""

from collections import defaultdict
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from wine_tui.errors import DataError
from wine_tui.files.source import Source
from wine_tui.grouping.added import (
    computed_column,
    explained,
    measurements,
    plain_values,
    with_added_columns,
)
from wine_tui.grouping.batches import CodeFinder, batches_read_alike
from wine_tui.grouping.partitions import Partitions, RowsOfKeys
from wine_tui.grouping.plan import GroupPlan, plan_groups
from wine_tui.grouping.recipe import GroupedTable, Recipe, Summary
from wine_tui.grouping.summaries import why_no_days
from wine_tui.progress import Progress
from wine_tui.sampling import spread_rows
from wine_tui.table.columns import CategoryColumn, Column, NumberColumn, TextColumn, YesNoColumn
from wine_tui.table.conditions import rows_where
from wine_tui.table.dates import as_days
from wine_tui.table.reading import Kind, Reading
from wine_tui.table.records import frame_records
from wine_tui.table.roles import Role
from wine_tui.table.sql import names_in
from wine_tui.table.table import Sampled, Table
from wine_tui.wording import counted, some

PROBED_BATCHES = 10
"""Some rows of so many batches show which columns add up."""


@dataclass
class _Tally:
    """What became of the file's rows."""

    read: int = 0
    grouped: int = 0
    set_aside: int = 0
    without_key: int = 0
    notes: dict[str, None] = field(default_factory=dict)


def grouped(
    source: Source, recipe: Recipe, find_codes: CodeFinder, progress: Progress
) -> GroupedTable:
    """One row for each key of `recipe.by`; or `source.sample` of those, if there are more."""
    first, batches, notes = batches_read_alike(source, find_codes, progress)
    plan, tally = plan_groups(first, recipe), _Tally(notes=dict.fromkeys(notes))
    probes: list[pl.DataFrame] = []
    with Partitions(plan.key_slots) as partitions:
        for batch in batches:
            rows = _rows_to_group(batch, plan, tally)
            partitions.add(rows)
            if rows.height and len(probes) < PROBED_BATCHES:
                probes.append(rows[spread_rows(rows.height)].rechunk())
            progress(f"Reading {first.name} · {tally.read:,} rows")
        if not tally.grouped:
            needs = f"has a value in {' and '.join(plan.keys)}"
            cause = needs if tally.without_key else f"meets the condition {recipe.where}"
            raise DataError(f"no row of {first.name} {cause}")
        parts = []
        for partition in partitions:
            progress(f"Grouping {tally.grouped:,} rows")
            parts.append(_groups_of(partition, plan))
    frame = _finished(pl.concat(parts), plan)
    totals = _totals(pl.concat(probes, how="vertical_relaxed"), plan)
    whole = _table(frame, plan, tally, totals)
    if source.sample is None or source.sample >= whole.rows:
        return whole
    taken = spread_rows(whole.rows, source.sample)
    table = _table(frame[taken], plan, tally, totals)
    return replace(table, sampled=Sampled(taken, whole.rows), whole=whole)


def _rows_to_group(batch: Table, plan: GroupPlan, tally: _Tally) -> pl.DataFrame:
    batch, where = with_added_columns(batch, list(plan.for_rows.items())), plan.recipe.where
    chosen = rows_where(batch, where).copy() if where else np.ones(batch.rows, bool)
    chosen[batch.summary_rows] = False
    rows = plan.rows(batch)
    rows = rows if chosen.all() else rows.filter(pl.Series(chosen))
    keyed = rows.drop_nulls(plan.key_slots)
    tally.read += batch.rows
    tally.grouped += keyed.height
    tally.set_aside += batch.rows - len(batch.summary_rows) - rows.height
    tally.without_key += rows.height - keyed.height
    tally.notes |= dict.fromkeys(batch.notes)
    return keyed


def _groups_of(partition: RowsOfKeys, plan: GroupPlan) -> pl.DataFrame:
    keys, is_streamed = plan.key_slots, partition.engine == "streaming"
    later = [each for each in plan.summed_up if is_streamed and each.summary is Summary.COMMONEST]
    with explained(" or ".join(plan.aggregates)):
        groups = partition.rows.group_by(keys).agg(plan.expressions(but=later))
        frame = groups.collect(engine=partition.engine)
    for each in later:
        values = each.commonest(partition.rows, keys).collect(engine="streaming")
        frame = frame.join(values, on=keys, how="left")
    return frame


def _finished(groups: pl.DataFrame, plan: GroupPlan) -> pl.DataFrame:
    """In the order of the keys, with the columns in the file's order and last days as ages."""
    order = [
        part
        for key in map(pl.col, plan.key_slots)
        for part in (key.cast(pl.Float64, strict=False), key)  # so that 9 comes before 10
    ]
    groups = groups.sort(order, nulls_last=True)
    dates = [each.name for each in plan.summed_up if each.summary is Summary.DAYS_SINCE]
    groups = groups.with_columns((pl.col(name).max() - pl.col(name)).round(6) for name in dates)
    keys = [groups[slot].alias(key) for key, slot in zip(plan.keys, plan.key_slots, strict=True)]
    names = [plan.count, *(each.name for each in plan.summed_up), *plan.aggregates]
    return pl.DataFrame([*keys, *(_as_saved(plain_values(groups[name])) for name in names)])


def _as_saved(values: pl.Series) -> pl.Series:
    """SQL sees every date as a moment, but a day is saved without a time."""
    is_days = values.dtype == pl.Datetime and (values == values.dt.truncate("1d")).all()
    return values.dt.date() if is_days else values


def _totals(rows: pl.DataFrame, plan: GroupPlan) -> tuple[str, ...]:
    """The columns whose groups add up to the figure of all rows together.

    Sums and counts do, and so do distinct orders, since an order has one customer. Distinct
    products do not, and nor do means.
    """
    apart = rows.group_by(plan.key_slots).agg(plan.expressions())
    together = rows.select(plan.expressions())
    counted_up = [each.name for each in plan.summed_up if each.summary is Summary.DISTINCT]
    return tuple(
        name
        for name in (plan.count, *counted_up, *plan.aggregates)
        if together[name].dtype.is_numeric()
        and (figure := together[name].item())
        and np.isclose(float(apart[name].sum()), float(figure), rtol=0.01, atol=0)
    )


def _table(
    frame: pl.DataFrame, plan: GroupPlan, tally: _Tally, totals: tuple[str, ...]
) -> GroupedTable:
    first, add = plan.first, dict(plan.recipe.add)
    sources = {each.name: first.find(each.column) for each in plan.summed_up if each.is_in_kind}
    keys = [_key_column(frame[key]) for key in plan.keys]
    others = [_column(values, sources.get(values.name)) for values in frame.drop(plan.keys)]
    made_from: dict[str, tuple[Summary, tuple[str, ...]]] = {
        plan.count: (Summary.ROWS, ()),
        **{each.name: (each.summary, (each.column,)) for each in plan.summed_up},
        **{
            name: (Summary.COMPUTED, tuple(names_in(add[name])))
            for name in (*plan.aggregates, *plan.for_groups)
        },
    }
    roles = {name: role for name, role in first.known_roles.items() if role is Role.SOURCE}
    joined = pl.concat_str(pl.nth(range(len(plan.keys))).cast(pl.String), separator=" / ")
    table = GroupedTable(
        name=first.name,
        columns=(*keys, *others),
        rows=frame.height,
        known_roles=measurements(others) | roles | dict.fromkeys(plan.keys, Role.IDENTIFIER),
        notes=_notes(plan, tally),
        style=first.style,
        records=frame_records(frame, first.style),
        keys=tuple(plan.keys),
        row_names=TextColumn(" / ".join(plan.keys), frame.select(joined).to_series()),
        made_from=made_from,
        summaries=plan.summaries,
        totals=totals,
        file_rows=tally.grouped,
        file_readings=_readings(plan),
        set_aside=tally.set_aside,
    )
    return with_added_columns(table, list(plan.for_groups.items()))


def _key_column(values: pl.Series) -> Column:
    """An integer of 16 digits or more would not survive as a float."""
    is_short = values.dtype.is_integer() and (values.abs() < 2**53).all()
    return computed_column(values) if is_short else TextColumn(values.name, values.cast(pl.String))


def _column(values: pl.Series, source: Column | None) -> Column:
    """A mean keeps the unit of the file's column, and a commonest yes or no is still one."""
    column = computed_column(values)
    if isinstance(source, NumberColumn) and isinstance(column, NumberColumn):
        return replace(column, unit=source.unit)
    if isinstance(source, YesNoColumn) and isinstance(column, CategoryColumn):
        return YesNoColumn(column.name, column.codes, column.names)
    return column


def _notes(plan: GroupPlan, tally: _Tally) -> tuple[str, ...]:
    notes = [f"{counted(tally.set_aside, 'row')} by --where"] if tally.set_aside else []
    if tally.without_key:
        notes.append(f"{counted(tally.without_key, 'row')} without {' or '.join(plan.keys)}")
    by_reason = defaultdict(list)
    for name, summary in plan.summaries.items():
        if summary is Summary.NONE:
            column = plan.first.find(name)
            reason = why_no_days(column) if column.kind is Kind.DATE else ""
            by_reason[reason or "no summary for a group"].append(name)
    notes += [f"{some(names)} ({reason})" for reason, names in by_reason.items()]
    return (*notes, *tally.notes)


def _readings(plan: GroupPlan) -> dict[str, Reading]:
    """A column that is counted in days has the reading that says how."""
    readings = dict(plan.first.readings)
    for each in plan.summed_up:
        if each.summary is Summary.DAYS_SINCE:
            readings[each.column] = as_days(plan.first.find(each.column)).reading
    return {name: reading for name, reading in readings.items() if name not in plan.for_rows}
