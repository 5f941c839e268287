"""Rows as a reader found them, before anything is known of what their columns mean.

Every format gives these, so that sampling, joining files and reading columns are written once.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from wine_tui.arrays import Indices
from wine_tui.table.records import Original
from wine_tui.table.roles import Role
from wine_tui.table.sql import can_be_named
from wine_tui.table.style import Style

MIXED = pl.Struct({"as text": pl.String, "as stored": pl.Float64})
"""A column in which some cells are stored numbers and others are text."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Cells:
    """A header, and a polars series of equal length for each of its names."""

    header: list[str]
    """As typed: names may repeat, or be empty."""
    columns: list[pl.Series]
    notes: tuple[str, ...] = ()
    style: Style = field(default_factory=Style)
    usual_marks: str = "."
    """Has "." if `1.200` is a fraction for want of other evidence, and "," if `1,200` is whole."""
    known_roles: Mapping[str, Role] = field(default_factory=dict)
    after_blank: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    """The rows that had a blank one above them."""
    has_types: bool = False
    """Whether the format gives each column a type. Such a file has no totals or footnotes."""
    has_parsed_numbers: bool = False
    """Whether its floats were text in the file, where 1.10 is not spelled as 1.1 is."""
    is_array: bool = False
    original: Original | None = None
    """Only for saving: the same rows in their format's own terms."""

    @property
    def rows(self) -> int:
        """How many rows there are."""
        return len(self.columns[0]) if self.columns else 0

    @property
    def size(self) -> int:
        """About how many bytes it holds."""
        texts = sum(column.dtype == pl.String for column in self.columns)
        return int(sum(column.estimated_size() for column in self.columns)) + 16 * texts * self.rows

    def take(self, rows: Indices) -> "Cells":
        """A copy of those rows, which keeps nothing of the others alive."""
        columns = [_compact(column.gather(rows)) for column in self.columns]
        return replace(self, columns=columns, after_blank=np.empty(0, np.intp))


def of_frame(
    frame: pl.DataFrame, *, flat: bool, known_roles: Mapping[str, Role] | None = None
) -> Cells:
    """The cells of a polars frame.

    `flat` makes each nested field a column of its own, named as in `a.b`.
    """
    columns = [part for column in frame for part in (fields_of(column) if flat else [column])]
    header = [column.name for column in columns]
    return Cells(
        header=header, columns=nameless(columns), known_roles=known_roles or {}, has_types=True
    )


def nameless(columns: list[pl.Series]) -> list[pl.Series]:
    """The frame without names such as `^a$`, which polars would take for a pattern.

    The header keeps them.
    """
    return [column if can_be_named(column.name) else column.alias("") for column in columns]


def mixed(text: pl.Series, stored: pl.Series) -> pl.Series:
    """A `MIXED` column: every cell as text, and as a number where it is stored as one."""
    return pl.DataFrame({"as text": text, "as stored": stored.cast(pl.Float64)}).to_struct()


def text_of(column: pl.Series) -> pl.Series:
    """Any column's cells as text that loses nothing."""
    if column.dtype == MIXED:
        return column.struct.field("as text")
    if column.dtype == pl.Time:
        return column.dt.strftime("%H:%M:%S%.f")
    if isinstance(column.dtype, pl.Struct):
        return column.struct.json_encode().set(column.is_null(), None)
    if isinstance(column.dtype, pl.List | pl.Array) and column.dtype.inner.is_numeric():
        numbers = column.cast(pl.List(pl.String)).list.eval(pl.element().fill_null("null"))
        return "[" + numbers.list.join(", ") + "]"
    try:
        return column.cast(pl.String)
    except pl.exceptions.PolarsError:  # other lists, durations, bytes and other libraries' types
        texts = [None if cell is None else str(cell) for cell in column.to_list()]
        return pl.Series(column.name, texts, pl.String)


def joined(parts: Sequence[Cells]) -> Cells:
    """Batches with the same header, one below the other."""
    first = parts[0]
    if len(parts) == 1:
        return first
    starts = np.cumsum([0, *(part.rows for part in parts)])
    decimals = {part.style.decimal for part in parts} - {""}
    return replace(
        first,
        columns=[_stacked(each) for each in zip(*(part.columns for part in parts), strict=True)],
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        style=replace(first.style, decimal=decimals.pop() if len(decimals) == 1 else ""),
        usual_marks="".join(
            mark for mark in ".," if all(mark in part.usual_marks for part in parts)
        ),
        after_blank=np.concatenate(
            [part.after_blank + at for part, at in zip(parts, starts, strict=False)]
        ),
        has_types=all(part.has_types for part in parts),
        has_parsed_numbers=all(part.has_parsed_numbers for part in parts),
        is_array=all(part.is_array for part in parts),
    )


def without_blank_rows(cells: Cells) -> Cells:
    """The cells without the rows that have nothing but spaces and separators."""
    blank = pl.Series(np.arange(cells.rows))
    for column in sorted(cells.columns, key=lambda column: not column.dtype.is_numeric()):
        some = column if len(blank) == cells.rows else column.gather(blank)
        if column.dtype.is_numeric():
            blank = blank.filter(some.is_null())
        else:
            blank = blank.filter(text_of(some).str.contains(r"^[\s,;\x1a]*$").fill_null(value=True))
        if blank.is_empty():
            return cells
    filled = np.ones(cells.rows, bool)
    filled[blank.to_numpy()] = False
    after_blank = (np.cumsum(filled) - 1)[1:][filled[1:] & ~filled[:-1]]
    columns = [column.filter(pl.Series(filled)) for column in cells.columns]
    return replace(cells, columns=columns, after_blank=after_blank)


def fields_of(column: pl.Series) -> Iterator[pl.Series]:
    """The column itself or, if it is nested, each of its fields, named as in `a.b`."""
    if not isinstance(column.dtype, pl.Struct) or not column.dtype.fields:
        yield column
        return
    for inner in column.struct.unnest():
        yield from fields_of(inner.alias(f"{column.name}.{inner.name}"))


def _stacked(parts: Sequence[pl.Series]) -> pl.Series:
    if len({part.dtype for part in parts}) == 1:
        return pl.concat(parts)
    filled = [part for part in parts if part.null_count() < len(part)] or parts[:1]
    dtypes = {part.dtype for part in filled}
    if len(dtypes) > 1 and any(dtype.is_numeric() or dtype == MIXED for dtype in dtypes):
        if not all(dtype.is_numeric() for dtype in dtypes):
            return pl.concat([_as_mixed(part) for part in parts])
    frames = [
        (part if part.null_count() < len(part) else filled[0].clear(len(part))).to_frame("")
        for part in parts
    ]
    try:
        return pl.concat(frames, how="vertical_relaxed").to_series()
    except pl.exceptions.PolarsError:
        return pl.concat([text_of(part) for part in parts])


def _as_mixed(column: pl.Series) -> pl.Series:
    if column.dtype == MIXED:
        return column
    stored = column if column.dtype.is_numeric() else pl.Series(dtype=pl.Float64).clear(len(column))
    return mixed(text_of(column), stored)


def _compact(column: pl.Series) -> pl.Series:
    """Gathered text still points into all the text that it came from."""
    return column + "" if column.dtype == pl.String else column
