"""Writing CSV and TSV.

These files are opened in spreadsheets, which run a cell that starts like a formula. So such a cell
gets an apostrophe in front, and every other cell is written as it was typed.
"""

import codecs
import io
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

import polars as pl

from wine_tui.files.writers.columns import as_text
from wine_tui.files.writers.numbers import SPACERS
from wine_tui.progress import Progress
from wine_tui.table.records import Batches, Records
from wine_tui.table.style import Style
from wine_tui.wording import counted

FORMULA = r"^\s*[=+@-]|^[\t\r]"
_CURRENCY = r"(?:[A-Z]{0,3}\p{Sc}|[A-Z]{3}|kr\.?)"
_HARMLESS = (
    rf"^\s*[+-]\s*{_CURRENCY}?\s*[.,]?[0-9][0-9.,:{SPACERS}]*(?:[eE][+-]?[0-9]+)?"
    r"[\p{L}\p{Sc}%°/²³]{0,12}\s*$|^\s*-+\s*\p{Sc}?\s*$"
)
"""A signed number, perhaps with a unit or as a duration; or dashes."""


def write_tsv(batches: Batches, file: BinaryIO, progress: Progress) -> list[str]:
    """Writes the rows with tabs between the cells. Returns notes for the user."""

    def with_tabs() -> Iterator[Records]:
        for records in batches():
            yield replace(records, style=replace(records.style, separator="\t"))

    return write_csv(with_tabs, file, progress)


def write_csv(batches: Batches, file: BinaryIO, progress: Progress) -> list[str]:
    """Writes the rows with their file's separator and decimal mark. Returns notes for the user."""
    style, guarded, done = None, 0, 0
    for records in batches():
        if style is None:
            style = records.style
            file.write(codecs.BOM_UTF8 if style.byte_order_mark else b"")
            names, guarded = _inert(pl.Series(records.header).replace("", None))
            _write(names.to_frame().transpose(), style, file)
        for part in records.slices():
            progress(f"Saving · {done:,} rows")
            cells = [_cells(column, style) for column in part]
            guarded += sum(count for _, count in cells)
            _write(pl.DataFrame([column for column, _ in cells]), style, file)
            done += part.height
    if not guarded:
        return []
    return [f"Put ' before {counted(guarded, 'cell')} that a spreadsheet would run as a formula"]


def _write(frame: pl.DataFrame, style: Style, file: BinaryIO) -> None:
    """Through memory, so that a full disk raises OSError like any other write."""
    frame.write_csv(buffer := io.BytesIO(), include_header=False, separator=style.separator)
    file.write(buffer.getbuffer())


def _cells(column: pl.Series, style: Style) -> tuple[pl.Series, int]:
    if column.dtype.is_float():
        column = column.fill_nan(None)
        if style.decimal == ",":
            column = column.cast(pl.String).str.replace(".", ",", literal=True)
        return column, 0
    if column.dtype.is_numeric():
        return column, 0
    return _inert(as_text(column))


def _inert(cells: pl.Series) -> tuple[pl.Series, int]:
    """An apostrophe before each cell that a spreadsheet would run; numbers stay as they are."""
    rows = cells.str.contains(FORMULA).arg_true()
    rows = rows.filter(cells.gather(rows).cast(pl.Float64, strict=False).is_null())
    rows = rows.filter(~cells.gather(rows).str.contains(_HARMLESS))
    if rows.is_empty():
        return cells, 0
    risky = pl.repeat(value=False, n=len(cells), eager=True).scatter(rows, values=True)
    return ("'" + cells).zip_with(risky, cells).alias(cells.name), len(rows)
