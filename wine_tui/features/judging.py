"""Sampled rows in the form that clusters are judged on.

That is their points, and the same points blurred. Coordinates are put in the order of their
names, so that nothing depends on the order of the columns, and very many are cut down to their
main directions, so that trying many K stays cheap.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wine_tui.arrays import Centroids, Indices, Matrix, Points, Values
from wine_tui.engine import squared_lengths
from wine_tui.features.encoders.base import Columns, Encoder
from wine_tui.features.encoders.vector import Vector
from wine_tui.structure.axes import main_axes
from wine_tui.structure.blurring import blur_widths, borrowed_from_neighbours
from wine_tui.structure.sizes import ENOUGH_ROWS, MANY_COLUMNS

MOST_COORDINATES = 100


@dataclass(frozen=True, eq=False, kw_only=True)
class JudgedRows:
    """The sampled rows that clusters are tested on. Each array has one entry for each of `rows`."""

    rows: Indices
    """Of the table."""
    points: Points
    blurred: Points
    unseen: Values | None = None
    """Where coordinates were cut down: the squared length that each point lost."""
    origin: Values | float = 0.0
    axes: Matrix | None = None
    """Where coordinates were cut down: the space's × those here."""
    order: Indices
    """The place in the space of each coordinate, before any cutting down."""

    def in_the_space(self, centroids: Centroids) -> Centroids:
        """Takes vectors from the coordinates here to those of the feature space."""
        whole = centroids if self.axes is None else centroids @ self.axes.T + self.origin
        return np.asarray(whole[:, self.order.argsort()])

    def from_the_space(self, centroids: Centroids) -> Centroids:
        """Takes vectors from the feature space to the coordinates here."""
        ordered = centroids[:, self.order]
        return np.asarray(ordered if self.axes is None else (ordered - self.origin) @ self.axes)


def is_blurred(encoders: Sequence[Encoder]) -> bool:
    """Whether the rows get noise to hide their steps, which all but very wide tables do.

    Any direction among very many columns mixes so many that their steps do not show.
    """
    is_narrow = sum(len(each.columns) for each in encoders) <= MANY_COLUMNS
    return is_narrow and not all(isinstance(each, Vector) for each in encoders)


def judged_rows(encoders: Sequence[Encoder], columns: Columns, rows: Indices) -> JudgedRows:
    """Those rows of a shuffled sample, less any that only repeat another after a join."""
    order = _by_name(encoders)
    ends = np.cumsum([encoder.width for encoder in encoders])[:-1]

    def finished(measured: Points) -> Points:
        parts = zip(encoders, np.split(measured, ends, axis=1), strict=True)
        return np.hstack([encoder.finish(part.copy("K")) for encoder, part in parts])[:, order]

    measured = np.hstack([encoder.measure(columns, rows) for encoder in encoders])
    # Estimates of missing values could lie between the groups, and make one of their own.
    measured = borrowed_from_neighbours(measured[:, order])[:, order.argsort()]
    points = blurred = finished(measured)
    if len(kept := _without_copies(points)) < len(rows):
        rows, measured, points = rows[kept], measured[kept], points[kept]
        blurred = points
    if is_blurred(encoders):
        noise = np.random.default_rng(0).standard_normal(measured.shape, np.float32)
        blurred = finished(measured + noise[:, order.argsort()] * blur_widths(measured))
    return _cut_down(rows, points, blurred, order)


def judged_points(encoders: Sequence[Encoder], points: Points, rows: Indices) -> JudgedRows:
    """As `judged_rows`, but from the rows' points, which will do where nothing is blurred."""
    order = _by_name(encoders)
    points = points.take(order, axis=1)
    if len(kept := _without_copies(points)) < len(rows):
        rows, points = rows[kept], points[kept]
    return _cut_down(rows, points, points, order)


def _by_name(encoders: Sequence[Encoder]) -> Indices:
    names = [name for encoder in encoders for name in encoder.coordinate_names]
    return np.argsort(names, kind="stable")


def _cut_down(rows: Indices, points: Points, blurred: Points, order: Indices) -> JudgedRows:
    if points.shape[1] <= MOST_COORDINATES:
        return JudgedRows(rows=rows, points=points, blurred=blurred, order=order)
    origin = points.mean(axis=0)
    centred = points - origin
    axes = main_axes(centred, MOST_COORDINATES)
    reduced = centred @ axes
    return JudgedRows(
        rows=rows,
        points=reduced,
        blurred=reduced if blurred is points else (blurred - origin) @ axes,
        unseen=np.maximum(squared_lengths(centred) - squared_lengths(reduced), 0),
        origin=origin,
        axes=axes,
        order=order,
    )


def _without_copies(points: Points) -> Indices:
    """Where most rows of measurements repeat, as after a join, each is evidence only once."""
    # Equal rows have equal sums, and with these weights other rows hardly ever do.
    sums = np.einsum("ij,j->i", points, np.sqrt(np.arange(2, points.shape[1] + 2)))
    _, firsts, counts = np.unique(sums, return_index=True, return_counts=True)
    if len(firsts) < ENOUGH_ROWS or np.median(counts) < 2:
        return np.arange(len(points))
    # Discrete columns repeat by nature; a measurement has a new value in almost every row.
    measurements = sum(len(np.unique(values)) > 0.9 * len(firsts) for values in points[firsts].T)
    return np.sort(firsts) if measurements > 1 else np.arange(len(points))
