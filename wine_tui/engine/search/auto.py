"""The default start: search on samples, then finish on all rows."""

from collections.abc import Generator

import numpy as np

from wine_tui.arrays import Counts, Indices, Labels
from wine_tui.engine.exact.lloyd import Partition, lloyd
from wine_tui.engine.kernels.rows import PaddedRows
from wine_tui.engine.search.repair import repaired
from wine_tui.engine.search.sample_search import SampleSearch
from wine_tui.engine.search.wide_search import suits_wide_search, wide_search
from wine_tui.engine.steps import Fitting, Stage, Step, Steps

MOMENTUM = 0.8
WIDE_REPAIR_GAIN = 0.02
"""After the wide search a repair is costly, so it must gain this share of the inertia."""


def auto(
    rows: PaddedRows, k: int, rng: np.random.Generator, *, max_iter: int, quick: bool = False
) -> Fitting:
    """Searches samples for good centroids, and settles them on all rows.

    `quick` settles for a first look, as a sweep over many K must.
    """
    last_inexact = max_iter - 1  # the textbook loop needs an iteration to make the result exact
    labels = None
    if suits_wide_search(rows, k):
        labels = yield from wide_search(rows, k, rng)
    if labels is not None:
        clustering = Partition.from_labels(rows, labels, k)
        yield from _repairs(clustering, rng, last_inexact, least_gain=WIDE_REPAIR_GAIN)
        yield from _steps_with_momentum(clustering, last_inexact)
    else:
        search = SampleSearch(rows, k, rng)
        yield from search.steps(quick=quick)
        start, well_separated = search.best, search.well_separated
        del search  # and its samples
        clustering = Partition.from_centroids(rows, start.centroids)
        if start.rows < rows.count:
            yield from _repairs(clustering, rng, last_inexact, estimate=start.inertia)
        if not well_separated:
            yield from _steps_with_momentum(clustering, last_inexact)
    converged = yield from _finish(clustering, max_iter)
    yield clustering.step()
    return clustering.as_fit(converged=converged)


def _repairs(
    clustering: Partition,
    rng: np.random.Generator,
    max_iter: int,
    *,
    estimate: float | None = None,
    least_gain: float = 0,
) -> Steps:
    """Gives a centroid to each far group that the samples missed."""
    while clustering.iteration < max_iter:
        better = repaired(clustering, estimate, rng, least_gain)
        if better is None:
            return
        yield clustering.step()
        yield clustering.move(better, Stage.REPAIR)
        clustering.assign()
        estimate = None


def _steps_with_momentum(clustering: Partition, max_iter: int) -> Steps:
    """Lloyd's steps with momentum, looking only at the rows that are likely to move."""
    previous, inertia = clustering.centroids, -np.inf
    while clustering.iteration < max_iter and clustering.moved != 0:
        yield clustering.step()
        means, reached = clustering.means(), clustering.inertia
        if reached >= inertia:  # the first step, or the last one overshot
            previous = means
        yield clustering.move(means + MOMENTUM * (means - previous))
        clustering.assign(exact=False)
        previous, inertia = means, reached


def _finish(clustering: Partition, max_iter: int) -> Generator[Step, None, bool]:
    """Converge and number the clusters; again, if the new numbers broke a tie another way."""
    while True:
        converged = yield from lloyd(clustering, max_iter)
        moved = clustering.moved
        order = largest_first(clustering.labels, clustering.sums.sizes)
        if (order == np.arange(len(order))).all():
            return converged
        clustering.renumber(order)
        if not clustering.moved:
            clustering.moved = moved
            return converged


def largest_first(labels: Labels, sizes: Counts) -> Indices:
    """The order of the clusters by size; those of one size go by their first rows."""
    first_rows = np.zeros(len(sizes), np.intp)
    for tied in np.flatnonzero((sizes == sizes[:, None]).sum(axis=1) > 1):
        first_rows[tied] = (labels == labels.dtype.type(tied)).argmax()
    return np.lexsort((first_rows, -sizes))
