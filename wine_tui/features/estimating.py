"""Estimating a missing number from the row's other numbers.

A column's mean would pull the row towards the middle of the table, and many such rows would make a
cluster there. The expected value under the columns' correlations pulls it nowhere.
"""

import numpy as np

from wine_tui.arrays import Mask, Matrix, Points

RIDGE = 0.05
"""Keeps an estimate modest where the other columns nearly repeat each other."""
SOLVED_VALUES = 2_000_000


def precision_of(correlations: Matrix) -> Matrix:
    """The inverse of a columns × columns matrix of correlations, made safe by a ridge."""
    return np.linalg.pinv(correlations + RIDGE * np.eye(len(correlations)))


def estimate_missing(values: Points, missing: Mask, precision: Matrix) -> None:
    """Fills in centred values, rows × columns, which hold 0 wherever they are `missing`."""
    counts = missing.sum(axis=1)
    # Rows that miss equally many values are solved as one stack.
    for count in np.flatnonzero(np.bincount(counts)[1:]) + 1:
        alike = np.flatnonzero(counts == count)
        for rows in np.array_split(alike, len(alike) * count**2 // SOLVED_VALUES + 1):
            places = np.nonzero(missing[rows])[1].reshape(-1, count)
            pulls = np.take_along_axis(values[rows] @ precision, places, axis=1)
            among_them = precision[places[:, :, None], places[:, None, :]]
            estimates = np.linalg.solve(among_them, pulls[..., None])
            values[rows[:, None], places] = -estimates[..., 0]
