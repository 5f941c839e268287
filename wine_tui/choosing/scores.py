"""What is known of each K, and the choice among them: scores in, a K out.

Nothing here fits or measures, so every outcome can be tested with a table of figures.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from wine_tui.arrays import Centroids, Labels
from wine_tui.structure.trials import STABLE

NEARLY_AS_GOOD = 0.8
"""Groups with valleys between them are real, so they win with this share of a split's score."""
RISING = 0.9
"""The range grows while its top scores this share of the best."""
OTHER_K = 2
SOLID = 0.7
"""The overlap of a cluster with its match among the clusters of a half, on average."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Score:
    """The figures of one K, as it was fitted on a sample."""

    k: int
    inertia: float
    """Scaled up to all rows."""
    silhouette: float | None
    separation: float
    """The silhouette times the modularity, both of the blurred rows."""
    has_valleys: bool = False
    """Whether its valleys are deep on the whole, in the rows that were fitted."""
    only_tiles: bool = False
    """Whether it merely cuts a cloud into more pieces than anyone would use."""
    centroids: Centroids
    labels: Labels
    """Of the sweep's `rows`. Clusters are numbered from the largest."""
    stability: float | None = None
    """Measured only where it could matter, together with the next two."""
    least_overlap: float = 0
    """That of the cluster which halves find again least well."""
    is_separate: bool = False

    @property
    def merit(self) -> float:
        """What K is chosen by; 0 until it has been tested."""
        return self._at_best(with_valleys=self.is_separate) * (self.stability or 0)

    @property
    def promise(self) -> float:
        """The most that its merit can turn out to be."""
        return self._at_best(with_valleys=self.has_valleys)

    @property
    def is_solid(self) -> bool:
        """Whether halves find every cluster again. Cutting one of many at random is not."""
        return (self.stability or 0) >= STABLE and self.least_overlap >= SOLID

    def _at_best(self, *, with_valleys: bool) -> float:
        return 0 if self.only_tiles else self.separation / (NEARLY_AS_GOOD if with_valleys else 1)


def best_of(scores: Sequence[Score]) -> Score:
    """The score of highest merit, or of most promise while none is tested.

    A tie goes to the first.
    """
    tested = [each for each in scores if each.stability is not None]
    if not tested:
        return max(scores, key=lambda each: each.promise)
    return max(tested, key=lambda each: each.merit)


def next_to_test(scores: Sequence[Score]) -> Score | None:
    """The untested K with most promise, if it could still be the best."""
    best = best_of(scores)
    if best.stability is None:
        return best
    rivals = [each for each in scores if each.stability is None and each.promise > best.merit]
    return max(rivals, key=lambda each: each.promise, default=None)


def is_still_rising(scores: Sequence[Score]) -> bool:
    """Whether the last scores are among the best, and above that of half as many clusters."""
    last = max(each.separation for each in scores[-2:])
    halfway = min(scores, key=lambda each: abs(each.k - scores[-1].k / 2)).separation
    return last > halfway and last >= RISING * max(each.separation for each in scores)


def other_peaks(scores: Sequence[Score]) -> list[Score]:
    """Up to two K besides the best where the silhouette peaks, and that promise nearly as much."""
    best = best_of(scores)
    heights = [0, *(each.silhouette or 0 for each in scores), 0]
    peaks = [
        each
        for each, before, after in zip(scores, heights, heights[2:], strict=False)
        if each is not best
        and (each.silhouette or 0) >= max(before, after)
        and each.promise >= NEARLY_AS_GOOD * best.promise
    ]
    return sorted(peaks, key=lambda each: -each.promise)[:OTHER_K]
