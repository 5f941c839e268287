"""Evening out the spread inside groups, so that k-means' round clusters fit them.

Where several columns rise together inside every group (length and weight, say), the groups are
long and thin, and k-means cuts across them. Rows that are near each other are mostly of one
group, so the way that they differ shows that shape without knowing the groups, or K.
"""

import numpy as np

from wine_tui.arrays import Matrix, Points, Values
from wine_tui.engine import squared_distances
from wine_tui.table.columns import MOST_CODES

NEAR_SHARE = 0.1
"""The share of the rows that count as near a row."""
WHITENING_ROUNDS = 3
SHRINKAGE = 0.05
"""How much of a round shape is mixed in, so that no direction is stretched without bound."""


def local_whitening(
    numbers: Points, *, shares: Values, others: Points, ranked: bool
) -> Matrix | None:
    """The symmetric matrix to multiply rows of evened `numbers` by; None if it is no use.

    Rows are a shuffled sample, and `others` are their other coordinates. `shares` are the parts of
    a column that each number counts as. In `ranked` numbers no column shows groups by itself.
    """
    numbers = numbers * np.sqrt(shares)
    # Neighbours share the steps of a discrete column, which would make it look all-important.
    ordered = np.sort(numbers, axis=0)
    half = len(ordered) // 2
    smooth = np.count_nonzero(np.diff(ordered, axis=0), axis=0) >= MOST_CODES
    smooth &= (ordered[half:] != ordered[: len(ordered) - half]).all(axis=0)
    if np.count_nonzero(smooth) < 2:
        return None
    fixed = np.hstack([numbers[:, ~smooth], others])
    fixed_distances = squared_distances(fixed.astype(np.float32)) if fixed.shape[1] else 0
    values, columns = numbers[:, smooth], float(shares[smooth].sum())
    shrinkage = min(SHRINKAGE + columns / len(values), 1)
    whitening = np.eye(values.shape[1])
    if not ranked:
        # Where one column alone shows the groups, near rows must be sought along it from the start.
        count = int(NEAR_SHARE * len(values))
        reaches = np.median((ordered[count:] - ordered[:-count])[:, smooth], axis=0)
        whitening /= np.maximum(reaches / values.std(axis=0), SHRINKAGE)
        whitening *= np.linalg.norm(values) / np.linalg.norm(values @ whitening)
    for _ in range(WHITENING_ROUNDS):
        distances = squared_distances((values @ whitening).astype(np.float32))
        distances += fixed_distances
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
    count = int(NEAR_SHARE * len(values))
    reach = np.partition(distances, count, axis=1)[:, count : count + 1]
    # The neighbours of a small, far group lie in other groups, and must not outweigh the rest.
    usual = 4 * np.median(reach)
    near = (distances <= reach) * (usual / np.maximum(reach, usual) if usual else np.float32(1))
    degrees = near.sum(axis=0) + near.sum(axis=1)
    across = values.T @ (near @ values.astype(np.float32))
    return np.asarray((values.T * degrees) @ values - across - across.T)
