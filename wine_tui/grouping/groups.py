"""`--by`: one row for each customer, host or country, from one pass over a file's rows.

Each batch is parsed as any table is, cut down to the rows and columns that are needed, and set
aside. polars then groups those rows, a partition at a time if they are many.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np
import polars as pl

from wine_tui.errors import DataError
from wine_tui.grouping.added import (
    column_of,
    explained,
    expression_of,
    measurements,
    plain,
    with_added,
)
from wine_tui.grouping.partitions import Partition, Partitions
from wine_tui.grouping.plan import GroupPlan, plan_groups
from wine_tui.grouping.recipe import GroupedTable, Recipe, Summary
from wine_tui.progress import Progress
from wine_tui.sampling import spread_rows
from wine_tui.table.columns import Column, TextColumn, YesNoColumn
from wine_tui.table.conditions import rows_where
from wine_tui.table.records import frame_records
from wine_tui.table.roles import Role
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
    batches: Iterator[Table], recipe: Recipe, sample: int | None, progress: Progress
) -> GroupedTable:
    """One row for each key of `recipe.by`; or `sample` of those rows, if there are more."""
    first = next(batches)
    plan, tally, probes = plan_groups(first, recipe), _Tally(), []
    with Partitions(plan.key_slots) as partitions:
        for batch in chain([first], batches):
            rows = _rows_to_group(with_added(batch, plan.for_rows), plan, recipe.where, tally)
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
    totals = _totals(pl.concat(probes), plan)
    whole = _table(frame, first, plan, tally, totals)
    if sample is None or sample >= whole.rows:
        return whole
    taken = spread_rows(whole.rows, sample)
    table = _table(frame[taken], first, plan, tally, totals)
    return replace(table, sampled=Sampled(taken, whole.rows), whole=whole)


def _rows_to_group(batch: Table, plan: GroupPlan, where: str | None, tally: _Tally) -> pl.DataFrame:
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


def _groups_of(partition: Partition, plan: GroupPlan) -> pl.DataFrame:
    keys = plan.key_slots
    with explained(" or ".join(plan.aggregates)):
        groups = partition.rows.group_by(keys).agg(plan.expressions())
        frame = groups.collect(engine=partition.engine)
    for each in plan.summed_up:
        if each.summary is Summary.COMMONEST:
            values = each.commonest(partition.rows, keys).collect(engine="streaming")
            frame = frame.join(values, on=keys, how="left")
    return frame


def _finished(groups: pl.DataFrame, plan: GroupPlan) -> pl.DataFrame:
    """In the order of the keys, with the columns in the file's order and last days as ages."""
    groups = groups.sort(plan.key_slots)
    dates = [each.name for each in plan.summed_up if each.summary is Summary.DAYS_SINCE]
    groups = groups.with_columns((pl.col(name).max() - pl.col(name)).round(6) for name in dates)
    keys = [
        _as_typed(groups[slot]).alias(key)
        for key, slot in zip(plan.keys, plan.key_slots, strict=True)
    ]
    names = [plan.count, *(each.name for each in plan.summed_up), *plan.aggregates]
    return pl.DataFrame([*keys, *(plain(groups[name]) for name in names)])


def _as_typed(key: pl.Series) -> pl.Series:
    """Customer 12 is not saved as 12.0."""
    is_whole = key.dtype.is_float() and ((key == key.floor()) & (key.abs() < 2**53)).all()
    return key.cast(pl.Int64) if is_whole else key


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
    frame: pl.DataFrame, first: Table, plan: GroupPlan, tally: _Tally, totals: tuple[str, ...]
) -> GroupedTable:
    keys = [_key_column(frame[key]) for key in plan.keys]
    units = {each.name: each.unit for each in plan.summed_up}
    yes_or_no = {column.name for column in first.columns if isinstance(column, YesNoColumn)}
    others = [
        _yes_or_no(values)
        if values.name in yes_or_no
        else column_of(values, units.get(values.name, ""))
        for values in frame.drop(plan.keys)
    ]
    sources = {name for name, role in first.known_roles.items() if role is Role.SOURCE}
    notes = [f"{counted(tally.set_aside, 'row')} by --where"] if tally.set_aside else []
    if tally.without_key:
        notes.append(f"{counted(tally.without_key, 'row')} without {' or '.join(plan.keys)}")
    if plan.left_out:
        notes.append(f"{some(plan.left_out)} (no summary for a group)")
    joined = pl.concat_str([frame[key].cast(pl.String) for key in plan.keys], separator=" / ")
    table = GroupedTable(
        name=first.name,
        columns=(*keys, *others),
        rows=frame.height,
        known_roles=measurements(others)
        | dict.fromkeys(sources, Role.SOURCE)
        | dict.fromkeys(plan.keys, Role.IDENTIFIER),
        notes=(*notes, *tally.notes),
        style=first.style,
        records=frame_records(frame, first.style),
        keys=tuple(plan.keys),
        row_names=TextColumn(" / ".join(plan.keys), pl.select(joined).to_series()),
        made_from=_made_from(plan),
        totals=totals,
        file_rows=tally.grouped,
        set_aside=tally.set_aside,
    )
    return with_added(table, plan.for_groups)


def _key_column(values: pl.Series) -> Column:
    exact = values.dtype != pl.String and values.dtype != pl.Int128
    return column_of(values) if exact else TextColumn(values.name, values.cast(pl.String))


def _yes_or_no(values: pl.Series) -> Column:
    found = column_of(values).as_categories()
    return YesNoColumn(found.name, found.codes, found.names)


def _made_from(plan: GroupPlan) -> dict[str, tuple[Summary, tuple[str, ...]]]:
    made = {plan.count: (Summary.ROWS, tuple[str, ...]())}
    made |= {each.name: (each.summary, (each.column,)) for each in plan.summed_up}
    expressions = plan.aggregates | {name: expression_of(sql) for name, sql in plan.for_groups}
    for name, expression in expressions.items():
        made[name] = (Summary.COMPUTED, tuple(dict.fromkeys(expression.meta.root_names())))
    return made
