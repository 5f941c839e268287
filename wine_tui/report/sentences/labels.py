"""Sentences on the label: a column that is compared with the clusters, but not clustered.

A label is mostly an outcome, such as who left, and seldom the groups that should have been found.
So it is reported as what it is, and an index of agreement is kept for the method.
"""

import numpy as np

from wine_tui.describing.clusters import Clusters
from wine_tui.describing.profiles import NumberProfile
from wine_tui.wording import fixed, percent

COMMONEST_VALUES = 3
ABOUT_AS_MANY = 1.5
"""The ratio within which a label has about as many values as there are clusters."""


def label_range(clusters: Clusters, noun: str = "cluster", rows: str = "rows") -> str:
    """Such as "2% to 53% left across the clusters (24% overall)"; empty without a label."""
    profile, sizes = clusters.label_profile, clusters.fit.sizes
    if profile is None or np.count_nonzero(sizes) < 2:
        return ""
    name = profile.column.name
    if isinstance(profile, NumberProfile):
        figures = profile.figures[np.isfinite(profile.figures)]
        if not len(figures):
            return ""
        low, high, overall = map(profile.show, (min(figures), max(figures), profile.overall_figure))
        span = f"The {_statistic(profile)} {name} runs from {low} to {high}"
    elif len(profile.values) == 2 and profile.has_values.any():
        value = int(profile.overall_shares.argmin()) if profile.yes is None else profile.yes
        shares = profile.shares[profile.has_values, value]
        what = f"have {name} = {profile.values[value]}" if profile.yes is None else name
        span = f"{percent(min(shares))} to {percent(max(shares))} {what}"
        overall = percent(profile.overall_shares[value])
    else:
        matching = np.average(profile.shares.max(axis=1), weights=sizes)
        return (
            f"Guessing {name} from the {noun} is right for {percent(matching)} of the {rows} "
            f"({percent(profile.overall_shares.max())} without it)"
        )
    return f"{span} across the {noun}s ({overall} overall)"


def label_in(clusters: Clusters, cluster: int) -> str:
    """The label in one cluster: its share of yes, its commonest values, or its mean or median."""
    profile = clusters.label_profile
    if profile is None:
        return ""
    if isinstance(profile, NumberProfile):
        figure = profile.show(profile.figures[cluster])
        return figure and f"{_statistic(profile)} {figure}"
    shares = profile.shares[cluster]
    if profile.yes is not None and profile.has_values[cluster]:
        return percent(shares[profile.yes])
    commonest = np.argsort(-shares, kind="stable")[:COMMONEST_VALUES]
    return ", ".join(
        _with_share(profile.values[at], shares[at]) for at in commonest if shares[at] > 0.005
    )


def agreement_line(clusters: Clusters) -> str:
    """The adjusted Rand index; empty without a label, or with one that is a measurement."""
    profile = clusters.label_profile
    if isinstance(profile, NumberProfile) and not profile.column.is_whole:
        return ""
    if (found := clusters.agreement) is None:
        return ""
    index = fixed(found.adjusted_rand, 3)
    return f"Adjusted Rand index {index} against the label (1 is perfect, 0 chance)"


def label_could_match(clusters: Clusters) -> bool:
    """Whether the label has about as many values as there are clusters, so `agreement` is fair."""
    if not agreement_line(clusters) or clusters.agreement is None:
        return False
    values = int(np.count_nonzero(clusters.agreement.counts.sum(axis=0)))
    return max(values, clusters.k) < ABOUT_AS_MANY * min(values, clusters.k)


def _with_share(value: str, share: float) -> str:
    """Brackets keep a value that ends in a digit apart from its share."""
    return f"{value} ({percent(share)})" if value[-1:].isdigit() else f"{value} {percent(share)}"


def _statistic(profile: NumberProfile) -> str:
    return "median" if profile.is_skewed else "mean"
