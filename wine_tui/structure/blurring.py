"""Smoothing away lumps that are no groups, before clusters are judged. Nothing is fitted so.

The step from 0 to 1, a pile of zeros and a line of estimated values all look like groups with
valleys between them. Rows are in a shuffled sample, and each coordinate is from one column.
"""

import numpy as np

from wine_tui.arrays import Counts, Matrix, Points, Values
from wine_tui.structure.sizes import PROBED_ROWS

BLUR = 0.55
"""Of a step. Bell curves this wide on neighbouring steps leave no dip between them."""


def blur_widths(measured: Points) -> Matrix:
    """Rows × coordinates: the standard deviation of the noise that hides steps and piles."""
    widths = np.zeros_like(measured)
    for place, values in enumerate(measured.T):
        distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
        if len(distinct) > 1:
            widths[:, place] = _usual_step(distinct, counts)
        if len(distinct) > 2:
            # The ranks of a value that many rows share leave an empty interval on both sides of it.
            by_value = 3**0.5 * counts / counts.sum() * np.nanstd(values)
            own = by_value.take(distinct.searchsorted(values), mode="clip")
            np.maximum(widths[:, place], own, out=widths[:, place])
    return BLUR * widths


def _usual_step(distinct: Values, counts: Counts) -> float:
    """From one value to the next. A step between two common values matters most."""
    steps = np.diff(distinct)
    order = steps.argsort()
    running = np.cumsum(np.minimum(counts[:-1], counts[1:])[order] ** 2)
    return float(steps[order[running.searchsorted(running[-1] / 2)]])


def borrowed_from_neighbours(measured: Points) -> Points:
    """Fills missing values in place from the nearest whole row, if enough rows are whole."""
    missing = np.isnan(measured)
    is_whole = ~missing.any(axis=1)
    if is_whole.all() or is_whole.mean() < 0.25:
        return measured
    lenders, rows = measured[is_whole][:PROBED_ROWS], np.flatnonzero(~is_whole)
    known = np.nan_to_num(measured[rows])
    distances = ~missing[rows] @ np.square(lenders).T - 2 * known @ lenders.T
    measured[rows] = np.where(missing[rows], lenders[distances.argmin(axis=1)], known)
    return measured
