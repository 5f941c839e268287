"""Numbers under the textbook scalings: standard, none, log and unit."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Self

import numpy as np
from msgspec import field

from wine_tui.arrays import Matrix, Points, Values
from wine_tui.features.encoders.base import (
    Axis,
    Cell,
    Columns,
    Encoder,
    Rows,
    Training,
    check_lengths,
    numbers_of,
    row_blocks,
)
from wine_tui.features.inputs import Input
from wine_tui.features.selection import Scale, Treatment

SKEWNESS_FOR_LOGARITHMS = 1.0
SKEW_ROWS = 20_000


class ScaledNumbers(Encoder, kw_only=True, tag="scaled"):
    """The encoder of numbers under a textbook scaling.

    x becomes (x - offset) / divisor, after log(x + shift) where the shift is not 0.
    """

    offsets: list[float]
    divisors: list[float]
    log_shifts: list[float]
    fill: list[float]
    """What stands in for a missing value, in the file's units."""
    multipliers: list[float] = field(name="stretches")
    unit_length: bool = False
    """Whether each row is then scaled to length 1."""

    def __post_init__(self) -> None:
        check_lengths(
            len(self.columns),
            offsets=self.offsets,
            divisors=self.divisors,
            log_shifts=self.log_shifts,
            fill=self.fill,
            multipliers=self.multipliers,
        )
        if min(*self.divisors, *self.multipliers) <= 0:
            raise ValueError("divisors and multipliers must be positive")

    @classmethod
    def fit(cls, inputs: Sequence[Input], training: Training) -> list[Self]:
        """One encoder for all the columns, measured on all rows."""
        names = [each.name for each in inputs]
        fill = np.array([_fill_value(training, name) for name in names])

        def values(rows: slice) -> Matrix:
            chosen = rows if training.rows is None else training.rows[rows]
            block = numbers_of(training.columns, names, chosen)
            np.copyto(block, fill, where=np.isnan(block))
            return block

        asked = np.array([each.treatment is Treatment.LOG for each in inputs])
        allowed = np.array([training.scale is Scale.LOG and not each.as_is for each in inputs])
        shifts = np.zeros(len(names))
        if (asked | allowed).any():
            rows = max(min(SKEW_ROWS, 2_000_000 // len(names)), 200)
            sample = values(slice(None, None, training.count // rows or 1))
            allowed &= [training.columns[name].as_numbers().extent[0] >= 0 for name in names]
            shifts = np.where(asked | (allowed & _skewed(sample)), _log_shifts(sample), 0)

        def blocks() -> Iterator[Matrix]:
            for part in row_blocks(training.count, len(names)):
                yield _take_logs(values(part), shifts)

        offsets, divisors = np.zeros(len(names)), np.ones(len(names))
        if training.scale in (Scale.STANDARD, Scale.LOG):
            offsets, deviations = _means_and_deviations(blocks(), training.count)
            divisors = np.where(deviations > 0, deviations, 1)
        encoder = cls(
            columns=names,
            offsets=offsets.tolist(),
            divisors=divisors.tolist(),
            log_shifts=shifts.tolist(),
            fill=fill.tolist(),
            multipliers=[each.multiplier for each in inputs],
            unit_length=training.scale is Scale.UNIT,
        )
        return [encoder]

    @property
    def coordinate_names(self) -> list[str]:
        """The columns' own names."""
        return self.columns

    @cached_property
    def is_linear(self) -> bool:
        """Whether a centroid decodes to the mean of its rows."""
        return not self.unit_length and not any(self.log_shifts)

    @cached_property
    def changes_nothing(self) -> bool:
        """Whether a row's point is the row itself."""
        scales = {*self.divisors, *self.multipliers}
        return self.is_linear and not any(self.offsets) and scales == {1}

    def measure(self, columns: Columns, rows: Rows) -> Points:
        """Rows × columns, scaled."""
        return self._scaled(numbers_of(columns, self.columns, rows))

    def finish(self, measured: Points) -> Points:
        """Fills in missing values, weights the columns, and scales to length 1 if asked."""
        np.copyto(measured, self._scaled(np.array([self.fill])), where=np.isnan(measured))
        measured *= self.multipliers
        if self.unit_length:
            measured = np.ascontiguousarray(measured)  # so that a row always gives the same bits
            reach = np.abs(measured).max(axis=1, keepdims=True)
            measured /= np.where(reach > 0, reach, 1)
            measured /= np.maximum(np.sqrt(np.square(measured).sum(axis=1, keepdims=True)), 1)
        return measured

    def decode(self, coordinates: Points) -> list[Sequence[Cell]]:
        """For each column, the values that these points stand for."""
        return [self._restored(at, values).tolist() for at, values in enumerate(coordinates.T)]

    def axes(self) -> list[Axis]:
        """An axis for each of its columns."""
        return [
            Axis(
                name,
                place,
                partial(self._restored, place),
                self.changes_nothing,
                not self.log_shifts[place],
            )
            for place, name in enumerate(self.columns)
        ]

    def _scaled(self, block: Matrix) -> Matrix:
        _take_logs(block, np.array(self.log_shifts))
        block -= self.offsets
        block /= self.divisors
        return block

    def _restored(self, place: int, coordinates: Values) -> Values:
        values = coordinates / self.multipliers[place] * self.divisors[place] + self.offsets[place]
        shift = self.log_shifts[place]
        return np.exp(np.minimum(values, 700)) - shift if shift else values


def _fill_value(training: Training, name: str) -> float:
    """The column's mean. Where nothing is missing a sample's will do, for later files."""
    column = training.columns[name].as_numbers()
    if not column.missing:
        return float(column.sample.mean())
    values = column.values if training.rows is None else column.values[training.rows]
    present = np.isfinite(values)
    return float(np.mean(values, where=present, dtype=float)) if present.any() else 0.0


def _means_and_deviations(blocks: Iterator[Matrix], count: int) -> tuple[Values, Values]:
    """Measured from the first row, so that a constant column has a deviation of exactly 0."""
    sizes: list[int] = []
    means, squares = [], []
    for block in blocks:
        if not sizes:
            origin = block[0].copy()
        block -= origin
        sizes.append(len(block))
        means.append(block.mean(axis=0))
        block -= means[-1]
        squares.append(np.einsum("ij,ij->j", block, block))
    mean = np.average(means, axis=0, weights=sizes)
    between = np.dot(sizes, np.square(np.array(means) - mean))
    return origin + mean, np.sqrt((np.sum(squares, axis=0) + between) / count)


def _skewed(sample: Matrix) -> Values:
    centred = sample - sample.mean(axis=0)
    with np.errstate(all="ignore"):
        squares = centred * centred
        skewed = (squares * centred).mean(axis=0) / squares.mean(
            axis=0
        ) ** 1.5 > SKEWNESS_FOR_LOGARITHMS
    # A logarithm does nothing for a column of two values.
    return np.asarray(skewed & (np.where(sample > 0, sample, np.inf).min(axis=0) < sample.max(0)))


def _log_shifts(sample: Matrix) -> Values:
    """1, or the smallest positive value where most are so small that 1 would swamp them."""
    positive = np.where(sample > 0, sample, np.inf)
    mostly_small = 2 * (positive < 1).sum(axis=0) > (sample > 0).sum(axis=0)
    return np.where(mostly_small, positive.min(axis=0), 1)


def _take_logs(block: Matrix, shifts: Values) -> Matrix:
    """In place. A later file may have negatives where the first had none; they count as 0."""
    if (logged := shifts > 0).any():
        block[:, logged] = np.log(np.maximum(block[:, logged], 0) + shifts[logged])
    return block
