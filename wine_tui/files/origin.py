"""What a table keeps of its file beside the numbers: text to show, and cells to save."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from wine_tui.arrays import Array
from wine_tui.files.cells.spelling import MISSING_WORDS
from wine_tui.files.source import Progress


@dataclass(frozen=True)
class Style:
    """How to write a file that matches the input."""

    separator: str = ","
    decimal: str = ""
    """Empty if the file did not show one."""
    byte_order_mark: bool = False
    has_types: bool = False
    """Whether the input gave each column a type, which a Parquet file then keeps."""


@dataclass(frozen=True, eq=False)
class Text:
    columns: dict[int, pl.Series]
    """By place: the columns that are shown as typed."""
    plain: frozenset[int]
    """The columns whose every cell is a plain number."""
    header: list[str]
    as_typed: Callable[[Progress], pl.DataFrame]
    """Every cell. A text file is read again for this, rather than held twice."""
    style: Style
    na: tuple[str, ...]

    def cells(self, column: int, rows: Array) -> list[str]:
        return [cell or "" for cell in as_text(self.columns[column].gather(rows))]

    def categories(self, column: int) -> tuple[Array, list[str]]:
        cells = as_text(self.columns[column]).str.strip_chars()
        values = cells.unique().drop_nulls().sort()
        values = values.filter(~spells_missing(values, self.na))
        codes = cells.cast(pl.Enum(values), strict=False).to_physical().cast(pl.Int32)
        return codes.fill_null(-1).to_numpy(), values.to_list()


def as_text(cells: pl.Series) -> pl.Series:
    try:
        return cells.cast(pl.String)
    except pl.exceptions.PolarsError:  # lists, durations, bytes and other libraries' own types
        texts = [None if cell is None else str(cell) for cell in cells.to_list()]
        return pl.Series(cells.name, texts, pl.String)


def spells_missing(cells: pl.Series, na: tuple[str, ...]) -> pl.Series:
    return cells.str.to_lowercase().is_in([*MISSING_WORDS, *(spelling.lower() for spelling in na)])
