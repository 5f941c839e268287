"""`auto`'s search on samples: seed, settle, breathe, and start again while that is cheap."""

import numpy as np

from wine_tui.arrays import Matrix
from wine_tui.engine.kernels.blocks import squared_distances
from wine_tui.engine.kernels.rows import PaddedRows
from wine_tui.engine.search.sample import Candidate, Sample, Sampler
from wine_tui.engine.search.sample_kmeans import SampleKMeans, row_work, step_work
from wine_tui.engine.steps import Stage, Step, Steps

FIRST_ROWS_PER_CLUSTER = 50
LEAST_FIRST_SAMPLE = 2000
TINY_DATA, SMALL_DATA = 1000, 30_000
FREE_WORK = 6e6
"""Too little to notice, so small data always gets this much: dozens of restarts."""
STEPS_IN_BUDGET = 160
LOOSE_TOLERANCE, TIGHT_TOLERANCE, FINAL_TOLERANCE = 1e-3, 1e-4, 3e-5
"""The share of the inertia that a step must gain for settling to go on."""
WELL_SEPARATED = 2.5
"""Merging costs about half a centroid's utility, and splitting gains at most a cluster's error."""


class SampleSearch:
    """The search for good centroids on growing samples.

    Of the steps yielded, the last with K centroids is always the best so far.
    """

    def __init__(self, rows: PaddedRows, k: int, rng: np.random.Generator) -> None:
        self._rows = rows
        self._k = k
        self._rng = rng
        self._sampler = Sampler(rows, rng)
        self._kmeans: SampleKMeans
        self._best: Candidate
        self.well_separated = False
        """Whether each centroid is worth far more than moving it anywhere else could gain."""

    @property
    def best(self) -> Step:
        """The best centroids so far, in the caller's units."""
        return self._step(self._best, Stage.SEARCH)

    def steps(self, *, quick: bool) -> Steps:
        """Runs the search. `quick` ends it after the first small sample."""
        yield from self._first_look(STEPS_IN_BUDGET if quick else 20)
        if quick or self._k == 1 or self._is_settled():
            return
        self._rows.keep_copy()
        yield from self._explore()
        yield from self._refine()

    def _is_settled(self) -> bool:
        """In tiny data single rows at a border matter, so even clear clusters get restarts."""
        return self.well_separated and self._rows.count > TINY_DATA

    def _first_look(self, steps: int) -> Steps:
        """A small even sample is all that well separated clusters need."""
        size = min(
            max(LEAST_FIRST_SAMPLE, FIRST_ROWS_PER_CLUSTER * self._k),
            self._most(self._rows.columns),
        )
        self._seed(self._sampler.even(size))
        if self._kmeans.sample.is_too_coarse_for(self._best):
            self._sampler.precise = True
            self._seed(self._sampler.even(size))
        yield self._step(self._best, Stage.SEEDING)
        yield from self._settle(Stage.SAMPLE, LOOSE_TOLERANCE)
        if self._k > 1:
            yield from self._breathe(steps * step_work(size, self._k, self._rows.columns))

    def _explore(self) -> Steps:
        """Search a sample with long tails in it, and start again until two starts agree."""
        rows, k = self._rows, self._k
        # K centroids span K - 1 directions, so wide data is searched along its main axes.
        columns = k + 20 if rows.columns > 4 * (k + 20) else rows.columns
        axes = None
        if columns < rows.columns:
            axes = self._sampler.principal_axes(self._kmeans.sample, columns)
        size, budget, free = self._plan(columns)
        self._resample(size, axes)
        yield from self._settle(Stage.SEARCH, LOOSE_TOLERANCE)
        yield from self._breathe(budget)
        agreed = False
        while not self._is_settled() and self._kmeans.work < (free if agreed else budget) * 0.8:
            champion = self._best
            self._best = self._kmeans.settle(self._kmeans.seed(k), LOOSE_TOLERANCE, 30)
            for _ in self._breathe(budget):
                pass  # a rival is shown only if it wins
            agreed = (
                abs(self._best.inertia - champion.inertia) < 2 * TIGHT_TOLERANCE * champion.inertia
            )
            if self._best.inertia < champion.inertia * (1 - 1e-6):
                self._best = in_order_of(champion, self._best)
                yield self.best
            else:
                self._best = champion

    def _plan(self, columns: int) -> tuple[int, float, float]:
        """The sample's size, the work to spend on it, and how much of that is too little to save.

        Small data can afford many passes, and more clusters need more; large data gets the work
        of a few. The sample is the largest that leaves room for many steps.
        """
        count, k = self._rows.count, self._k
        free = FREE_WORK if count <= SMALL_DATA else 0
        passes = max(min(8 * k, STEPS_IN_BUDGET) * min(1, SMALL_DATA / count) ** 3, 3)
        budget = max(free, passes * step_work(count, k, columns))
        size = min(int(budget / STEPS_IN_BUDGET / row_work(k, columns)), 1000 * k)
        size = max(size, self._kmeans.sample.count)
        size = min(size if size < count * 0.7 else count, self._most(columns))
        return size, max(budget, STEPS_IN_BUDGET / 2 * step_work(size, k, columns)), free

    def _refine(self) -> Steps:
        """Steps are cheaper on a sample, so get as close as samples can."""
        size = self._kmeans.sample.count
        most = min(self._rows.count // 8, self._most(self._rows.columns))
        while not self.well_separated and 2 * size <= most:
            size = most if 24 * size > most else 12 * size
            self._resample(size)
            yield from self._settle(Stage.LARGER_SAMPLE, FINAL_TOLERANCE)

    def _breathe(self, budget: float) -> Steps:
        """Fritzke's breathing k-means: split the worst clusters, then drop the least useful."""
        kmeans = self._kmeans
        depth = min(max(self._k // 8, 3), self._k // 2)
        costs = kmeans.costs(self._best)
        while True:
            self.well_separated = bool(costs.utilities.min() >= WELL_SEPARATED * costs.errors.max())
            if self.well_separated:
                return
            if not depth or kmeans.work > budget:
                break
            grown = kmeans.settle(
                kmeans.split(self._best, costs.errors, depth), LOOSE_TOLERANCE * 5, 5
            )
            trial = kmeans.settle(kmeans.drop(grown, depth), LOOSE_TOLERANCE, 20)
            if trial.inertia >= self._best.inertia * (1 - LOOSE_TOLERANCE):
                depth = depth * 2 // 3
            if trial.inertia < self._best.inertia:
                self._best = trial
                costs = kmeans.costs(trial)
                yield self._step(grown, Stage.SEARCH)
                yield self.best
        if not depth:
            self._best = kmeans.settle(self._best, TIGHT_TOLERANCE, 30)

    def _most(self, columns: int) -> int:
        """Rows in a sample. However wide they are, K centroids need some to choose from."""
        return max(self._sampler.most(columns), 2 * self._k)

    def _seed(self, sample: Sample) -> None:
        self._kmeans = SampleKMeans(sample, self._rng)
        self._best = self._kmeans.seed(self._k)

    def _settle(self, stage: Stage, tolerance: float) -> Steps:
        for candidate in self._kmeans.settling(self._best, tolerance, 30):
            self._best = candidate
            yield self._step(candidate, stage)

    def _resample(self, size: int, axes: Matrix | None = None) -> None:
        centroids = self._kmeans.sample.from_axes(self._best.centroids)
        del self._kmeans  # so that two samples are never held at once
        sample = self._sampler.by_length(size, axes)
        self._kmeans = SampleKMeans(sample, self._rng)
        self._best = Candidate(sample.onto_axes(centroids))

    def _step(self, candidate: Candidate, stage: Stage) -> Step:
        return self._kmeans.sample.step(candidate, stage)


def in_order_of(old: Candidate, new: Candidate) -> Candidate:
    """Put each new centroid in the place of a near old one, so that colours stay."""
    distances = squared_distances(old.centroids, new.centroids)
    order = np.empty(len(distances), np.intp)
    for place in np.argsort(distances.min(axis=1), kind="stable"):
        order[place] = distances[place].argmin()
        distances[:, order[place]] = np.inf
    return Candidate(
        new.centroids[order], new.inertia, None if new.sizes is None else new.sizes[order]
    )
