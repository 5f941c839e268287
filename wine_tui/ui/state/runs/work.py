"""The parts of a run that happen on threads.

Whatever the screen will need and reads all rows is worked out here, before the screen asks.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from wine_tui.choosing.sample_fits import Sweep
from wine_tui.describing.naming import name_column
from wine_tui.engine import Start, Step
from wine_tui.model import pipeline
from wine_tui.model.pipeline import Prepared
from wine_tui.model.result import Result
from wine_tui.model.settings import Settings
from wine_tui.progress import Progress
from wine_tui.projecting.cloud import Cloud
from wine_tui.report import sentences
from wine_tui.table.table import Table
from wine_tui.ui.plot.viewpoint import PlotData
from wine_tui.ui.state.runs.history import PastRun
from wine_tui.ui.state.runs.names import NameBook
from wine_tui.ui.state.runs.run import Described, Outliers, Run

QUIET_RIVAL_WORK = 1_000_000
"""Up to this many values × K, a textbook run is always compared with what `auto` finds."""


@dataclass(frozen=True, eq=False)
class Finished:
    """What the engine's thread hands to the event loop."""

    result: Result
    cloud: Cloud
    names: tuple[str, ...]
    """Those from earlier runs that suit its clusters."""
    rival: PastRun | None
    """What the default start gives, for a textbook run on a small table."""


def prepare_run(table: Table, settings: Settings, latest: Run | None, progress: Progress) -> Run:
    """A run that is ready to be clustered, on the latest run's features if they are the same."""
    if latest and (latest.features.table, latest.settings.selection) == (table, settings.selection):
        prepared, data = pipeline.prepare(table, settings, progress, latest.features), latest.data
    else:
        prepared = pipeline.prepare(table, settings, progress)
        data = PlotData.of(prepared.features)
        _ = (
            prepared.features.notes
        )  # they count the missing values, which the screen must not wait for
    progress("Starting")
    run = Run(
        settings=prepared.settings,
        prepared=prepared,
        data=data,
        cloud=data.sample,
        name_column=name_column(data.features),
    )
    if latest and latest.features.table is table:
        run.grouping_hint = latest.grouping_hint
    is_new = latest is None or latest.features.table.name != table.name
    run.is_opening = is_new and run.is_lesson
    return run


def cluster_run(
    run: Run, names: NameBook, report: Callable[[Sweep | Step], None], cancelled: Callable[[], bool]
) -> Finished:
    """Clusters the run's points. `report` is given each score and step on the way."""
    result = pipeline.find_clusters(
        run.prepared, report, cancelled=cancelled, enough=lambda: run.enough
    )
    _ = result.clusters.centres  # so that the screen need not wait
    points, fit, rival = run.features.points, result.fit, None
    if run.is_textbook and points.size * result.k <= QUIET_RIVAL_WORK:
        rival = PastRun.of(restarted(run.prepared, result.k, Start.AUTO, 0, cancelled=cancelled))
    cloud = run.data.sample.with_every_cluster(points, fit.labels, fit.sizes)
    return Finished(result, cloud, names.names_for(result), rival)


def restarted(
    prepared: Prepared,
    k: int,
    start: Start,
    seed: int,
    *,
    cancelled: Callable[[], bool],
    report: Callable[[Sweep | Step], None] = lambda _: None,
) -> Result:
    """The result on the same points with this K, start and seed."""
    settings = replace(prepared.settings, k=k, init=start, seed=seed, names=(), chosen_from=None)
    again = replace(prepared, settings=settings, start=start, earlier=None)
    return pipeline.find_clusters(again, report, cancelled=cancelled)


def describe(result: Result) -> Described:
    """The words for the main screen. It reads all rows."""
    clusters, other_k = result.clusters, sentences.finer_choice(result)
    if result.choice and not other_k:
        other_k = sentences.other_choices(result.choice)
    labels = [sentences.label_in(clusters, cluster) for cluster in range(result.k)]
    return Described(phrases=clusters.phrases, labels=labels, other_k=other_k)


def find_outliers(result: Result) -> Outliers:
    """Each point's distance to its centroid, and whether it is unusual."""
    unusual = result.clusters.unusual
    return Outliers(result.clusters.distances.to_centroid, unusual, int(np.count_nonzero(unusual)))
