"""From cells to typed columns, each by its reading.

What a reading leaves open is decided here, and the column keeps the whole reading. Numbers that
are stored already are taken a block at a time, since a table can have thousands of such columns.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

import numpy as np
import polars as pl
from msgspec.structs import replace

from wine_tui.arrays import Indices, Points, Values
from wine_tui.errors import DataError
from wine_tui.files.cells import vectors
from wine_tui.files.cells.cells import MIXED, Cells, text_of
from wine_tui.files.cells.kinds import with_kind
from wine_tui.files.threads import side_by_side
from wine_tui.progress import Progress
from wine_tui.sampling import spread_rows
from wine_tui.table import moments, spelling, units
from wine_tui.table.columns import CategoryColumn, Column, NumberColumn, TextColumn, YesNoColumn
from wine_tui.table.dates import DateColumn
from wine_tui.table.numbers import Evidence, Numbers
from wine_tui.table.reading import Kind, Reading
from wine_tui.table.table import extents
from wine_tui.table.words import coded, without_missing

BLOCK_CELLS = 1 << 19
"""Longer columns are taken alone, and then may need no copy."""
_ODDLY_WRITTEN = r"^\s*(?:0\d\d|\+\d{8}|\d{16}|\d+E\d+\s*$)"
"""Such as 007, a dialling code, more digits than a float holds, or 1E5."""


@dataclass(eq=False)
class Parsed:
    """The columns of some cells, by their places."""

    columns: dict[int, Column] = field(default_factory=dict)
    unread: dict[int, Indices] = field(default_factory=dict)
    """The rows whose cells do not fit the column's reading, and so are missing."""
    decimal: str = ""
    """The file's decimal mark, if it shows one."""


def parse_cells(
    cells: Cells,
    wanted: Mapping[int, tuple[str, Reading]],
    *,
    decimal: str,
    retyped: Callable[[int], pl.Series],
    progress: Progress,
) -> Parsed:
    """Reads the columns at the `wanted` places, under those names and readings.

    `decimal` is the mark that the user named, and `retyped` gives a column as text again.
    """
    parsed = Parsed()
    stored: dict[tuple[Reading, pl.DataType], list[int]] = defaultdict(list)
    numbers: dict[int, Numbers] = {}

    def read(at: int) -> None:
        series, (name, reading) = cells.columns[at], wanted[at]
        was_open = reading.kind is None
        if series.dtype == pl.Duration:
            series = (series.dt.total_microseconds() / 1e6).cast(pl.String) + " s"
            reading = replace(reading, kind=Kind.NUMBER, remarks=False)
        reading = _checked(name, series, reading)
        if reading.kind is Kind.NUMBER:  # settled once every column has shown its decimal mark
            numbers[at] = _numbers(series, reading)
            return
        if decimal:  # for --treat
            reading = replace(reading, decimal=decimal, marks=",.")
        _add_other(parsed, at, name, series, reading, was_open=was_open)

    jobs = []
    for at, (_, reading) in wanted.items():
        dtype = cells.columns[at].dtype
        if dtype.is_numeric() and _takes_stored_numbers(reading):
            stored[reading, dtype].append(at)
        else:
            jobs.append(partial(read, at))
    for done, _ in enumerate(side_by_side(jobs, cells.rows), 1):
        progress(f"Reading column {done:,} of {len(jobs):,}")

    shown = {mark for each in numbers.values() for mark in each.proved} | set(cells.style.decimal)
    evidence = Evidence(decimal, "".join(sorted(shown)), cells.usual_marks)
    parsed.decimal = decimal or (shown.pop() if len(shown) == 1 else "")
    for at, each in numbers.items():
        _add_numbers(parsed, at, wanted[at][0], each, evidence)
    for (reading, dtype), places in stored.items():
        was_text = cells.has_parsed_numbers and dtype.is_float()
        reading = _stored_reading(reading, parsed.decimal, was_text=was_text)
        is_exact = dtype.is_integer() or (isinstance(dtype, pl.Decimal) and not dtype.scale)
        for at, values, extent, missing, is_whole in _in_blocks(cells, places, reading):
            is_blurred = is_exact and max(map(abs, extent)) >= 2**53
            parsed.columns[at] = NumberColumn(
                wanted[at][0],
                values,
                reading.unit or "",
                typed=cells.columns[at] if is_blurred else None,
                written=partial(retyped, at) if was_text else None,
                reading=reading,
            ).knowing(extent=extent, missing=missing, is_whole=is_whole)
    parsed.columns = {at: parsed.columns[at] for at in wanted}
    return parsed


def _takes_stored_numbers(reading: Reading) -> bool:
    """Whether numbers without a unit stand as they are. A date may be stored as a number too."""
    as_it_is = not reading.unit or units.conversion(reading.bare_unit, reading.unit) == 1
    return reading.kind in (None, Kind.NUMBER, Kind.DATE) and as_it_is


def _stored_reading(reading: Reading, decimal: str, *, was_text: bool) -> Reading:
    if reading.suffixes is not None:
        return reading
    return replace(
        reading,
        kind=reading.kind or Kind.NUMBER,
        unit=reading.unit or "",
        suffixes="units",
        decimal="." if was_text else decimal or reading.decimal,
        marks="." * was_text,
    )


