"""One cluster against all rows, in one column: what Describe and the page both draw."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from wine_tui.describing.profiles import CategoryProfile, NumberProfile, Profile

SHOWN_VALUES = 3


@dataclass(frozen=True, kw_only=True)
class Histogram:
    name: str
    mean: str
    """Empty if none of the cluster's rows has a value."""
    overall_mean: str
    low: str
    high: str
    shares: list[float]
    """Of the cluster's rows, in each bin from `low` to `high`. The outer bins hold the tails."""
    overall_shares: list[float]


class Share(NamedTuple):
    value: str
    share: float
    overall_share: float


@dataclass(frozen=True, kw_only=True)
class Shares:
    name: str
    values: list[Share]
    """First the value that sets the cluster apart, then its commonest. Empty if it has none."""


Comparison: TypeAlias = Histogram | Shares


def compare(profile: Profile, cluster: int) -> Comparison:
    if isinstance(profile, NumberProfile):
        return _histogram(profile, cluster)
    return _shares(profile, cluster)


def _histogram(profile: NumberProfile, cluster: int) -> Histogram:
    column = profile.column
    own, everyone = profile.histograms[cluster], profile.histograms.sum(axis=0)
    return Histogram(
        name=column.name,
        mean=column.show(profile.means[cluster]),
        overall_mean=column.show(profile.overall_mean),
        low=column.show(profile.edges[0]),
        high=column.show(profile.edges[-1]),
        shares=(own / (own.sum() or 1)).tolist(),
        overall_shares=(everyone / (everyone.sum() or 1)).tolist(),
    )


def _shares(profile: CategoryProfile, cluster: int) -> Shares:
    shares = profile.shares[cluster]
    commonest = np.argsort(-shares, kind="stable")[:SHOWN_VALUES].tolist()
    places = dict.fromkeys([int(profile.telling[cluster]), *commonest])
    values = [
        Share(profile.values[at], float(shares[at]), float(profile.overall_shares[at]))
        for at in places
        if shares[at] > 0
    ]
    return Shares(name=profile.column.name, values=values[:SHOWN_VALUES])
