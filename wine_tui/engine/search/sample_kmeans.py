"""Quick, inexact moves on a sample. They only choose where the exact run starts."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from wine_tui.arrays import Centroids, Indices, Labels, Matrix, Values
from wine_tui.engine.kernels.blocks import (
    BLOCK_VALUES,
    DEEP_PRODUCT,
    SMALL_PRODUCT,
    chunks,
    distance_weights,
    label_type,
    squared_distances,
    sums_by_label,
)
from wine_tui.engine.kernels.workers import SHARED_WORK
from wine_tui.engine.search.sample import Candidate, Means, Sample
from wine_tui.engine.search.seeding import weighted_choice

SAMPLE_MOMENTUM = 0.7
LEAST_BLOCK = 1000
LEAST_WIDE_BLOCK = 200
SORTING_CLUSTERS, SORTING_COLUMNS = 48, 64
"""From both of these, sorting the rows by label is a cheaper way to sum them than a product."""
LABELLED_ROWS = 512


class ClusterCosts(NamedTuple):
    """What each cluster costs, and what its centroid saves."""

    errors: Values
    """Each cluster's share of the inertia."""
    utilities: Values
    """What the inertia would rise by without each centroid."""


def row_work(k: int, columns: int) -> float:
    """What one row costs in a step on a sample, in rough units that budgets are set in.

    Work is about a nanosecond a unit. It is counted from shapes, never timed, so that a slow
    machine finds the same answer.
    """
    return (k + 2) * (0.25 + 0.02 * columns)


def step_work(count: int, k: int, columns: int) -> float:
    """The work of one step on `count` rows, in the units of `row_work`."""
    return 20_000 + count * row_work(k, columns)


