"""Quick, inexact moves on a sample. They only choose where the exact run starts."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from wine_tui.arrays import Centroids, Indices, Matrix, Values
from wine_tui.engine.kernels.blocks import (
    BLOCK_VALUES,
    SMALL_PRODUCT,
    chunks,
    distance_weights,
    squared_distances,
)
from wine_tui.engine.kernels.workers import SHARED_WORK
from wine_tui.engine.search.sample import Sample
from wine_tui.engine.search.seeding import draw

MOMENTUM = 0.7
LEAST_BLOCK = 1000


class Candidate(NamedTuple):
    """Centroids in a sample's coordinates, with their inertia and sizes if those are known."""

    centroids: Centroids
    inertia: float = np.inf
    sizes: Values | None = None


class ClusterCosts(NamedTuple):
    errors: Values
    """Each cluster's share of the inertia."""
    utilities: Values
    """What the inertia would rise by without each centroid."""


def row_work(k: int, columns: int) -> float:
    """One row's part in a rough step.

    Work is about a nanosecond a unit. It is counted from shapes, never timed, so that a slow
    machine finds the same answer.
    """
    return (k + 2) * (0.25 + 0.02 * columns)


def step_work(count: int, k: int, columns: int) -> float:
    return 20_000 + count * row_work(k, columns)


