"""Lloyd's algorithm on all rows: assign, move, and stop when no row changes cluster."""

from collections.abc import Generator
from typing import Self

import numpy as np

from wine_tui.arrays import Centroids, Indices, Labels
from wine_tui.engine.exact.block_bounds import BlockBounds, suits_blocks
from wine_tui.engine.exact.bounds import Bounds, HamerlyBounds
from wine_tui.engine.exact.nearest import nearest_labels
from wine_tui.engine.exact.sums import ClusterSums
from wine_tui.engine.kernels.rows import PaddedRows
from wine_tui.engine.steps import Fit, Phase, Stage, Step


def lloyd(clustering: "Partition", max_iter: int) -> Generator[Step, None, bool]:
    """The textbook loop, from rows that are assigned already. Returns whether it converged."""
    while clustering.iteration < max_iter:
        yield clustering.step()
        yield clustering.move(clustering.means())
        clustering.assign()
        if clustering.moved == 0 and clustering.sums.sizes.all():
            return True
    return False


class Partition:
    """Centroids, with every row assigned to one."""

    def __init__(self, rows: PaddedRows, centroids: Centroids, bounds: Bounds) -> None:
        self.rows = rows
        self.centroids = centroids
        self.ids = np.arange(len(centroids))
        self.iteration = 0
        self.moved: int | None = None
        self._bounds = bounds
        self.labels = bounds.labels
        self.sums = ClusterSums(rows, self.labels, len(centroids))

    @classmethod
    def from_centroids(cls, rows: PaddedRows, centroids: Centroids) -> Self:
        """Every row is assigned to the nearest of these centroids."""
        if suits_blocks(rows, len(centroids)):
            labels = nearest_labels(rows, centroids)
            return cls(rows, centroids, BlockBounds(rows, centroids, labels))
        return cls(rows, centroids, HamerlyBounds(rows, centroids))

    @classmethod
    def from_labels(cls, rows: PaddedRows, labels: Labels, k: int) -> Self:
        """The centroids are the means of these labels, and the rows are then assigned to them."""
        unknown = np.zeros((k, rows.columns))
        clustering = cls(rows, unknown, BlockBounds(rows, unknown, labels))
        means = clustering.means()
        if not suits_blocks(rows, k):
            return cls.from_centroids(rows, means)
        clustering.centroids = means
        clustering.assign()
        clustering.moved = None  # as after any first assignment
        return clustering

    def assign(self, *, exact: bool = True) -> None:
        """Give each row to its nearest centroid. If not `exact`, only the rows likely to move."""
        moves = self._bounds.update(self.centroids, exact=exact)
        self.sums.follow(moves)
        self.moved = len(moves.rows)

    def means(self) -> Centroids:
        """The mean of each cluster's rows; an emptied cluster restarts at the farthest row."""
        means, sizes = self.sums.means(), self.sums.sizes
        if sizes.all():
            return means
        means = means.copy()
        distances = self.rows.distances(means, self.labels)
        for empty in np.flatnonzero(sizes == 0):
            means[empty] = self.rows.points[distances.argmax()]
            np.minimum(distances, self.rows.distances(means[empty, None]), out=distances)
        return means

    def move(self, centroids: Centroids, stage: Stage = Stage.ALL_ROWS) -> Step:
        """Takes on new centroids, without assigning the rows yet."""
        moved_from, self.centroids = self.centroids, centroids
        self.iteration += 1
        self.moved = None
        return self.step(stage, moved_from)

    def renumber(self, order: Indices) -> None:
        """Cluster `order[0]` becomes the first. Ties go to the first centroid, so rows may move."""
        self.centroids, self.ids = self.centroids[order], self.ids[order]
        self._bounds.renumber(order)
        self.sums.renumber(order)
        self.assign()

    @property
    def inertia(self) -> float:
        """The sum of each row's squared distance to its centroid."""
        return self.sums.inertia(self.centroids)

    def as_fit(self, *, converged: bool) -> Fit:
        """The state as the result of a run."""
        return Fit(
            centroids=self.centroids,
            ids=self.ids,
            labels=self.labels,
            sizes=self.sums.sizes,
            inertia=self.inertia,
            iterations=self.iteration,
            converged=converged,
        )

    def step(self, stage: Stage = Stage.ALL_ROWS, moved_from: Centroids | None = None) -> Step:
        """The state as a step to show."""
        return Step(
            stage=stage,
            phase=Phase.ASSIGN if moved_from is None else Phase.MOVE,
            centroids=self.centroids,
            ids=self.ids,
            rows=self.rows.count,
            iteration=self.iteration,
            sizes=self.sums.sizes,
            inertia=self.inertia,
            moved=self.moved,
            moved_from=moved_from,
        )
