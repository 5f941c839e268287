"""The default start: search on samples, then finish on all rows."""

from collections.abc import Generator

import numpy as np

from wine_tui.arrays import Counts, Indices, Labels
from wine_tui.engine.exact.lloyd import Clustering, lloyd
from wine_tui.engine.kernels.rows import PaddedRows
from wine_tui.engine.search.repair import repaired
from wine_tui.engine.search.sample_search import SampleSearch
from wine_tui.engine.steps import Fitting, Stage, Step, Steps

MOMENTUM = 0.8
LIKELY_DRIFT = 1.5


def auto(
    rows: PaddedRows, k: int, rng: np.random.Generator, *, max_iter: int, quick: bool = False
) -> Fitting:
    """`quick` settles for a first look, as a sweep over many K must."""
    search = SampleSearch(rows, k, rng)
    yield from search.steps(quick=quick)
    start, well_separated = search.best, search.well_separated
    del search  # and its samples
    clustering = Clustering(rows, start.centroids)
    # The last iteration is kept for the textbook loop, which makes the result exact.
    if start.rows < rows.count:
        estimate = start.inertia
        while clustering.iteration < max_iter - 1:
            better = repaired(clustering, estimate, rng)
            if better is None:
                break
            yield clustering.step()
            yield clustering.move(better, Stage.REPAIR)
            clustering.assign()
            estimate = None
    if not well_separated:
        yield from _steps_with_momentum(clustering, max_iter - 1)
    converged = yield from _finish(clustering, max_iter)
    yield clustering.step()
    return clustering.as_fit(converged=converged)


def _steps_with_momentum(clustering: Clustering, max_iter: int) -> Steps:
    """Lloyd's steps with momentum, looking only at the rows that are likely to move."""
    # A move in a random direction closes a margin by about its length over √columns.
    drift_share = min(1.0, LIKELY_DRIFT / clustering.rows.columns**0.5)
    previous, inertia = clustering.centroids, -np.inf
    while clustering.iteration < max_iter and clustering.moved != 0:
        yield clustering.step()
        means, reached = clustering.means(), clustering.inertia
        if reached >= inertia:  # the first step, or the last one overshot
            previous = means
        yield clustering.move(means + MOMENTUM * (means - previous))
        clustering.assign(drift_share=drift_share)
        previous, inertia = means, reached


def _finish(clustering: Clustering, max_iter: int) -> Generator[Step, None, bool]:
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
    """Clusters by size; those of one size in the order of their first rows."""
    first_rows = np.zeros(len(sizes), np.intp)
    for tied in np.flatnonzero((sizes == sizes[:, None]).sum(axis=1) > 1):
        first_rows[tied] = (labels == labels.dtype.type(tied)).argmax()
    return np.lexsort((first_rows, -sizes))
