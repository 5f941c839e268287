"""Whether new rows still look like those that a result was fitted on.

Everything compared is a share: of the rows in a cluster, beyond a fence, below a value, or in a
category. A share has drifted if it has moved far enough to matter, and too far to be chance.
"""

import math
from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from wine_tui.arrays import Counts, Indices
from wine_tui.describing.clusters import Clusters
from wine_tui.features.encoders.categories import common_values, spelling_key
from wine_tui.features.features import Features
from wine_tui.sampling import spread_rows
from wine_tui.table.columns import CategoryColumn, Column, NumberColumn

CHANCE = 0.001
"""At most how often fresh rows from the same source fail one family of comparisons."""
MATTERS = 0.15
UNUSUAL_MATTERS = 0.05
"""For rows beyond the fences, or outside all that a column held."""
SAMPLE_ROWS = 5000
QUANTILES = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)


class ColumnBaseline(Struct, kw_only=True, omit_defaults=True):
    """How a sample of one column lay. `counts` are what `_counts` gives for it."""

    name: str
    counts: list[int]
    cuts: list[float] = []
    values: list[str] = []

    def __post_init__(self) -> None:
        if len(self.counts) != 2 + len(self.cuts) + len(self.values):
            raise ValueError("counts must have two entries more than cuts and values")


class Baseline(Struct, kw_only=True):
    """What the fitted rows were like."""

    sizes: list[int]
    fences: list[float]
    unusual: int
    sampled: int
    """The rows behind `columns`."""
    columns: list[ColumnBaseline]

    @classmethod
    def of(cls, clusters: Clusters) -> "Baseline":
        features = clusters.features
        rows = _sample(features)
        return cls(
            sizes=clusters.fit.sizes.tolist(),
            fences=clusters.fences.tolist(),
            unusual=int(np.count_nonzero(clusters.unusual)),
            sampled=len(rows),
            columns=[_baseline(name, column, rows) for name, column in features.columns.items()],
        )


@dataclass(frozen=True, kw_only=True)
class Drift:
    shares_before: list[float]
    shares: list[float]
    unusual: int
    rows: int
    too_many_unusual: bool
    moved_clusters: list[int]
    """Those whose share has drifted."""
    columns: list[str]

    @property
    def drifted(self) -> bool:
        return bool(self.too_many_unusual or self.moved_clusters or self.columns)


def compare(baseline: Baseline, clusters: Clusters, sizes: Counts, unusual: int) -> Drift:
    """`sizes` and `unusual` count all new rows; `clusters` may hold only a sample of them."""
    before, now = sum(baseline.sizes), int(sizes.sum())
    far = _Change(baseline.unusual, before, unusual, now)
    too_many = far.is_sure(1) and far.size >= UNUSUAL_MATTERS
    moved = [
        cluster
        for cluster, (was, is_now) in enumerate(zip(baseline.sizes, sizes.tolist(), strict=True))
        if _Change(was, before, is_now, now).matters(len(sizes), MATTERS)
    ]
    columns = _drifted_columns(baseline, clusters.features)
    if (too_many or moved) and not columns:
        columns = _likeliest_causes(clusters, baseline)
    return Drift(
        shares_before=[size / before for size in baseline.sizes],
        shares=(sizes / max(now, 1)).tolist(),
        unusual=unusual,
        rows=now,
        too_many_unusual=too_many,
        moved_clusters=moved,
        columns=columns,
    )


@dataclass(frozen=True)
class _Change:
    """So many of so many rows before, and now."""

    was: int
    before: int
    count: int
    now: int

    @property
    def size(self) -> float:
        return self.count / max(self.now, 1) - self.was / max(self.before, 1)

    def matters(self, comparisons: int, least: float) -> bool:
        return abs(self.size) >= least and self.is_sure(comparisons)

    def is_sure(self, comparisons: int) -> bool:
        """By the likelihood ratio, whose tail bound holds for a handful of rows too."""
        apart = _log_likelihood(self.was, self.before) + _log_likelihood(self.count, self.now)
        pooled = _log_likelihood(self.was + self.count, self.before + self.now)
        return apart - pooled > math.log(comparisons / CHANCE)


def _log_likelihood(count: int, rows: int) -> float:
    return sum(part * math.log(part / rows) for part in (count, rows - count) if part > 0)


def _sample(features: Features) -> Indices:
    return features.table_rows(spread_rows(len(features.points), SAMPLE_ROWS))


def _baseline(name: str, column: Column, rows: Indices) -> ColumnBaseline:
    cuts: list[float] = []
    values: list[str] = []
    if isinstance(column, NumberColumn):
        known = np.asarray(column.values[rows], np.float64)
        known = np.sort(known[np.isfinite(known)])
        if len(known):
            # Between values, so that one stored in another precision stays on its side.
            slack = 1e-6 * float(known[-1] - known[0] or 1)
            above = {float(known[int(share * (len(known) - 1))]) + slack for share in QUANTILES}
            cuts = [float(known[0] - slack), *sorted(above)]
    elif isinstance(column, CategoryColumn):
        codes = column.codes[rows]
        values = [column.names[code] for code in common_values(np.bincount(codes[codes >= 0]))]
    return ColumnBaseline(
        name=name, counts=_counts(column, rows, cuts, values), cuts=cuts, values=values
    )


def _counts(column: Column, rows: Indices, cuts: list[float], values: list[str]) -> list[int]:
    """Rows outside all that is known; gaps; then those below each cut, or with each value."""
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


def _drifted_columns(baseline: Baseline, features: Features) -> list[str]:
    rows = _sample(features)
    comparisons = sum(len(each.counts) for each in baseline.columns)
    drifted = []
    for each in baseline.columns:
        counts = _counts(features.columns[each.name], rows, each.cuts, each.values)
        outside, *others = (
            _Change(was, baseline.sampled, count, len(rows))
            for was, count in zip(each.counts, counts, strict=True)
        )
        # Of a number's fresh values, about two in every `sampled` lie outside the old ones anyway.
        least = UNUSUAL_MATTERS + 8 / baseline.sampled
        if (outside.size > 0 and outside.matters(comparisons, least)) or any(
            change.matters(comparisons, MATTERS) for change in others
        ):
            drifted.append(each.name)
    return drifted


def _likeliest_causes(clusters: Clusters, baseline: Baseline) -> list[str]:
    """Where no column has drifted on its own: those in which the rows have moved most."""
    features, fit = clusters.features, clusters.fit
    far = np.flatnonzero(clusters.unusual)[:SAMPLE_ROWS]
    if len(far) > UNUSUAL_MATTERS / 2 * len(fit.labels):
        squares = np.square(features.points[far] - fit.centroids[fit.labels[far]]).sum(axis=0)
    else:
        then, now = (np.average(fit.centroids, 0, sizes) for sizes in (baseline.sizes, fit.sizes))
        squares = np.square(now - then)
    return features.space.heaviest_columns(squares)
