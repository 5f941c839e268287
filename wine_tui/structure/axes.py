"""Principal axes: the few directions in which points are most spread out."""

import numpy as np

from wine_tui.arrays import Matrix, Points

EXACT_UP_TO = 500
"""Coordinates. Beyond this the main directions are first narrowed down by subspace iteration."""


def main_axes(centred: Points, count: int) -> Matrix:
    """Coordinates × up to `count` directions at right angles, the widest first."""
    if centred.shape[1] <= EXACT_UP_TO:
        return np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :count]
    mixes = np.random.default_rng(0).standard_normal((len(centred), count + 10), np.float32)
    for _ in range(2):
        mixes = np.linalg.qr(centred @ (centred.T @ mixes))[0]
    # The axes are mixes of the rows, which are far fewer than the coordinates.
    spanning = centred.T @ mixes
    spreads, turns = np.linalg.eigh((spanning.T @ spanning).astype(np.float64))
    kept = np.flatnonzero(spreads > 1e-6 * spreads[-1])[::-1][:count]
    return np.asarray(spanning @ (turns[:, kept] / np.sqrt(spreads[kept])).astype(spanning.dtype))
