"""The rows that are plotted: a fixed sample, which grows to hold every cluster.

A terminal has far fewer cells than a large table has rows. One sample serves every step of a run,
so the picture holds still while the colours change.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from wine_tui.arrays import Counts, Indices, Labels, Matrix, Points
from wine_tui.engine import Workers, take_rows
from wine_tui.projecting import projection
from wine_tui.sampling import SAMPLE_VALUES, cluster_members, random_rows

MOST_PLOTTED_ROWS = 20_000
AXES_ROWS = 4000
PLOTTED_PER_CLUSTER = 30


@dataclass(frozen=True, eq=False)
class Cloud:
    """The sampled points, and the planes to see them in."""

    rows: Indices
    """First those added on purpose, then the sample in random order: thin it from the end."""
    points: Points
    added: int
    axes: Callable[[int | None], Matrix]
    """The axes that best separate K clusters; for None, the principal axes."""

    @classmethod
    def of(cls, points: Points) -> "Cloud":
        """A seeded sample of these points."""
        rows = random_rows(points.shape, MOST_PLOTTED_ROWS, seed=0)
        sample = take_rows(points, rows)

        @lru_cache(maxsize=32)
        def axes(k: int | None) -> Matrix:
            if k is None:
                return projection.principal_axes(sample[:AXES_ROWS])
            with Workers(1) as workers:
                return projection.separating_axes(sample[:AXES_ROWS], k, workers)

        return cls(rows, sample, 0, axes)

    def with_every_cluster(self, points: Points, labels: Labels, sizes: Counts) -> "Cloud":
        """Adds rows of each cluster that thinning could lose."""
        sure = np.bincount(labels[self.rows[:1000]], minlength=len(sizes))
        each = int(np.clip(SAMPLE_VALUES // points.shape[1] // len(sizes), 1, PLOTTED_PER_CLUSTER))
        rare = sure < np.minimum(sizes, 5)
        return (
            self.including(points, cluster_members(labels, sizes, rare, each))
            if rare.any()
            else self
        )

    def including(self, points: Points, rows: Indices) -> "Cloud":
        """The cloud with those rows of `points` too, where thinning leaves them."""
        return replace(
            self,
            rows=np.concatenate([rows, self.rows]),
            points=np.concatenate([take_rows(points, rows), self.points]),
            added=self.added + len(rows),
        )
