"""The clusterings of one sample at many K, with their scores."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from wine_tui.arrays import Centroids, Indices, Labels, Mask, Points
from wine_tui.engine import (
    Fit,
    Workers,
    assign,
    count_distinct,
    fit,
    quick_fit,
    squared_distances_to_own,
    take_rows,
)
from wine_tui.features.features import Features
from wine_tui.sampling import random_rows
from wine_tui.structure import evidence
from wine_tui.structure.silhouette import Silhouettes, mean_silhouette

LAST_TOP = 200
USABLE_TOP = 8
NEAR_TOP = 0.75
PROMISING = 0.2
"""Below this separation, a best K near the top is chance and no reason to go on."""
FIT_ROWS = 5000
SCORED_ROWS = 1200
"""For the silhouette; it grows to 30 rows a cluster, up to 3,000, or 6,000 above K=200."""
ROWS_PER_CLUSTER = 5
STABLE = 0.75
ENOUGH_ROWS = 20


@dataclass(frozen=True, eq=False, kw_only=True)
class Score:
    k: int
    inertia: float
    """From a sample, scaled up to all rows."""
    silhouette: float | None
    separation: float
    """What K is chosen by: the silhouette of the blurred rows, without clusters that are a few
    outliers, times `_worth`. -1 where there is none."""
    centroids: Centroids
    labels: Labels
    """Of the sweep's `rows`. Clusters are numbered from the largest."""
    stability: float | None = None
    """Measured only where it could change the choice."""

    @property
    def merit(self) -> float:
        return round(self.separation * (self.stability or 0), 3)


@dataclass(frozen=True, eq=False, kw_only=True)
class Sweep:
    """The scores so far."""

    scores: tuple[Score, ...]
    rows: Indices
    """The points that each K was fitted on."""
    top: int
    sampled: int | None
    """The rows that each K was fitted on; None for all."""
    best: Score


