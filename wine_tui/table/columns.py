"""The kinds of column. Each holds one value for every row of its table, or a gap."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from wine_tui.arrays import Indices, Labels, Mask, Points, Values
from wine_tui.errors import DataError
from wine_tui.sampling import spread_rows
from wine_tui.table.reading import Kind as Kind
from wine_tui.table.reading import Reading
from wine_tui.table.units import with_unit
from wine_tui.wording import decimals_for, fixed

if TYPE_CHECKING:
    import polars as pl

YES = frozenset({"yes", "y", "true", "t"})
NO = frozenset({"no", "n", "false", "f"})
MOST_CODES = 5


@dataclass(frozen=True, eq=False)
class Column(ABC):
    name: str
    reading: Reading = field(default=Reading(), kw_only=True)
    kind: ClassVar[Kind]

    @abstractmethod
    def present(self) -> Mask:
        """Which rows have a value."""

    @abstractmethod
    def cells(self, rows: Indices) -> list[str]:
        """Those rows' values as people read them; empty for a gap."""

    @abstractmethod
    def as_series(self) -> "pl.Series":
        """What a `--where` condition sees."""

    @cached_property
    def missing(self) -> int:
        present = self.present()
        return len(present) - int(np.count_nonzero(present))

    def as_numbers(self) -> "NumberColumn":
        raise DataError(f"column {self.name} holds no numbers; leave it out")

    def as_categories(self) -> "CategoryColumn":
        return CategoryColumn.from_text(self.name, self.as_series().cast(str))

    def as_typed_categories(self) -> "CategoryColumn":
        return self.as_categories()

    def as_text(self) -> "pl.Series":
        return self.as_categories().as_series()

    def sort_keys(self) -> Values:
        """Numbers in the order of the values; NaN for a gap."""
        return self.as_categories().sort_keys()


@dataclass(frozen=True, eq=False)
class NumberColumn(Column):
    values: Values
    """NaN for a gap. It may be a view of a larger array, in any numeric type."""
    unit: str = ""
    typed: "pl.Series | None" = None
    """The cells, where the numbers alone would lose something: 007, 3+, or A-17 among digits."""
    doubt: str = ""
    """Why the numbers cannot be trusted. It is an error only if the column is used."""
    kind: ClassVar[Kind] = Kind.NUMBER

    @classmethod
    def of_known(
        cls, name: str, values: Values, extent: tuple[float, float], missing: int
    ) -> "NumberColumn":
        """For a column of an array, where reading one column alone is slow."""
        column = cls(name, values)
        column.__dict__.update(extent=extent, missing=missing)  # where cached_property keeps them
        return column

    def present(self) -> Mask:
        return np.asarray(np.isfinite(self.values))

    def cells(self, rows: Indices) -> list[str]:
        if self.typed is not None:
            return [cell or "" for cell in self.typed.gather(rows).cast(str)]
        decimals = self._cell_decimals
        return [with_unit(fixed(x, decimals), self.unit) for x in self.values[rows].tolist()]

    def as_series(self) -> "pl.Series":
        import polars as pl

        if self.typed is not None and max(-self.extent[0], self.extent[1]) >= 2**53:
            return self.typed.cast(pl.Int128, strict=False).alias(self.name)  # floats blur these
        return pl.Series(self.name, self.floats(slice(None)), nan_to_null=True)

    def floats(self, rows: Indices | slice) -> Values:
        """float32 stays so, since a wider 0.1 would not be the 0.1 that users compare it with."""
        values = self.values[rows]
        return np.asarray(
            values if values.dtype == np.float32 else values.astype(float, copy=False)
        )

    def as_numbers(self) -> "NumberColumn":
        if self.doubt:
            raise DataError(f"in column {self.name}, {self.doubt}")
        return self

    def as_categories(self) -> "CategoryColumn":
        if self.typed is not None:
            return CategoryColumn.from_text(self.name, self.typed.cast(str))
        present = self.present()
        distinct = np.unique(self.sample)
        codes = distinct.searchsorted(self.values)
        if not len(distinct) or (distinct.take(codes, mode="clip") != self.values)[present].any():
            distinct = np.unique(self.values[present])  # the sample had missed some
            codes = distinct.searchsorted(self.values)
        names = tuple(f"{value:z.15g}" for value in distinct.tolist())
        return CategoryColumn(self.name, np.where(present, codes, -1).astype(np.int32), names)

    def sort_keys(self) -> Values:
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
        """Values from all along the column, sorted, without the gaps."""
        values = self.values[spread_rows(len(self.values))].astype(np.float64)
        return np.sort(values[np.isfinite(values)])

    @cached_property
    def is_whole(self) -> bool:
        return bool(len(self.sample)) and bool((self.sample == np.floor(self.sample)).all())

    @cached_property
    def is_small_code(self) -> bool:
        """Whether it holds only a few neighbouring whole numbers, such as 0/1 or a rating."""
        return self.is_whole and not self.unit and self.extent[1] - self.extent[0] < MOST_CODES

    @cached_property
    def decimals(self) -> int | None:
        """For a mean of it: three digits of its range, or of a typical value if that is less."""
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
    codes: Labels
    """Each row's place in `names`; -1 for a gap. Signed."""
    names: tuple[str, ...]
    kind: ClassVar[Kind] = Kind.CATEGORY

    @staticmethod
    def from_text(name: str, cells: "pl.Series") -> "CategoryColumn":
        import polars as pl

        names = cells.unique().drop_nulls().sort()
        codes = cells.cast(pl.Enum(names)).to_physical().cast(pl.Int32).fill_null(-1)
        return CategoryColumn(name, codes.to_numpy(), tuple(names))

    def present(self) -> Mask:
        return np.asarray(self.codes >= 0)

    def cells(self, rows: Indices) -> list[str]:
        return [self.names[code] if code >= 0 else "" for code in self.codes[rows].tolist()]

    def as_series(self) -> "pl.Series":
        import polars as pl

        return pl.Series(self.name, [*self.names, None], pl.String).gather(self.codes)

    def as_numbers(self) -> NumberColumn:
        return TextColumn(self.name, self.as_series()).as_numbers()

    def as_categories(self) -> "CategoryColumn":
        return self

    def sort_keys(self) -> Values:
        return np.where(self.codes < 0, np.nan, self.codes)


