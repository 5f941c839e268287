"""Settings and features in; sweeps, steps and then a result out.

The app and the command line both cluster through here.
"""

import time
from collections.abc import Callable, Iterator
from typing import TypeAlias

from wine_tui.analysis.sweep import KRange, Sweep, sweep
from wine_tui.engine import fitting as run
from wine_tui.engine.kernels.checks import check_k
from wine_tui.engine.kernels.distinct import count_distinct
from wine_tui.engine.kernels.workers import Stopped, Workers
from wine_tui.engine.steps import Step
from wine_tui.features.features import Features
from wine_tui.model.result import Result
from wine_tui.model.settings import Settings

Event: TypeAlias = Sweep | Step | Result


def never() -> bool:
    return False


def check(features: Features, settings: Settings) -> None:
    """Refuses a K that the data cannot support, before any work."""
    k = settings.k
    if isinstance(k, int) or k.high:
        check_k(features.points, k if isinstance(k, int) else k.low)


def cluster(
    features: Features,
    settings: Settings,
    cancelled: Callable[[], bool] = never,
    enough: Callable[[], bool] = never,
) -> Iterator[Event]:
    """`cancelled` ends it with `Stopped`; `enough` ends it with the best result so far."""

    def should_stop() -> bool:
        return cancelled() or enough()

    k, chosen, latest = settings.k, None, None
    began = time.perf_counter()
    try:
        if isinstance(k, KRange):
            with Workers(settings.threads, should_stop) as workers:
                for chosen in sweep(features.points, k, settings.seed, workers):
                    yield chosen
            assert chosen is not None
            k, began = chosen.best.k, time.perf_counter()
        options = settings.init, settings.seed, settings.max_iter, settings.threads
        for step in run.steps(features.points, k, *options, should_stop):
            latest = step if len(step.centroids) <= k else latest
            yield step
        stopped = False
    except Stopped:
        if isinstance(k, KRange):
            k = chosen.best.k if chosen else count_distinct(features.points, k.low)
        with Workers(settings.threads, cancelled) as workers:
            workers.check()
            if latest is None and chosen:
                step = run.assigned(features.points, chosen.best.centroids, workers)
            else:
                step = run.cut_short(features.points, k, latest, workers)
        yield step
        stopped = True
    finished = chosen if chosen and chosen.clear is not None else None
    seconds = time.perf_counter() - began
    yield Result(settings.having_chosen(k), features, step, seconds, finished, stopped)
