"""How columns relate: which only repeat another, and which categories relate to nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np

from wine_tui.arrays import Indices, Matrix
from wine_tui.features.encoders.categories import common_values
from wine_tui.table.columns import CategoryColumn, Column, NumberColumn

LEAST_ROWS = 20
"""Fewer rows cannot show that columns are unrelated, or that they repeat each other."""
MOST_COLUMNS = 300
CHANCE = 0.01
"""How often a category that is unrelated to all other columns is kept all the same."""
SAME = 0.995
"""The correlation, of both values and ranks, at which one column repeats another."""


@dataclass(frozen=True)
class Relations:
    unrelated: list[str] = field(default_factory=list)
    twins: dict[str, list[str]] = field(default_factory=dict)
    """For each column that has any, the others that say the same."""


def relate(columns: Sequence[Column], rows: Indices) -> Relations:
    usable = [each for each in columns if isinstance(each, NumberColumn | CategoryColumn)]
    if len(rows) < LEAST_ROWS or not 1 < len(usable) <= MOST_COLUMNS:
        return Relations()
    bases = [_basis(column, rows) for column in usable]
    widths = np.array([basis.shape[1] for basis in bases])
    starts = np.cumsum(widths) - widths
    together = np.hstack(bases)
    # For each pair of columns, the sum of their squared canonical correlations.
    squares = np.square(together.T @ together)
    shared = np.add.reduceat(np.add.reduceat(squares, starts, axis=0), starts, axis=1)
    np.fill_diagonal(shared, 0)

    twins = _twins(usable, rows, shared >= SAME**2 * np.maximum.outer(widths, widths))
    evidence = _as_deviations(len(rows) * shared, np.outer(widths, widths))
    evidence[twins] = -np.inf  # a copy of itself is no relation
    related = evidence.max(axis=1) > NormalDist().inv_cdf(1 - CHANCE / (len(usable) - 1))
    names = np.array([column.name for column in usable], object)
    return Relations(
        unrelated=[
            column.name
            for column, is_related in zip(usable, related | twins.any(axis=1), strict=True)
            if _reads_as_category(column) and not is_related
        ],
        twins={
            name: list(names[same]) for name, same in zip(names, twins, strict=True) if same.any()
        },
    )


def _reads_as_category(column: NumberColumn | CategoryColumn) -> bool:
    return isinstance(column, CategoryColumn) or column.is_small_code


def _basis(column: NumberColumn | CategoryColumn, rows: Indices) -> Matrix:
    """Orthonormal directions in which the column varies over those rows; gaps add nothing."""
    if isinstance(column, NumberColumn):
        values = np.asarray(column.values[rows], np.float64)
        known = np.sort(values[np.isfinite(values)])
        ranks = known.searchsorted(values) + known.searchsorted(values, "right")
        return _unit(np.where(np.isfinite(values), ranks - len(known), 0.0))[:, None]
    codes = column.codes[rows]
    counts = np.bincount(codes[codes >= 0], minlength=1)
    indicators = (codes[:, None] == common_values(counts)).astype(np.float64)
    indicators -= (codes >= 0)[:, None] * indicators.sum(axis=0) / max(counts.sum(), 1)
    variances, axes = np.linalg.eigh(indicators.T @ indicators)
    varies = variances > 1e-6
    if not varies.any():
        return np.zeros((len(rows), 1))
    return np.asarray(indicators @ (axes[:, varies] / np.sqrt(variances[varies])))


def _unit(values: Matrix) -> Matrix:
    values = values / (np.abs(values).max() or 1)
    return np.asarray(values / (np.linalg.norm(values) or 1))


def _twins(columns: Sequence[NumberColumn | CategoryColumn], rows: Indices, same: Matrix) -> Matrix:
    """`same` compares ranks. Two numbers must also lie on a straight line."""
    for first, second in zip(*np.nonzero(np.triu(same)), strict=True):
        one, other = columns[first], columns[second]
        if isinstance(one, NumberColumn) and isinstance(other, NumberColumn):
            pair = np.array([one.values[rows], other.values[rows]], np.float64)
            pair = pair[:, np.isfinite(pair).all(axis=0)]
            x, y = (_unit(values - values.mean()) for values in pair)
            same[first, second] = same[second, first] = abs(x @ y) >= SAME
    return same


def _as_deviations(chi_squared: Matrix, freedom: Matrix) -> Matrix:
    """Wilson and Hilferty's approximation: a chi-squared value as a standard normal one."""
    variance = 2 / (9 * freedom)
    return np.asarray((np.cbrt(chi_squared / freedom) - 1 + variance) / np.sqrt(variance))
