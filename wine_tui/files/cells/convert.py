"""From the cells of any file to a table: its columns, its rows of totals, and notes on both."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from wine_tui.arrays import Indices
from wine_tui.errors import DataError
from wine_tui.files.cells.arrays import array_table
from wine_tui.files.cells.cells import MIXED, Cells, text_of
from wine_tui.files.cells.parsing import Parsed, parse_cells
from wine_tui.files.cells.summary_rows import find_summary_rows
from wine_tui.files.options import ReadOptions
from wine_tui.files.records import records_of
from wine_tui.progress import Progress, silent
from wine_tui.table.columns import Column, NumberColumn
from wine_tui.table.reading import Kind, Reading
from wine_tui.table.roles import Role, role_of
from wine_tui.table.table import Table, check_width, unique_names
from wine_tui.wording import counted, shortened, some

_KEPT_AS_TYPED = (Role.CODE, Role.IDENTIFIER)


def to_table(
    cells: Cells,
    name: str,
    options: ReadOptions,
    progress: Progress,
    *,
    for_saving: Callable[[Progress], Iterable[Cells]],
    sampled: Indices | None = None,
    is_later: bool = False,
) -> Table:
    """Reads the cells by the readings in `options`, and decides what those leave open.

    `for_saving` gives the rows again as they were typed: all of them, if these are only the
    `sampled` ones. `is_later` is true of every batch of a file but the first.
    """
    if not cells.rows:
        raise DataError(f"{name} has no rows of data")
    check_width(len(cells.columns))
    names = unique_names(cells.header)

    def retyped(at: int) -> pl.Series:
        text = pl.concat(text_of(part.columns[at]) for part in for_saving(silent))
        return text if sampled is None else text.gather(sampled)

    read = partial(parse_cells, decimal=options.decimal or "", retyped=retyped, progress=progress)
    readings = dict(enumerate(zip(names, options.readings_of(names), strict=True)))
    if cells.is_array:
        table = _of_array(cells, name, options, partial(read, cells), readings)
    else:
        asked = options.asked_for(names)
        # Totals are told by all the numbers, whichever columns are asked for.
        needed = (None, Kind.NUMBER) if not cells.has_types else ()
        wanted = {at: own for at, own in readings.items() if at in asked or own[1].kind in needed}
        wanted = wanted or {0: readings[0]}
        table = _of_columns(
            cells,
            name,
            partial(read, wanted=wanted),
            is_later=is_later,
            is_sample=sampled is not None,
        )
    if len(table.columns) < len(names):
        return table
    return replace(table, records=lambda progress: records_of(for_saving(progress), table))


def _of_array(
    cells: Cells,
    name: str,
    options: ReadOptions,
    read: Callable[[dict[int, tuple[str, Reading]]], Parsed],
    readings: dict[int, tuple[str, Reading]],
) -> Table:
    """The array's own columns come first, and those that name its file after them."""
    numbers = [column.to_numpy() for column in cells.columns if column.dtype.is_numeric()]
    table = array_table(name, np.column_stack(numbers), options)
    others = read({at: own for at, own in readings.items() if at >= len(numbers)}).columns
    roles = {**table.known_roles, **cells.known_roles}
    return replace(table, columns=(*table.columns, *others.values()), known_roles=roles)


def _of_columns(
    cells: Cells, name: str, read: Callable[[Cells], Parsed], *, is_later: bool, is_sample: bool
) -> Table:
    parsed = read(cells)
    summary_rows = np.empty(0, np.intp)
    notes: tuple[str, ...] = ()
    if not cells.has_types:
        numbers = {
            at: column.values
            for at, column in parsed.columns.items()
            if isinstance(column, NumberColumn) and column.missing < cells.rows
        }
        na = {word for at in numbers for word in parsed.columns[at].reading.missing}
        summary_rows, notes = find_summary_rows(
            cells, numbers, name, na=na, whole=not (is_later or is_sample)
        )
    if len(summary_rows):
        # Without their words and sums, so that those shape no column.
        parsed = read(_blanked(cells, summary_rows))
    roles = dict(cells.known_roles)
    first = parsed.columns.get(0)
    if first and cells.header[0].strip() in ("", "#") and any(cells.header) and _is_index(first):
        roles[first.name] = Role.IDENTIFIER  # where a data frame's index is saved
    return Table(
        name=name,
        columns=tuple(parsed.columns.values()),
        rows=cells.rows,
        known_roles=roles,
        summary_rows=summary_rows,
        notes=cells.notes + notes + (() if is_later else _unread_notes(cells, parsed)),
        style=replace(cells.style, decimal="" if _stores_fractions(cells) else parsed.decimal),
    )


def _stores_fractions(cells: Cells) -> bool:
    """Whether fractions are stored as numbers, as in a workbook. They are saved with points."""
    stored = (column.dtype.is_float() or column.dtype == MIXED for column in cells.columns)
    return not cells.has_parsed_numbers and any(stored)


def _unread_notes(cells: Cells, parsed: Parsed) -> tuple[str, ...]:
    """A phrase that counts the cells which do not fit their columns, but for codes."""
    unread = {
        at: rows
        for at, rows in sorted(parsed.unread.items())
        if len(rows) and role_of(parsed.columns[at], cells.rows) not in _KEPT_AS_TYPED
    }
    if not unread:
        return ()
    at, rows = next(iter(unread.items()))
    example = shortened(text_of(cells.columns[at].gather(rows[:1]))[0].strip(), 20)
    names = some([parsed.columns[at].name for at in unread])
    count = counted(sum(map(len, unread.values())), "unreadable cell")
    return (f"{count} in {names} (such as '{example}')",)


def _blanked(cells: Cells, rows: Indices) -> Cells:
    kept = np.ones(cells.rows, bool)
    kept[rows] = False
    frame = pl.DataFrame([column.alias(str(at)) for at, column in enumerate(cells.columns)])
    blanked = frame.select(pl.when(pl.Series(kept)).then(pl.all()).name.keep())
    return replace(cells, columns=blanked.get_columns())


def _is_index(column: Column) -> bool:
    return isinstance(column, NumberColumn) and column.is_whole and column.extent[0] >= 0
