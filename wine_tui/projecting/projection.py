"""Planes to look at the data through. Each comes with a third axis, to turn towards."""

import numpy as np

from wine_tui.arrays import Centroids, Matrix, Points
from wine_tui.engine import Workers, count_distinct, quick_fit
from wine_tui.structure.axes import main_axes
from wine_tui.structure.sizes import outlying

MOST_CENTROIDS = 24
SEARCHED_AXES = 6
TRIES, PLANE_ROUNDS = 200, 8


def principal_axes(points: Points, count: int = 3) -> Matrix:
    """Up to `count` directions of most spread, as columns."""
    centred = points - points.mean(axis=0)
    centred /= np.abs(centred).max() or 1
    return _upright(main_axes(centred, count))


def separating_axes(points: Points, k: int, workers: Workers) -> Matrix:
    """The plane with the largest least distance between K clusters of these points.

    The clusters are its own, so the view is the same for every start and seed, and holds still.
    """
    if points.shape[1] <= 2:
        return np.eye(points.shape[1])
    fit = quick_fit(points, count_distinct(points, min(k, MOST_CENTROIDS)), workers)
    centroids = fit.centroids[~outlying(fit.sizes)]
    axes = principal_axes(centroids, min(SEARCHED_AXES, len(centroids) - 1))
    if axes.shape[1] > 2:
        axes = axes @ _widest_plane(centroids @ axes)
    if axes.shape[1] < 3:
        rest = principal_axes(points - points @ axes @ axes.T)
        axes = np.linalg.qr(np.hstack([axes, rest]))[0]
    return _upright(axes[:, :3])


def turned(axes: Matrix, degrees: int) -> Matrix:
    """The two axes on screen. The view turns about the vertical; with two columns, in the plane."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turns = {1: [[1, 0]], 2: [[cos, -sin], [sin, cos]], 3: [[cos, 0], [0, 1], [sin, 0]]}
    return np.asarray(axes @ np.array(turns[axes.shape[1]], float))


def _widest_plane(centroids: Centroids) -> Matrix:
    """A rotation whose first two axes are that plane, by a random search that narrows."""
    rng = np.random.default_rng(0)
    first, second = np.triu_indices(len(centroids), 1)
    between = centroids[first] - centroids[second]
    width = centroids.shape[1]
    best = np.eye(width)[:, :2]
    for round_number in range(PLANE_ROUNDS):
        planes = best + rng.standard_normal((TRIES, width, 2)) * 2 * 0.5**round_number
        planes[0] = best
        planes = np.linalg.qr(planes)[0]
        across, up = planes.transpose(2, 0, 1) @ between.T
        best = planes[(across**2 + up**2).min(axis=1).argmax()]
    best = best @ principal_axes(centroids @ best)  # its longer side lies across the screen
    return np.linalg.qr(np.hstack([best, np.eye(width)]))[0]


def _upright(axes: Matrix) -> Matrix:
    """Each axis points the way that its heaviest column grows."""
    heaviest = axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])]
    return np.asarray(axes * np.where(heaviest < 0, -1, 1))
