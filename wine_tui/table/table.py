"""A loaded table: its typed columns, and the way back to the cells of its file.

Every format, data frame and demo becomes one of these, so nothing further on knows of files.
"""

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from wine_tui.arrays import Indices, Points
from wine_tui.errors import DataError
from wine_tui.limits import MOST_COLUMNS
from wine_tui.table.columns import Column, NumberColumn
from wine_tui.table.reading import Readings
from wine_tui.table.roles import Role, role_of
from wine_tui.table.style import Style
from wine_tui.wording import some

if TYPE_CHECKING:
    from wine_tui.table.records import RecordSource


@dataclass(frozen=True, eq=False)
class Sampled:
    """Where the rows of a table came from, when they are a sample of its files."""

    rows: Indices
    total: int
    meeting: int | None = None
    """If the sample is of the rows that meet a condition: how many of the total do."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    """Columns of equal length, with what is known of where they came from."""

    name: str
    columns: tuple[Column, ...]
    rows: int
    known_roles: Mapping[str, Role] = field(default_factory=dict)
    """Roles that the format states. The others are judged from the columns."""
    summary_rows: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    """Totals and notes: saved with the other rows, but never clustered."""
    keys: tuple[str, ...] = ()
    """Under `--by`: the columns that the file's rows were grouped by."""
    notes: tuple[str, ...] = ()
    """What was skipped in reading."""
    style: Style = field(default_factory=Style)
    array: Points | None = None
    """For a table that is one array: the array that its first columns are views of."""
    records: "RecordSource | None" = None
    """Gives every cell as it was typed, for saving. An array needs none."""
    sampled: Sampled | None = None
    is_part: bool = False
    """Whether its files have more rows: it is a sample, or one batch of several."""

    @classmethod
    def of_array(
        cls, name: str, array: Points, names: Sequence[str], label: Column | None = None
    ) -> "Table":
        """The table of an array's columns, each of which is a measurement and never a code."""
        columns: list[Column] = [
            NumberColumn(column, array[:, at]).knowing(extent=extent, missing=missing)
            for at, (column, extent, missing) in enumerate(zip(names, *extents(array), strict=True))
        ]
        roles = dict.fromkeys(names, Role.FEATURE)
        if label is not None:
            columns.append(label)
            roles[label.name] = Role.LABEL
        return cls(
            name=name, columns=tuple(columns), rows=len(array), known_roles=roles, array=array
        )

    @property
    def readings(self) -> Readings:
        """How each column was read."""
        return {column.name: column.reading for column in self.columns}

    def has(self, name: str) -> bool:
        """Whether it has a column of that name, in any letter case."""
        return name in self._by_name or name.strip().casefold() in self._by_name

    def role(self, column: Column) -> Role:
        """What one of its columns is for."""
        if column.name not in self._roles:
            self._roles[column.name] = role_of(column, self.rows)
        return self._roles[column.name]

    def find(self, name: str, *, by_place: bool = True) -> Column:
        """A column by its name in any letter case, or by its place, as in `c3`."""
        key = name.strip().casefold()
        if found := self._by_name.get(name) or self._by_name.get(key):
            return found
        if by_place and re.fullmatch(r"c[1-9]\d*", key) and int(key[1:]) <= len(self.columns):
            return self.columns[int(key[1:]) - 1]
        names = {column.name.casefold(): column.name for column in self.columns}
        nearest = difflib.get_close_matches(key, names, n=1)
        known = f"its columns are {some(list(names.values()), 8)}"
        hint = f"the nearest is '{names[nearest[0]]}'" if nearest else known
        raise DataError(f"{self.name} has no column '{name}'; {hint}")

    def matching(self, pattern: str) -> list[Column]:
        """The column of that name or, if there is none, those that fit it as a pattern.

        A pattern keeps its letter case if that fits any column.
        """
        if self.has(pattern) or not set(pattern) & set("*?["):
            return [self.find(pattern)]
        for case in (str, str.casefold):
            key = case(pattern.strip())
            if found := [each for each in self.columns if fnmatchcase(case(each.name), key)]:
                return found
        raise DataError(f"{self.name} has no column that matches '{pattern}'")

    def row_numbers(self, rows: Indices) -> Indices:
        """The numbers of those rows as users count them: the file's data rows, from 1."""
        return (rows if self.sampled is None else self.sampled.rows[rows]).astype(np.int64) + 1

    def row_numbered(self, number: int) -> int:
        """The table's row that users know by that number."""
        total = self.rows if self.sampled is None else self.sampled.total
        if not 1 <= number <= total:
            raise DataError(f"there is no row {number:,}; rows go from 1 to {total:,}")
        if self.sampled is None:
            return number - 1
        row = int(self.sampled.rows.searchsorted(number - 1))
        if row == self.rows or self.sampled.rows[row] != number - 1:
            raise DataError(f"row {number:,} is not in the sample")
        return row

    @cached_property
    def _roles(self) -> dict[str, Role]:
        return dict(self.known_roles)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        # A header can be written as a comment, so a first name is also found without its sign.
        folded = {column.name.lstrip("#%/ ").casefold(): column for column in self.columns[:1]}
        folded |= {column.name.casefold(): column for column in reversed(self.columns)}
        return folded | {column.name: column for column in self.columns}


def extents(array: Points) -> tuple[list[tuple[float, float]], list[int]]:
    """For rows × columns: each column's lowest and highest value, and how many it is missing.

    It takes one pass, in which infinity is changed to NaN.
    """
    rows, columns = array.shape
    lows, highs, missing = (
        np.full(columns, np.nan),
        np.full(columns, np.nan),
        np.zeros(columns, int),
    )
    step = max((1 << 18) // columns, 16)
    for start in range(0, rows, step):
        block = own = array[start : start + step]
        if columns < 32:
            block = np.asfortranarray(block)  # NumPy is slow across short rows
        least, most = block.min(axis=0), block.max(axis=0)
        if not (np.isfinite(least).all() and np.isfinite(most).all()):
            if (infinite := np.isinf(own)).any():  # without any, the array may be read-only
                own[infinite] = np.nan
            missing += np.isnan(own).sum(axis=0)
            least, most = np.fmin.reduce(own, axis=0), np.fmax.reduce(own, axis=0)
        lows, highs = np.fmin(lows, least), np.fmax(highs, most)
    return list(zip(lows.tolist(), highs.tolist(), strict=True)), missing.tolist()


def check_width(columns: int) -> None:
    """Refuses more columns than the stated limit."""
    if columns > MOST_COLUMNS:
        raise DataError(
            f"{columns:,} columns are more than the limit of {MOST_COLUMNS:,}; "
            "reduce them first, or check that rows and columns are not swapped"
        )


def unique_names(typed: Sequence[str]) -> list[str]:
    """The names, made distinct: an empty one becomes its place, `c3`, and a second `a`, `a_2`."""
    names = [" ".join(name.split()) for name in typed]
    taken, seen = set(names), set()
    copies: dict[str, int] = {}
    for place, name in enumerate(names):
        if not name or name in seen:
            base = names[place] = name or f"c{place + 1}"
            while names[place] in taken:
                copies[base] = copies.get(base, 1) + 1
                names[place] = f"{base}_{copies[base]}"
            taken.add(names[place])
        seen.add(name)
    return names


def place_names(count: int) -> list[str]:
    """The names of columns that have none: `c1`, `c2` and so on."""
    return [f"c{place + 1}" for place in range(count)]


def name_keys(header: Sequence[str]) -> list[str]:
    """A distinct key for each name, which does not depend on letter case."""
    return unique_names([name.casefold() for name in header])
