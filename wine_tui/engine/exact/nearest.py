"""The nearest centroid: found in float32, proved by an error bound, else settled in float64."""

import math
from typing import NamedTuple

import numpy as np

from wine_tui.arrays import Centroids, Indices, Labels, Mask, Matrix, Points, Values
from wine_tui.engine.kernels.blocks import (
    BLOCK_VALUES,
    argmin_by_column,
    chunks,
    distance_weights,
    gather,
    label_type,
    product,
)
from wine_tui.engine.kernels.rows import FARTHEST, PaddedRows
from wine_tui.engine.kernels.workers import SHARED_WORK, Workers

ROUNDING = 2.0**-24
UNDERFLOW = 1e-32
CHUNK_ROWS = 1 << 16
FEW_DISTANCES = 100_000
"""Below this, finding labels afresh is quicker than checking them and then finding a few."""
DISTANCES_AT_ONCE = 8 * BLOCK_VALUES
"""More than a core's cache holds, because fewer calls let the threads overlap better."""


class Ranking(NamedTuple):
    """How some rows compare with some candidate centroids."""

    labels: Labels
    runners_up: Labels
    row_margins: Values
    """For each row, about how much farther its runner-up is than its nearest."""
    candidate_margins: Values
    """For each candidate, a lower bound on that margin over all the rows that it does not win."""


