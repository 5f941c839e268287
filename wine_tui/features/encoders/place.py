"""Latitude and longitude: one place on the globe."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from wine_tui.arrays import Points, Values
from wine_tui.features.encoders.base import (
    Cell,
    Columns,
    Encoder,
    Rows,
    Training,
    check_lengths,
    numbers_of,
)
from wine_tui.features.inputs import Input


class Globe(Encoder, kw_only=True, tag="place"):
    """The encoder of a latitude and a longitude.

    A place is its point on a sphere, so distances hold across the date line and the poles.
    """

    centre: list[float]
    """The mean of the fitted places, inside the sphere of radius 1."""
    radius: float
    middle_longitude: float
    """Opposite the widest interval without a place. A map is centred on it."""

    def __post_init__(self) -> None:
        check_lengths(2, columns=self.columns)
        check_lengths(3, centre=self.centre)
        if self.radius <= 0:
            raise ValueError("radius must be positive")

    @classmethod
    def fit(cls, inputs: Sequence[Input], training: Training) -> list[Self]:
        """One encoder for `inputs`, which are a latitude and then a longitude."""
        names = [each.name for each in inputs]
        degrees = numbers_of(training.columns, names, training.sample)
        degrees = degrees[np.isfinite(degrees).all(axis=1)]
        degrees = degrees if len(degrees) else np.zeros((1, 2))
        points = on_sphere(degrees)
        spread = float(np.sqrt(points.var(axis=0).sum())) or 1.0
        weight = float(np.hypot(inputs[0].multiplier, inputs[1].multiplier))
        longitudes = np.sort(degrees[:, 1] % 360)
        empty = np.diff(longitudes, append=longitudes[0] + 360)
        middle = longitudes[empty.argmax()] + empty.max() / 2 + 180
        encoder = cls(
            columns=names,
            centre=points.mean(axis=0).tolist(),
            radius=weight / spread,
            middle_longitude=float(within_half_turn(middle)),
        )
        return [encoder]

    @property
    def coordinate_names(self) -> list[str]:
        """A name for each of the three directions, which have none of their own."""
        return ["place"] * 3

    def measure(self, columns: Columns, rows: Rows) -> Points:
        """Rows × 3: each place's point on the sphere."""
        return self.points_at(numbers_of(columns, self.columns, rows))

    def finish(self, measured: Points) -> Points:
        """Puts a missing place at the middle of the fitted ones."""
        measured[np.isnan(measured).any(axis=1)] = 0
        return measured

    def decode(self, coordinates: Points) -> list[Sequence[Cell]]:
        """The latitudes and the longitudes of these points."""
        return list(self.degrees_at(coordinates).T.tolist())

    def points_at(self, degrees: Points) -> Points:
        """Rows × 3: the coordinates of rows of latitude and longitude."""
        return np.asarray((on_sphere(degrees) - self.centre) * self.radius)

    def degrees_at(self, coordinates: Points) -> Points:
        """Rows × 2: the latitude and longitude that each point stands for."""
        x, y, z = (coordinates / self.radius + self.centre).T
        angles = np.column_stack([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)])
        return np.asarray(np.degrees(angles))


def on_sphere(degrees: Points) -> Points:
    """Rows × 3 on the unit sphere, from rows of latitude and longitude."""
    latitudes, longitudes = np.radians(degrees).T
    across = np.cos(latitudes)
    return np.column_stack(
        [across * np.cos(longitudes), across * np.sin(longitudes), np.sin(latitudes)]
    )


def within_half_turn(longitudes: Values) -> Values:
    """The same angles, brought to between -180 and 180 degrees."""
    return np.asarray((longitudes + 180) % 360 - 180)
