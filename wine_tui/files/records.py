"""From the cells that a reader gives for saving to the records that a writer takes."""

from collections.abc import Iterable, Iterator

import polars as pl

from wine_tui.files.cells.cells import MIXED, Cells, text_of
from wine_tui.table.columns import NumberColumn
from wine_tui.table.records import Records
from wine_tui.table.roles import Role
from wine_tui.table.table import Table, unique_names

NAMES = (Role.IDENTIFIER, Role.CODE)
"""Digits that name something are no measurement, and stay text."""


def records_of(parts: Iterable[Cells], table: Table) -> Iterator[Records]:
    """The records to save, from `parts`, which are the rows of `table` as typed.

    The table only tells what is a measurement.
    """
    done = 0
    for cells in parts:
        if not cells.rows:
            continue
        numbers = {
            at: pl.Series(column.values[done : done + cells.rows], nan_to_null=True)
            for at, column in enumerate(() if cells.has_types else table.columns)
            if isinstance(column, NumberColumn) and table.role(column) not in NAMES
        }
        if cells.original:  # a workbook says which of its cells are numbers
            numbers = {
                at: column.struct.field("as stored")
                for at, column in enumerate(cells.columns)
                if column.dtype == MIXED
            }
        yield Records(
            header=cells.header if any(cells.header) else unique_names(cells.header),
            columns=[text_of(each) if each.dtype == MIXED else each for each in cells.columns],
            style=table.style,
            numbers=numbers,
            original=cells.original,
        )
        done += cells.rows
