"""The kinds of column. Each holds one value for every row of its table, or is missing there.

A column keeps the reading that made it, and the way back to its cells as they were typed. So it
can be read as another kind, for `--treat`, and a later batch can be read just the same.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from wine_tui.arrays import Indices, Labels, Mask, Values
from wine_tui.errors import DataError
from wine_tui.sampling import spread_rows
from wine_tui.table.reading import Kind as Kind
from wine_tui.table.reading import Reading
from wine_tui.table.spelling import NO as NO
from wine_tui.table.spelling import YES as YES
from wine_tui.table.units import shown, with_unit
from wine_tui.wording import decimals_for, fixed

if TYPE_CHECKING:
    import polars as pl

MOST_CODES = 5


@dataclass(frozen=True, eq=False)
class Column(ABC):
    """What every kind of column can do."""

    name: str
    reading: Reading = field(default=Reading(), kw_only=True)
    """How its cells were read. Nothing is decided for a column that had no cells."""
    kind: ClassVar[Kind]

    @abstractmethod
    def present(self) -> Mask:
        """Which rows have a value."""

    @abstractmethod
    def cells(self, rows: Indices) -> list[str]:
        """Those rows' values as people read them; empty where one is missing."""

    @abstractmethod
    def as_series(self) -> "pl.Series":
        """What an SQL expression sees."""

    @cached_property
    def missing(self) -> int:
        """How many rows have no value."""
        present = self.present()
        return len(present) - int(np.count_nonzero(present))

    def as_text(self) -> "pl.Series":
        """The cells as they were typed, without spaces around them; null where missing."""
        return self.as_series()

    def as_numbers(self) -> "NumberColumn":
        """The cells as typed, read as numbers. Any that is none is missing."""
        from wine_tui.table.numbers import Evidence, Numbers

        values, reading, doubt, *_ = Numbers(self.as_text(), None, self.reading).settle(Evidence())
        if self.reading.unit is None and self.missing < len(values) and np.isnan(values).all():
            raise DataError(f"column {self.name} holds no numbers; use it as it is, or not at all")
        unit = shown(reading.unit)
        return NumberColumn(self.name, values, unit, doubt=doubt, reading=reading).as_numbers()

    def as_categories(self) -> "CategoryColumn":
        """Its values as categories, the quickest way: numbers go by their values."""
        return CategoryColumn.from_text(self.name, self.as_text(), self.reading)

    def as_typed_categories(self) -> "CategoryColumn":
        """The cells as typed, as categories: 1.10 is not 1.1. This may read the file again."""
        if self.reading.by_value:
            return self.as_numbers().by_value()
        if isinstance(self, CategoryColumn):
            return self
        return CategoryColumn.from_text(self.name, self.as_text(), self.reading)

    def sort_keys(self) -> Values:
        """Numbers in the order of the values; NaN where one is missing."""
        return self.as_categories().sort_keys()


