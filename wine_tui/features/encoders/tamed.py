"""Numbers under `--scale auto`: skew and outliers tamed, gaps filled, and spread evened out."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Self

import numpy as np

from wine_tui.arrays import Matrix, Points, Values
from wine_tui.features import taming
from wine_tui.features.encoders.base import (
    Axis,
    Cell,
    Columns,
    Encoder,
    Rows,
    Training,
    check_lengths,
    numbers_of,
)
from wine_tui.features.inputs import Input
from wine_tui.features.selection import Treatment
from wine_tui.features.whitening import local_whitening

MOST_RELATED = 150
"""Beyond this many columns they are taken one by one, since relations cost their square."""
RIDGE = 0.05
"""Keeps a gap's estimate modest where the other columns nearly repeat each other."""


class TamedNumbers(Encoder, kw_only=True, tag="tamed"):
    """x becomes (x - centre) / deviation, after asinh(x / log_scale) where that is not 0.

    It is then kept between `lows` and `highs`, a gap gets the value that the row's other numbers
    suggest, and the row is multiplied by `whitening` and by `stretches`.
    """

    log_scales: list[float]
    centres: list[float]
    deviations: list[float]
    lows: list[float]
    highs: list[float]
    stretches: list[float]
    correlations: list[list[float]] | None = None
    whitening: list[list[float]] | None = None

    def __post_init__(self) -> None:
        count = len(self.columns)
        check_lengths(
            count,
            log_scales=self.log_scales,
            centres=self.centres,
            deviations=self.deviations,
            lows=self.lows,
            highs=self.highs,
            stretches=self.stretches,
        )
        for matrix in (self.correlations, self.whitening):
            if matrix is not None and np.shape(matrix) != (count, count):
                raise ValueError(f"a matrix must be {count} × {count}")
        if min(*self.deviations, *self.stretches) <= 0:
            raise ValueError("deviations and stretches must be positive")

    @classmethod
    def fit(cls, inputs: Sequence[Input], training: Training) -> list[Self]:
        names = [each.name for each in inputs]
        sample = numbers_of(training.columns, names, training.sample)
        tamings = [
            taming.fit(
                _values_that_vary(training, each.name, values),
                logged=each.treatment is Treatment.LOG,
                drawn_in=not each.as_is,
            )
            for each, values in zip(inputs, sample.T, strict=True)
        ]
        encoder = cls(
            columns=names,
            log_scales=[each.log_scale for each in tamings],
            centres=[each.centre for each in tamings],
            deviations=[each.deviation for each in tamings],
            lows=[each.low for each in tamings],
            highs=[each.high for each in tamings],
            stretches=[each.stretch for each in inputs],
        )
        if 1 < len(names) <= MOST_RELATED:
            measured = encoder._drawn_in(encoder.measure(training.columns, training.sample))
            centred = np.nan_to_num(measured)
            encoder.correlations = (centred.T @ centred / len(centred)).round(6).tolist()
            whitening = local_whitening(
                encoder._filled(measured),
                smooth=np.array([each.smooth for each in tamings]),
                copies=np.array([each.copies for each in inputs]),
                others=training.others,
            )
            encoder.whitening = None if whitening is None else whitening.round(6).tolist()
        return [encoder]

    @property
    def coordinate_names(self) -> list[str]:
        return self.columns

    def measure(self, columns: Columns, rows: Rows) -> Points:
        block = numbers_of(columns, self.columns, rows)
        for place in np.flatnonzero(self.log_scales):
            np.arcsinh(block[:, place] / self.log_scales[place], out=block[:, place])
        block -= self.centres
        block /= self.deviations
        return block

    def finish(self, measured: Points) -> Points:
        block = self._filled(self._drawn_in(measured))
        if self.whitening is None:
            return np.asarray(block * self.stretches)
        return np.asarray(block @ self._mixing)

    def decode(self, coordinates: Points) -> list[Sequence[Cell]]:
        return [axis.value_at(axis.positions(coordinates)).tolist() for axis in self.axes()]

    def axes(self) -> list[Axis]:
        if self.whitening is None:
            return [
                Axis(name, place, partial(self._restored, place, self.stretches[place]))
                for place, name in enumerate(self.columns)
            ]
        unmixing = np.linalg.pinv(self._mixing)
        return [
            Axis(name, unmixing[:, place], partial(self._restored, place, 1))
            for place, name in enumerate(self.columns)
        ]

    def overshoot(self, columns: Columns, rows: Rows) -> Matrix:
        measured = self.measure(columns, rows)
        far = np.flatnonzero(((measured < self.lows) | (measured > self.highs)).any(axis=1))
        beyond = np.square(measured[far]) - np.square(self._drawn_in(measured[far]))
        measured[:] = 0
        measured[far] = np.fmax(beyond, 0) * np.square(self.stretches)
        return measured

    @cached_property
    def _mixing(self) -> Matrix:
        return np.asarray(np.array(self.whitening) * self.stretches)

    @cached_property
    def _precision(self) -> Matrix:
        return np.linalg.pinv(np.array(self.correlations) + RIDGE * np.eye(len(self.columns)))

    def _drawn_in(self, measured: Points) -> Points:
        np.maximum(measured, self.lows, out=measured)
        np.minimum(measured, self.highs, out=measured)
        return measured

    def _filled(self, block: Points) -> Points:
        """A gap gets its expected value given the rest of the row, so it pulls the row nowhere."""
        gaps = np.isnan(block)
        if not gaps.any():
            return block
        block[gaps] = 0
        if self.correlations is None:
            return block
        counts = gaps.sum(axis=1)
        for count in np.flatnonzero(np.bincount(counts)[1:]) + 1:
            alike = np.flatnonzero(counts == count)
            for rows in np.array_split(alike, len(alike) * count**2 // 2_000_000 + 1):
                places = np.nonzero(gaps[rows])[1].reshape(-1, count)
                pulls = np.take_along_axis(block[rows] @ self._precision, places, axis=1)
                among_gaps = self._precision[places[:, :, None], places[:, None, :]]
                block[rows[:, None], places] = -np.linalg.solve(among_gaps, pulls[..., None])[
                    ..., 0
                ]
        return block

    def _restored(self, place: int, stretch: float, positions: Values) -> Values:
        values = positions / stretch * self.deviations[place] + self.centres[place]
        scale = self.log_scales[place]
        return np.sinh(np.clip(values, -700, 700)) * scale if scale else values


def _values_that_vary(training: Training, name: str, sampled: Values) -> Values:
    """The sample's values; or all, where the few that differ are not among them."""
    values = sampled[np.isfinite(sampled)]
    if len(values) and values.min() < values.max():
        return values
    values = np.asarray(training.columns[name].as_numbers().values, np.float64)
    values = values if training.rows is None else values[training.rows]
    return values[np.isfinite(values)]
