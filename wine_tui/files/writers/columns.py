"""What the writers share: which columns an original holds, and any column as text."""

import json

import polars as pl

from wine_tui.files.cells.cells import text_of
from wine_tui.files.clock import clock_text
from wine_tui.table.records import Original, Records
from wine_tui.table.table import name_keys, unique_names


def distinct_names(records: Records) -> list[str]:
    """The header, for a format in which each column needs a name of its own."""
    header = records.header
    first = {name: at for at, name in reversed(list(enumerate(header))) if name}
    return [
        typed if first.get(typed) == at else unique
        for at, (typed, unique) in enumerate(zip(header, unique_names(header), strict=True))
    ]


def places_in(original: Original, records: Records) -> list[int | None]:
    """For each of the records' columns, its place in the original; None if it was added.

    Among several files, each has the first one's order and spelling of the names.
    """
    if records.header[: len(original.header)] == original.header:
        added = len(records.header) - len(original.header)
        return [*range(len(original.header)), *[None] * added]
    own = {key: at for at, key in enumerate(name_keys(original.header))}
    return [own.get(key) for key in name_keys(records.header)]


def as_text(column: pl.Series) -> pl.Series:
    """Text that says all that the cells do: lists and records as JSON, and bytes in hex."""
    dtype = column.dtype
    if dtype == pl.Binary:
        try:
            return column.cast(pl.String)
        except pl.exceptions.PolarsError:
            return column.bin.encode("hex")
    if dtype == pl.Duration:
        return clock_text(column)
    if dtype.is_nested() and "Binary" in str(dtype):  # polars cannot write these as JSON
        cells = [
            cell if cell is None else json.dumps(cell, default=_nested_text, ensure_ascii=False)
            for cell in column.to_list()
        ]
        return pl.Series(column.name, cells, pl.String)
    is_list = isinstance(dtype, pl.List | pl.Array) and not dtype.inner.is_numeric()
    if is_list or isinstance(dtype, pl.Map):
        records = column.alias("").to_frame().to_struct(column.name).struct.json_encode()
        return records.str.strip_prefix('{"":').str.strip_suffix("}").set(column.is_null(), None)
    return text_of(column).alias(column.name)


def _nested_text(value: object) -> str:
    return value.hex() if isinstance(value, bytes) else str(value)
