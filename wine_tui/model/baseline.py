"""What the fitted rows were like, so that later rows can be compared with them.

A result holds no rows, so it keeps counts: of rows in each cluster, far from their centroid, below
some of each number's quantiles, and in each category. All but the sizes come from a sample, and the
numbers are counted as one block, so that neither a long table nor a wide one pays much for them.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct, field

from wine_tui.arrays import Indices, Matrix, Values
from wine_tui.describing.clusters import Clusters
from wine_tui.features.encoders.categories import common_values, spelling_key
from wine_tui.features.features import Features
from wine_tui.sampling import JUDGED_ROWS, SAMPLE_VALUES, spread_rows
from wine_tui.table.columns import CategoryColumn, Column, NumberColumn

QUANTILES = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)
OUTSKIRTS = 0.1
"""The share of the fitted rows that are counted as their clusters' outskirts."""
MANY_DIMENSIONS = 50


class ColumnBaseline(Struct, kw_only=True, omit_defaults=True):
    """How a sample of one column lay."""

    name: str
    counts: list[int]
    """Rows outside all that is known; missing; then below each cut, or with each value."""
    cuts: list[float] = []
    values: list[str] = []

    def __post_init__(self) -> None:
        if len(self.counts) != 2 + len(self.cuts) + len(self.values):
            raise ValueError("counts must have two entries more than cuts and values")


class Baseline(Struct, kw_only=True, omit_defaults=True):
    """What the fitted rows were like."""

    sizes: list[int]
    fences: list[float]
    unusual: int
    """Of all the fitted rows, going by the sample."""
    sample_size: int = field(name="sampled")
    """The rows behind `columns` and `outskirts`."""
    columns: list[ColumnBaseline]
    outskirts: float | None = None
    """In many dimensions: the distance beyond which `OUTSKIRTS` of fresh rows should lie."""
    meeting: tuple[int, int] | None = field(default=None, name="chosen")
    """How many rows met `--where`, and of how many."""

    @classmethod
    def of(cls, clusters: Clusters, meeting: tuple[int, int] | None) -> "Baseline":
        """The baseline of a fit."""
        features, fit = clusters.features, clusters.fit
        points = sampled_points(features)
        remoteness, labels = clusters.remoteness_of(points), fit.labels[points]
        return cls(
            sizes=fit.sizes.tolist(),
            fences=clusters.fences.tolist(),
            unusual=round(np.mean(clusters.are_unusual(points, remoteness)) * len(fit.labels)),
            sample_size=len(points),
            columns=_column_baselines(features.columns, features.table_rows(points)),
            outskirts=_outskirts(remoteness, fit.sizes[labels]) if _is_wide(features) else None,
            meeting=meeting,
        )

    def counts(self, columns: Mapping[str, Column], rows: Indices) -> list[list[int]]:
        """For each of `self.columns`: what its `counts` would be for those rows."""
        return [_counts(columns[each.name], rows, each.cuts, each.values) for each in self.columns]


def sampled_points(features: Features) -> Indices:
    """The points that are counted. A wide table gets fewer."""
    wanted = min(JUDGED_ROWS, SAMPLE_VALUES // len(features.columns))
    return spread_rows(len(features.points), wanted)


def _is_wide(features: Features) -> bool:
    space = features.space
    return space.has_vectors or space.width >= MANY_DIMENSIONS


def _outskirts(remoteness: Values, sizes: Values) -> float:
    """A centroid leans toward its own rows, so each is measured as if it had been left out."""
    fresh = remoteness * sizes / np.maximum(sizes - 1, 1)
    return float(np.quantile(fresh, 1 - OUTSKIRTS))


def _column_baselines(columns: Mapping[str, Column], rows: Indices) -> list[ColumnBaseline]:
    numbers = {name: each for name, each in columns.items() if isinstance(each, NumberColumn)}
    found = {each.name: each for each in _number_baselines(numbers, rows)}
    for name, column in columns.items():
        if name not in found:
            values = _common_values(column, rows)
            counts = _counts(column, rows, [], values)
            found[name] = ColumnBaseline(name=name, counts=counts, values=values)
    return [found[name] for name in columns]


def _number_baselines(columns: Mapping[str, NumberColumn], rows: Indices) -> list[ColumnBaseline]:
    """Of those that have a value in these rows."""
    block: Matrix = np.empty((len(columns), len(rows)))
    for line, column in zip(block, columns.values(), strict=True):
        line[:] = column.values[rows]
    block.sort(axis=1)  # which puts missing values last
    known = len(rows) - np.count_nonzero(np.isnan(block), axis=1)
    places = np.outer(np.maximum(known - 1, 0), QUANTILES).astype(np.intp)
    quantiles = np.take_along_axis(block, places, axis=1)
    # Between values, so that one stored in another precision stays on its side.
    extent = quantiles[:, -1:] - quantiles[:, :1]
    slack = 1e-6 * np.where(extent > 0, extent, 1)
    cuts = np.hstack([quantiles[:, :1] - slack, quantiles + slack])
    return [
        ColumnBaseline(
            name=name, counts=[0, len(rows) - count, *line.searchsorted(own).tolist()], cuts=own
        )
        for name, count, line, own in zip(
            columns, known.tolist(), block, cuts.tolist(), strict=True
        )
        if count
    ]


def _common_values(column: Column, rows: Indices) -> list[str]:
    if not isinstance(column, CategoryColumn):
        return []
    codes = column.codes[rows]
    return [column.names[code] for code in common_values(np.bincount(codes[codes >= 0]))]


def _counts(
    column: Column, rows: Indices, cuts: Sequence[float], values: Sequence[str]
) -> list[int]:
    present = int(np.count_nonzero(column.present()[rows])) if column.missing else len(rows)
    inside, counts = present, [0] * (len(cuts) + len(values))
    if cuts and isinstance(column, NumberColumn):
        counts = np.sort(np.asarray(column.values[rows], np.float64)).searchsorted(cuts).tolist()
        inside = counts[-1] - counts[0]
    elif values and isinstance(column, CategoryColumn):
        places = {spelling_key(value): place for place, value in enumerate(values)}
        places |= {value: place for place, value in enumerate(values)}
        for code, count in zip(*np.unique(column.codes[rows], return_counts=True), strict=True):
            name = column.names[code] if code >= 0 else ""
            if (place := places.get(name, places.get(spelling_key(name)))) is not None:
                counts[place] += int(count)
        inside = sum(counts)
    return [present - inside, len(rows) - present, *counts]
