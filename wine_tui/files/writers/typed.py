"""Writing the formats whose columns have types: Parquet and JSON Lines."""

import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING, BinaryIO

import polars as pl
from polars.io.plugins import register_io_source

from wine_tui.files.cells.cells import text_of
from wine_tui.progress import Progress
from wine_tui.table.records import Batches, Records
from wine_tui.table.spelling import NO_NUMBER_WORDS
from wine_tui.table.table import unique_names

if TYPE_CHECKING:
    from typing_extensions import Buffer

ROW_GROUP = 1 << 17


def write_parquet(batches: Batches, file: BinaryIO, progress: Progress) -> list[str]:
    """Exact: a text column is stored as numbers only if every cell is a plain one."""
    remaining = batches()
    first = list(islice(remaining, 2))
    schema = _frame(first[0]).schema
    if len(first) > 1 and (first[0].numbers or _frame(first[1]).schema != schema):
        # A later batch can turn a column of numbers into text, so look at them all first.
        empty = [_frame(records).clear() for records in chain(first, remaining)]
        schema, first, remaining = pl.concat(empty, how="vertical_relaxed").schema, [], batches()
    failures: list[BaseException] = []

    def frames(*_: object) -> Iterator[pl.DataFrame]:
        try:
            for records in chain((first.pop(0) for _ in range(len(first))), remaining):
                progress("Saving")
                yield _frame(records, schema).cast(schema)
        except BaseException as error:  # polars would pass on only its text
            failures.append(error)

    sink = _Sink(file, failures)
    register_io_source(frames, schema=schema).sink_parquet(sink, row_group_size=ROW_GROUP)
    if failures:
        raise failures[0]
    return []


def write_json_lines(batches: Batches, file: BinaryIO, progress: Progress) -> list[str]:
    done = 0
    for records in batches():
        columns = [
            _for_json(column, records.numbers.get(at)) for at, column in enumerate(records.columns)
        ]
        for part in replace(records, columns=columns).slices():
            progress(f"Saving · {done:,} rows")
            part.columns = _names(records)
            part.write_ndjson(buffer := io.BytesIO())
            file.write(buffer.getbuffer())
            done += part.height
    return []


class _Sink(io.BytesIO):
    """Keeps a failed write for the caller: inside polars it would lose its type, or panic."""

    def __init__(self, file: BinaryIO, failures: list[BaseException]) -> None:
        self._file, self._failures = file, failures

    def write(self, data: "Buffer", /) -> int:
        try:
            if not self._failures:
                self._file.write(data)
        except OSError as error:
            self._failures.append(error)
        return len(memoryview(data))


def _names(records: Records) -> list[str]:
    header = records.header
    return header if len(set(header)) == len(header) else unique_names(header)


def _frame(records: Records, schema: pl.Schema | None = None) -> pl.DataFrame:
    columns = dict(zip(_names(records), records.columns, strict=True))
    for at, name in enumerate(columns):
        if at in records.numbers and (schema is None or schema[name] != pl.String):
            columns[name] = _if_plain(columns[name], records.numbers[at])
        elif "Struct({})" in str(columns[name].dtype):  # Parquet has no empty record
            columns[name] = text_of(columns[name])
    return pl.DataFrame(columns)


def _if_plain(cells: pl.Series, numbers: pl.Series) -> pl.Series:
    for dtype in (pl.Int64, pl.Float64):
        typed = cells.cast(dtype, strict=False)
        if typed.null_count() == cells.null_count() and typed.cast(pl.Float64).equals(numbers):
            return typed
    return cells


def _for_json(cells: pl.Series, numbers: pl.Series | None) -> pl.Series:
    """Numbers as numbers, and a gap as null, unless that would lose some other word."""
    if numbers is None:
        return text_of(cells) if cells.dtype in (pl.Binary, pl.Time) else cells
    unread = cells.filter(numbers.is_null()).drop_nulls().str.strip_chars().str.to_lowercase()
    if not unread.is_in(NO_NUMBER_WORDS).all():
        return cells
    whole = not cells.str.contains(r"[.,eE][0-9+-]").any() and (numbers.abs() < 2**53).all()
    return numbers.cast(pl.Int64) if whole else numbers