class NearestCentroids:
    """Finds the nearest of one set of centroids, for any of the rows."""

    def __init__(self, rows: PaddedRows, centroids: Centroids) -> None:
        self._rows = rows
        self._centroids = centroids
        self._block = DISTANCES_AT_ONCE // len(centroids)
        shifted = rows.shifted(centroids)
        distant = None
        if np.abs(shifted).max() > FARTHEST:
            # Pulled in until float32 can square it, a centroid still gives lower bounds.
            reach = np.abs(shifted).max(axis=1)
            distant = reach > 2 * FARTHEST
            shifted[distant] *= 2 * FARTHEST / reach[distant, None]
        lengths = np.vecdot(shifted, shifted)
        # Rounding changes |c|² - 2x·c by under rate × (|c|² + 2|x||c|), and for any ratio r,
        # 2|x||c| ≤ r|x|² + |c|²/r. With that off the weights, a product is a lower bound.
        rate = (rows.columns + 8) * ROUNDING
        typical = float(lengths.sum()) / len(lengths) / (rows.typical_length or 1)
        ratio = min(max(typical**0.5, 1 / 16), 1)
        centroid_error = lengths * (rate * (1 + 1 / ratio) + 8 * ROUNDING) + UNDERFLOW
        row_error = rate * ratio + 8 * ROUNDING
        self._weights = distance_weights(shifted, np.float32)
        self._weights[:, -2] = lengths - centroid_error
        self._weights[:, -1] = -row_error
        self._centroid_slack = (2 * centroid_error).astype(np.float32)
        self._row_slack = np.float32(2 * row_error)
        self._length_ceiling = np.float32(1 + rate)
        if distant is not None:
            self._centroid_slack[distant] = np.inf

    def chunks(self, count: int) -> list[slice]:
        """How to share `count` rows among the threads."""
        k, columns = self._centroids.shape
        most = min(CHUNK_ROWS, 8 * self._rows.block, 4 * self._block)
        if count * (5 + k * (0.1 + 0.01 * columns)) > SHARED_WORK:
            most = min(most, math.ceil(count / 2))
        return chunks(count, most)

    def find(self, which: Indices | slice) -> tuple[Labels, Values]:
        """Each row's label, and a lower bound on how much farther its second centroid is."""
        padded = self._rows.padded(which)
        labels, upper_bounds, margins = self._rank(padded, None)
        unsure = _unproved(margins)
        for part in chunks(len(unsure), self._block // 8):
            places = unsure[part]
            possible = upper_bounds[places, None] >= padded[:, places].T @ self._weights.T
            labels[places] = self._decide_in_float64(_row_numbers(which, places), possible)
            margins[places] = 0
        return labels, margins

    def check(self, which: Indices | slice, labels: Labels) -> tuple[Indices, Labels, Values]:
        """The rows whose `labels` are wrong, their right labels, and every row's margin."""
        if len(labels) * len(self._centroids) < FEW_DISTANCES:
            right, margins = self.find(which)
            wrong = (right != labels).nonzero()[0]
            return _row_numbers(which, wrong), right[wrong], margins
        _, _, margins = self._rank(self._rows.padded(which), labels)
        unsure = _unproved(margins)
        if not len(unsure):
            return unsure, unsure, margins
        numbers = _row_numbers(which, unsure)
        right, margins[unsure] = self.find(numbers)
        wrong = right != labels[unsure]
        return numbers[wrong], right[wrong], margins

    def find_among(self, numbers: Indices, candidates: Indices) -> Ranking:
        """Compares the numbered rows with the `candidates`: centroid numbers, in rising order."""
        padded = self._rows.padded(numbers)
        everyone = len(candidates) == len(self._weights)
        weights = self._weights if everyone else self._weights.take(candidates, axis=0)
        excess = np.dot(padded.T, weights.T)  # rows × candidates; for now, lower bounds
        each_row = np.arange(len(numbers))
        winners = excess.argmin(axis=1)
        labels = candidates[winners]
        own = (
            excess[each_row, winners] + padded[-1] * self._row_slack + self._centroid_slack[labels]
        )
        excess -= own[:, None]
        excess[each_row, winners] = FARTHEST**2
        seconds = excess.argmin(axis=1)
        row_excess, candidate_excess = excess[each_row, seconds], excess.min(axis=0)
        unsure = _unproved(row_excess)
        if len(unsure):
            possible = np.zeros((len(unsure), len(self._weights)), bool)
            possible[:, candidates] = ~(excess[unsure] > 0)
            possible[np.arange(len(unsure)), labels[unsure]] = True
            labels[unsure] = self._decide_in_float64(numbers[unsure], possible)
            row_excess[unsure] = 0
            candidate_excess[possible[:, candidates].any(axis=0)] = 0
        squared = np.maximum(own + padded[-1] * self._length_ceiling, UNDERFLOW)
        return Ranking(
            labels,
            candidates[seconds],
            _margins(row_excess, squared),
            _margins(candidate_excess, squared.max()),  # the farthest row has the least
        )

    def _rank(self, padded: Matrix, known: Labels | None) -> tuple[Labels, Values, Values]:
        """For `padded`, (columns + 2) × rows: labels, upper bounds on their products, and margins.

        Labels that are `known` are taken as they are; a wrong one gets a negative margin.
        """
        count = padded.shape[1]
        labels = np.empty(count, np.intp) if known is None else known.astype(np.intp)
        own = np.empty(count, np.float32)
        other = np.empty(count, np.float32)
        for part in chunks(count, self._block):
            lower_bounds = product(self._weights, padded[:, part])
            size = part.stop - part.start
            if known is None:
                labels[part] = argmin_by_column(lower_bounds)[:size]
            places = labels[part] * lower_bounds.shape[1]
            places += np.arange(size)
            own[part] = gather(lower_bounds, places)
            lower_bounds.reshape(-1)[places] = np.inf
            np.minimum.reduce(lower_bounds[:, :size], axis=0, out=other[part])
        own += padded[-1] * self._row_slack
        own += gather(self._centroid_slack, labels)
        lengths = padded[-1] * self._length_ceiling
        with np.errstate(invalid="ignore"):
            return labels, own, np.sqrt(other + lengths) - np.sqrt(own + lengths)

    def _decide_in_float64(self, numbers: Indices, possible: Mask) -> Labels:
        """The nearest of each row's `possible` centroids (rows × K); a tie goes to the first."""
        row, centroid = np.nonzero(possible)
        distances = np.full(possible.shape, np.inf)
        for pairs in chunks(len(row), self._rows.block):
            self._rows.workers.check()
            differences = (
                self._rows.as_float64(numbers[row[pairs]]) - self._centroids[centroid[pairs]]
            )
            distances[row[pairs], centroid[pairs]] = np.square(differences, out=differences).sum(
                axis=1
            )
        return np.asarray(distances.argmin(axis=1))


def _margins(excess: Values, squared: Values) -> Values:
    """√(squared + excess) - √squared, in a form that does not cancel."""
    return np.asarray(excess / (np.sqrt(squared + excess) + np.sqrt(squared)))


def _unproved(margins: Values) -> Indices:
    return (~(margins > 0)).nonzero()[0]  # NaN proves nothing either


def _row_numbers(which: Indices | slice, places: Indices) -> Indices:
    """The rows at these places of a selection."""
    if isinstance(which, slice):
        return np.asarray(places + which.start)
    return np.asarray(which[places])


def assign(points: Points, centroids: Centroids, workers: Workers) -> Labels:
    """The exact nearest centroid of every point."""
    return nearest_labels(PaddedRows(points, workers), centroids)


def nearest_labels(rows: PaddedRows, centroids: Centroids) -> Labels:
    """The exact nearest centroid of every row, for rows that are padded already."""
    nearest = NearestCentroids(rows, centroids)
    labels = np.empty(rows.count, label_type(len(centroids)))

    def label(part: slice) -> None:
        labels[part] = nearest.find(part)[0]

    rows.workers.map(label, nearest.chunks(rows.count))
    return labels
