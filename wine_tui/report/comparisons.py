"""One cluster against all rows, in one column: what Describe and the page both draw."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from wine_tui.describing.profiles import CategoryProfile, NumberProfile, Profile

SHOWN_VALUES = 3


@dataclass(frozen=True, kw_only=True)
class Histogram:
    """A number in one cluster, and in all rows."""

    name: str
    mean: str
    """Empty if none of the cluster's rows has a value."""
    overall_mean: str
    is_median: bool
    """Whether those two are medians, as the heat map has them for a skewed column."""
    is_linear: bool
    """Whether the bins are equally wide."""
    low: str
    high: str
    shares: list[float]
    """Of the cluster's rows, in each bin from `low` to `high`. The outer bins hold the tails."""
    overall_shares: list[float]


class Share(NamedTuple):
    """One value's share of a cluster, and of all rows."""

    value: str
    share: float
    overall_share: float


@dataclass(frozen=True, kw_only=True)
class Shares:
    """A category in one cluster, and in all rows."""

    name: str
    values: list[Share]
    """First the value that sets the cluster apart, then its commonest. Empty if it has none."""


Comparison: TypeAlias = Histogram | Shares


def against_all_rows(profile: Profile, cluster: int) -> Comparison:
    """The cluster against all rows, in the profile's column."""
    if isinstance(profile, NumberProfile):
        return _histogram(profile, cluster)
    return _shares(profile, cluster)


def _histogram(profile: NumberProfile, cluster: int) -> Histogram:
    column, widths = profile.column, np.diff(profile.edges)
    low, high = profile.edges[[0, -1]].round() if column.is_whole else profile.edges[[0, -1]]
    own, everyone = profile.histograms[cluster], profile.histograms.sum(axis=0)
    return Histogram(
        name=column.name,
        mean=profile.show(profile.figures[cluster]),
        overall_mean=profile.show(profile.overall_figure),
        is_median=profile.is_skewed,
        is_linear=bool(np.allclose(widths, widths[0], rtol=0.01, atol=0)),
        low=profile.show_value(low),
        high=profile.show_value(high),
        shares=(own / (own.sum() or 1)).tolist(),
        overall_shares=(everyone / (everyone.sum() or 1)).tolist(),
    )


def _shares(profile: CategoryProfile, cluster: int) -> Shares:
    shares = profile.shares[cluster]
    commonest = np.argsort(-shares, kind="stable")[:SHOWN_VALUES].tolist()
    if profile.yes is not None and profile.has_values[cluster]:
        yes = Share("yes", float(shares[profile.yes]), float(profile.overall_shares[profile.yes]))
        return Shares(name=profile.column.name, values=[yes])
    places = dict.fromkeys([int(profile.telling[cluster]), *commonest])
    values = [
        Share(profile.values[at], float(shares[at]), float(profile.overall_shares[at]))
        for at in places
        if shares[at] > 0
    ]
    return Shares(name=profile.column.name, values=values[:SHOWN_VALUES])
