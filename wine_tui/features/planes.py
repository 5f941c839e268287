"""Flat views of a feature space, which a plot can draw without knowing its coordinates."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from wine_tui.arrays import Matrix, Points, Values
from wine_tui.features.encoders.base import Axis
from wine_tui.features.encoders.place import Globe, within_half_turn
from wine_tui.features.space import FeatureSpace

NAMED_SHARE = 0.4
"""A column is named on an axis if it weighs this much beside the heaviest."""


class Plane(Protocol):
    """A flat view of the feature space. Positions in it are rows of (across, up)."""

    @property
    def names(self) -> tuple[str, str]:
        """What each axis shows, in words; empty where there are none for it, as among vectors."""

    @property
    def is_line(self) -> bool:
        """Whether there is only the first axis."""

    @property
    def true_to_scale(self) -> bool:
        """Whether a step across and a step up are equally far."""

    @property
    def is_whole_space(self) -> bool:
        """Whether the plane leaves nothing out, so that borders drawn in it are exact."""

    def positions(self, points: Points) -> Matrix:
        """Rows × 2: where those points of the space lie in the plane."""

    def is_linear(self, axis: int) -> bool:
        """Whether equal steps along axis 0 or 1 are equal steps in the file's units."""

    def points_at(self, positions: Matrix) -> Points:
        """The points of the space that lie in the plane at these positions."""

    def values_at(self, axis: int, positions: Values) -> Values | None:
        """Positions along axis 0 or 1 in the file's units; None if the axis has no units."""


@dataclass(frozen=True, eq=False, kw_only=True)
class FlatPlane:
    """A `Plane` along two directions of the space."""

    directions: Matrix
    """Coordinates × 2."""
    origin: Values
    """A point that the plane passes through."""
    names: tuple[str, str]
    true_to_scale: bool
    axes: tuple[Axis, ...] = ()
    """The columns that the directions are, if they are columns."""

    @property
    def is_whole_space(self) -> bool:
        """Whether the plane leaves nothing out."""
        return len(self.directions) <= int(self.directions.any(axis=0).sum())

    @property
    def is_line(self) -> bool:
        """Whether there is only the first axis."""
        return not self.directions[:, 1].any()

    def positions(self, points: Points) -> Matrix:
        """Rows × 2: where those points lie in the plane."""
        return np.asarray(points @ self.directions)

    def points_at(self, positions: Matrix) -> Points:
        """The points of the space that lie at these positions."""
        return np.asarray(self.origin + (positions - self.origin @ self.directions) @ self._inverse)

    def values_at(self, axis: int, positions: Values) -> Values | None:
        """Positions along axis 0 or 1 in the file's units, if the axis has any."""
        return self.axes[axis].value_at(positions) if axis < len(self.axes) else None

    def is_linear(self, axis: int) -> bool:
        """Whether equal steps along that axis are equal steps in the file's units."""
        return axis >= len(self.axes) or self.axes[axis].is_linear

    @cached_property
    def _inverse(self) -> Matrix:
        return np.linalg.pinv(self.directions)


@dataclass(frozen=True, eq=False)
class Map:
    """The plane of a latitude and a longitude.

    North is up, and degrees of longitude are shortened as they are at the middle latitude.
    """

    globe: Globe
    span: slice
    origin: Values
    true_to_scale: bool = True
    is_line: bool = False

    @property
    def names(self) -> tuple[str, str]:
        """The longitude's column, and the latitude's."""
        return self.globe.columns[1], self.globe.columns[0]

    @property
    def is_whole_space(self) -> bool:
        """Whether the plane leaves nothing out."""
        return len(self.origin) == self.globe.width

    def positions(self, points: Points) -> Matrix:
        """Rows × 2: where those points lie in the plane."""
        latitudes, longitudes = self.globe.degrees_at(points[:, self.span]).T
        east = within_half_turn(longitudes - self.globe.middle_longitude)
        return np.column_stack([east * self._shortening, latitudes])

    def points_at(self, positions: Matrix) -> Points:
        """The points of the space that lie at these positions."""
        degrees = np.column_stack([positions[:, 1], self.values_at(0, positions[:, 0])])
        points = np.tile(self.origin, (len(positions), 1))
        points[:, self.span] = self.globe.points_at(degrees)
        return points

    def values_at(self, axis: int, positions: Values) -> Values:
        """Positions along axis 0 or 1 in the file's units, if the axis has any."""
        if axis:
            return positions
        return within_half_turn(positions / self._shortening + self.globe.middle_longitude)

    def is_linear(self, axis: int) -> bool:
        """Whether equal steps along that axis are equal steps in the file's units."""
        return True

    @cached_property
    def _shortening(self) -> float:
        latitude = self.globe.degrees_at(np.zeros((1, 3)))[0, 0]
        return max(float(np.cos(np.radians(latitude))), 0.5)


class Planes:
    """The planes that one feature space offers. `origin` is the middle of its points."""

    def __init__(self, space: FeatureSpace, origin: Values) -> None:
        self._space, self._origin = space, origin
        self._axes = [(axis, span) for encoder, span in space.spans() for axis in encoder.axes()]
        self.map = next(
            (Map(each, span, origin) for each, span in space.spans() if isinstance(each, Globe)),
            None,
        )

    @property
    def columns(self) -> list[str]:
        """The columns that can be an axis: numbers and dates, but no category or vector."""
        return [axis.name for axis, _ in self._axes]

    def column_direction(self, column: int) -> Values:
        """The direction in the space of the column at that place in `columns`."""
        axis, span = self._axes[column]
        direction = np.zeros(self._space.width)
        if isinstance(axis.direction, int):
            direction[span.start + axis.direction] = 1
        else:
            direction[span] = axis.direction
        return direction

    def of_columns(self, across: int, up: int | None) -> FlatPlane:
        """The plane of the columns at those places in `columns`; a line without `up`."""
        chosen = [across] if up is None else [across, up]
        axes = tuple(self._axes[column][0] for column in chosen)
        directions = np.zeros((self._space.width, 2))
        for place, column in enumerate(chosen):
            directions[:, place] = self.column_direction(column)
        return FlatPlane(
            directions=directions,
            origin=self._origin,
            names=(axes[0].name, "" if up is None else axes[1].name),
            true_to_scale=up is not None and all(axis.true_to_scale for axis in axes),
            axes=axes,
        )

    def along(self, directions: Matrix) -> FlatPlane:
        """The plane of any two directions at right angles, the columns of `directions`."""
        names = self._in_words(directions[:, 0]), self._in_words(directions[:, 1])
        plane = FlatPlane(
            directions=directions, origin=self._origin, names=names, true_to_scale=True
        )
        return replace(plane, true_to_scale=not plane.is_line)

    def _in_words(self, direction: Values) -> str:
        """Such as "more alcohol, less hue"."""
        weights = np.abs(direction).round(6)
        names = self._space.coordinate_names
        words: list[str] = []
        for coordinate in np.argsort(-weights, kind="stable")[:3].tolist():
            name, rises = names[coordinate], direction[coordinate] > 0
            if not weights[coordinate] or weights[coordinate] < NAMED_SHARE * weights.max():
                break
            if names.count(name) > 1:
                continue  # one direction of a vector or a place, which means nothing to people
            if name in self._space.names:
                words.append(f"{'more' if rises else 'less'} {name}")
            else:
                words.append(
                    name
                    if rises
                    else name.replace(" = ", " ≠ ", 1)
                    if " = " in name
                    else f"not {name}"
                )
        return ", ".join(dict.fromkeys(words))
