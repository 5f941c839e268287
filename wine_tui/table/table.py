"""A loaded table: its numbers, what each column is, and its text."""

import difflib
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from wine_tui.arrays import Array
from wine_tui.errors import DataError
from wine_tui.limits import MOST_COLUMNS
from wine_tui.wording import decimals_for

MOSTLY_EMPTY = "more than a third empty"

if TYPE_CHECKING:
    from wine_tui.files.origin import Text


@dataclass(frozen=True)
class Column:
    name: str
    kind: str
    """"number", "text" or "date"."""
    missing: int
    low: float
    high: float
    reason: str = ""
    """Why it is left out by default; empty for a measurement."""
    doubt: str = ""
    """Why its numbers cannot be read without an option."""


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    numbers: Array
    """Rows × columns, not finite where a cell is not a number."""
    default_scale: str
    text: "Text | None" = None
    summary_rows: Array = field(default_factory=lambda: np.empty(0, np.intp))
    """Totals and notes: saved with the other rows, but never clustered."""
    notes: tuple[str, ...] = ()
    """What was skipped in reading."""
    rows_per_ball: int = 0
    """Set for the demo, whose label is the ball."""

    def find(self, name: str, by_place: bool = True) -> int:
        """A column by its name in any letter case, or by its place, as in `c3`."""
        for key in (name, name.strip().casefold()):
            if key in self._places:
                return self._places[key]
        if by_place and re.fullmatch(r"c[1-9]\d*", key) and int(key[1:]) <= len(self.columns):
            return int(key[1:]) - 1
        names = {column.name.casefold(): column.name for column in self.columns}
        nearest = difflib.get_close_matches(key, names, n=1, cutoff=0)[0]
        raise DataError(f"{self.name} has no column '{name}'; the nearest is '{names[nearest]}'")

    def sample(self, column: int) -> Array:
        """A few of its numbers, from all along it."""
        values = self.numbers[:: len(self.numbers) // 64 or 1, column].astype(np.float64)
        return values[np.isfinite(values)]

    def decimals(self, column: int) -> int | None:
        """For a mean of it: three digits of its range, or of a typical value if that is less."""
        if self.rows_per_ball or not len(sample := self.sample(column)):
            return 2
        by_range = decimals_for(self.columns[column].low, self.columns[column].high)
        by_value = decimals_for(0, 3 * float(np.median(np.abs(sample))))
        return by_range if by_range is None else min(max(by_range, by_value or 0), by_range + 4)

    def has_text(self, column: int) -> bool:
        return self.text is not None and column in self.text.columns

    def categories(self, column: int) -> tuple[Array, list[str]]:
        """A column's values in order, and each row's place among them (-1 where missing)."""
        if self.text and self.has_text(column):
            return self.text.categories(column)
        values = self.numbers[:, column]
        present = np.isfinite(values)
        distinct = np.unique(values[present])
        codes = np.where(present, distinct.searchsorted(values), -1)
        return codes, [f"{value:.15g}" for value in distinct.tolist()]

    @cached_property
    def _places(self) -> dict[str, int]:
        numbered = list(enumerate(self.columns))[::-1]
        folded = {column.name.casefold(): place for place, column in numbered}
        return folded | {column.name: place for place, column in numbered}


def check_width(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise DataError(
            f"{columns:,} columns are more than the limit of {MOST_COLUMNS:,}; "
            "reduce them first, or check that rows and columns are not swapped"
        )


def unique_names(typed: list[str]) -> list[str]:
    """An empty name becomes its place, `c3`; a repeated `a` becomes `a_2`."""
    names = [" ".join(name.split()) for name in typed]
    taken, seen = set(names), set()
    for place, name in enumerate(names):
        if not name or name in seen:
            base = names[place] = name or f"c{place + 1}"
            copy = 1
            while names[place] in taken:
                copy += 1
                names[place] = f"{base}_{copy}"
            taken.add(names[place])
        seen.add(name)
    return names


def extents(numbers: Array) -> tuple[Array, Array, Array]:
    """Each column's lowest and highest finite value, and how many of its cells have none."""
    rows, columns = numbers.shape
    low, high = np.full(columns, np.nan), np.full(columns, np.nan)
    missing = np.zeros(columns, np.int64)
    step = max((1 << 18) // columns, 16)
    for start in range(0, rows, step):
        block = numbers[start : start + step]
        if columns < 32 and block.strides[0] != block.itemsize:
            block = np.asfortranarray(block)  # NumPy is slow across short rows
        least, most = block.min(axis=0), block.max(axis=0)
        if not (np.isfinite(least).all() and np.isfinite(most).all()):
            finite = np.isfinite(block)
            missing += len(block) - finite.sum(axis=0)
            block = np.where(finite, block, np.nan)
            least, most = np.fmin.reduce(block, axis=0), np.fmax.reduce(block, axis=0)
        low, high = np.fmin(low, least), np.fmax(high, most)
    return low, high, missing
