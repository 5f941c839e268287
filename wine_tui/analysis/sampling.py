"""Seeded samples of rows."""

import numpy as np

from wine_tui.arrays import Counts, Indices, Labels, Mask

SAMPLE_VALUES = 4_000_000


def random_rows(shape: tuple[int, ...], most: int, seed: int, least: int = 200) -> Indices:
    """Row numbers in random order, so that the first few are a sample too. Fewer if wide."""
    size = min(shape[0], max(min(most, SAMPLE_VALUES // shape[1]), least))
    return np.random.default_rng(seed).choice(shape[0], size, replace=False)


def cluster_members(labels: Labels, sizes: Counts, wanted: Mask, each: int) -> Indices:
    """Up to `each` evenly spaced rows of every wanted cluster."""
    rows = np.flatnonzero(wanted[labels])
    rows = rows[labels[rows].argsort(kind="stable")]
    counts = sizes[wanted]
    picked = [
        rows[end - count : end : -(-count // each)]
        for count, end in zip(counts.tolist(), np.cumsum(counts).tolist(), strict=True)
        if count
    ]
    return np.concatenate([rows[:0], *picked])
