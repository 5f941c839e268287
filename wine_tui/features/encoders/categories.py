"""Categories and yes/no columns: one coordinate for each common value."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Self

import numpy as np

from wine_tui.arrays import Counts, Indices, Matrix, Points
from wine_tui.features.curves import TWO_VALUES_VARIANCE, WIDEST
from wine_tui.features.encoders.base import Cell, Columns, Encoder, Rows, Training, check_lengths
from wine_tui.features.inputs import Input
from wine_tui.features.selection import Scale
from wine_tui.structure.sizes import ENOUGH_ROWS, RARE
from wine_tui.table.columns import NO, YES, CategoryColumn

MOST_ENCODED_VALUES = 24
POOLED = "other"


class OneHot(Encoder, kw_only=True, tag="category"):
    """The encoder of a category.

    A row has `length` in its value's coordinate and 0 in the others; two values need one.
    """

    values: list[str]
    pooled: bool
    """Whether the rare values share one more coordinate. If not, a new value is missing."""
    shares: list[float]
    """Of the fitted rows, for each value and the pool. A blank lies at this average."""
    length: float

    def __post_init__(self) -> None:
        check_lengths(1, columns=self.columns)
        check_lengths(max(len(self.values) + self.pooled, 1), shares=self.shares)

    @classmethod
    def fit(cls, inputs: Sequence[Input], training: Training) -> list[Self]:
        """One encoder for each column."""
        return [cls._fit_one(each, training) for each in inputs]

    @classmethod
    def _fit_one(cls, input_: Input, training: Training) -> Self:
        column = training.columns[input_.name].as_categories()
        codes = column.codes if training.rows is None else column.codes[training.rows]
        counts = np.bincount(codes + 1, minlength=len(column.names) + 1)[1:]
        common = common_values(counts)
        sizes = counts[common].tolist()
        pooled = bool(counts.sum() > sum(sizes) or not sizes)
        if pooled:
            sizes.append(int(counts.sum()) - sum(sizes))
        shares = np.array(sizes) / max(sum(sizes), 1)
        variances = shares * (1 - shares)
        variance = float(variances[-1] if len(shares) == 2 else variances.sum())
        wanted = {Scale.AUTO: TWO_VALUES_VARIANCE, Scale.STANDARD: 1, Scale.LOG: 1}.get(
            training.scale
        )
        if training.scale is Scale.AUTO:  # so that a rare value does not take a cluster
            variance = max(variance, 1 / WIDEST**2)
        length = (wanted / variance) ** 0.5 if wanted and variance else 1
        return cls(
            columns=[input_.name],
            values=[column.names[code] for code in common],
            pooled=pooled,
            shares=shares.tolist(),
            length=length * input_.multiplier,
        )

    @property
    def coordinate_names(self) -> list[str]:
        """Such as "plan = monthly"."""
        return [f"{self.columns[0]} = {value}" for value in self._levels[self._first :]]

    @property
    def flags(self) -> list[int]:
        """Its one coordinate, if it has two values."""
        return [0] * self._first

    def measure(self, columns: Columns, rows: Rows) -> Points:
        """Rows × width: `length` in the coordinate of the row's value."""
        column = columns[self.columns[0]].as_categories()
        return self._points_by_code(column).take(column.codes[rows], axis=0)

    def finish(self, measured: Points) -> Points:
        """Puts a missing value at the average of the fitted rows."""
        missing = np.isnan(measured[:, 0])
        if missing.any():
            measured[missing] = np.array(self.shares[self._first :]) * self.length
        return measured

    def decode(self, coordinates: Points) -> list[Sequence[Cell]]:
        """The value that each point is nearest to."""
        if self._first:
            coordinates = np.hstack([self.length - coordinates, coordinates])
        return [[self._levels[level] for level in coordinates.argmax(axis=1)]]

    @property
    def _levels(self) -> list[str]:
        return [*self.values, POOLED] if self.pooled else self.values

    @property
    def _first(self) -> int:
        """Of two values, the first needs no coordinate."""
        return 1 if len(self.shares) == 2 else 0

    @cached_property
    def _level_of(self) -> dict[str, int]:
        alike = {spelling_key(value): level for level, value in enumerate(self.values)}
        return alike | {value: level for level, value in enumerate(self.values)}

    def _points_by_code(self, column: CategoryColumn) -> Matrix:
        """A row for each of the column's values, and a last one for the code -1, of a blank."""
        if self.__dict__.get("names") is not column.names:
            count = len(self.shares)
            corners = np.full((count + 1, count), np.nan, np.float32)
            corners[:count] = np.eye(count) * self.length
            unseen = count - 1 if self.pooled else count
            known = self._level_of
            levels = [
                known.get(name, known.get(spelling_key(name), unseen)) for name in column.names
            ]
            self.__dict__.update(
                points=corners[[*levels, count], self._first :], names=column.names
            )
        points: Matrix = self.__dict__["points"]
        return points


def common_values(counts: Counts) -> Indices:
    """The values that get a coordinate of their own, in their own order."""
    least = max(RARE * counts.sum(), 2 if counts.sum() >= ENOUGH_ROWS else 1)
    commonest = np.argsort(-counts, kind="stable")[:MOST_ENCODED_VALUES]
    return np.sort(commonest[counts[commonest] >= least])


def spelling_key(value: str) -> str:
    """A key that all spellings of a value share: TRUE, True and yes; or 3 and 3.0."""
    key = value.casefold()
    with suppress(ValueError):
        key = f"{float(key):z.15g}" if len(key) <= sys.float_info.dig else key
    return "1" if key in YES else "0" if key in NO else key
