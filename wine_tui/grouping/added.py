"""Columns that `--add` computes for each row.

A row must get the same cluster whatever rows come with it, so without `--by` an expression may
look at its own row only. The SQL passes the same guard as `--where`.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

import numpy as np
import polars as pl

from wine_tui.errors import DataError
from wine_tui.table import records
from wine_tui.table.columns import CategoryColumn, Column, NumberColumn, YesNoColumn
from wine_tui.table.dates import DateColumn
from wine_tui.table.roles import Role
from wine_tui.table.sql import check_sql, evaluate, spans_rows
from wine_tui.table.table import Table
from wine_tui.table.units import DAY_SECONDS

AnyTable = TypeVar("AnyTable", bound=Table)


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Turns whatever goes wrong with the expression for that column into one plain message."""
    try:
        yield
    except (DataError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        cause = str(error).splitlines()[0]
        if "`str`" in cause:
            cause = "it computes with a column of text; count that, or name a column of numbers"
        raise DataError(f"cannot add {name}: {cause}") from error


def with_added_columns(table: AnyTable, add: Sequence[tuple[str, str]]) -> AnyTable:
    """The table with a column more for each name and SQL. Each can use those before it."""
    for name, sql in add:
        with explained(name):
            if any(column.name.casefold() == name.casefold() for column in table.columns):
                raise DataError(f"{table.name} has such a column already; choose another name")
            check_sql(sql)
            if spans_rows(sql):
                raise DataError("it sums up several rows; say which with --by")
            table = _with_column(table, plain_values(evaluate(table, sql)).alias(name))
    return table


def plain_values(values: pl.Series) -> pl.Series:
    """What SQL gave, as it is clustered and saved: a duration in days, and 1/0 as missing."""
    if values.dtype == pl.Duration:
        return values.dt.total_microseconds() / (DAY_SECONDS * 1e6)
    if values.dtype.is_float():
        finite = values.set(~values.is_finite().fill_null(value=True), None)
        return finite.round_sig_figs(15)  # so that 0.1 + 0.2 is saved as 0.3
    if values.dtype.is_nested():
        raise DataError("it gives several values for a row; it must give one, as sum(price) does")
    return values


def computed_column(values: pl.Series) -> Column:
    """Computed values as a column. Their type is believed, so no text is judged a second time."""
    if values.dtype.is_numeric() or values.dtype == pl.Null:
        return NumberColumn(values.name, values.cast(pl.Float64).to_numpy())
    if values.dtype.is_temporal():
        return DateColumn(values.name, values)
    found = CategoryColumn.from_text(values.name, values.cast(pl.String))
    if values.dtype == pl.Boolean:
        return YesNoColumn(found.name, found.codes, found.names)
    return found


def measurements(columns: Sequence[Column]) -> dict[str, Role]:
    """The roles of computed numbers that vary: `distinct_order_id` is no identifier."""
    numbers = [column for column in columns if isinstance(column, NumberColumn)]
    return {each.name: Role.FEATURE for each in numbers if np.less(*each.extent)}


def _with_column(table: AnyTable, values: pl.Series) -> AnyTable:
    column = computed_column(values)
    return replace(
        table,
        columns=(*table.columns, column),
        known_roles={**table.known_roles, **measurements([column])},
        records=table.records and records.with_added(table.records, [values]),
    )
