"""What is known of each K, and the choice among them: scores in, a K out.

Nothing here fits or measures, so every outcome can be tested with a table of figures.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from wine_tui.arrays import Centroids, Labels
from wine_tui.structure.trials import STABLE

SEPARATE_BONUS = 1.25
"""Groups with valleys between them are real, so they beat a split that scores a little better."""
RISING = 0.9
"""The range grows while its top scores this share of the best."""
NEARLY_AS_GOOD = 0.7
OTHER_K = 2


@dataclass(frozen=True, eq=False, kw_only=True)
class Score:
    """One K, fitted on a sample."""

    k: int
    inertia: float
    """Scaled up to all rows."""
    silhouette: float | None
    separation: float
    """The silhouette times the modularity, both of the blurred rows."""
    has_valleys: bool
    """At first sight, in the rows that were fitted."""
    centroids: Centroids
    labels: Labels
    """Of the sweep's `rows`. Clusters are numbered from the largest."""
    stability: float | None = None
    """Measured only where it could matter, together with `is_separate`."""
    is_separate: bool = False

    @property
    def merit(self) -> float:
        """What K is chosen by; 0 until it has been tested."""
        return self.separation * (self.stability or 0) * (SEPARATE_BONUS if self.is_separate else 1)

    @property
    def promise(self) -> float:
        """The most that its merit can turn out to be."""
        return self.separation * (SEPARATE_BONUS if self.has_valleys else 1)

    @property
    def is_stable(self) -> bool:
        """Whether it has been tested, and other rows give the same clusters."""
        return (self.stability or 0) >= STABLE


def best_of(scores: Sequence[Score]) -> Score:
    """The highest merit, or the most promise while none is tested. A tie goes to the first."""
    tested = [each for each in scores if each.stability is not None]
    if not tested:
        return max(scores, key=lambda each: each.promise)
    return max(tested, key=lambda each: each.merit)


def next_to_test(scores: Sequence[Score]) -> Score | None:
    """The untested K with most promise; None once no such K could be the best."""
    untested = [each for each in scores if each.stability is None]
    if len(untested) == len(scores):
        return best_of(scores)
    rival = max(untested, key=lambda each: each.promise, default=None)
    return rival if rival and rival.promise > best_of(scores).merit else None


def is_still_rising(scores: Sequence[Score]) -> bool:
    """Whether the last scores are among the best, and above those of half as many clusters."""
    last = max(each.separation for each in scores[-2:])
    halfway = min(scores, key=lambda each: abs(each.k - scores[-1].k / 2)).separation
    return last > halfway and last >= RISING * max(each.separation for each in scores)


def other_peaks(scores: Sequence[Score]) -> list[Score]:
    """Up to two K besides the best that beat their neighbours, and are nearly as well separated."""
    best = best_of(scores)
    heights = [0, *(each.separation for each in scores), 0]
    peaks = [
        each
        for each, before, after in zip(scores, heights, heights[2:], strict=False)
        if each is not best
        and each.separation >= max(before, after, NEARLY_AS_GOOD * best.separation)
    ]
    return sorted(peaks, key=lambda each: -each.separation)[:OTHER_K]
