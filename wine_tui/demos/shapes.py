"""Flat data sets, where nearness can be checked by eye. Each gives its points and group sizes."""

from collections.abc import Sequence

import numpy as np

from wine_tui.arrays import Counts, Matrix, Points
from wine_tui.progress import Progress


def blobs(each: int, seed: int, _: Progress) -> tuple[Points, Counts]:
    """Four round groups of equal size, and their sizes."""
    centres = [(2, 2), (8, 1.5), (4, 7), (10.5, 6.5)]
    return _bell_curves(centres, [(0.75, 0.75)] * 4, [each] * 4, seed)


def uneven(each: int, seed: int, _: Progress) -> tuple[Points, Counts]:
    """One big, wide group and two small, tight ones, and their sizes."""
    few = max(each // 5, 1)
    spreads = [(2, 1.6), (0.25, 0.25), (0.25, 0.25)]
    return _bell_curves([(5, 5), (13, 6.2), (13, 3.8)], spreads, [4 * each, few, few], seed)


def stretched(each: int, seed: int, _: Progress) -> tuple[Points, Counts]:
    """Three long, thin groups side by side, and their sizes."""
    points, sizes = _bell_curves([(0, -2), (0, 0), (0, 2)], [(0, 0.2)] * 3, [each] * 3, seed)
    points[:, 0] = np.random.default_rng([seed, 1]).uniform(-7, 7, len(points))
    slant = np.radians(15)
    turn = np.array([[np.cos(slant), np.sin(slant)], [-np.sin(slant), np.cos(slant)]])
    return points @ turn, sizes


def rings(each: int, seed: int, _: Progress) -> tuple[Points, Counts]:
    """A ring inside a ring, and their sizes."""
    rng = np.random.default_rng(seed)
    sizes = np.array([each, 2 * each])
    radii = np.repeat([2, 5], sizes) + rng.normal(scale=0.25, size=sizes.sum())
    angles = rng.uniform(0, 2 * np.pi, sizes.sum())
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)]), sizes


def unscaled(each: int, seed: int, _: Progress) -> tuple[Points, Counts]:
    """Three age groups beside much larger incomes, and their sizes."""
    centres = [(40_000, 25), (62_000, 45), (40_000, 65)]
    return _bell_curves(centres, [(5500, 2.5)] * 3, [each] * 3, seed)


def _bell_curves(
    centres: Sequence[tuple[float, float]],
    spreads: Sequence[tuple[float, float]],
    sizes: list[int],
    seed: int,
) -> tuple[Points, Counts]:
    def for_each_point(pairs: Sequence[tuple[float, float]]) -> Matrix:
        return np.repeat(np.array(pairs, float), sizes, axis=0)

    rng = np.random.default_rng(seed)
    return rng.normal(for_each_point(centres), for_each_point(spreads)), np.array(sizes)
