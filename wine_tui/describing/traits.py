"""A few words for what sets each cluster apart. No two clusters get the same.

The columns in which a cluster stands out most often say one thing, as applications and acceptances
do. So each column that is named lowers the claim of those that go with it.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from wine_tui.arrays import Counts, Values
from wine_tui.describing.heat_map import NOTABLE, notable_z_scores
from wine_tui.describing.profiles import CategoryProfile, NumberProfile, Profile
from wine_tui.table.columns import Kind
from wine_tui.wording import percent

MOST_TRAITS = 3
TRAITS_TRIED = 20
REPEATING = 0.95
"""The share of its claim that a column loses to a named one with which it correlates fully."""
CORRELATED_ROWS = 1000
AVERAGE, EVERYONE, NO_ROWS = "near the average", "all of the rows", "no rows"


def find_traits(
    profiles: Sequence[Profile], sizes: Counts, words: Sequence[Sequence[str]] = ()
) -> list[list[str]]:
    """For each cluster, a few phrases. Its distinctive `words` serve instead, where it has any."""
    usual = AVERAGE if np.count_nonzero(sizes) > 1 else EVERYONE
    differences = np.array([each.differences for each in profiles]).reshape(-1, len(sizes))
    patterns, notable = cache(_pattern), notable_z_scores(sizes)
    traits = []
    for cluster, size in enumerate(sizes.tolist()):
        if not size:
            traits.append([NO_ROWS])
        elif words and words[cluster]:
            traits.append(list(words[cluster]))
        else:
            claims = differences[:, cluster]
            is_notable = claims >= notable[cluster]
            places = sorted(at for at in np.argsort(-claims)[:TRAITS_TRIED] if is_notable[at])
            found = [patterns(profiles[at], _value(profiles[at], cluster)) for at in places]
            named = [profiles[places[at]] for at in _most_different(claims[places], found)]
            own = [trait(each, cluster) for each in named]
            average = [profiles[at] for at in np.flatnonzero(~is_notable).tolist()]
            if claims.max(initial=0) < 2 * notable[cluster] and (
                middles := _middles(average, cluster)
            ):
                own = middles[:2] + own[:1]  # lying between the others says more than a slight lean
            elif len(own) == 1:
                own += _middles(average, cluster)[:1]
            traits.append(own or [usual])
    unused = [list(profiles) for _ in sizes]
    while groups := _alike(traits):
        for group in groups:
            _tell_apart(group, traits, unused)
    return traits


def ranked(profiles: Sequence[Profile], cluster: int) -> list[Profile]:
    """The profiles, from the one in which the cluster differs most."""
    return sorted(profiles, key=lambda each: -each.differences[cluster])


def trait(profile: Profile, cluster: int) -> str:
    """One phrase on a cluster, such as "high proline" or "contract = monthly (80%)"."""
    if isinstance(profile, CategoryProfile):
        return _share(profile, cluster, int(profile.telling[cluster]))
    low, high = ("early", "late") if profile.column.kind is Kind.DATE else ("low", "high")
    return f"{high if profile.z_scores[cluster] > 0 else low} {profile.name}"


def _most_different(claims: Values, patterns: Sequence[Values]) -> list[int]:
    """The places of the few columns to name, given each one's claim and its `_pattern`."""
    chosen: list[int] = []
    repeats = np.zeros(len(claims))
    for _ in range(min(MOST_TRAITS, len(claims))):
        # Squared, as variance is, so that a slight difference does not win by being unrelated.
        scores = np.square(claims) * (1 - REPEATING * repeats)
        scores[chosen] = -1
        chosen.append(best := int(scores.argmax()))
        repeats = np.maximum(repeats, np.abs(np.array(patterns) @ patterns[best]))
    return chosen


def _value(profile: Profile, cluster: int) -> int:
    return int(profile.telling[cluster]) if isinstance(profile, CategoryProfile) else 0


def _pattern(profile: Profile, value: int) -> Values:
    """Some rows' ranks, centred and of length 1: the product of two is their correlation."""
    values = (
        profile.sample_values(value)
        if isinstance(profile, CategoryProfile)
        else profile.sample_values
    )
    values = values[:: len(values) // CORRELATED_ROWS + 1]
    if isinstance(profile, NumberProfile):
        values = np.nan_to_num(profile.ranks(values), nan=0.5)
    centred = values - values.mean()
    return np.asarray(centred / (np.linalg.norm(centred) or 1))


def _middles(average: Sequence[Profile], cluster: int) -> list[str]:
    """Of the columns in which a cluster is average, those where others lie far to both sides."""
    reaches = {
        each.name: min(each.z_scores.max(), -each.z_scores.min())
        for each in average
        if isinstance(each, NumberProfile) and np.isfinite(each.figures[cluster])
    }
    widest = sorted(reaches, key=reaches.__getitem__, reverse=True)
    return [f"mid {name}" for name in widest if reaches[name] >= 2 * NOTABLE]


def _share(profile: CategoryProfile, cluster: int, value: int) -> str:
    name, shares = profile.name, profile.shares[cluster]
    if profile.yes is not None:
        is_few = 0 < shares[profile.yes] < min(profile.overall_shares[profile.yes], 0.5)
        return f"{'only ' if is_few else ''}{percent(shares[profile.yes])} {name}"
    return f"{name} = {profile.values[value]} ({percent(shares[value])})"


def _alike(traits: list[list[str]]) -> list[list[int]]:
    """Groups of clusters with the same traits, in any order."""
    by_traits = defaultdict(list)
    for cluster, own in enumerate(traits):
        if own != [NO_ROWS]:
            by_traits[frozenset(own)].append(cluster)
    return [group for group in by_traits.values() if len(group) > 1]


def _tell_apart(group: list[int], traits: list[list[str]], unused: list[list[Profile]]) -> None:
    """Adds "very", or else a figure, for the column in which these clusters differ most."""
    candidates = unused[group[0]]
    profile = max(candidates, key=lambda each: disagreement(each, group), default=None)
    if isinstance(profile, NumberProfile) and len(group) == 2:
        milder, stronger = sorted(group, key=profile.differences.__getitem__)
        shared = trait(profile, milder)
        if shared in traits[stronger] and disagreement(profile, group) >= NOTABLE:
            traits[stronger][traits[stronger].index(shared)] = f"very {shared}"
            return
    for cluster in group:
        if profile is None or not disagreement(profile, group):
            traits[cluster] = [*traits[cluster], f"group {cluster + 1}"]
            continue
        unused[cluster] = [each for each in candidates if each is not profile]
        name = profile.name
        if isinstance(profile, NumberProfile):
            what = f"median {name}" if profile.is_skewed else name
            figure = f"{what} ≈ {profile.show(profile.figures[cluster]) or '?'}"
        else:
            figure = _share(profile, cluster, int(profile.shares[cluster].argmax()))
        replaced = AVERAGE, f"mid {name}", trait(profile, cluster)
        traits[cluster] = [figure, *(each for each in traits[cluster] if each not in replaced)]


def disagreement(profile: Profile, clusters: Sequence[int]) -> float:
    """How far apart these clusters' z-scores are in one column."""
    return float(np.ptp(profile.z_scores[list(clusters)], axis=0).max())