class SampleFits:
    """The clusterings of one sample, by K, and the tests of them."""

    def __init__(self, features: Features, low: int, high: int, workers: Workers) -> None:
        everything = features.points
        rows = random_rows(everything.shape, max(FIT_ROWS, 20 * high), seed=0, least=2 * high)
        if count_distinct(take_rows(everything, rows), max(low, 2)) < max(low, 2):
            rows = np.arange(len(everything))  # the rows that differ are rare
        self.sampled = len(rows) if len(rows) < len(everything) else None
        rows = rows[_without_copies(take_rows(everything, rows))]
        self.rows = rows
        self.points = take_rows(everything, rows)
        self._blurred = features.blurred(rows, np.random.default_rng(0))
        self._borrowed = features.have_gaps(rows)
        self._workers = workers
        self._share = len(rows) / len(everything)
        self._scores: dict[int, Score] = {}
        self._labels: dict[int, Labels] = {}
        self._valleys: dict[int, evidence.Valleys] = {}
        self._scored = 0
        self.possible = min(count_distinct(self.points, high + 1), len(rows) - 1)
        by_rows = max(len(rows) // ROWS_PER_CLUSTER, min(len(rows) // 3, 3))
        self.supported = min(self.possible, by_rows)
        self.usable = min(self.supported, USABLE_TOP, max(by_rows // 2, 3))
        """The most clusters to suggest where none are clear."""

    def scores(self) -> tuple[Score, ...]:
        return tuple(self._scores[k] for k in sorted(self._scores))

    def score(self, k: int) -> Score:
        return self._scores[k]

    def so_far(self, top: int) -> Sweep:
        best = max(self.scores(), key=lambda score: round(score.separation, 3))
        return Sweep(scores=self.scores(), rows=self.rows, top=top, sampled=self.sampled, best=best)

    def reach(self, top: int) -> None:
        """Grow the silhouette's sample. Scores compare only on the same rows, so all are redone."""
        most = 3000 if top <= LAST_TOP else 6000
        size = min(max(30 * top, SCORED_ROWS), most, len(self.points))
        if size > self._scored:
            self._scored = size
            self._silhouettes = Silhouettes(self.points[:size])
            self._blurred_silhouettes = Silhouettes(self._blurred[:size])
            for score in self.scores():
                self._record(score.centroids, self._labels[score.k], score.inertia)

    def add(self, k: int) -> None:
        self._keep(quick_fit(self.points, k, self._workers))
        for smaller, larger in pairwise(self.scores()):
            if self._scores[larger.k].inertia > self._scores[smaller.k].inertia:
                self._grow(smaller.k, larger.k)

    def promise_more(self, top: int) -> bool:
        """Whether the silhouette of the blurred rows is at its best near the top, and high."""
        best = max(self.scores(), key=lambda score: score.separation / (1 - 1 / max(score.k, 2)))
        return best.k >= NEAR_TOP * top and best.separation > PROMISING

    def most_merit(self, ks: list[int]) -> int:
        """Merit is at most the separation, so most K need no test of their stability."""
        best = None
        for k in sorted(ks, key=lambda k: -round(self._scores[k].separation, 3)):
            if best is not None and self._scores[k].separation <= self._scores[best].merit:
                break
            self.stability(k)
            if best is None or self._scores[k].merit > self._scores[best].merit:
                best = k
        return ks[0] if best is None else best

    def stability(self, k: int) -> float:
        score = self._scores[k]
        if score.stability is not None:
            return score.stability
        measured = 0.0
        if score.silhouette is not None:
            counts = evidence.refits(self.points, self._labels[k], k, self._workers)
            measured = evidence.stability(counts)
        self._scores[k] = replace(score, stability=measured)
        return measured

    def is_plain(self, k: int) -> bool:
        """Whether every cluster is a group of its own, with a gap to its neighbours."""
        centroids = self._scores[k].centroids
        labels = assign(self._blurred, centroids, self._workers)
        if evidence.outlying(np.bincount(labels, minlength=k)).any():
            return False
        if not evidence.valleys(self._blurred, labels, centroids).are_all_deep:
            return False
        return self.stability(k) >= STABLE and self._held_out(k).are_mostly_deep

    def is_clear(self, k: int) -> bool:
        """Many small clusters can have gaps on average, and yet differ from fit to fit."""
        return (k <= USABLE_TOP or self.stability(k) >= STABLE) and self._held_out(k).are_deep

    def _held_out(self, k: int) -> evidence.Valleys:
        if k not in self._valleys:
            self._valleys[k] = evidence.held_out_valleys(self._blurred, k, self._workers)
        return self._valleys[k]

    def _grow(self, smaller: int, larger: int) -> None:
        """Search properly; and start from the smaller K too, so that the elbow never rises."""
        centroids = self._scores[smaller].centroids
        distances = squared_distances_to_own(
            self.points, centroids, self._labels[smaller], self._workers
        )
        spare = self.points[np.argsort(-distances)[: larger - smaller]]
        searched = fit(self.points, larger, self._workers)
        grown = fit(self.points, larger, self._workers, init=np.vstack([centroids, spare]))
        self._keep(searched if searched.inertia < grown.inertia else grown)

    def _keep(self, found: Fit) -> None:
        self._record(found.centroids, found.labels, found.inertia / self._share)

    def _record(self, centroids: Centroids, labels: Labels, inertia: float) -> None:
        k, scored = len(centroids), labels[: self._scored]
        self._labels[k] = labels
        self._scores[k] = Score(
            k=k,
            inertia=inertia,
            silhouette=mean_silhouette(self._silhouettes.mean_distances(scored, k), scored),
            separation=self._separation(centroids, labels),
            centroids=centroids,
            labels=labels,
        )

    def _separation(self, centroids: Centroids, labels: Labels) -> float:
        k, labels = len(centroids), labels.copy()
        if self._borrowed.any():  # a borrowed value can move its row to another cluster
            labels[self._borrowed] = assign(self._blurred[self._borrowed], centroids, self._workers)
        are_outliers = evidence.outlying(np.bincount(labels, minlength=k))
        scored = labels[: self._scored]
        distances = self._blurred_silhouettes.mean_distances(scored, k)
        distances[:, are_outliers] = np.inf
        counted = ~are_outliers[scored]
        silhouette = mean_silhouette(distances[counted], scored[counted])
        return -1 if silhouette is None else silhouette * _worth(are_outliers)


def _worth(are_outliers: Mask) -> float:
    """Two halves of anything score well, and a cluster spent on a few outliers is a small loss."""
    return float((1 - 1 / np.count_nonzero(~are_outliers)) * 0.95 ** are_outliers.sum())


def _without_copies(points: Points) -> Indices:
    """Where most rows of measurements repeat, as after a join, each is evidence only once."""
    # Equal rows have equal sums, and with these weights other rows hardly ever do.
    sums = points @ np.sqrt(np.arange(2, points.shape[1] + 2, dtype=points.dtype))
    _, firsts, counts = np.unique(sums, return_index=True, return_counts=True)
    if len(firsts) < ENOUGH_ROWS or np.median(counts) < 2:
        return np.arange(len(points))
    # Discrete columns repeat by nature; a measurement has a new value in almost every row.
    measurements = sum(len(np.unique(values)) > 0.9 * len(firsts) for values in points[firsts].T)
    return np.sort(firsts) if measurements > 1 else np.arange(len(points))
