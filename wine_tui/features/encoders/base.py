"""What every encoder does: turn some columns into coordinates, and explain those."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from msgspec import Struct

from wine_tui.arrays import Indices, Matrix, Points, Values
from wine_tui.engine import blocks_of
from wine_tui.features.inputs import Input
from wine_tui.features.selection import Scale
from wine_tui.structure.sizes import MANY_COLUMNS
from wine_tui.table.columns import Column

Rows: TypeAlias = Indices | slice
Columns: TypeAlias = Mapping[str, Column]
"""A table's clustered columns by name, each already in the form that its treatment needs."""
Cell: TypeAlias = float | str | Values | None
"""One value in the file's terms: a number, a category's name, a vector, or nothing."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Training:
    """What an encoder is fitted on."""

    columns: Columns
    rows: Indices | None
    """The rows that are clustered; None for all."""
    count: int
    sample: Indices
    """A few thousand of them, shuffled. The textbook scalings read all rows, and get none."""
    scale: Scale


@dataclass(frozen=True, eq=False)
class Axis:
    """One column as a direction among the coordinates, for plotting it."""

    name: str
    direction: Values | int
    """A point's product with this is its position along the axis; or one coordinate's place."""
    value_at: Callable[[Values], Values]
    """From positions to the file's units."""
    true_to_scale: bool = False
    is_linear: bool = True
    """Whether equal steps along it are equal steps in the file's units."""

    def positions(self, coordinates: Points) -> Values:
        """Where each of these points lies along it."""
        if isinstance(self.direction, int):
            return coordinates[:, self.direction]
        return np.asarray(coordinates @ self.direction)


class Encoder(Struct, kw_only=True, dict=True, tag_field="encoder"):
    """Turns some columns into coordinates, and back.

    Its fields are what is stored in a result. Subclasses fill in the methods that raise.
    """

    columns: list[str]

    @classmethod
    def fit(cls, inputs: Sequence[Input], training: Training) -> Sequence[Self]:
        """Encoders that cover these columns between them. `EvenedNumbers` is fitted apart."""
        raise NotImplementedError

    @property
    def coordinate_names(self) -> list[str]:
        """What each of its coordinates stands for."""
        raise NotImplementedError

    @property
    def width(self) -> int:
        """How many coordinates it makes."""
        return len(self.coordinate_names)

    @property
    def flags(self) -> list[int]:
        """The places of those coordinates that each hold one column of two values."""
        return []

    def measure(self, columns: Columns, rows: Rows) -> Points:
        """Rows × width, with NaN for missing values, and each coordinate from one column alone."""
        raise NotImplementedError

    def finish(self, measured: Points) -> Points:
        """The coordinates that are clustered: none missing, and weighted. May reuse `measured`."""
        raise NotImplementedError

    def decode(self, coordinates: Points) -> list[Sequence[Cell]]:
        """For each column, the values that these points stand for."""
        raise NotImplementedError

    def axes(self) -> list[Axis]:
        """Its columns that a plot can run along."""
        return []

    def overshoot(self, columns: Columns, rows: Rows) -> Matrix | None:
        """Rows × width: the squares that are taken off far values, if it clips them."""
        return None


def numbers_of(columns: Columns, names: Sequence[str], rows: Rows) -> Matrix:
    """Those columns side by side in a new float64 array, each contiguous."""
    return np.array([columns[name].as_numbers().values[rows] for name in names], np.float64).T


def row_blocks(count: int, width: int) -> list[slice]:
    """Slices of `count` rows, long enough that the work for each column outweighs the call."""
    return blocks_of(count, min(max(width // 2, 4), 4 * MANY_COLUMNS))


def check_lengths(count: int, **fields: Sequence[object]) -> None:
    """For stored encoders. msgspec reports the error, and where in the file it is."""
    for name, values in fields.items():
        if len(values) != count:
            raise ValueError(f"{name} must have {count} entries")
