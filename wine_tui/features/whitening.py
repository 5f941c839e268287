"""Evening out the spread inside groups, so that k-means' round clusters fit them.

Where several columns rise together inside every group (length and weight, say), the groups are
long and thin, and k-means cuts across them. Rows that are near each other are mostly of one
group, so the way that they differ shows that shape without knowing the groups, or K.
"""

import numpy as np

from wine_tui.arrays import Counts, Mask, Matrix, Points
from wine_tui.engine import squared_distances
from wine_tui.features.taming import narrowness
from wine_tui.sampling import spread_rows

ROWS = 800
NEIGHBOURS = 0.1
"""The share of the rows that count as near a row."""
ROUNDS = 3
SHRINKAGE = 0.05
"""How much of a round shape is mixed in, so that no direction is stretched without bound."""
LEAST_ROWS = 20
MOST_STRETCH = 10


def local_whitening(
    numbers: Points, *, smooth: Mask, copies: Counts, others: Points
) -> Matrix | None:
    """The symmetric matrix to multiply rows of standardised `numbers` by; None if it is no use.

    Only the `smooth` columns take part: neighbours share the steps of a discrete column, which
    would make it look all-important. `others` are the rows' other coordinates.
    """
    if np.count_nonzero(smooth) < 2 or len(numbers) < LEAST_ROWS:
        return None
    rows = spread_rows(len(numbers), ROWS)
    numbers = numbers[rows] / np.sqrt(copies)
    fixed = np.hstack([numbers[:, ~smooth], others[rows]])
    fixed_distances = squared_distances(fixed.astype(np.float32)) if fixed.shape[1] else 0
    values, columns = numbers[:, smooth], float(np.sum(1 / copies[smooth]))
    shrinkage = min(SHRINKAGE + columns / len(rows), 1)
    # Where one column alone shows the groups, near rows must be sought along it from the start.
    whitening = np.diag([min(narrowness(column), MOST_STRETCH) for column in values.T])
    for _ in range(ROUNDS):
        distances = squared_distances((values @ whitening).astype(np.float32)) + fixed_distances
        scatter = _scatter_among_neighbours(values, distances)
        if not np.trace(scatter) > 0:
            return None
        spreads, axes = np.linalg.eigh(scatter / np.trace(scatter) * columns)
        whitening = axes / np.sqrt((1 - shrinkage) * np.abs(spreads) + shrinkage) @ axes.T
        whitening *= np.linalg.norm(values) / np.linalg.norm(values @ whitening)
    whole = np.eye(len(smooth))
    whole[np.ix_(smooth, smooth)] = whitening
    return whole


def _scatter_among_neighbours(values: Points, distances: Matrix) -> Matrix:
    """The sum of (a - b)(a - b)ᵀ over each row a and its nearest rows b."""
    count = max(int(NEIGHBOURS * len(values)), 3)
    reach = np.partition(distances, count - 1, axis=1)[:, count - 1 : count]
    # The neighbours of a small, far group lie in other groups, and must not outweigh the rest.
    usual = 4 * float(np.median(reach))
    near = (distances <= reach) * (usual / np.maximum(reach, usual) if usual else 1.0)
    near = near.astype(np.float64)
    degrees = near.sum(axis=0) + near.sum(axis=1)
    across = values.T @ (near @ values)
    return np.asarray((values.T * degrees) @ values - across - across.T)
