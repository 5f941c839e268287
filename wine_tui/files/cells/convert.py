"""From the cells of any file to a table of typed columns."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
import polars as pl

from wine_tui.arrays import Indices
from wine_tui.errors import DataError
from wine_tui.files.cells.cells import Cells
from wine_tui.files.cells.kinds import column_of
from wine_tui.files.cells.summary_rows import find_summary_rows
from wine_tui.files.options import ReadOptions
from wine_tui.files.readers.npy import array_table
from wine_tui.files.records import records_of
from wine_tui.progress import Progress
from wine_tui.table import spelling
from wine_tui.table.columns import Column, NumberColumn
from wine_tui.table.numbers import Numbers, settle_marks, settle_units
from wine_tui.table.roles import LETTERED, Role
from wine_tui.table.table import Table, check_width, unique_names


def to_table(
    cells: Cells,
    name: str,
    source: ReadOptions,
    progress: Progress,
    *,
    for_saving: Callable[[Progress], Iterable[Cells]],
    whole: bool = True,
) -> Table:
    """`for_saving` gives the same rows again, as typed. `whole` is false for a later batch."""
    if not cells.rows:
        raise DataError(f"{name} has no rows of data")
    check_width(len(cells.columns))
    names = unique_names(cells.header)
    if cells.is_array:
        table = _of_array(cells, names, name, source)
    else:
        table = _of_columns(cells, names, name, source, progress, whole=whole)
    return replace(table, records=lambda progress: records_of(for_saving(progress), table))


def _of_array(cells: Cells, names: list[str], name: str, source: ReadOptions) -> Table:
    numbers = [column for column in cells.columns if column.dtype.is_numeric()]
    table = array_table(name, np.column_stack([column.to_numpy() for column in numbers]), source)
    others = [
        column_of(*pair, ())
        for pair in zip(names[len(numbers) :], cells.columns[len(numbers) :], strict=True)
    ]
    columns = (*table.columns, *(each for each in others if isinstance(each, Column)))
    return replace(table, columns=columns, known_roles={**table.known_roles, **cells.known_roles})


def _of_columns(
    cells: Cells,
    names: list[str],
    name: str,
    source: ReadOptions,
    progress: Progress,
    *,
    whole: bool,
) -> Table:
    columns, decimal = _typed_columns(cells, names, source, progress)
    summary_rows = np.empty(0, np.intp)
    notes: tuple[str, ...] = ()
    if not cells.has_types:
        numbers = {
            at: column.values
            for at, column in enumerate(columns)
            if isinstance(column, NumberColumn) and column.missing < cells.rows
        }
        summary_rows, notes = find_summary_rows(cells, numbers, name, whole=whole)
    if len(summary_rows):
        # Without their words and sums, so that those shape no column.
        columns, decimal = _typed_columns(_blanked(cells, summary_rows), names, source, progress)
    roles = dict(cells.known_roles)
    if cells.header[0].strip() in ("", "#") and any(cells.header) and _can_be_an_index(columns[0]):
        roles[names[0]] = Role.IDENTIFIER  # where a data frame's index is saved
    return Table(
        name=name,
        columns=tuple(columns),
        rows=cells.rows,
        known_roles=roles,
        summary_rows=summary_rows,
        notes=cells.notes + notes,
        style=replace(cells.style, decimal=decimal),
    )


def _typed_columns(
    cells: Cells, names: list[str], source: ReadOptions, progress: Progress
) -> tuple[list[Column], str]:
    """Also returns the file's decimal mark, if it shows one."""
    found = []
    for place, (name, column) in enumerate(zip(names, cells.columns, strict=True)):
        progress(f"Looking at column {place + 1:,} of {len(names):,}")
        found.append(column_of(name, column, source.na))
    shown = {mark for each in found if isinstance(each, Numbers) for mark in each.marks}
    shown |= set(cells.style.decimal)
    columns = [
        _settled(name, each, "".join(sorted(shown)), cells.usual_marks, source)
        if isinstance(each, Numbers)
        else each
        for name, each in zip(names, found, strict=True)
    ]
    return columns, source.decimal or (shown.pop() if len(shown) == 1 else "")


def _settled(
    name: str, numbers: Numbers, shown: str, usual: str, source: ReadOptions
) -> NumberColumn:
    """The evidence for a decimal mark, best first: the user, the column, the file, the result."""
    marks = source.decimal or numbers.marks
    if not marks and shown == "," and "," in usual:
        marks = ".,"  # between commas, another column's "1,2" may as well be a list
    if not (marks or shown) and (source.earlier_decimal != "." or "." in usual):
        marks = source.earlier_decimal  # but semicolons hint that a later file has commas
    settle_marks(numbers, marks or shown, usual)
    values = numbers.values
    values[np.isinf(values) | np.isin(values, spelling.missing_numbers(source.na))] = np.nan
    settle_units(numbers)
    column = NumberColumn(name, values, numbers.unit, doubt=numbers.doubt)
    if numbers.has_bounds or (column.is_whole and not numbers.unit and _has_codes(numbers)):
        return replace(column, typed=numbers.text)
    return column


def _has_codes(numbers: Numbers) -> bool:
    """Such as 007, a dialling code, more digits than a float holds, 1E5, or A17."""
    unread = numbers.text.filter(pl.Series(np.isnan(numbers.values)))
    oddly = r"^\s*(?:0\d\d|\+\d{8}|\d{16}|\d+E\d+\s*$)"
    return unread.str.contains(LETTERED).any() or numbers.text.str.contains(oddly).any()


def _blanked(cells: Cells, rows: Indices) -> Cells:
    kept = np.ones(cells.rows, bool)
    kept[rows] = False
    mask = pl.Series(kept)
    return replace(
        cells, columns=[pl.select(pl.when(mask).then(each)).to_series() for each in cells.columns]
    )


def _can_be_an_index(column: Column) -> bool:
    return isinstance(column, NumberColumn) and column.is_whole and column.extent[0] >= 0
