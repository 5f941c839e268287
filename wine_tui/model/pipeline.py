"""From settings to a result. The app, the command line and Python all cluster through here.

A run has three stages, `load_table`, `prepare` and `find_clusters`, so that the app can repeat only
those that a change of settings touches.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import zip_longest

from wine_tui import engine
from wine_tui.arrays import Centroids
from wine_tui.choosing.sample_fits import Sweep
from wine_tui.choosing.sweep import Choice, KRange, choose_k
from wine_tui.describing.clusters import Clusters
from wine_tui.engine import Fit, Phase, Stage, Start, Step, Workers
from wine_tui.errors import DataError, Stopped
from wine_tui.features.building import fit_features
from wine_tui.features.features import Features
from wine_tui.features.selection import Scale
from wine_tui.files.source import Source
from wine_tui.model import loading, stored
from wine_tui.model.drift import Drift
from wine_tui.model.model import Model
from wine_tui.model.refit import carried_centroids
from wine_tui.model.result import Ending, Result
from wine_tui.model.settings import Settings, StartResult, StartRows
from wine_tui.progress import Progress, silent
from wine_tui.table.table import Table
from wine_tui.wording import counted


def never() -> bool:
    """Answers no, for a run that nobody stops."""
    return False


@dataclass(frozen=True, eq=False)
class Prepared:
    """A run that is known to be possible."""

    settings: Settings
    features: Features
    start: Start | Centroids
    earlier: Model | None = None


def run(
    settings: Settings,
    progress: Progress = silent,
    report: Callable[[Sweep | Step], None] = lambda _: None,
) -> Result:
    """Loads, prepares and clusters. `report` is given each step, and each K that is tried."""
    return find_clusters(prepare(load_table(settings, progress), settings, progress), report)


def load_table(settings: Settings, progress: Progress = silent) -> Table:
    """The table to cluster, with the columns of `--add`; under `--by`, a row for each group."""
    source, selection = settings.source, settings.selection
    if not (isinstance(settings.init, StartResult) and isinstance(source, Source)):
        return loading.whole_table(source, selection, {}, progress)
    earlier = stored.read(settings.init.path)
    source, selection = earlier.source_as_fitted(source), earlier.selection_as_fitted(selection)
    return loading.whole_table(source, selection, earlier.summaries, progress)


def loads_alike(first: Settings, second: Settings, table: Table | None = None) -> bool:
    """Whether both settings load the same table, so that one that is loaded serves again.

    `table` is that one, if it is known. A sample is taken from the rows that meet the condition.
    """
    may_be_sample = table is None or table.sampled is not None

    def loaded_by(settings: Settings) -> object:
        selection = settings.selection
        made = loading.recipe_of(selection, {}) if selection.by else selection.add
        # These decide which numbers are codes for "missing" before anything is computed.
        codes_by = (selection.scale or Scale.AUTO, selection.treat) if made else None
        return settings.source, made, codes_by, selection.where if may_be_sample else None

    return loaded_by(first) == loaded_by(second)


def prepare(
    table: Table, settings: Settings, progress: Progress = silent, features: Features | None = None
) -> Prepared:
    """Turns the table into points and a start, or refuses what the data cannot support.

    `features` of these same settings are used again.
    """
    init = settings.init
    earlier = stored.read(init.path) if isinstance(init, StartResult) else None
    if earlier:
        settings = _continuing(settings, earlier)
    selection = loading.selection_for(table, settings.selection)

    def should_stop() -> bool:
        progress("Preparing the columns")  # which raises to cancel
        return False

    with Workers(settings.threads, should_stop) as workers:
        workers.check()
        like = earlier.space if earlier else None
        features = features or fit_features(table, selection, workers, like=like)
        start: Start | Centroids = init if isinstance(init, Start) else Start.AUTO
        if earlier:
            engine.check_k(features.points, earlier.k)
            start = carried_centroids(earlier.predict(table, selection, workers), features)
        elif isinstance(init, StartRows):
            points = [features.point_numbered(number) for number in init.numbers]
            settings, start = replace(settings, k=len(points)), features.points[points]
    k = settings.k
    if isinstance(k, int) or k.high:
        engine.check_k(features.points, k if isinstance(k, int) else k.low)
    _check_names(settings)
    return Prepared(settings, features, start, earlier)


def find_clusters(
    prepared: Prepared,
    report: Callable[[Sweep | Step], None] = lambda _: None,
    *,
    cancelled: Callable[[], bool] = never,
    enough: Callable[[], bool] = never,
) -> Result:
    """Chooses K if it is open, and fits the points.

    `cancelled` ends it with `Stopped`; `enough` ends it with the best result so far.
    """
    settings, features = prepared.settings, prepared.features
    seen = _Seen(report)
    k, began = settings.k, time.perf_counter()
    try:
        with Workers(settings.threads, lambda: cancelled() or enough()) as workers:
            if isinstance(k, KRange):
                seen.take(choice := choose_k(features, k, workers, seen.take))
                k, began = choice.best.k, time.perf_counter()
                _check_names(settings.having_chosen(k))
            seen.k = k
            fit = engine.fit(
                features.points,
                k,
                workers,
                init=prepared.start,
                seed=settings.seed,
                max_iter=settings.max_iter,
                report=seen.take,
            )
        ending = Ending.CONVERGED if fit.converged else Ending.AT_THE_LIMIT
    except Stopped:
        with Workers(settings.threads, cancelled) as workers:
            workers.check()
            fit, ending = seen.cut_short(features, k, workers), Ending.STOPPED
    return Result(
        settings=settings.having_chosen(len(fit.centroids)),
        clusters=Clusters(features, fit, settings.threads),
        ending=ending,
        seconds=time.perf_counter() - began,
        search_iterations=seen.search_iterations,
        choice=seen.sweep if isinstance(seen.sweep, Choice) else None,
        earlier=prepared.earlier,
    )


def apply(model: Model, settings: Settings, source: Source, progress: Progress = silent) -> Result:
    """Gives the source's rows the model's clusters. A large input is never held whole."""
    source = model.source_as_fitted(source)
    settings = replace(
        _continued_names(settings, model),
        source=source,
        selection=model.selection_as_fitted(settings.selection),
    )
    _check_names(settings)
    table = loading.preview(source, settings.selection, model.summaries, progress)
    with Workers(settings.threads) as workers:
        clusters = model.predict(table, settings.selection, workers)
    if not len(clusters.fit.labels):
        if clusters.features.set_aside:
            raise DataError(
                f"no row of {table.name} meets the condition {settings.selection.where}; "
                "give another with --where, or --where true"
            )
        raise DataError(f"no row of {table.name} has the values needed")
    return Result(settings=settings, clusters=clusters, ending=Ending.APPLIED, earlier=model)


def drift_of(model: Model, settings: Settings, source: Source) -> Drift:
    """How the source's rows differ from those that the model was fitted on."""
    return apply(model, settings, source).drift_from(model)