@dataclass(frozen=True, eq=False)
class NumberColumn(Column):
    """Measurements, or codes that are written in digits."""

    values: Values
    """NaN where missing. It may be a view of a larger array, in any numeric type."""
    unit: str = ""
    typed: "pl.Series | None" = None
    """The cells, where the numbers alone would lose something: 007, 3+, or A-17 among digits."""
    doubt: str = ""
    """Why the numbers cannot be trusted. It is an error only if the column is used."""
    written: "Callable[[], pl.Series] | None" = None
    """Gives the cells as text. None if the values say all that they did."""
    word_rows: Indices | None = field(default=None, kw_only=True)
    """The rows whose cells are no numbers, and not missing either: POST among stock codes."""
    kind: ClassVar[Kind] = Kind.NUMBER

    def knowing(self, **facts: object) -> "NumberColumn":
        """Itself, with properties such as `extent` that were worked out for a whole block."""
        self.__dict__.update(facts)  # where cached_property keeps them
        return self

    def present(self) -> Mask:
        """Which rows have a number."""
        return np.asarray(np.isfinite(self.values))

    def cells(self, rows: Indices) -> list[str]:
        """Those rows' numbers with their unit, or their codes."""
        if self.typed is not None:
            return [cell or "" for cell in self.typed.gather(rows).cast(str)]
        decimals = self._cell_decimals
        return [with_unit(fixed(x, decimals), self.unit) for x in self.values[rows].tolist()]

    def as_series(self) -> "pl.Series":
        """The numbers; as integers if they have more digits than a float holds."""
        import polars as pl

        if self.typed is not None and max(-self.extent[0], self.extent[1]) >= 2**53:
            return self.typed.cast(pl.Int128, strict=False).alias(self.name)  # floats blur these
        return pl.Series(self.name, self.floats(slice(None)), nan_to_null=True)

    def as_text(self) -> "pl.Series":
        """The cells as they were typed. A stored whole number has no decimals."""
        import polars as pl

        from wine_tui.table.words import without_missing

        if self.written is not None:
            text = self.written().cast(str).str.strip_chars().alias(self.name)
            return without_missing(text, self.reading)
        numbers = self.as_series()
        if (
            numbers.dtype.is_float()
            and ((whole := numbers.cast(pl.Int64, strict=False)).eq_missing(numbers)).all()
        ):
            return whole.cast(str)
        return numbers.cast(str).str.strip_suffix(".0")

    def floats(self, rows: Indices | slice) -> Values:
        """Those rows' values. float32 stays so: a wider 0.1 would not be the 0.1 of a condition."""
        values = self.values[rows]
        return np.asarray(
            values if values.dtype == np.float32 else values.astype(float, copy=False)
        )

    def as_numbers(self) -> "NumberColumn":
        """Itself, unless its numbers cannot be trusted."""
        if self.doubt:
            raise DataError(f"in column {self.name}, {self.doubt}")
        return self

    def as_categories(self) -> "CategoryColumn":
        """Codes as they were typed, and other numbers by their values."""
        return self.by_value() if self.typed is None else super().as_categories()

    def as_typed_categories(self) -> "CategoryColumn":
        """The cells as typed. Plain whole numbers are their values, and keep their order."""
        is_plain = self.written is None and self.typed is None
        return self.by_value() if is_plain else super().as_typed_categories()

    def by_value(self) -> "CategoryColumn":
        """One category for each number, in their order."""
        present = self.present()
        distinct = np.unique(self.sample)
        codes = distinct.searchsorted(self.values)
        if not len(distinct) or (distinct.take(codes, mode="clip") != self.values)[present].any():
            distinct = np.unique(self.values[present])  # the sample had missed some
            codes = distinct.searchsorted(self.values)
        names = tuple(f"{value:z.15g}" for value in distinct.tolist())
        codes = np.where(present, codes, -1).astype(np.int32)
        return CategoryColumn(self.name, codes, names, reading=self.reading)

    def sort_keys(self) -> Values:
        """The numbers themselves."""
        return np.asarray(self.values, np.float64)

    def show(self, value: float) -> str:
        """A mean or a bound of this column, with its unit."""
        return with_unit(fixed(value, self.decimals), self.unit)

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The lowest and highest value; NaN if there is none."""
        return float(np.fmin.reduce(self.values)), float(np.fmax.reduce(self.values))

    @cached_property
    def sample(self) -> Values:
        """Values from all along the column, sorted, without the missing ones."""
        values = self.values[spread_rows(len(self.values))].astype(np.float64)
        return np.sort(values[np.isfinite(values)])

    @cached_property
    def is_whole(self) -> bool:
        """Whether the sampled values are all whole numbers."""
        return bool(len(self.sample)) and bool((self.sample == np.floor(self.sample)).all())

    @cached_property
    def is_small_code(self) -> bool:
        """Whether it holds only a few neighbouring whole numbers, such as 0/1 or a rating."""
        return self.is_whole and not self.unit and self.extent[1] - self.extent[0] < MOST_CODES

    @cached_property
    def decimals(self) -> int | None:
        """The decimals of a mean of it: for three digits of its range, or of a usual value."""
        if not len(self.sample):
            return 2
        by_range = decimals_for(self.sample[0], self.sample[-1])
        by_value = decimals_for(0, 3 * float(np.median(np.abs(self.sample))))
        return by_range if by_range is None else min(max(by_range, by_value or 0), by_range + 4)

    @cached_property
    def _cell_decimals(self) -> int | None:
        """As many as the file has, if that is at most two more than a mean is given."""
        if self.decimals is None:
            return None
        for decimals in range(self.decimals + 3):
            if np.allclose(self.sample.round(decimals), self.sample, rtol=1e-7, atol=0):
                return decimals
        return self.decimals


@dataclass(frozen=True, eq=False)
class CategoryColumn(Column):
    """Values that repeat."""

    codes: Labels
    """Each row's place in `names`; -1 where missing. Signed."""
    names: tuple[str, ...]
    kind: ClassVar[Kind] = Kind.CATEGORY

    @staticmethod
    def from_text(
        name: str, cells: "pl.Series", reading: Reading = Column.reading
    ) -> "CategoryColumn":
        """One category for each different cell, in alphabetical order. Only a null is missing."""
        import polars as pl

        names = cells.unique().drop_nulls().sort()
        codes = cells.cast(pl.Enum(names)).to_physical().cast(pl.Int32).fill_null(-1)
        return CategoryColumn(name, codes.to_numpy(), tuple(names), reading=reading)

    def present(self) -> Mask:
        """Which rows have a category."""
        return np.asarray(self.codes >= 0)

    def cells(self, rows: Indices) -> list[str]:
        """Those rows' categories."""
        return [self.names[code] if code >= 0 else "" for code in self.codes[rows].tolist()]

    def as_series(self) -> "pl.Series":
        """The categories as text."""
        import polars as pl

        return pl.Series(self.name, [*self.names, None], pl.String).gather(self.codes)

    def as_categories(self) -> "CategoryColumn":
        """Itself, since it holds categories already."""
        return self

    def sort_keys(self) -> Values:
        """Numbers that sort the rows in the order of `names`."""
        return np.where(self.codes < 0, np.nan, self.codes)


