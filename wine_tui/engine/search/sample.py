"""Weighted samples that stand in for all rows while `auto` searches."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from wine_tui.arrays import Centroids, Indices, Matrix, Values
from wine_tui.engine.kernels.blocks import chunks, squared_lengths
from wine_tui.engine.kernels.rows import PaddedRows
from wine_tui.engine.steps import Phase, Stage, Step

GROUP = 8
"""Rows whose lengths are summed together, so that a draw reads only the groups that it hits."""
MARKS_AT_ONCE = 1 << 14
SEARCHED_VALUES = 6_000_000
"""The most numbers in a sample: 24 MB."""
FLOAT32_DETAIL = 1e-4
"""An inertia below this share of the rows' squared lengths is lost in float32's rounding."""


class Candidate(NamedTuple):
    """Centroids in a sample's coordinates, with their inertia and sizes if those are known."""

    centroids: Centroids
    inertia: float = np.inf
    sizes: Values | None = None


class Means(NamedTuple):
    """The outcome of one of Lloyd's steps on a sample."""

    centroids: Centroids
    inertia: float
    sizes: Values


class Sample:
    """Some of the rows, each with a weight: the number of rows that it stands for.

    `padded` is (columns + 2) × count. With `axes` (the data's columns × this sample's), it holds
    the rows' coordinates along those axes.
    """

    def __init__(
        self, rows: PaddedRows, padded: Matrix, weights: Values, axes: Matrix | None
    ) -> None:
        self.rows = rows
        self.padded = padded
        self.weights = weights.astype(padded.dtype)
        self.axes = axes
        self.count = len(weights)
        self.columns = len(padded) - 2

    def vectors(self, places: Indices) -> Centroids:
        """The rows at these places, as centroids."""
        return self.padded[:-2, places].T.astype(np.float64)

    def from_axes(self, centroids: Centroids) -> Centroids:
        """Takes vectors from this sample's axes to the space of the padded rows."""
        return centroids if self.axes is None else centroids @ self.axes.T

    def onto_axes(self, centroids: Centroids) -> Centroids:
        """Takes vectors from the space of the padded rows to this sample's axes."""
        return centroids if self.axes is None else centroids @ self.axes

    def is_too_coarse_for(self, candidate: Candidate) -> bool:
        """Whether the clusters are so tight that float32's rounding hides their inertia."""
        return not candidate.inertia > FLOAT32_DETAIL * float(self.padded[-1] @ self.weights)

    def step(self, candidate: Candidate, stage: Stage) -> Step:
        """The candidate in the caller's units, for the screen."""
        sizes = candidate.sizes
        return Step(
            stage,
            Phase.PICK if stage is Stage.SEEDING else Phase.MOVE,
            self.rows.unshifted(self.from_axes(candidate.centroids)),
            np.arange(len(candidate.centroids)),
            self.count,
            sizes=None if sizes is None else np.rint(sizes).astype(np.int64),
            inertia=candidate.inertia / self.rows.scale**2 if self.axes is None else None,
        )


class Sampler:
    """Takes weighted samples of the rows, for the search."""

    def __init__(self, rows: PaddedRows, rng: np.random.Generator) -> None:
        self._rows = rows
        self._rng = rng
        self.precise = False
        """Whether samples are float64, for clusters too tight for float32 to tell apart."""

    def most(self, columns: int) -> int:
        """The most rows that a sample of this width may have."""
        return SEARCHED_VALUES // (columns + 2) // (2 if self.precise else 1)

    def even(self, size: int) -> Sample:
        """A sample with a row from each of `size` equal parts; it needs no pass over the rows."""
        count = self._rows.count
        size = min(size, count)
        edges = np.arange(size + 1) * count // size
        numbers = edges[:-1] + (self._rng.random(size) * np.diff(edges)).astype(np.intp)
        return self._sample(numbers, np.full(size, count / size), None)

    def by_length(self, size: int, axes: Matrix | None = None) -> Sample:
        """A sample in which half of a row's chance is even, and half grows with |x|².

        That is the lightweight coreset of Bachem, Lucic and Krause: long tails and far groups
        get into the sample.
        """
        rows = self._rows
        if size >= rows.count:
            return self._sample(np.arange(rows.count), np.ones(rows.count), axes)
        unit = self._group_lengths.sum() / rows.count or 1.0
        lengths = rows.padded(slice(None))[-1]
        group = GROUP if size * GROUP <= rows.count else 1
        masses = (self._group_lengths if group > 1 else lengths) / unit + group
        masses[-1] -= len(masses) * group - rows.count  # the last group may be short
        running = np.cumsum(masses)
        interval = running[-1] / size
        marks = (np.arange(size) + self._rng.random(size)) * interval
        numbers = np.empty(size, np.intp)
        weights = np.empty(size)

        def locate(part: slice) -> None:
            """Finds the group that each mark falls in, then walks to its row."""
            groups = running[:-1].searchsorted(marks[part])
            found = groups * group
            left = marks[part] - running[groups] + masses[groups]
            for _ in range(group - 1):
                left -= lengths[found] / unit + 1
                found += (left > 0) & (found < rows.count - 1)
            numbers[part] = found
            weights[part] = interval / (lengths[found] / unit + 1)

        rows.workers.map(locate, chunks(size, MARKS_AT_ONCE))
        return self._sample(numbers, weights, axes)

    def principal_axes(self, sample: Sample, count: int) -> Matrix:
        """Roughly the `count` directions of most spread, as columns, by subspace iteration."""
        vectors = sample.padded[:-2]
        axes = self._rng.standard_normal((len(vectors), count)).astype(vectors.dtype)
        for _ in range(2):
            axes = np.linalg.qr(vectors @ (vectors.T @ axes))[0]
        return axes

    @cached_property
    def _group_lengths(self) -> Values:
        self._rows.keep_copy()
        lengths = self._rows.padded(slice(None))[-1]
        step = GROUP << 14
        parts = [lengths[start : start + step] for start in range(0, len(lengths), step)]

        def sum_groups(part: Values) -> Values:
            return np.add.reduceat(part.astype(np.float64), np.arange(0, len(part), GROUP))

        return np.concatenate(self._rows.workers.map(sum_groups, parts))

    def _sample(self, numbers: Indices, weights: Values, axes: Matrix | None) -> Sample:
        rows = self._rows
        columns = rows.columns if axes is None else axes.shape[1]
        dtype = np.float64 if self.precise else np.float32
        padded = np.ones((columns + 2, len(numbers)), dtype, "C" if columns < 64 else "F")

        def fill(part: slice) -> None:
            vectors = rows.padded(numbers[part])[:-2]  # which also refuses NaN
            if self.precise:
                vectors = rows.shifted(rows.as_float64(numbers[part])).T
            if axes is not None:
                vectors = axes.T @ vectors
            padded[:-2, part] = vectors
            padded[-1, part] = squared_lengths(vectors.T)

        rows.workers.map(fill, chunks(len(numbers), 2 * rows.block))
        return Sample(rows, padded, weights, axes)