class _Seen:
    """Passes a run's events on, and keeps what it takes to end the run early."""

    def __init__(self, report: Callable[[Sweep | Step], None]) -> None:
        self._report = report
        self._latest: Step | None = None
        self.k = 0
        self.sweep: Sweep | None = None
        self.search_iterations = 0

    def take(self, event: Sweep | Step) -> None:
        if isinstance(event, Sweep):
            self.sweep = event
        elif len(event.centroids) <= self.k:  # the search also tries spare centroids
            self._latest = event
            if event.phase is Phase.MOVE and event.stage not in (Stage.ALL_ROWS, Stage.REPAIR):
                self.search_iterations += 1
        self._report(event)

    def cut_short(self, features: Features, k: int | KRange, workers: Workers) -> Fit:
        if self._latest is None and self.sweep:
            return engine.assigned(features.points, self.sweep.best.centroids, workers)
        if isinstance(k, KRange):
            k = engine.count_distinct(features.points, k.low)
        return engine.cut_short(features.points, k, self._latest, workers)


def _continuing(settings: Settings, earlier: Model) -> Settings:
    if isinstance(settings.source, Source) and settings.k not in (earlier.k, KRange()):
        raise DataError(f"{settings.init} has {counted(earlier.k, 'cluster')}; leave out -k")
    source = settings.source
    if isinstance(source, Source):
        source = replace(source, na=earlier.source_as_fitted(source).na)
    selection = earlier.selection_as_fitted(settings.selection)
    return replace(_continued_names(settings, earlier), source=source, selection=selection)


def _continued_names(settings: Settings, earlier: Model) -> Settings:
    """With the earlier K, and the earlier name of each cluster that is given no other."""
    pairs = zip_longest(settings.names, earlier.names, fillvalue="")
    return replace(settings, k=earlier.k, names=tuple(new or old for new, old in pairs))


def _check_names(settings: Settings) -> None:
    if isinstance(settings.k, int) and len(settings.names) > settings.k:
        raise DataError(
            f"--names has {len(settings.names)} names, but there are only "
            f"{counted(settings.k, 'cluster')}; give -k {len(settings.names)}, or fewer names"
        )