@dataclass(frozen=True, eq=False)
class YesNoColumn(CategoryColumn):
    kind: ClassVar[Kind] = Kind.YES_NO

    def as_numbers(self) -> NumberColumn:
        values = np.array([*(name.casefold() in YES for name in self.names), np.nan])
        return NumberColumn(self.name, values[self.codes])


@dataclass(frozen=True, eq=False)
class TextColumn(Column):
    """Names, identifiers or sentences: too many different values to be categories."""

    texts: "pl.Series"
    kind: ClassVar[Kind] = Kind.TEXT

    def present(self) -> Mask:
        return self.texts.is_not_null().to_numpy()

    def cells(self, rows: Indices) -> list[str]:
        return [cell or "" for cell in self.as_series(rows)]

    def as_series(self, rows: Indices | None = None) -> "pl.Series":
        texts = self.texts if rows is None else self.texts.gather(rows)
        return texts.cast(str).str.strip_chars().alias(self.name)

    def as_numbers(self) -> NumberColumn:
        numbers = self.as_series().cast(float, strict=False)
        if self.missing < len(numbers) and not numbers.is_finite().any():
            return super().as_numbers()
        values = numbers.to_numpy()
        return NumberColumn(self.name, np.where(np.isfinite(values), values, np.nan))

    @cached_property
    def typical_words(self) -> float:
        """How many words a cell usually has."""
        cells = self.cells(spread_rows(len(self.texts), 100))
        return float(np.median([len(cell[:1000].split()) for cell in cells if cell] or [0]))


@dataclass(frozen=True, eq=False)
class VectorColumn(Column):
    vectors: Points
    """Rows × dimensions, float32. A gap is a row of NaN."""
    doubt: str = ""
    """Why the vectors cannot be used. It is an error only if the column is."""
    kind: ClassVar[Kind] = Kind.VECTOR

    def present(self) -> Mask:
        return np.asarray(np.isfinite(self.vectors[:, 0]))

    def cells(self, rows: Indices) -> list[str]:
        return [self.show(vector) for vector in self.vectors[rows, :2]]

    def as_series(self) -> "pl.Series":
        raise DataError(f"column {self.name} holds vectors, which can only be clustered")

    def sort_keys(self) -> Values:
        return self.vectors[:, 0].astype(np.float64)

    def show(self, vector: Values) -> str:
        if np.isnan(vector[0]):
            return ""
        return f"[{', '.join(f'{x:z.2f}' for x in vector[:2])}, …] × {self.vectors.shape[1]}"
