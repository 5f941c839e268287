"""Numbers under `--scale auto`: put on one footing, with missing values estimated.

`evening.py` fits this encoder, and `views.py` chooses among its forms.
"""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np
from msgspec import Struct, field

from wine_tui.arrays import Matrix, Points, Values
from wine_tui.features.curves import (
    CLIPPED_AT,
    Ranks,
    StandardScores,
)
from wine_tui.features.encoders.base import (
    Axis,
    Cell,
    Columns,
    Encoder,
    Rows,
    check_lengths,
    numbers_of,
)
from wine_tui.features.estimating import estimate_missing, precision_of


class StoredRanks(Struct):
    """The fields of `Ranks`, with an entry for each column."""

    middles: list[float]
    reaches: list[float]
    heights: list[list[float]]


class EvenedNumbers(Encoder, kw_only=True, tag="evened"):
    """The encoder of numbers under the default scaling.

    x becomes z = (x - centre) / deviation, after asinh(x / log_scale) where that is not 0.

    z is clipped to `lows` and `highs`, and its height in `ranks` is added. A missing value gets
    what the row's other numbers suggest. `whitening` and `multipliers` are then applied to the row.
    """

    log_scales: list[float]
    centres: list[float]
    deviations: list[float]
    lows: list[float]
    highs: list[float]
    multipliers: list[float] = field(name="stretches")
    ranks: StoredRanks | None = None
    two_valued: tuple[int, ...] = ()
    """The places of the columns that had only two values."""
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
            multipliers=self.multipliers,
        )
        if ranks := self.ranks:
            check_lengths(
                count, middles=ranks.middles, reaches=ranks.reaches, heights=ranks.heights
            )
            if len(set(map(len, ranks.heights))) > 1 or len(ranks.heights[0]) < 2:
                raise ValueError("each column must have equally many heights")
        for matrix in (self.correlations, self.whitening):
            if matrix is not None and np.shape(matrix) != (count, count):
                raise ValueError(f"a matrix must be {count} × {count}")
        if min(*self.deviations, *self.multipliers, *(ranks.reaches if ranks else ())) <= 0:
            raise ValueError("deviations, multipliers and reaches must be positive")

    @property
    def coordinate_names(self) -> list[str]:
        """The columns' own names."""
        return self.columns

    @property
    def flags(self) -> list[int]:
        """The columns of two values, which whitening leaves alone."""
        return list(self.two_valued)

    def measure(self, columns: Columns, rows: Rows) -> Points:
        """Rows × columns: the clipped scores plus the heights of their ranks."""
        unclipped = self._unclipped(columns, rows)
        block = self._scores.clipped(unclipped)
        if self._ranks:
            block += self._ranks.of(unclipped)
        return block.T

    def finish(self, measured: Points) -> Points:
        """Estimates what is missing, and whitens and weights the row."""
        block = self.filled(measured)
        if self.whitening is not None:
            return np.asarray(block @ self._mixing)
        return block if set(self.multipliers) == {1} else np.asarray(block * self.multipliers)

    def filled(self, measured: Points) -> Points:
        """Gives each missing value, in place, its expectation given the rest of its row."""
        missing = np.isnan(measured)
        if not missing.any():
            return measured
        np.copyto(measured, 0, where=missing)
        if self.correlations is not None:
            estimate_missing(measured, missing, self._precision)
        return measured

    def decode(self, coordinates: Points) -> list[Sequence[Cell]]:
        """For each column, the values that these points stand for."""
        plain = (
            coordinates / self.multipliers
            if self.whitening is None
            else coordinates @ self._unmixing
        )
        return list(self._restored(slice(None), plain.T).tolist())

    def axes(self) -> list[Axis]:
        """An axis for each of its columns."""

        def values_at(place: int, positions: Values) -> Values:
            plain = positions / self.multipliers[place] if self.whitening is None else positions
            return np.asarray(self._restored(slice(place, place + 1), plain[None])[0])

        return [
            Axis(
                name,
                place if self.whitening is None else self._unmixing[:, place],
                partial(values_at, place),
                is_linear=not (self.log_scales[place] or is_ranked),
            )
            for place, (name, is_ranked) in enumerate(
                zip(self.columns, self._are_ranked, strict=True)
            )
        ]

    def overshoot(self, columns: Columns, rows: Rows) -> Matrix:
        """Rows × columns: the squares that clipping takes off."""
        scores = self._unclipped(columns, rows)
        is_far = (scores < self._scores.lows) | (scores > self._scores.highs)
        far = np.divmod(np.flatnonzero(is_far), scores.shape[1])  # quicker than np.nonzero
        beyond = scores[far].astype(np.float64)
        bounds = np.clip(beyond, self._scores.lows[far[0], 0], self._scores.highs[far[0], 0])
        squares = np.zeros(scores.shape)
        squares[far] = (np.square(beyond) - np.square(bounds)) * np.square(self.multipliers)[far[0]]
        return squares.T

    @cached_property
    def _scores(self) -> StandardScores:
        centres, deviations = np.array([self.centres, self.deviations])[..., None]
        return StandardScores(
            centres, deviations, *np.array([self.lows, self.highs], np.float32)[..., None]
        )

    @cached_property
    def _ranks(self) -> Ranks | None:
        if self.ranks is None:
            return None
        middles, reaches = np.array([self.ranks.middles, self.ranks.reaches], np.float32)[..., None]
        return Ranks(middles, reaches, np.array(self.ranks.heights, np.float32))

    @property
    def _are_ranked(self) -> list[bool]:
        if self._ranks is None:
            return [False] * len(self.columns)
        return list(np.ptp(self._ranks.heights, axis=1) > 0)

    @cached_property
    def _mixing(self) -> Matrix:
        return np.asarray(np.array(self.whitening) * self.multipliers, np.float32)

    @cached_property
    def _unmixing(self) -> Matrix:
        return np.linalg.pinv(self._mixing.astype(np.float64))

    @cached_property
    def _precision(self) -> Matrix:
        return precision_of(np.array(self.correlations))

    def _unclipped(self, columns: Columns, rows: Rows) -> Matrix:
        values = numbers_of(columns, self.columns, rows).T
        return self._scores.of(take_logarithms(values, np.array(self.log_scales)))

    def _restored(self, which: slice, measured: Matrix) -> Matrix:
        """The reverse of `measure`, for a block of those columns × rows."""
        scores = StandardScores(*(each[which] for each in vars(self._scores).values()))
        unclipped = measured
        if whole := self._ranks:
            ranks = Ranks(whole.middles[which], whole.reaches[which], whole.heights[which])
            # The height is bounded, so the score is near `measured`: close in on it by halves.
            step = 2 * CLIPPED_AT
            for _ in range(20):
                below = unclipped + ranks.of(unclipped.astype(np.float32)) < measured
                unclipped, step = unclipped + np.where(below, step, -step), step / 2
        values = unclipped * scores.deviations + scores.centres
        log_scales = np.array(self.log_scales[which])[:, None]
        logged = log_scales[:, 0] > 0
        with np.errstate(over="ignore"):
            values[logged] = np.sinh(values[logged]) * log_scales[logged]
        return np.asarray(values)


def take_logarithms(values: Matrix, log_scales: Values) -> Matrix:
    """Takes asinh of each column that has a scale, in place. It allows zeros and negatives."""
    for place in np.flatnonzero(log_scales):
        np.arcsinh(values[place] / log_scales[place], out=values[place])
    return values
