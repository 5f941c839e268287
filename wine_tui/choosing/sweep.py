"""Choosing K: which K to try, which to pick, and the verdict. docs/choosing-k.md explains it."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wine_tui.choosing.sample_fits import ENOUGH_ROWS, LAST_TOP, STABLE, SampleFits, Sweep
from wine_tui.choosing.verdict import Verdict
from wine_tui.engine import (
    Fit,
    Workers,
    check_k,
    count_distinct,
)
from wine_tui.features.features import Features

FIRST_TOP = 20
MOST_STEPS = 30
OTHER_K = 2


class KRange(NamedTuple):
    low: int = 2
    high: int | None = None
    """None to go further while the best K is near the top."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Sweep):
    """A finished sweep."""

    verdict: Verdict
    other_k: tuple[int, ...]
    at_top: bool
    finer_k: int | None
    """The next K above the best that is stable; None if none of those tried is."""

    @property
    def clear(self) -> bool:
        return self.verdict is Verdict.SEPARATE


def choose_k(
    features: Features,
    asked: KRange,
    workers: Workers,
    report: Callable[[Sweep], None] = lambda _: None,
) -> Choice:
    """It takes no seed: which K suits the data should not depend on where a later fit starts."""
    points = features.points
    low = asked.low if asked.high else min(asked.low, count_distinct(points, asked.low))
    check_k(points, low)
    fits = SampleFits(features, low, asked.high or LAST_TOP, workers)
    top = max(min(asked.high or FIRST_TOP, fits.possible if asked.high else fits.supported), low)
    pending = _spaced(low, top)
    while pending:
        fits.reach(top)
        for k in pending:
            fits.add(k)
            report(fits.so_far(top))
        if asked.high is None and top < min(fits.supported, LAST_TOP) and fits.promise_more(top):
            start, top = top + 1, min(top * 3 // 2, fits.supported, LAST_TOP)
            pending = _spaced(start, top)
        else:
            pending = _between(fits.so_far(top).best.k, [score.k for score in fits.scores()])

    best, verdict = _chosen(fits, low)
    other_k = _other_k(fits, best, verdict)
    finer = (each.k for each in fits.scores() if each.k > best)
    finer_k = next((k for k in finer if k <= fits.usable and fits.stability(k) >= STABLE), None)
    return Choice(
        rows=fits.rows,
        finer_k=finer_k,
        scores=fits.scores(),
        top=top,
        sampled=fits.sampled,
        best=fits.score(best),
        verdict=verdict,
        other_k=other_k,
        at_top=verdict is Verdict.SEPARATE and low < best == top < fits.supported,
    )


def judge(features: Features, fit: Fit, workers: Workers, *, searched: bool) -> Verdict:
    """The verdict on a fit whose K was given. `searched` if the default start ran to its end."""
    k = len(fit.centroids)
    return choose_k(features, KRange(k, k), workers).verdict


def _chosen(fits: SampleFits, low: int) -> tuple[int, Verdict]:
    supported = [each.k for each in fits.scores() if each.k <= max(fits.supported, low)]
    best = fits.most_merit(supported)
    if fits.score(best).silhouette is None:
        return best, Verdict.TOO_FEW_ROWS
    # Groups with a gap on every side are real, whether the scores stop above them or cut them up.
    plain = next((k for k in reversed(supported) if fits.is_plain(k)), best)
    if plain < best and fits.score(plain).separation < 0.75 * fits.score(best).separation:
        plain = best  # one group against all the rest is true, but hides too much
    for k in sorted({plain, best}, reverse=True):
        if fits.is_clear(k):
            return k, Verdict.SEPARATE
    best = fits.most_merit([k for k in supported if k <= max(fits.usable, low)])
    if fits.is_clear(best):
        return best, Verdict.SEPARATE
    if len(fits.points) < ENOUGH_ROWS:
        return best, Verdict.TOO_FEW_ROWS
    return best, Verdict.STABLE if fits.stability(best) >= STABLE else Verdict.WEAK


def _other_k(fits: SampleFits, best: int, verdict: Verdict) -> tuple[int, ...]:
    """Other peaks of the separation that are stable, and nearly as good."""
    scores = fits.scores()
    heights = [-1, *(each.separation for each in scores), -1]
    most = fits.supported if verdict is Verdict.SEPARATE else fits.usable
    least = 0.7 * fits.score(best).separation
    peaks = [
        each
        for each, before, after in zip(scores, heights, heights[2:], strict=False)
        if each.k != best and each.k <= most and each.separation >= max(before, after, least)
    ]
    peaks.sort(key=lambda each: -each.separation)
    stable = [each.k for each in peaks[: OTHER_K + 1] if fits.stability(each.k) >= STABLE]
    if verdict is Verdict.SEPARATE:
        stable = [k for k in stable if fits.is_clear(k)]
    return tuple(sorted(stable[:OTHER_K]))


def _spaced(low: int, high: int) -> list[int]:
    if high - low < MOST_STEPS:
        return list(range(low, high + 1))
    return sorted({round(k) for k in np.geomspace(low, high, MOST_STEPS).tolist()})


def _between(best: int, tried: list[int]) -> list[int]:
    """Where steps were coarse, the halfway points on both sides of the best."""
    return [(a + b) // 2 for a, b in pairwise(tried) if best in (a, b) and b - a > 1]
