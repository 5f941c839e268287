"""Choosing K: which K to try and to test. `scores` has the choice among them.

docs/choosing-k.md explains it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from wine_tui.choosing.sample_fits import SampleFits, Sweep, judged_sample
from wine_tui.choosing.scores import best_of, is_still_rising, next_to_test, other_peaks
from wine_tui.choosing.verdict import Verdict, verdict_of
from wine_tui.engine import Fit, Workers, assigned, check_k, count_distinct
from wine_tui.features.features import Features
from wine_tui.structure.sizes import FEW_CLUSTERS
from wine_tui.structure.trials import Trials

FIRST_TOP, LAST_TOP = 20, 200
STEP = 1.15
"""From one K to the next, rounded down: so every K up to 14 is tried."""


class KRange(NamedTuple):
    """The K to choose among."""

    low: int = 2
    high: int | None = None
    """None to go further while the score still rises."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Sweep):
    """A finished sweep."""

    verdict: Verdict
    other_k: tuple[int, ...]
    """Up to two stable K that score nearly as well."""
    at_top: bool
    """Whether the best K is the last of the range, so that a higher one may be better still."""
    finer_k: int | None
    """The next K above the best that is stable; None if none of the next few is."""

    @property
    def clear(self) -> bool:
        """Whether the clusters are separate groups."""
        return self.verdict is Verdict.SEPARATE


def choose_k(
    features: Features,
    asked: KRange,
    workers: Workers,
    report: Callable[[Sweep], None] = lambda _: None,
) -> Choice:
    """Tries the range on a sample, and reports after each K.

    It takes no seed: which K suits the data should not depend on where a later fit starts.
    """
    low = asked.low if asked.high else count_distinct(features.points, asked.low)
    check_k(features.points, low)
    fits = SampleFits(features, low, asked.high or LAST_TOP, workers)
    last = max(fits.trials.most_clusters(asked.high or LAST_TOP), low)
    top = last if asked.high else min(FIRST_TOP, last)
    pending = _ladder(low, top)
    while pending:
        fits.reach(top)
        for place, k in enumerate(pending):
            if place % workers.threads == 0:
                fits.trials.fit_each(pending[place : place + workers.threads])
            fits.add(k)
            report(fits.so_far(top))
        if top < last and top == pending[-1] and is_still_rising(fits.scores):
            start, top = top, min(2 * top, last)
            pending = _ladder(start, top)[1:]
        else:
            pending = _between(fits.so_far(top).best.k, [score.k for score in fits.scores])
    while untested := next_to_test(fits.scores):
        fits.test(untested.k)
        report(fits.so_far(top))

    best = best_of(fits.scores)
    others = [fits.test(each.k) for each in other_peaks(fits.scores)]
    finer = [each.k for each in fits.scores if best.k < each.k <= max(FEW_CLUSTERS, best.k + 2)]
    finer_k = next((k for k in finer if fits.test(k).is_solid), None)
    return Choice(
        **vars(fits.so_far(top)),
        verdict=_verdict(fits.trials, best.k),
        other_k=tuple(sorted(each.k for each in others if each.is_solid)),
        at_top=low < best.k == top == (asked.high or LAST_TOP),
        finer_k=finer_k,
    )


def judge(features: Features, fit: Fit, workers: Workers, *, searched: bool) -> Verdict:
    """The verdict on a fit whose K was given.

    If it was `searched` for by the default start, that is the verdict which choosing this K gives.
    Any other fit may be stuck, so its own centroids are tested.
    """
    k = len(fit.centroids)
    judged = judged_sample(features, k)
    trials = Trials(judged.points, judged.blurred, workers)
    if not searched or count_distinct(judged.points, k) < k:
        trials.adopt(assigned(judged.points, judged.from_the_space(fit.centroids), workers))
    return _verdict(trials, k)


def _verdict(trials: Trials, k: int) -> Verdict:
    rows, stability = len(trials.points), trials.stability(k)
    return verdict_of(rows=rows, k=k, stability=stability, is_separate=trials.are_separate(k))


def _ladder(low: int, high: int) -> list[int]:
    ks = [low]
    while ks[-1] < high:
        ks.append(min(max(int(ks[-1] * STEP), ks[-1] + 1), high))
    return ks


def _between(best: int, tried: list[int]) -> list[int]:
    """Where steps were coarse, the halfway points on both sides of the best."""
    return [(a + b) // 2 for a, b in pairwise(tried) if best in (a, b) and b - a > 1]
