"""How columns relate: which state one fact between them, and which relate to nothing.

A fact that is spread over several columns would outvote the others, and clusters on a category
that relates to nothing would only give back its own values.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np

from wine_tui.arrays import Indices, Matrix
from wine_tui.features.encoders.categories import common_values
from wine_tui.structure.sizes import ENOUGH_ROWS, MANY_COLUMNS
from wine_tui.table.columns import CategoryColumn, Column, NumberColumn, YesNoColumn

FALSE_RELATION = 0.01
"""How often a category that is unrelated to all other columns is kept all the same."""
SAME = 0.995
"""The correlation, of both values and ranks, at which one column repeats another."""


@dataclass(frozen=True)
class Relations:
    """What the columns have to do with each other, by their names."""

    unrelated: list[str] = field(default_factory=list)
    twins: dict[str, list[str]] = field(default_factory=dict)
    """For each column that has any, the others that say the same."""
    dummies: dict[str, float] = field(default_factory=dict)
    """For each 0/1 column that is one value of a category, its share of that category."""


def relate(columns: Sequence[Column], rows: Indices) -> Relations:
    """Finds, on those rows, which columns repeat others or are unrelated to all."""
    usable = [each for each in columns if isinstance(each, NumberColumn | CategoryColumn)]
    if len(rows) < ENOUGH_ROWS or not 1 < len(usable) <= MANY_COLUMNS:
        return Relations()
    usable.sort(key=lambda column: column.name)
    bases = [_basis(column, rows).astype(np.float32) for column in usable]
    widths = np.array([basis.shape[1] for basis in bases])
    starts, together = np.cumsum(widths) - widths, np.hstack(bases)
    # For each pair of columns, the sum of their squared canonical correlations.
    squares = [np.square(basis.T @ together).sum(axis=0) for basis in bases]
    shared = np.add.reduceat(squares, starts, axis=1, dtype=np.float64)
    np.fill_diagonal(shared, 0)

    twins = _twins(usable, rows, shared >= SAME**2 * np.maximum.outer(widths, widths))
    one_fact = twins | np.eye(len(usable), dtype=bool)
    dummies: dict[str, float] = {}
    for places, variances in _dummies(usable, rows):
        one_fact[np.ix_(places, places)] = True
        twins[places], twins[:, places] = False, False
        names = [usable[place].name for place in places]
        dummies.update(zip(names, (variances / variances.sum()).tolist(), strict=True))
    evidence = _as_deviations(len(rows) * shared, np.outer(widths, widths))
    evidence[one_fact] = -np.inf
    related = evidence.max(axis=1) > NormalDist().inv_cdf(1 - FALSE_RELATION / (len(usable) - 1))
    related = (one_fact @ related) | twins.any(axis=1)
    return Relations(
        unrelated=[
            column.name
            for column, is_related in zip(usable, related, strict=True)
            if not is_related and _reads_as_category(column)
        ],
        twins={
            column.name: [usable[place].name for place in np.flatnonzero(same)]
            for column, same in zip(usable, twins, strict=True)
            if same.any()
        },
        dummies=dummies,
    )


def taking_turns(columns: Sequence[NumberColumn], rows: Indices) -> list[NumberColumn]:
    """Pairs of which each of those rows fills exactly one, as a bank's debit and credit."""
    incomplete = [each for each in columns if each.missing] if len(rows) >= ENOUGH_ROWS else []
    blanks = {each: np.isnan(each.values[rows]) for each in incomplete}
    patterns = {pattern.tobytes() for pattern in blanks.values()}
    return [each for each, pattern in blanks.items() if (~pattern).tobytes() in patterns]


def _reads_as_category(column: NumberColumn | CategoryColumn) -> bool:
    if isinstance(column, CategoryColumn):
        return True
    return column.is_small_code or bool(np.isin(column.sample, column.extent).all())


def _dummies(
    columns: Sequence[NumberColumn | CategoryColumn], rows: Indices
) -> list[tuple[list[int], Matrix]]:
    """Sets of 0/1 columns of which no row has two: their places, and each one's variance."""
    ones = {
        place: found
        for place, each in enumerate(columns)
        if (found := _ones(each, rows)) is not None
    }
    groups: list[tuple[list[int], Matrix]] = []
    for place in sorted(ones, key=lambda place: -np.count_nonzero(ones[place])):
        for members, taken in groups:
            # By chance alone, several rows would have had both; or else the names say so.
            expected = np.count_nonzero(taken) * ones[place].mean()
            named = _stem(columns[place].name) == _stem(columns[members[0]].name) != ""
            if (named or np.exp(-expected) < FALSE_RELATION) and not (taken & ones[place]).any():
                members.append(place)
                taken |= ones[place]
                break
        else:
            groups.append(([place], ones[place].copy()))
    return [
        (members, np.array([ones[place].var() for place in members]))
        for members, _ in groups
        if len(members) > 1
    ]


def _ones(column: NumberColumn | CategoryColumn, rows: Indices) -> Matrix | None:
    """Which rows have 1 or yes; None for a column that is not 0/1 or yes/no."""
    if isinstance(column, YesNoColumn):
        column = column.as_numbers()
    if not (isinstance(column, NumberColumn) and column.extent == (0, 1) and column.is_whole):
        return None
    ones = column.values[rows] == 1
    return ones if 0 < np.count_nonzero(ones) < len(ones) else None


def _stem(name: str) -> str:
    """The `area` of `area_north`."""
    return name.replace("=", "_").replace(".", "_").rpartition("_")[0]


def _basis(column: NumberColumn | CategoryColumn, rows: Indices) -> Matrix:
    """Orthonormal directions in which the column varies over those rows. A blank adds nothing."""
    if isinstance(column, NumberColumn):
        values = np.asarray(column.values[rows], np.float64)
        known, ranks = np.isfinite(values), np.zeros(len(rows))
        _, places, counts = np.unique(values[known], return_inverse=True, return_counts=True)
        ranks[known] = (2 * counts.cumsum() - counts - len(places))[places]
        return _unit(ranks)[:, None]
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