def _block_rows(k: int, columns: int) -> int:
    """Rows in a block: few enough for the cache and, if not too few, for a small product."""
    small = SMALL_PRODUCT // (k * (columns + 2))
    cached = max(BLOCK_VALUES // k, LEAST_BLOCK)
    least = LEAST_WIDE_BLOCK if columns >= SORTING_COLUMNS else LEAST_BLOCK
    return min(small, cached) if small > least else cached


class SampleKMeans:
    """The moves of k-means on a weighted sample, with a count of the work they have cost."""

    def __init__(self, sample: Sample, rng: np.random.Generator) -> None:
        self.sample = sample
        self.work = 0.0
        self._rng = rng
        self._dtype = sample.padded.dtype.type

    def seed(self, k: int) -> Candidate:
        """Greedy k-means++: of several rows sampled by squared distance, keep the most helpful."""
        sample = self.sample
        picked = list(weighted_choice(sample.weights, 1, self._rng))
        nearest = self._distances_from(np.array(picked))[0]
        while len(picked) < k:
            sample.rows.workers.check()
            wanted = min(len(picked) // 8 + 1, k - len(picked), 16)
            tried = weighted_choice(nearest * sample.weights, 3 * wanted + 3, self._rng)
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
        centroids = sample.vectors(np.array(picked))
        return Candidate(centroids, float(nearest @ sample.weights))

    def lloyd_step(self, centroids: Centroids) -> Means:
        """The mean of the rows nearest to each centroid. A centroid with none stays."""
        if len(centroids) >= SORTING_CLUSTERS and self.sample.columns >= SORTING_COLUMNS:
            totals = self._sums_by_sorting(centroids)
        else:
            totals = self._summed(self._cluster_sums, centroids)
        sizes = totals[:, -2:-1]
        means = np.divide(totals[:, :-2], sizes, centroids.copy(), where=sizes > 0)
        shift = means - centroids
        inertia = max(float(totals[:, -1].sum() - np.vdot(shift, shift * sizes)), 0)
        return Means(means, inertia, sizes[:, 0])

    def nearest(self, centroids: Centroids) -> tuple[Labels, Values]:
        """Each of the sample's rows' nearest centroid, and its squared distance from it."""
        self.work += step_work(self.sample.count, len(centroids), self.sample.columns)
        return self._nearest(centroids, self.sample.count, lambda part: self.sample.padded[:, part])

    def label_all_rows(self, centroids: Centroids) -> Labels:
        """The nearest centroid, along the sample's axes, of every row of the data."""
        sample = self.sample

        def padded(part: slice) -> Matrix:
            # A row's own squared length is the same for every centroid, so any value will do.
            block = np.ones((part.stop - part.start, sample.columns + 2), self._dtype)
            block[:, :-2] = sample.onto_axes(sample.rows.padded(part)[:-2].T)
            return block.T

        return self._nearest(centroids, sample.rows.count, padded)[0]

    def settling(self, candidate: Candidate, tolerance: float, most: int) -> Iterator[Candidate]:
        """Lloyd's steps with momentum, until one gains less than `tolerance`."""
        centroids = means = candidate.centroids
        inertia = np.inf
        for step in range(most):
            previous = means
            means, measured, sizes = self.lloyd_step(centroids)
            if measured > inertia:
                return
            gain, inertia = inertia - measured, measured
            yield Candidate(means, inertia, sizes)
            if gain <= tolerance * inertia:
                return
            centroids = means + SAMPLE_MOMENTUM * (means - previous) if step > 1 else means

    def settle(self, candidate: Candidate, tolerance: float, most: int) -> Candidate:
        """Takes Lloyd's steps until they gain little, and returns the last candidate."""
        for settled in self.settling(candidate, tolerance, most):
            candidate = settled
        return candidate

    def costs(self, candidate: Candidate) -> ClusterCosts:
        """The error and the utility of each of the candidate's clusters."""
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

    def _nearest(
        self, centroids: Centroids, count: int, padded: Callable[[slice], Matrix]
    ) -> tuple[Labels, Values]:
        weights = np.ascontiguousarray(distance_weights(centroids, self._dtype).T)
        labels = np.empty(count, label_type(len(centroids)))
        least = np.empty(count, self._dtype)

        def measure(part: slice) -> None:
            distances = padded(part).T @ weights
            nearest = distances.argmin(axis=1)
            labels[part] = nearest
            least[part] = distances[np.arange(len(nearest)), nearest]

        self.sample.rows.workers.map(measure, chunks(count, LABELLED_ROWS))
        return labels, np.abs(least)

    def _sums_by_sorting(self, centroids: Centroids) -> Matrix:
        """The totals of `_cluster_sums`, over the whole sample."""
        sample = self.sample
        labels, distances = self.nearest(centroids)
        order = labels.argsort(kind="stable")

        def sum_block(block: slice) -> tuple[Labels, Matrix]:
            places = order[block]
            values = sample.padded.T.take(places, axis=0)
            values[:, -1] = distances[places]
            return sums_by_label(values, labels[places], sample.weights[places])

        totals = np.zeros((len(centroids), sample.columns + 2))
        for present, sums in sample.rows.workers.map(
            sum_block, chunks(sample.count, LABELLED_ROWS)
        ):
            totals[present] += sums
        return totals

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
        if SORTING_COLUMNS <= sample.columns <= DEEP_PRODUCT:
            weights = np.asfortranarray(weights)  # as in `product`
        blocks = chunks(sample.count, _block_rows(k, sample.columns))
        work = step_work(sample.count, k, sample.columns)
        self.work += work

        def partial_sum(part: slice) -> Matrix:
            total: Matrix = np.zeros(1)
            for block in blocks[part]:
                sample.rows.workers.check()
                total = total + measure(weights @ sample.padded[:, block], block)
            return total

        pieces = 1 if work < SHARED_WORK else 4
        portions = chunks(len(blocks), math.ceil(len(blocks) / pieces))
        return sum(sample.rows.workers.map(partial_sum, portions), np.zeros(1))
