"""From the cells of any file to a table."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from wine_tui.arrays import Array
from wine_tui.errors import DataError
from wine_tui.files.cells import spelling
from wine_tui.files.cells.numbers import Reading, read_columns
from wine_tui.files.cells.summary_rows import check_for_second_table, find_summary_rows
from wine_tui.files.origin import Style, Text
from wine_tui.files.source import Progress, Source
from wine_tui.table.roles import reason_to_leave_out
from wine_tui.table.table import Column, Table, extents, unique_names


@dataclass
class Cells:
    frame: pl.DataFrame
    """The rows below the header. Columns are named by their place."""
    header: list[str]
    notes: tuple[str, ...]
    as_typed: Callable[[Progress], pl.DataFrame]
    style: Style
    default_marks: str
    """See `read_columns`."""
    typed: bool = False
    """From a format that stores numbers as numbers."""


def to_table(found: Cells, name: str, source: Source, progress: Progress) -> Table:
    """Empties `found.frame`, so that the numbers are not held twice for long."""
    cells, found.frame = found.frame.get_columns(), pl.DataFrame()
    reread = found.as_typed
    filled = _filled_rows(cells)
    if filled is not None:
        cells = [column.filter(filled) for column in cells]
    if not cells or not len(cells[0]):
        raise DataError(f"{name} has no rows of data")

    def as_typed(progress: Progress) -> pl.DataFrame:
        return reread(progress) if filled is None else reread(progress).filter(filled)

    numbers = np.empty((len(cells[0]), len(cells)), order="F")
    strings = {place: column for place, column in enumerate(cells) if column.dtype == pl.String}
    point_seen = found.typed or any(column.dtype.is_float() for column in cells)
    readings, decimal = read_columns(
        strings, numbers, source, found.default_marks, point_seen, progress
    )
    for place, column in enumerate(cells):
        if column.dtype.is_numeric() or column.dtype == pl.Boolean:
            numbers[:, place] = (
                column if column.dtype.is_float() else column.cast(float)
            ).to_numpy()
        elif place not in strings:
            numbers[:, place] = np.nan
    for value in spelling.missing_numbers(source.na):
        numbers[numbers == value] = np.nan

    if filled is not None:
        check_for_second_table(numbers, strings, found.header, filled.to_numpy(), name)
    progress("Looking at the columns")
    summary_rows, summary_notes = find_summary_rows(numbers, strings, readings)
    numbers[summary_rows] = np.nan
    names = unique_names(found.header)
    columns = _profile(names, found.header, cells, readings, numbers, summary_rows)
    shown = {
        place: cells[place]
        for place, column in enumerate(columns)
        if column.reason and not cells[place].dtype.is_float()
    }
    header = [typed or name for typed, name in zip(found.header, names, strict=True)]
    plain = frozenset(place for place, column in enumerate(cells) if column.dtype.is_numeric())
    text = Text(shown, plain, header, as_typed, replace(found.style, decimal=decimal), source.na)
    return Table(
        name, columns, numbers, "standard", text, summary_rows, found.notes + summary_notes
    )


def _has_numbers(cells: list[pl.Series]) -> bool:
    return any(column.dtype.is_numeric() for column in cells)


def _filled_rows(cells: list[pl.Series]) -> pl.Series | None:
    """Which rows have more than spaces and separators; None if all do."""
    if not cells or _has_numbers(cells):  # only a column without gaps is read as numbers
        return None
    blank = pl.Series(np.arange(len(cells[0])))
    for column in cells:
        if column.dtype != pl.String:
            return None
        blank = blank.filter(column.gather(blank).str.contains(r"^[\s,;\x1a]*$").fill_null(True))
        if blank.is_empty():
            return None
    return pl.repeat(True, len(cells[0]), eager=True).scatter(blank, False)


def _profile(
    names: list[str],
    header: list[str],
    cells: list[pl.Series],
    readings: dict[int, Reading],
    numbers: Array,
    summary_rows: Array,
) -> tuple[Column, ...]:
    rows = len(numbers) - len(summary_rows)
    columns = []
    for place, (low, high, gaps) in enumerate(zip(*extents(numbers), strict=True)):
        reading = readings.get(place, Reading())
        missing = int(gaps) - len(summary_rows)
        column = Column(names[place], "number", missing, float(low), float(high), "", reading.doubt)
        dtype = cells[place].dtype
        if reading.words > reading.numbers or not (dtype.is_numeric() or place in readings):
            kind = "date" if _holds_dates(cells[place]) else "text"
            reason = "list" if dtype.is_nested() else kind
            empty = (
                max(missing - reading.words, 0) if place in readings else cells[place].null_count()
            )
            column = replace(column, kind=kind, reason=reason, missing=empty)
        else:
            is_index = header[place].startswith("__index_level_") or (
                place == 0 and header[0].strip() in ("", "#", "Unnamed: 0") and any(header)
            )
            reason = reason_to_leave_out(column, numbers[:, place], rows, is_index, reading.codes)
            column = replace(column, kind="date" if reason == "date" else "number", reason=reason)
        columns.append(column)
    return tuple(columns)


def _holds_dates(cells: pl.Series) -> bool:
    if cells.dtype != pl.String:
        return cells.dtype.is_temporal()
    first = cells.head(200).drop_nulls().str.strip_chars()
    return 2 * int(first.str.contains(spelling.DATE).sum()) > len(first)
