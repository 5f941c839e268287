"""Smoothing away lumps that are no groups, before clusters are judged. Nothing is fitted so."""

import numpy as np

from wine_tui.arrays import Points, Values

BLUR = 0.55
"""Of a step. Bell curves this wide on neighbouring steps leave no dip between them."""
LENDERS = 500


def blur_steps(measured: Points, rng: np.random.Generator) -> None:
    """Adds noise in place, so that the steps of a discrete column are no valleys."""
    measured += rng.standard_normal(measured.shape) * BLUR * _steps(measured)


def borrow_from_neighbours(measured: Points) -> None:
    """Fills gaps in place from the nearest whole row. An estimate could lie between the groups."""
    gaps = np.isnan(measured)
    is_whole = ~gaps.any(axis=1)
    if is_whole.all() or is_whole.mean() < 0.25:
        return
    lenders, rows = measured[is_whole][:LENDERS], np.flatnonzero(~is_whole)
    known = np.nan_to_num(measured[rows])
    distances = ~gaps[rows] @ np.square(lenders).T - 2 * known @ lenders.T
    measured[rows] = np.where(gaps[rows], lenders[distances.argmin(axis=1)], known)


def _steps(measured: Points) -> Values:
    """For each coordinate, the usual distance from one of its values to the next."""
    steps = np.zeros(measured.shape[1])
    for place, values in enumerate(measured.T):
        distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
        if len(distinct) > 1:
            # A step between two common values matters most.
            weights = np.minimum(counts[:-1], counts[1:]) ** 2
            widths = np.diff(distinct)
            order = widths.argsort()
            running = np.cumsum(weights[order])
            steps[place] = widths[order[running.searchsorted(running[-1] / 2)]]
    return steps
