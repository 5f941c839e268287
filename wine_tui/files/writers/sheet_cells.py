"""A column from another format as the cells of a sheet.

A spreadsheet shows 15 digits, has no time zones, and knows no day before 1900. A column that does
not fit within that is text, which loses nothing and is never run as a formula.
"""

import re
from datetime import datetime

import polars as pl

from wine_tui.errors import DataError
from wine_tui.files.readers.sheet_xml import NumberFormat
from wine_tui.files.writers.columns import as_text
from wine_tui.files.writers.numbers import SURE_DIGITS
from wine_tui.limits import CELL_CHARACTERS

INSTEAD = "save it as .csv or .parquet"
_A_DAY = 86_400_000
_NEEDS_A_CODE = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(x[0-9A-Fa-f]{4}_)"
"""What XML cannot hold, and text that would be taken for the code of such a character."""


def cells_of(
    column: pl.Series, numbers: pl.Series | None, *, from_1904: bool
) -> tuple[pl.DataFrame, NumberFormat]:
    """The `type` and `value` of each cell, as `SheetXml.cells` has them, and their format.

    A cell of text is written as its entry in `numbers`, where it has one.
    """
    if column.dtype == pl.Boolean:
        return _cells("b", column.cast(pl.UInt8).cast(pl.String)), 0
    if dated := _days(column, from_1904=from_1904):
        return _cells("n", dated[0].cast(pl.String)), dated[1]
    value = _number_text(column if numbers is None else numbers)
    column = column.fill_nan(None) if column.dtype.is_float() else column
    if value.null_count() == column.null_count():
        return _cells("n", value), 0
    cells = _cells("n", value.fill_null(_escaped(as_text(column))))
    return cells.with_columns(cells["type"].set(value.is_null(), "s")), 0


def _cells(kind: str, value: pl.Series) -> pl.DataFrame:
    return pl.DataFrame({"type": pl.Series([kind]).new_from_index(0, len(value)), "value": value})


def _number_text(column: pl.Series) -> pl.Series:
    """Null for each cell that cannot be a number."""
    if column.dtype.is_float():
        text, finite = column.cast(pl.String), column.is_finite()
        return text if finite.all() else text.set(~finite, None)
    if column.dtype.is_numeric():
        text = column.cast(pl.String)
        digits = text.str.replace_all(r"^[-0.]+|(\.[0-9]*?)0+$", "${1}").str.count_matches("[0-9]")
        if (digits <= SURE_DIGITS).all():
            return text
    return pl.Series(dtype=pl.String).clear(len(column))


def _days(column: pl.Series, *, from_1904: bool) -> tuple[pl.Series, str] | None:
    """Dates, times and durations as days and their format, if a sheet can show them exactly."""
    dtype = column.dtype
    if not dtype.is_temporal() or getattr(dtype, "time_zone", None):
        return None
    earliest = 0
    if dtype == pl.Time:
        lengths, code = column.cast(pl.Duration("ns")), "hh:mm:ss"
    elif dtype == pl.Duration:
        lengths, code = column, "[h]:mm:ss"
    else:
        moments = column.cast(pl.Datetime("ms")) if dtype == pl.Date else column
        if (moments.to_physical() != moments.dt.truncate("1ms").to_physical()).any():
            return None
        start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
        lengths = moments.cast(pl.Datetime("ms")) - start
        code = "yyyy-mm-dd" if dtype == pl.Date else "yyyy-mm-dd hh:mm:ss"
        earliest = 1 if from_1904 else 61  # spreadsheets differ on the days before 1 March 1900
    whole = lengths.cast(pl.Duration("ms"))
    ticks = whole.to_physical()
    if (whole.cast(lengths.dtype) != lengths).any() or (ticks < earliest * _A_DAY).any():
        return None
    return ticks / _A_DAY, code + (".000" if (ticks % 1000 != 0).any() else "")


def _escaped(text: pl.Series) -> pl.Series:
    if (longest := int(text.str.len_chars().fill_null(0).to_numpy().max())) > CELL_CHARACTERS:
        raise DataError(
            f"a workbook's cell holds {CELL_CHARACTERS:,} characters, and one of this table has "
            f"{longest:,}; {INSTEAD}"
        )
    if len(rows := text.str.contains(_NEEDS_A_CODE).arg_true()):
        pattern = _NEEDS_A_CODE.replace("(x", "(?=x")
        coded = [
            re.sub(pattern, lambda found: f"_x{ord(found[0]):04X}_", each)
            for each in text.gather(rows)
        ]
        text = text.clone().scatter(rows, coded)
    return text.str.replace_many(["&", "<", ">", "\r"], ["&amp;", "&lt;", "&gt;", "&#13;"])
