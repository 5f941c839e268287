"""Choosing K: cluster a sample at each K, and score the results. docs/choosing-k.md explains it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wine_tui.analysis import structure
from wine_tui.analysis.sampling import random_rows
from wine_tui.analysis.silhouette import Silhouettes, mean_silhouette
from wine_tui.arrays import Centroids, Indices, Labels, Mask, Points
from wine_tui.engine import (
    Fit,
    Workers,
    assign,
    check_k,
    count_distinct,
    fit,
    quick_fit,
    squared_distances_to_own,
    take_rows,
)
from wine_tui.features.features import Features

FIRST_TOP, LAST_TOP = 20, 200
USABLE_TOP = 8
NEAR_TOP = 0.75
PROMISING = 0.2
"""Below this separation, a best K near the top is chance and no reason to go on."""
MOST_STEPS = 30
FIT_ROWS = 5000
SCORED_ROWS = 1200
"""For the silhouette; it grows to 30 rows a cluster, up to 3,000, or 6,000 above K=200."""
ROWS_PER_CLUSTER = 5
STABLE = 0.75
OTHER_K = 2


class KRange(NamedTuple):
    low: int = 2
    high: int | None = None
    """None to go further while the best K is near the top."""


class Verdict(Enum):
    CLEAR = auto()
    NO_GAPS = auto()
    UNSTABLE = auto()
    TOO_FEW_ROWS = auto()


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
    stability: float | None = None
    """Measured only where it could change the choice."""

    @property
    def merit(self) -> float:
        return round(self.separation * (self.stability or 0), 3)


@dataclass(frozen=True, eq=False, kw_only=True)
class Sweep:
    """The scores so far."""

    scores: tuple[Score, ...]
    top: int
    sampled: int | None
    """The rows that each K was fitted on; None for all."""
    best: Score


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Sweep):
    """A finished sweep."""

    verdict: Verdict
    other_k: tuple[int, ...]
    at_top: bool

    @property
    def clear(self) -> bool:
        return self.verdict is Verdict.CLEAR


def choose_k(
    features: Features,
    asked: KRange,
    workers: Workers,
    report: Callable[[Sweep], None] = lambda _: None,
) -> Choice:
    """It takes no seed: which K suits the data should not depend on where a later fit starts."""
    points = features.points
    low = asked.low if asked.high else min(asked.low, count_distinct(points, asked.low))
    check_k(points, low)
    fits = _SampleFits(features, low, asked.high or LAST_TOP, workers)
    top = max(min(asked.high or FIRST_TOP, fits.possible if asked.high else fits.supported), low)
    pending = _spaced(low, top)
    while pending:
        fits.reach(top)
        for k in pending:
            fits.add(k)
            report(fits.so_far(top))
        if asked.high is None and top < min(fits.supported, LAST_TOP) and fits.promise_more(top):
            start, top = top + 1, min(top * 3 // 2, fits.supported, LAST_TOP)
            pending = _spaced(start, top)
        else:
            pending = _between(fits.so_far(top).best.k, [score.k for score in fits.scores()])

    best, verdict = _chosen(fits, low)
    other_k = _other_k(fits, best, verdict)
    return Choice(
        scores=fits.scores(),
        top=top,
        sampled=fits.sampled,
        best=fits.score(best),
        verdict=verdict,
        other_k=other_k,
        at_top=verdict is Verdict.CLEAR and low < best == top < fits.supported,
    )


def _chosen(fits: "_SampleFits", low: int) -> tuple[int, Verdict]:
    supported = [each.k for each in fits.scores() if each.k <= max(fits.supported, low)]
    best = fits.most_merit(supported)
    if fits.score(best).silhouette is None:
        return best, Verdict.TOO_FEW_ROWS
    # Groups with a gap on every side are real, whether the scores stop above them or cut them up.
    plain = next((k for k in reversed(supported) if fits.is_plain(k)), best)
    if plain < best and fits.score(plain).separation < 0.75 * fits.score(best).separation:
        plain = best  # one group against all the rest is true, but hides too much
    for k in dict.fromkeys((max(plain, best), best, plain)):
        if fits.is_clear(k):
            return k, Verdict.CLEAR
    best = fits.most_merit([k for k in supported if k <= max(fits.usable, low)])
    if fits.is_clear(best):
        return best, Verdict.CLEAR
    if len(fits.points) < 4 * ROWS_PER_CLUSTER:
        return best, Verdict.TOO_FEW_ROWS
    return best, Verdict.NO_GAPS if fits.stability(best) >= STABLE else Verdict.UNSTABLE


def _other_k(fits: "_SampleFits", best: int, verdict: Verdict) -> tuple[int, ...]:
    """Other peaks of the separation that are stable, and nearly as good."""
    scores = fits.scores()
    heights = [-1, *(each.separation for each in scores), -1]
    most = fits.supported if verdict is Verdict.CLEAR else fits.usable
    least = 0.7 * fits.score(best).separation
    peaks = [
        each
        for each, before, after in zip(scores, heights, heights[2:], strict=False)
        if each.k != best and each.k <= most and each.separation >= max(before, after, least)
    ]
    peaks.sort(key=lambda each: -each.separation)
    stable = [each.k for each in peaks[: OTHER_K + 1] if fits.stability(each.k) >= STABLE]
    if verdict is Verdict.CLEAR:
        stable = [k for k in stable if fits.is_clear(k)]
    return tuple(sorted(stable[:OTHER_K]))


def _worth(are_outliers: Mask) -> float:
    """Two halves of anything score well, and a cluster spent on a few outliers is a small loss."""
    return float((1 - 1 / np.count_nonzero(~are_outliers)) * 0.95 ** are_outliers.sum())


def _spaced(low: int, high: int) -> list[int]:
    if high - low < MOST_STEPS:
        return list(range(low, high + 1))
    return sorted({round(k) for k in np.geomspace(low, high, MOST_STEPS).tolist()})


def _between(best: int, tried: list[int]) -> list[int]:
    """Where steps were coarse, the halfway points on both sides of the best."""
    return [(a + b) // 2 for a, b in pairwise(tried) if best in (a, b) and b - a > 1]


def _without_copies(points: Points) -> Indices:
    """Where most rows of measurements repeat, as after a join, each is evidence only once."""
    sums = points @ np.sqrt(np.arange(2, points.shape[1] + 2, dtype=points.dtype))
    _, firsts, counts = np.unique(sums, return_index=True, return_counts=True)
    if len(firsts) < 4 * ROWS_PER_CLUSTER or np.median(counts) < 2:
        return np.arange(len(points))
    telling = sum(len(np.unique(values)) > 0.9 * len(firsts) for values in points[firsts].T)
    return np.sort(firsts) if telling > 1 else np.arange(len(points))


class _SampleFits:
    """The clusterings of one sample, by K, and the tests of them."""

    def __init__(self, features: Features, low: int, high: int, workers: Workers) -> None:
        everything = features.points
        rows = random_rows(everything.shape, max(FIT_ROWS, 20 * high), seed=0, least=2 * high)
        if count_distinct(take_rows(everything, rows), max(low, 2)) < max(low, 2):
            rows = np.arange(len(everything))  # the rows that differ are rare
        self.sampled = len(rows) if len(rows) < len(everything) else None
        rows = rows[_without_copies(take_rows(everything, rows))]
        self.points = take_rows(everything, rows)
        self._blurred = features.blurred(rows, np.random.default_rng(0))
        self._borrowed = features.have_gaps(rows)
        self._workers = workers
        self._share = len(rows) / len(everything)
        self._scores: dict[int, Score] = {}
        self._labels: dict[int, Labels] = {}
        self._valleys: dict[int, structure.Valleys] = {}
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
        return Sweep(scores=self.scores(), top=top, sampled=self.sampled, best=best)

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
            counts = structure.refits(self.points, self._labels[k], k, self._workers)
            measured = structure.stability(counts)
        self._scores[k] = replace(score, stability=measured)
        return measured

    def is_plain(self, k: int) -> bool:
        """Whether every cluster is a group of its own, with a gap to its neighbours."""
        centroids = self._scores[k].centroids
        labels = assign(self._blurred, centroids, self._workers)
        if structure.outlying(np.bincount(labels, minlength=k)).any():
            return False
        if not structure.valleys(self._blurred, labels, centroids).are_all_deep:
            return False
        return self.stability(k) >= STABLE and self._held_out(k).are_mostly_deep

    def is_clear(self, k: int) -> bool:
        """Many small clusters can have gaps on average, and yet differ from fit to fit."""
        return (k <= USABLE_TOP or self.stability(k) >= STABLE) and self._held_out(k).are_deep

    def _held_out(self, k: int) -> structure.Valleys:
        if k not in self._valleys:
            self._valleys[k] = structure.held_out_valleys(self._blurred, k, self._workers)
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
        k = len(centroids)
        scored = labels[: self._scored]
        silhouette = mean_silhouette(self._silhouettes.mean_distances(scored, k), scored)
        moved = labels.copy()
        if self._borrowed.any():
            moved[self._borrowed] = assign(self._blurred[self._borrowed], centroids, self._workers)
        scored, few = moved[: self._scored], structure.outlying(np.bincount(moved, minlength=k))
        distances = self._blurred_silhouettes.mean_distances(scored, k)
        distances[:, few] = np.inf
        blurred = mean_silhouette(distances[~few[scored]], scored[~few[scored]])
        self._labels[k] = labels
        self._scores[k] = Score(
            k=k,
            inertia=inertia,
            silhouette=silhouette,
            separation=-1 if blurred is None else blurred * _worth(few),
            centroids=centroids,
        )