def _in_blocks(
    cells: Cells, places: list[int], reading: Reading
) -> Iterator[tuple[int, Values, tuple[float, float], int, bool]]:
    """For columns of one type: each one's place, values, extent, missing count and wholeness."""
    step, judged = max(BLOCK_CELLS // cells.rows, 1), spread_rows(cells.rows)

    def read(some: list[int]) -> Iterator[tuple[int, Values, tuple[float, float], int, bool]]:
        block = _as_floats([cells.columns[at] for at in some])
        with np.errstate(over="ignore"):  # -999.9 as float32 has it
            codes = np.array(spelling.missing_numbers(reading.missing), block.dtype)
        if len(codes):
            block = np.where(np.isin(block, codes), np.nan, block)
        if not block.flags.writeable and np.isinf(block).any():
            block = block.copy()
        ranges, missing = extents(block)
        sample = block[judged]
        fractions = (np.floor(sample) < sample).any(axis=0) | np.isnan(sample).all(axis=0)
        whole = np.logical_not(fractions).tolist()
        return zip(some, block.T, ranges, missing, whole, strict=True)

    jobs = [partial(read, places[start : start + step]) for start in range(0, len(places), step)]
    return chain.from_iterable(side_by_side(jobs, cells.rows))


def _as_floats(columns: list[pl.Series]) -> Points:
    """Rows × columns, with each column's numbers together. float32 stays so."""
    dtype = np.float32 if columns[0].dtype == pl.Float32 else np.float64
    if columns[0].dtype in (pl.Decimal, pl.Int128, pl.UInt128):  # which NumPy lacks
        columns = [column.cast(pl.Float64) for column in columns]
    if len(columns) == 1:
        column = columns[0].fill_null(np.nan) if columns[0].has_nulls() else columns[0]
        # NumPy's memory comes in large pages, which are quicker to get than polars' own.
        pieces = [piece.to_numpy() for piece in column.get_chunks()]
        values = np.concatenate(pieces, dtype=dtype) if len(pieces) > 1 else pieces[0]
        return values.astype(dtype, copy=False)[:, None]
    block = np.empty((len(columns[0]), len(columns)), dtype, order="F")
    for place, column in enumerate(columns):
        block[:, place] = column.to_numpy()
    return block


def _checked(name: str, cells: pl.Series, reading: Reading) -> Reading:
    """The reading with its kind. A partial one knows only that it was clustered as numbers."""
    if reading.kind is None:
        return with_kind(name, cells, reading)
    if reading.kind is Kind.NUMBER and reading.suffixes is None:
        found = with_kind(name, cells, reading)
        if found.kind is Kind.YES_NO:
            return found
    return reading


def _add_other(
    parsed: Parsed, at: int, name: str, cells: pl.Series, reading: Reading, *, was_open: bool
) -> None:
    column: Column | None = None
    if reading.kind is Kind.VECTOR:
        column = vectors.vector_column(name, cells, reading, may_be_tags=was_open)
        reading = replace(reading, kind=Kind.TEXT)  # if the lists turn out to be tags
    elif reading.kind is Kind.DATE and cells.dtype.is_temporal():
        column = DateColumn(name, cells, reading=reading)
    elif reading.kind is Kind.DATE:
        text = without_missing(text_of(cells), reading)
        if reading.date_format is None:
            reading = replace(reading, date_format=moments.date_format_of(text))
        column = DateColumn(name, text, reading=reading)
        parsed.unread[at] = _no_dates(column)
    elif reading.kind is not Kind.TEXT:
        is_text = cells.dtype in (pl.Categorical, pl.Enum)
        codes, names, reading, unread = coded(cells if is_text else _plain_text(cells), reading)
        kind = YesNoColumn if reading.kind is Kind.YES_NO else CategoryColumn
        column = kind(name, codes, names, reading=reading)
        parsed.unread[at] = unread
    parsed.columns[at] = column or TextColumn(
        name, without_missing(_plain_text(cells), reading), reading=reading
    )


def _plain_text(cells: pl.Series) -> pl.Series:
    """pandas makes floats of codes as soon as one is missing, but 3.0 is still the code 3."""
    text = text_of(cells)
    return text.str.strip_suffix(".0") if cells.dtype.is_float() else text


def _no_dates(column: DateColumn) -> Indices:
    with suppress(DataError):  # it is raised again if the column is used
        if not moments.seem_all_dates(column.name, column.typed, column.reading.date_format):
            unread = column.moments.local.is_null() & column.typed.is_not_null()
            return unread.arg_true().to_numpy()
    return np.empty(0, np.intp)


def _numbers(cells: pl.Series, reading: Reading) -> Numbers:
    own = cells if cells.dtype.is_numeric() else None
    own = cells.struct.field("as stored") if cells.dtype == MIXED else own
    return Numbers(text_of(cells), own, reading)


def _add_numbers(parsed: Parsed, at: int, name: str, numbers: Numbers, evidence: Evidence) -> None:
    values, reading, doubt, unread, has_bounds = numbers.settle(evidence)
    text, unit = numbers.text, units.shown(reading.unit)
    column = partial(
        NumberColumn,
        name,
        values,
        unit,
        doubt=doubt,
        written=lambda: text,
        reading=reading,
        word_rows=unread,
    )
    found = column()
    could_be_codes = not unit and found.is_whole
    is_lettered = could_be_codes and text.gather(unread).str.contains(spelling.LETTERED).any()
    if has_bounds or is_lettered or (could_be_codes and text.str.contains(_ODDLY_WRITTEN).any()):
        found = column(typed=text)
    parsed.columns[at] = found
    parsed.unread[at] = unread
