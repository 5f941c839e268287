"""Whether new rows still look like those that a result was fitted on.

Everything compared is a share: of the rows that meet the condition, in a cluster, beyond a
distance, below a value, or in a category. A share has drifted if it has moved far enough to matter,
and too far to be chance.
"""

import math
from dataclasses import dataclass

import numpy as np

from wine_tui.arrays import Counts
from wine_tui.describing.clusters import Clusters
from wine_tui.features.features import Features
from wine_tui.model.baseline import OUTSKIRTS, Baseline, sampled_points

FALSE_ALARM = 0.001
"""At most how often fresh rows from the same source fail one family of comparisons."""
MATTERS = 0.15
UNUSUAL_MATTERS = 0.05
"""For rows far from their centroid, or outside all that a column held."""
EXAMINED_ROWS = 5000


@dataclass(frozen=True)
class Change:
    """A count among the fitted rows and among the new ones, each with its total."""

    was: int
    before: int
    count: int
    now: int

    @property
    def share_before(self) -> float:
        """The share among the fitted rows."""
        return self.was / max(self.before, 1)

    @property
    def share(self) -> float:
        """The share among the new rows."""
        return self.count / max(self.now, 1)

    def rose(self, least: float, comparisons: int = 1) -> bool:
        """Whether it went up by `least`, and beyond chance among so many comparisons."""
        return self.share - self.share_before >= least and self._is_sure(comparisons)

    def fell(self, least: float, comparisons: int = 1) -> bool:
        """Whether it went down by `least`, and beyond chance among so many comparisons."""
        return self.share_before - self.share >= least and self._is_sure(comparisons)

    def moved(self, comparisons: int) -> bool:
        """Whether it went either way by as much as `MATTERS`."""
        return self.rose(MATTERS, comparisons) or self.fell(MATTERS, comparisons)

    def _is_sure(self, comparisons: int) -> bool:
        """By the likelihood ratio, whose tail bound holds for a handful of rows too."""
        apart = _log_likelihood(self.was, self.before) + _log_likelihood(self.count, self.now)
        pooled = _log_likelihood(self.was + self.count, self.before + self.now)
        return apart - pooled > math.log(comparisons / FALSE_ALARM)


@dataclass(frozen=True, kw_only=True)
class Drift:
    """How some rows differ from the fitted ones. Lists have an entry for each cluster."""

    shares_before: list[float]
    shares: list[float]
    unusual: int
    rows: int
    too_many_unusual: bool
    moved_clusters: list[int]
    """Those whose share has drifted."""
    columns: list[str]
    """Those that have drifted, or else those that are likeliest to be behind the drift."""
    outskirts: Change | None = None
    """The rows in the clusters' outskirts, if they have grown, as new topics make them."""
    meeting: Change | None = None
    """The rows that meet the stored condition, if they have become much fewer."""

    @property
    def drifted(self) -> bool:
        """Whether the rows differ from the fitted ones in any way that matters."""
        of_rows = self.too_many_unusual or self.outskirts or self.meeting
        return bool(of_rows or self.moved_clusters or self.columns)


def find_drift(
    baseline: Baseline,
    clusters: Clusters,
    sizes: Counts,
    unusual: int,
    meeting: Change | None,
) -> Drift:
    """The drift of new rows, of which `clusters` may hold only a sample.

    The other arguments count all of them. `meeting` is what `fall_in_meeting` gave.
    """
    before, now = sum(baseline.sizes), int(sizes.sum())
    too_many = Change(baseline.unusual, before, unusual, now).rose(UNUSUAL_MATTERS)
    moved = [
        cluster
        for cluster, (was, is_now) in enumerate(zip(baseline.sizes, sizes.tolist(), strict=True))
        if Change(was, before, is_now, now).moved(len(sizes))
    ]
    outskirts = _grown_outskirts(baseline, clusters)
    columns = _drifted_columns(baseline, clusters.features)
    if (too_many or moved or outskirts) and not columns:
        columns = _likeliest_causes(clusters, baseline, by_unusual_rows=too_many)
    return Drift(
        shares_before=[size / before for size in baseline.sizes],
        shares=(sizes / max(now, 1)).tolist(),
        unusual=unusual,
        rows=now,
        too_many_unusual=too_many,
        moved_clusters=moved,
        columns=columns,
        outskirts=outskirts,
        meeting=meeting,
    )


def fall_in_meeting(baseline: Baseline, meeting: tuple[int, int]) -> Change | None:
    """The change in the rows that meet the condition, if their share fell far, or to a half."""
    if baseline.meeting is None:
        return None
    change = Change(*baseline.meeting, *meeting)
    return change if change.fell(min(MATTERS, change.share_before / 2)) else None


def _log_likelihood(count: int, rows: int) -> float:
    return sum(part * math.log(part / rows) for part in (count, rows - count) if part > 0)


def _grown_outskirts(baseline: Baseline, clusters: Clusters) -> Change | None:
    """In many dimensions all rows are about equally far, so no fence catches a new topic."""
    if baseline.outskirts is None:
        return None
    remoteness = clusters.distances.remoteness
    beyond = int(np.count_nonzero(remoteness > baseline.outskirts))
    change = Change(
        round(OUTSKIRTS * baseline.sample_size), baseline.sample_size, beyond, len(remoteness)
    )
    return change if change.rose(UNUSUAL_MATTERS) else None


def _drifted_columns(baseline: Baseline, features: Features) -> list[str]:
    rows = features.table_rows(sampled_points(features))
    comparisons = sum(len(each.counts) for each in baseline.columns)
    drifted = []
    for each, counts in zip(baseline.columns, baseline.counts(features.columns, rows), strict=True):
        outside, *others = (
            Change(was, baseline.sample_size, count, len(rows))
            for was, count in zip(each.counts, counts, strict=True)
        )
        has_new_values = outside.rose(UNUSUAL_MATTERS, comparisons)
        if has_new_values or any(other.moved(comparisons) for other in others):
            drifted.append(each.name)
    return drifted


def _likeliest_causes(
    clusters: Clusters, baseline: Baseline, *, by_unusual_rows: bool
) -> list[str]:
    """Where no column has drifted on its own: those in which the rows have moved most."""
    features, fit = clusters.features, clusters.fit
    if by_unusual_rows:
        far = np.flatnonzero(clusters.unusual)[:EXAMINED_ROWS]
        squares = np.square(features.points[far] - fit.centroids[fit.labels[far]]).sum(axis=0)
    else:
        then, now = (np.average(fit.centroids, 0, sizes) for sizes in (baseline.sizes, fit.sizes))
        squares = np.square(now - then)
    return features.space.heaviest_columns(squares)
