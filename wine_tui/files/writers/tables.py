"""Writing clustered rows and centroids as CSV, TSV, Parquet or .npy."""

import codecs
import io
from dataclasses import replace
from typing import BinaryIO

import numpy as np
import polars as pl

from wine_tui.arrays import Array
from wine_tui.features.features import Features
from wine_tui.files.cells import spelling
from wine_tui.files.cells.numbers import undecorated
from wine_tui.files.origin import Style, as_text
from wine_tui.files.source import Progress
from wine_tui.files.writers import destination
from wine_tui.table.table import Table, unique_names
from wine_tui.wording import counted

BATCH_CELLS = 2_000_000
FORMULA = r"^\s*[=+@-]|^[\t\r]"
_HARMLESS = f"{spelling.number_pattern('.')}|{spelling.number_pattern(',')}|^-+$"


def save_rows(
    features: Features, labels: Array, path: str, force: bool, progress: Progress
) -> list[str]:
    """Every row of the table, plus its cluster. Returns notes for the user."""
    table = features.table
    numbers = np.full(len(table.numbers), -1, np.int32)
    numbers[slice(None) if features.rows is None else features.rows] = labels
    if destination.format_of(path) == ".npy":
        return _save_array(numbers, path, force)
    if table.text:
        frame, header = table.text.as_typed(progress), table.text.header
    else:
        header = [column.name for column in table.columns]
        frame = pl.DataFrame(
            table.numbers, [str(place) for place in range(len(header))], orient="row"
        )
    if destination.format_of(path) == ".parquet" and table.text and not table.text.style.has_types:
        frame = _with_plain_numbers_typed(frame, table)
    clusters = pl.Series("cluster", numbers + 1).set(pl.Series(numbers < 0), None)
    name = _unused("cluster", header)
    notes = _save_frame(frame.with_columns(clusters), [*header, name], table, path, force, progress)
    return notes if name == "cluster" else [*notes, f"The new column is called {name}"]


def save_centroids(
    features: Features, centroids: Array, sizes: Array, path: str, force: bool, progress: Progress
) -> list[str]:
    if destination.format_of(path) == ".npy":
        return _save_array(centroids, path, force)
    names = features.names
    frame = pl.DataFrame(centroids, [str(place) for place in range(len(names))], orient="row")
    frame.insert_column(0, pl.Series("cluster", np.arange(len(centroids)) + 1))
    header = [_unused("cluster", names), *names, _unused("size", names)]
    frame = frame.with_columns(pl.Series("size", sizes))
    return _save_frame(frame, header, features.table, path, force, progress)


def _save_array(array: Array, path: str, force: bool) -> list[str]:
    with destination.writing(path, force) as file:
        np.save(file, array)
    return []


def _save_frame(
    frame: pl.DataFrame, header: list[str], table: Table, path: str, force: bool, progress: Progress
) -> list[str]:
    kind = destination.format_of(path)
    style = table.text.style if table.text else Style()
    with destination.writing(path, force) as file:
        if kind == ".parquet":
            progress("Saving")
            names = header if len(set(header)) == len(header) else unique_names(header)
            # Through memory, so that a full disk raises OSError like any other write.
            frame.rename(dict(zip(frame.columns, names, strict=True))).write_parquet(
                buffer := io.BytesIO()
            )
            progress("Saving")
            file.write(buffer.getbuffer())
            return []
        style = replace(style, separator="\t") if kind == ".tsv" else style
        plain = table.text.plain if table.text else frozenset()
        guarded = _write_text(frame, header, style, plain, file, progress)
    note = f"Put ' before {counted(guarded, 'cell')} that a spreadsheet would run as a formula"
    return [note] if guarded else []


def _write_text(
    frame: pl.DataFrame,
    header: list[str],
    style: Style,
    plain: frozenset[int],
    file: BinaryIO,
    progress: Progress,
) -> int:
    """Returns how many cells were kept from being formulas."""
    names, guarded = _as_inert(pl.Series(header))
    columns = frame.get_columns()
    for place, column in enumerate(columns):
        progress("Saving")
        if column.dtype.is_float():
            columns[place] = column = column.fill_nan(None)
            if style.decimal == ",":
                columns[place] = column.cast(pl.String).str.replace(".", ",", literal=True)
        elif not column.dtype.is_numeric() and place not in plain:
            columns[place], count = _as_inert(as_text(column))
            guarded += count
    file.write(codecs.BOM_UTF8 if style.byte_order_mark else b"")
    step = max(BATCH_CELLS // len(columns), 1)
    frame = pl.DataFrame(columns)
    parts = [pl.DataFrame([names.to_list()], frame.columns, orient="row"), *frame.iter_slices(step)]
    for done, part in enumerate(parts):
        progress(f"Saving · {done / len(parts):.0%}")
        part.write_csv(buffer := io.BytesIO(), include_header=False, separator=style.separator)
        file.write(buffer.getbuffer())
    return guarded


def _as_inert(cells: pl.Series) -> tuple[pl.Series, int]:
    """An apostrophe before each cell that a spreadsheet would run; numbers stay as they are."""
    rows = cells.str.contains(FORMULA).arg_true()
    starts = cells.gather(rows)
    numeric = undecorated(starts.str.strip_chars()).str.contains(_HARMLESS)
    rows = rows.filter(~numeric | starts.str.contains("=", literal=True))
    if rows.is_empty():
        return cells, 0
    risky = pl.repeat(False, len(cells), eager=True).scatter(rows, True)
    return ("'" + cells).zip_with(risky, cells).alias(cells.name), len(rows)


def _with_plain_numbers_typed(frame: pl.DataFrame, table: Table) -> pl.DataFrame:
    """A measurement whose every cell is a plain number is stored as one; all else stays text."""
    columns = frame.get_columns()
    for place, cells in enumerate(columns):
        if cells.dtype != pl.String or table.columns[place].reason:
            continue
        for dtype in (pl.Int64, pl.Float64):
            typed = cells.cast(dtype, strict=False)
            read_so = np.array_equal(
                typed.cast(pl.Float64), table.numbers[:, place], equal_nan=True
            )
            if read_so and typed.null_count() == cells.null_count():
                columns[place] = typed
                break
    return pl.DataFrame(columns)


def _unused(name: str, taken: list[str]) -> str:
    return unique_names([*(other.casefold() for other in taken), name])[-1]
