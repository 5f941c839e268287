"""Clusters against known labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wine_tui.arrays import Counts, Labels, Matrix

MOST_GROUPS = 200


@dataclass(frozen=True, eq=False)
class Agreement:
    """How far the clusters match a label."""

    adjusted_rand: float
    rows: int
    """Those with a label."""
    names: list[str]
    """The label's values; the commonest, where there are very many."""
    counts: Matrix
    """Clusters × those values."""


def agreement(labels: Labels, k: int, groups: Labels, names: Sequence[str]) -> Agreement | None:
    """How far the clusters match the groups; None if no row has a group other than -1."""
    compact = np.min_scalar_type(-k * len(names) - 1)
    pairs = labels.astype(compact) * len(names) + groups.astype(compact)
    if (groups < 0).any():
        pairs = pairs[groups >= 0]
    if not len(pairs):
        return None
    pairs, counts = np.unique(pairs, return_counts=True)
    cluster, group = np.divmod(pairs.astype(np.intp), len(names))
    group_sizes = np.bincount(group, counts, len(names))
    shown = np.sort(np.argsort(-group_sizes, kind="stable")[:MOST_GROUPS])
    listed = np.isin(group, shown)
    table = np.zeros((k, len(shown)), np.int64)
    table[cluster[listed], shown.searchsorted(group[listed])] = counts[listed]
    index = _adjusted_rand(counts, np.bincount(cluster, counts), group_sizes)
    return Agreement(index, int(counts.sum()), [names[place] for place in shown], table)


def crosstab(first: Labels, second: Labels, shape: tuple[int, int]) -> Matrix:
    """How many rows have each pair of labels."""
    narrow = np.min_scalar_type(shape[0] * shape[1])  # bytes are quicker to multiply
    pairs = first.astype(narrow) * narrow.type(shape[1]) + second.astype(narrow)
    return np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape)


def adjusted_rand(counts: Matrix) -> float:
    """The adjusted Rand index of a `crosstab`: 1 for equal groupings, about 0 by chance."""
    return _adjusted_rand(counts.ravel(), counts.sum(axis=1), counts.sum(axis=0))


def _adjusted_rand(cells: Counts, cluster_sizes: Counts, group_sizes: Counts) -> float:
    def pairs(sizes: Counts) -> int:
        whole = sizes.astype(np.int64)
        return int((whole * (whole - 1) // 2).sum())

    both, clustered, grouped = pairs(cells), pairs(cluster_sizes), pairs(group_sizes)
    every = pairs(cells.sum(keepdims=True))
    room = every * (clustered + grouped) - 2 * clustered * grouped
    return 2 * (every * both - clustered * grouped) / room if room else 1.0
