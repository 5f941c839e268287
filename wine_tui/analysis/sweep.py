"""Choosing K: cluster a sample at each K, and score the results."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wine_tui.analysis.sampling import random_rows
from wine_tui.analysis.silhouette import Silhouettes, mean_silhouette
from wine_tui.analysis.structure import QUICK_ITERATIONS, are_clear, outlying, quick_fit
from wine_tui.arrays import Array
from wine_tui.engine.exact.lloyd import Clustering, lloyd
from wine_tui.engine.kernels.blocks import take_rows
from wine_tui.engine.kernels.checks import check_k
from wine_tui.engine.kernels.distinct import count_distinct
from wine_tui.engine.kernels.rows import Rows
from wine_tui.engine.kernels.workers import Workers

FIRST_TOP, LAST_TOP = 20, 200
NEAR_TOP = 0.75
PROMISING = 0.25
"""Below this silhouette, a best K near the top is chance and no reason to go on."""
MOST_STEPS = 30
FIT_ROWS = 10_000
SCORED_ROWS = 1500
"""For the silhouette; it grows to 30 rows a cluster, up to 3,000, or 6,000 above K=200."""


class KRange(NamedTuple):
    low: int = 2
    high: int | None = None
    """None to go further while the best K is near the top."""


@dataclass(frozen=True, eq=False)
class Score:
    k: int
    inertia: float
    """From a sample, scaled up to all rows."""
    silhouette: float | None
    merit: float | None
    """The silhouette without clusters that are a few outliers."""
    centroids: Array


@dataclass(frozen=True, eq=False)
class Sweep:
    scores: tuple[Score, ...]
    top: int
    sampled: int | None
    """The rows that each K was fitted on; None for all."""
    clear: bool | None = None
    """None until the sweep is done."""
    at_top: bool = False

    @property
    def best(self) -> Score:
        scored = [score for score in self.scores if score.merit is not None]
        return max(scored, key=lambda score: round(score.merit or 0, 3), default=self.scores[0])

    def reason(self) -> str:
        best = self.best
        if best.merit is None:
            return f"No clear clusters: there is too little to compare, so K={best.k}."
        score = f"silhouette {best.merit:.2f}"
        if best.merit != best.silhouette:
            score += ", outliers aside"
        top = ", but it is the top of the range: try a wider -k LOW..HIGH" if self.at_top else ""
        if not self.clear:
            return f"No clear clusters; the best split is K={best.k} ({score}){top}."
        return f"K={best.k} sets the clusters furthest apart ({score}){top}."


def sweep(points: Array, asked: KRange, seed: int, workers: Workers) -> Iterator[Sweep]:
    """Yields after each K. The last value has its verdict."""
    low = asked.low if asked.high else min(asked.low, count_distinct(points, asked.low))
    check_k(points, low)
    fits = _SampleFits(points, low, asked.high or LAST_TOP, seed, workers)
    top = max(min(asked.high or FIRST_TOP, fits.most), low)
    pending = _spaced(low, top)
    while pending:
        fits.reach(top)
        for k in pending:
            fits.add(k)
            yield (state := Sweep(fits.scores(), top, fits.sampled))
        best = state.best
        promising = best.k >= NEAR_TOP * top and (best.merit or 0) > PROMISING
        if promising and asked.high is None and top < fits.most:
            top, start = min(top * 3 // 2, fits.most), top + 1
            pending = _spaced(start, top)
        else:
            pending = _between(best.k, [score.k for score in state.scores])
    at_top = best.k == top > low and top < fits.possible
    yield Sweep(state.scores, top, fits.sampled, fits.is_clear(best), at_top)


def _spaced(low: int, high: int) -> list[int]:
    if high - low < MOST_STEPS:
        return list(range(low, high + 1))
    return sorted({round(k) for k in np.geomspace(low, high, MOST_STEPS).tolist()})


def _between(best: int, tried: list[int]) -> list[int]:
    """Where steps were coarse, the halfway points on both sides of the best."""
    return [(a + b) // 2 for a, b in pairwise(tried) if best in (a, b) and b - a > 1]


class _Fit(NamedTuple):
    labels: Array
    score: Score


class _SampleFits:
    """The clusterings of one sample, by K."""

    def __init__(self, points: Array, low: int, high: int, seed: int, workers: Workers) -> None:
        numbers = random_rows(points.shape, max(FIT_ROWS, 20 * high), seed, least=2 * high)
        sample = take_rows(points, numbers)
        if count_distinct(sample, max(low, 2)) < max(low, 2):  # the rows that differ are rare
            sample = np.asarray(points, np.float64)
        self._rows = Rows(sample, workers)
        self._rows.keep_copy()
        self._seed = seed
        self._share = len(sample) / len(points)
        self._fits: dict[int, _Fit] = {}
        self._scored = 0
        self._silhouettes: Silhouettes
        self.sampled = len(sample) if len(sample) < len(points) else None
        self.possible = min(count_distinct(sample, high + 1), len(sample) - 1)
        self.most = min(self.possible, high)

    def scores(self) -> tuple[Score, ...]:
        return tuple(self._fits[k].score for k in sorted(self._fits))

    def reach(self, top: int) -> None:
        """Grow the silhouette's sample. Scores compare only on the same rows, so all are redone."""
        size = min(max(30 * top, SCORED_ROWS), 3000 if top <= LAST_TOP else 6000, self._rows.count)
        if size > self._scored:
            self._scored = size
            self._silhouettes = Silhouettes(self._rows.points[:size], self._rows.workers)
            for labels, score in list(self._fits.values()):
                self._record(score.centroids, labels, score.inertia)

    def add(self, k: int) -> None:
        step = quick_fit(self._rows, k, self._seed, quick=self._rows.count > SCORED_ROWS)
        assert step.labels is not None and step.inertia is not None
        self._record(step.centroids, step.labels, step.inertia / self._share)
        for smaller, larger in pairwise(sorted(self._fits)):
            if self._fits[larger].score.inertia > self._fits[smaller].score.inertia:
                self._grow(smaller, larger)

    def is_clear(self, best: Score) -> bool:
        if best.merit is None:
            return False
        centroids, labels = best.centroids, self._fits[best.k].labels
        real = ~outlying(np.bincount(labels, minlength=best.k))
        inside = real[labels]
        renumbered = (np.cumsum(real) - 1)[labels[inside]]
        points, workers = self._rows.points[inside], self._rows.workers
        return are_clear(points, renumbered, centroids[real], best.merit, self._seed, workers)

    def _grow(self, smaller: int, larger: int) -> None:
        """Starting from a smaller K's centroids can only do better, so the elbow never rises."""
        centroids = self._fits[smaller].score.centroids
        spare = np.repeat(centroids[:1], larger - smaller, axis=0)  # empty, so they go to far rows
        clustering = Clustering(self._rows, np.concatenate([centroids, spare]))
        deque(lloyd(clustering, QUICK_ITERATIONS), maxlen=0)
        inertia = clustering.sums.inertia(clustering.centroids)
        self._record(clustering.centroids, clustering.labels, inertia / self._share)

    def _record(self, centroids: Array, labels: Array, inertia: float) -> None:
        k = len(centroids)
        scored = labels[: self._scored]
        distances = self._silhouettes.mean_distances(scored, k)
        silhouette = merit = mean_silhouette(distances, scored)
        if (few := outlying(np.bincount(labels, minlength=k))).any():
            distances[:, few] = np.inf
            merit = mean_silhouette(distances[~few[scored]], scored[~few[scored]])
        score = Score(k, inertia, silhouette, merit, centroids)
        self._fits[k] = _Fit(labels, score)
