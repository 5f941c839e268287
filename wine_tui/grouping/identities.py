"""Identifiers in a form that can be compared exactly, and quickly.

As numbers, 007 would be 7 and C536379 would be missing. As text, they take several times as long
to group. So a batch gives integers where those lose nothing, and otherwise text; and both forms of
one identifier have the same fingerprint.
"""

import polars as pl

from wine_tui.table.columns import Column, NumberColumn


def identities(column: Column) -> pl.Series:
    """A column's cells as Int64 or String, such that only those that are typed alike are equal."""
    if not isinstance(column, NumberColumn) or column.typed is not None:
        return column.as_text()
    numbers = column.as_series()
    whole = numbers.cast(pl.Int64, strict=False)
    is_whole = whole.eq_missing(numbers)
    # A missing number may be a word, such as "guest".
    if is_whole.all() and not (column.missing and column.written):
        return whole
    spelled = pl.when(is_whole).then(whole).cast(pl.String)  # 12.0 is 12 in every batch
    return pl.select(pl.coalesce(spelled, column.as_text())).to_series()


def fingerprints(cells: pl.Series) -> pl.Series:
    """An Int64 for each of `identities`: the integer that it spells, or else its hash."""
    if cells.dtype != pl.String:
        return cells
    text = pl.first()
    is_padded = (text.str.starts_with("0") & (text != "0")) | text.str.starts_with("+")
    whole = pl.when(~is_padded).then(text.cast(pl.Int64, strict=False))
    hashed = pl.when(text.is_not_null()).then(text.hash().reinterpret(signed=True))
    return cells.to_frame().select(pl.coalesce(whole, hashed)).to_series()
