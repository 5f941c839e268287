"""Clusters' names, as they pass from one run to the next."""

from collections.abc import Sequence

import numpy as np

from wine_tui.arrays import Indices
from wine_tui.model.result import Result
from wine_tui.structure.agreement import crosstab


def trimmed(names: Sequence[str]) -> tuple[str, ...]:
    last = max((place for place, name in enumerate(names) if name), default=-1)
    return tuple(names[: last + 1])


def with_name(result: Result, cluster: int, name: str) -> tuple[str, ...]:
    names = [result.settings.name_of(each) for each in range(result.k)]
    names[cluster] = name
    return trimmed(names)


def carried_over(before: Result, after: Result, points: Indices) -> tuple[str, ...]:
    """Each name goes to the new cluster that overlaps most with its old one, on these points."""
    k = after.k
    shared = crosstab(before.fit.labels[points], after.fit.labels[points], (k, k))
    overlaps = shared / np.maximum(shared.sum(axis=1)[:, None] + shared.sum(axis=0) - shared, 1)
    named = [cluster for cluster, name in enumerate(before.settings.names) if name]
    names = [""] * k
    for old in sorted(named, key=lambda cluster: -overlaps[cluster].max()):
        new = int(overlaps[old].argmax())
        names[new] = before.settings.names[old]
        overlaps[:, new] = -1
    return trimmed(names)