@dataclass(frozen=True, eq=False)
class YesNoColumn(CategoryColumn):
    """Two answers, however they are spelled."""

    kind: ClassVar[Kind] = Kind.YES_NO

    def as_numbers(self) -> NumberColumn:
        """The answers as 1 for yes, and 0 for no."""
        values = np.array([*(name.casefold() in YES for name in self.names), np.nan])
        return NumberColumn(self.name, values[self.codes], reading=self.reading)


@dataclass(frozen=True, eq=False)
class TextColumn(Column):
    """Names, identifiers or sentences: too many different values to be categories."""

    texts: "pl.Series"
    kind: ClassVar[Kind] = Kind.TEXT

    def present(self) -> Mask:
        """Which rows have a text."""
        return self.texts.is_not_null().to_numpy()

    def cells(self, rows: Indices) -> list[str]:
        """Those rows' texts."""
        return [cell or "" for cell in self.as_series(rows)]

    def as_series(self, rows: Indices | None = None) -> "pl.Series":
        """The texts of those rows, or of all, without spaces around them."""
        texts = self.texts if rows is None else self.texts.gather(rows)
        return texts.cast(str).str.strip_chars().alias(self.name)

    @cached_property
    def typical_words(self) -> float:
        """How many words a cell usually has."""
        cells = self.cells(spread_rows(len(self.texts), 100))
        return float(np.median([len(cell[:1000].split()) for cell in cells if cell] or [0]))