class SampleKMeans:
    """The moves, and the work that they have cost."""

    def __init__(self, sample: Sample, rng: np.random.Generator) -> None:
        self.sample = sample
        self.work = 0.0
        self._rng = rng
        self._dtype = sample.padded.dtype.type

    def seed(self, k: int) -> Candidate:
        """Greedy k-means++: of several rows drawn by squared distance, keep the most helpful."""
        sample = self.sample
        picked = list(draw(sample.weights, 1, self._rng))
        nearest = self._distances_from(np.array(picked))[0]
        while len(picked) < k:
            sample.rows.workers.check()
            wanted = min(len(picked) // 8 + 1, k - len(picked), 16)
            tried = draw(nearest * sample.weights, 3 * wanted + 3, self._rng)
            distances = self._distances_from(tried)
            rivals = distances[:, tried] < nearest[tried]
            np.minimum(distances, nearest, out=distances)
            kept: list[int] = []
            for trial in np.argsort(distances @ sample.weights, kind="stable"):
                if not kept or not rivals[kept, trial].any():  # else both serve one group
                    kept.append(trial)
                if len(kept) == wanted:
                    break
            nearest = distances[kept].min(axis=0)
            picked += list(tried[kept])
            self.work += step_work(sample.count, len(tried), sample.columns)
        centroids = sample.padded[:-2, picked].T.astype(np.float64)
        return Candidate(centroids, float(nearest @ sample.weights))

    def settling(self, candidate: Candidate, tolerance: float, most: int) -> Iterator[Candidate]:
        """Lloyd's steps with momentum, until one gains less than `tolerance`."""
        centroids = means = candidate.centroids
        inertia = np.inf
        for step in range(most):
            totals = self._summed(self._cluster_sums, centroids)
            sizes = totals[:, -2:-1]
            previous = means
            means = np.divide(totals[:, :-2], sizes, centroids.copy(), where=sizes > 0)
            shift = means - centroids
            measured = max(float(totals[:, -1].sum() - np.vdot(shift, shift * sizes)), 0)
            if measured > inertia:
                return
            gain, inertia = inertia - measured, measured
            yield Candidate(means, inertia, sizes[:, 0])
            if gain <= tolerance * inertia:
                return
            centroids = means + MOMENTUM * (means - previous) if step > 1 else means

    def settle(self, candidate: Candidate, tolerance: float, most: int) -> Candidate:
        for settled in self.settling(candidate, tolerance, most):
            candidate = settled
        return candidate

    def costs(self, candidate: Candidate) -> ClusterCosts:
        errors, utilities = self._summed(self._errors_and_utilities, candidate.centroids)
        return ClusterCosts(errors, utilities)

    def split(self, candidate: Candidate, errors: Values, count: int) -> Candidate:
        """Add a centroid right beside each of `count` clusters, the worse the likelier."""
        jitter = self._rng.uniform(0.5, 1, len(errors))
        worst = np.argsort(-errors * jitter, kind="stable")[:count]
        radius = np.sqrt(candidate.inertia / self.sample.rows.count / self.sample.columns)
        nudges = self._rng.standard_normal((count, self.sample.columns)) * radius * 0.05
        centroids = np.concatenate([candidate.centroids, candidate.centroids[worst] + nudges])
        centroids[worst] -= nudges
        return Candidate(centroids)

    def drop(self, candidate: Candidate, count: int) -> Candidate:
        """Take out the least useful centroids, but spare the nearest neighbour of each."""
        utilities = self.costs(candidate).utilities
        neighbours = squared_distances(candidate.centroids).argmin(axis=1)
        kept = np.ones(len(utilities), bool)
        for _ in range(count):
            dropped = np.flatnonzero(kept)[utilities[kept].argmin()]
            kept[dropped] = False
            utilities[neighbours[dropped]] = np.inf
        # Newcomers fill the free places, so every other centroid keeps its place and its colour.
        k = len(kept) - count
        centroids = candidate.centroids[:k].copy()
        centroids[~kept[:k]] = candidate.centroids[k:][kept[k:]]
        return Candidate(centroids)

    def _distances_from(self, places: Indices) -> Matrix:
        """Squared distances from the rows at `places` to the sample: len(places) × count."""
        padded = self.sample.padded
        distances = distance_weights(padded[:-2, places].T, self._dtype) @ padded
        return np.asarray(np.abs(distances, out=distances))

    def _cluster_sums(self, distances: Matrix, block: slice) -> Matrix:
        """For each cluster, its weighted rows' sum and number; in the last column, the inertia."""
        weights = self.sample.weights[block]
        least = distances.min(axis=0)
        np.copyto(distances, (distances == least).view(np.uint8))
        distances *= weights
        totals: Matrix = np.dot(distances, self.sample.padded[:, block].T)
        totals[:, -1] = np.dot(least, weights) / len(totals)
        return totals

    def _errors_and_utilities(self, distances: Matrix, block: slice) -> Matrix:
        """2 × K: this block's part in the two fields of `ClusterCosts`."""
        first = distances.min(axis=0)
        members = (distances == first).view(np.uint8)
        shares = members.astype(self._dtype)
        distances += shares * (np.finfo(self._dtype).max / 4)
        extra = distances.min(axis=0) - first
        extra *= members.sum(axis=0, dtype=np.uint8) == 1  # a tied centroid has no utility
        return np.asarray(np.dot(np.stack([first, extra]) * self.sample.weights[block], shares.T))

    def _summed(self, measure: Callable[[Matrix, slice], Matrix], centroids: Centroids) -> Matrix:
        """`measure` of each block of squared distances (K × rows), added up in order."""
        sample = self.sample
        k = len(centroids)
        weights = distance_weights(centroids, self._dtype)
        small = SMALL_PRODUCT // (k * len(sample.padded))
        cached = max(BLOCK_VALUES // k, LEAST_BLOCK)
        blocks = chunks(sample.count, min(small, cached) if small > LEAST_BLOCK else cached)
        work = step_work(sample.count, k, sample.columns)
        self.work += work

        def partial_sum(part: slice) -> Matrix:
            total: Matrix = np.zeros(1)
            for block in blocks[part]:
                sample.rows.workers.check()
                total = total + measure(weights @ sample.padded[:, block], block)
            return total

        pieces = 1 if work < SHARED_WORK else 4
        stretches = chunks(len(blocks), math.ceil(len(blocks) / pieces))
        return sum(sample.rows.workers.map(partial_sum, stretches), np.zeros(1))
