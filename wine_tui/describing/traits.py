"""A few words for what sets each cluster apart. No two clusters get the same."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from wine_tui.arrays import Counts
from wine_tui.describing.profiles import CategoryProfile, NumberProfile, Profile
from wine_tui.table.columns import Kind

NOTABLE = 0.25
"""The difference from the other rows, from 0 to 1, that makes a column worth naming."""
NAMED_COLUMNS = 3
AVERAGE, EVERYONE, NO_ROWS = "near the average", "all of the rows", "no rows"


def phrases(
    profiles: Sequence[Profile], sizes: Counts, words: Sequence[Sequence[str]]
) -> list[str]:
    """`words` are each cluster's distinctive words, which come first where there are any."""
    k = len(sizes)
    usual = AVERAGE if np.count_nonzero(sizes) > 1 else EVERYONE
    parts = []
    for cluster in range(k):
        telling = ranked(profiles, cluster)[:NAMED_COLUMNS]
        notable = [each for each in telling if each.differences[cluster] >= NOTABLE]
        own = list(words[cluster]) if words else []
        if not sizes[cluster]:
            own = [NO_ROWS]
        parts.append(own or [trait(each, cluster) for each in notable] or [usual])
    unused = [list(profiles) for _ in range(k)]
    while groups := _alike(parts):
        for group in groups:
            _tell_apart(group, parts, unused)
    return [", ".join(each) for each in parts]


def ranked(profiles: Sequence[Profile], cluster: int) -> list[Profile]:
    """The column in which the cluster differs most comes first."""
    differences = np.array([each.differences[cluster] for each in profiles])
    return [profiles[place] for place in np.argsort(-(differences * 25).round(), kind="stable")]


def trait(profile: Profile, cluster: int) -> str:
    """Such as "high proline" or "contract = monthly (80%)"."""
    if isinstance(profile, CategoryProfile):
        return _share(profile, cluster, int(profile.telling[cluster]))
    if profile.in_the_middle[cluster]:
        return f"mid {profile.column.name}"
    low, high = ("early", "late") if profile.column.kind is Kind.DATE else ("low", "high")
    return f"{high if profile.leans[cluster] > 0 else low} {profile.column.name}"


def _share(profile: CategoryProfile, cluster: int, value: int) -> str:
    return f"{profile.column.name} = {profile.values[value]} ({profile.shares[cluster, value]:.0%})"


def _alike(parts: list[list[str]]) -> list[list[int]]:
    """Groups of clusters with the same traits, in any order."""
    by_traits = defaultdict(list)
    for cluster, traits in enumerate(parts):
        by_traits[frozenset(traits)].append(cluster)
    return [
        group for group in by_traits.values() if len(group) > 1 and parts[group[0]] != [NO_ROWS]
    ]


def _tell_apart(group: list[int], parts: list[list[str]], unused: list[list[Profile]]) -> None:
    """Adds the value of the column in which these clusters differ most from each other."""
    candidates = unused[group[0]]
    profile = max(candidates, key=lambda each: _disagreement(each, group), default=None)
    for cluster in group:
        if profile is None or not _disagreement(profile, group):
            parts[cluster] = [*parts[cluster], f"group {cluster + 1}"]
            continue
        unused[cluster] = [each for each in candidates if each is not profile]
        if isinstance(profile, NumberProfile):
            value = f"{profile.column.name} ≈ {profile.column.show(profile.means[cluster]) or '?'}"
        else:
            value = _share(profile, cluster, int(profile.shares[cluster].argmax()))
        kept = [each for each in parts[cluster] if each not in (AVERAGE, trait(profile, cluster))]
        parts[cluster] = [value, *kept]


def _disagreement(profile: Profile, group: list[int]) -> float:
    if isinstance(profile, NumberProfile):
        return float(np.ptp(profile.leans[group]))
    return float(np.ptp(profile.shares[group], axis=0).max())
