"""Whether there are valleys between clusters: fewer rows midway than at the centres.

k-means cuts up any data, so only a thinning of the rows shows that a border is in the data.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wine_tui.arrays import Centroids, Labels, Matrix, Points, Values
from wine_tui.engine import squared_distances
from wine_tui.structure.sizes import outlying

WINDOW = 1 / 6
"""Half the width of the intervals that are counted, as a share of the way between centres."""
NEIGHBOURS = 4
DEEP = 0.5
"""The rows midway, as a share of those at a centre. An even ring cut in two gives 0.73."""
SURE = 2.4
"""Standard errors by which there must be fewer rows midway."""


@dataclass(frozen=True, eq=False)
class Valleys:
    """For each cluster and one neighbour: the rows midway, and those at the thinner end."""

    middles: Values
    ends: Values
    weights: Values
    """How much of each count is new evidence: two clusters can name the same valley."""

    @classmethod
    def between(cls, points: Points, labels: Labels, centroids: Centroids) -> "Valleys":
        """Each cluster's shallowest valley towards a neighbour. Outliers are passed over.

        The shallowest, since an arc of a ring has a valley on one side, but runs on into the next.
        """
        real = np.flatnonzero(~outlying(np.bincount(labels, minlength=len(centroids))))
        if len(real) < 2:
            return cls(*np.zeros((3, 0)))
        middles, ends = (each[np.ix_(real, real)] for each in _counts(points, labels, centroids))
        own = np.arange(len(real))
        nearest = squared_distances(centroids[real]).argsort(axis=1)
        nearest = nearest[:, : min(NEIGHBOURS, len(real) - 1)]
        shallowness = np.take_along_axis(middles / (ends + 1), nearest, axis=1)
        other = nearest[own, shallowness.argmax(axis=1)]
        return cls(middles[own, other], ends[own, other], np.where(other[other] == own, 0.5, 1))

    @classmethod
    def pooled(cls, parts: Sequence["Valleys"], *, repeats: int) -> "Valleys":
        """The valleys of several fits as one, where each row was counted `repeats` times."""
        middles, ends, weights = np.hstack(
            [(each.middles, each.ends, each.weights) for each in parts]
        )
        return cls(middles, ends, weights / repeats)

    @property
    def deep_ones(self) -> int:
        """How many clusters have a deep valley on every side."""
        return int(np.count_nonzero(self.middles < DEEP * self.ends))

    @property
    def depth(self) -> float:
        """The rows midway as a share of those at the ends, over all clusters. Lower is deeper."""
        return float(self.middles.sum() / self.ends.sum()) if self.ends.any() else 1.0

    @property
    def are_deep(self) -> bool:
        """Whether, taken together, they are deep, and more so than chance explains."""
        # The square root of a count has a standard error of a half.
        fewer = np.sqrt(self.ends @ self.weights) - np.sqrt(self.middles @ self.weights + 3 / 8)
        return self.depth < DEEP and bool(fewer > SURE * np.sqrt(0.5))


def _counts(points: Points, labels: Labels, centroids: Centroids) -> tuple[Matrix, Matrix]:
    """K × K, for each pair of clusters: their rows midway, and those at the thinner end."""
    members = (labels == np.arange(len(centroids))[:, None]).astype(np.float32)
    middle = centroids.mean(axis=0)
    along = (points - middle) @ (centroids - middle).T
    along -= along[np.arange(len(points)), labels][:, None]
    # The ends are where these rows are: among many columns, that is short of the centroids.
    starts = members @ along / np.maximum(members.sum(axis=1, keepdims=True), 1)
    lengths = -(starts + starts.T)
    way = (along - starts[labels]) / np.where(lengths > 0, lengths, np.inf)[labels]
    home, midway, abroad = (members @ (np.abs(way - at) < WINDOW) for at in (0, 0.5, 1))
    ends = home + abroad.T
    return midway + midway.T, np.minimum(ends, ends.T)
