"""Seeded samples of rows."""

import math

import numpy as np

from wine_tui.arrays import Counts, Indices, Labels, Mask

SAMPLE_VALUES = 4_000_000
JUDGED_ROWS = 5000
"""What a column is like is judged on about this many rows, from all along it."""


def spread_rows(count: int, wanted: int = JUDGED_ROWS) -> Indices:
    """All rows, or `wanted` of them in order. Uneven steps cannot fall in with a file's rhythm."""
    if count <= wanted:
        return np.arange(count)
    offsets = np.arange(wanted) * 0.6180339887498949 % 1
    edges = np.arange(wanted + 1) * count // wanted
    return np.asarray(edges[:-1] + (offsets * np.diff(edges)).astype(np.intp))


def random_rows(shape: tuple[int, ...], most: int, seed: int, least: int = 200) -> Indices:
    """Row numbers in random order, so that the first few are a sample too. Fewer if wide."""
    size = min(shape[0], max(min(most, SAMPLE_VALUES // shape[1]), least))
    return np.random.default_rng(seed).choice(shape[0], size, replace=False)


def cluster_members(labels: Labels, sizes: Counts, wanted: Mask, each: int) -> Indices:
    """Up to `each` evenly spaced rows of every wanted cluster."""
    clusters = np.flatnonzero(wanted & (sizes > 0))
    if not len(clusters):
        return clusters
    members = np.split(labels.argsort(kind="stable"), np.cumsum(sizes))
    return np.concatenate([members[at][:: math.ceil(sizes[at] / each)] for at in clusters])
