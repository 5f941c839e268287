"""Which rows a plot makes room for. A few far ones would squeeze all the others into a corner."""

import numpy as np

from wine_tui.arrays import Matrix, Values

LEAST_TO_JUDGE = 8
"""Among fewer rows, none counts as far."""


def near_limits(sample: Matrix) -> tuple[Values, Values]:
    """For sampled positions, rows × 2: the low and the high limit on each axis.

    A row is far if it lies beyond all but a few others by more than their own width.
    """
    if len(sample) < LEAST_TO_JUDGE:
        return np.full(2, -np.inf), np.full(2, np.inf)
    few = max(min(len(sample) // 15, 3), len(sample) // 200, 1)
    ordered = np.sort(sample, axis=0)
    low, high = ordered[few], ordered[-1 - few]
    reach = np.where(high > low, high - low, np.inf)
    return low - reach, high + reach
