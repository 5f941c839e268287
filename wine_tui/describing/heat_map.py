"""Columns against clusters: the figures that the summary, the page and the app lay out.

A number has one line, and a category one for each value that sets some cluster apart. The lines in
which clusters differ most come first, so that a table cut short keeps what matters.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from wine_tui.arrays import Counts, Values
from wine_tui.describing.profiles import CategoryProfile, NumberProfile, Profile
from wine_tui.wording import percent

NOTABLE = 0.3
"""From this z-score a cell is marked as high or low, and only then may a description say so."""
LEAST_NOTABLE = 0.06


class Statistic(StrEnum):
    """What a line's figures are."""

    MEAN = "mean"
    MEDIAN = "median"
    SHARE = "share"


@dataclass(frozen=True, eq=False, kw_only=True)
class HeatLine:
    """One column, or one value of a category, across the clusters."""

    name: str
    """Such as "income", "left" or "plan = monthly"."""
    column: str
    """The column's name, without a question that several columns repeat."""
    value: str
    """The category's value; empty for a number, and for yes."""
    statistic: Statistic
    z_scores: Values
    """For each cluster, its figure's distance from that of all rows, in standard deviations."""
    cells: list[str]
    """For each cluster, its figure as people read it; empty if it has none."""
    overall: str
    """The figure of all rows."""
    is_clustered: bool
    notable: Values
    """The `notable_z_scores` of the clusters."""

    @property
    def short_name(self) -> str:
        """The name as descriptions have it."""
        return f"{self.column} = {self.value}" if self.value else self.column

    def side(self, cluster: int) -> int:
        """1 if the cluster is notably high here, -1 if it is notably low, and otherwise 0."""
        z_score = self.z_scores[cluster]
        return int(np.sign(z_score)) if abs(z_score) >= self.notable[cluster] else 0


def notable_z_scores(sizes: Counts) -> Values:
    """For each cluster, the z-score from which it is high or low.

    One that is most of the rows cannot lie far from all rows, however unlike the rest it is.
    """
    rest = 1 - sizes / max(sizes.sum(), 1)
    return np.asarray(np.clip(2 * rest * NOTABLE, LEAST_NOTABLE, NOTABLE))


def heat_lines(profiles: Sequence[Profile], sizes: Counts, *, clustered: bool) -> list[HeatLine]:
    """The lines of these columns, from the one that differs most. A category's stay together."""
    notable = notable_z_scores(sizes)
    groups = [list(_lines(profile, notable, is_clustered=clustered)) for profile in profiles]

    def variation(lines: list[HeatLine]) -> float:
        return max(float(np.abs(line.z_scores) @ np.sqrt(sizes)) for line in lines)

    return [line for lines in sorted(groups, key=variation, reverse=True) for line in lines]


def most_telling(lines: Sequence[HeatLine], texts: Sequence[str], count: int) -> list[HeatLine]:
    """`count` of the lines, in order: those that descriptions name, then one for each column."""
    said = "\n".join(texts)
    firsts = {line.column: line for line in reversed(lines)}

    def claim(line: HeatLine) -> tuple[bool, bool, bool]:
        is_first = firsts[line.column] is line
        return line.short_name in said, is_first and line.column in said, is_first

    kept = set(sorted(lines, key=claim, reverse=True)[:count])
    return [line for line in lines if line in kept]


def _lines(profile: Profile, notable: Values, *, is_clustered: bool) -> Iterator[HeatLine]:
    name = profile.column.name
    if isinstance(profile, NumberProfile):
        yield HeatLine(
            name=name,
            column=profile.name,
            value="",
            statistic=Statistic.MEDIAN if profile.is_skewed else Statistic.MEAN,
            z_scores=profile.z_scores,
            cells=[profile.show(figure) for figure in profile.figures.tolist()],
            overall=profile.show(profile.overall_figure),
            is_clustered=is_clustered,
            notable=notable,
        )
        return
    for value in _shown_values(profile, notable):
        shares = zip(profile.shares[:, value].tolist(), profile.has_values, strict=True)
        which = "" if value == profile.yes else f" = {profile.values[value]}"
        yield HeatLine(
            name=name + which,
            column=profile.name,
            value=which.removeprefix(" = "),
            statistic=Statistic.SHARE,
            z_scores=profile.z_scores[:, value],
            cells=[percent(share) if known else "" for share, known in shares],
            overall=percent(profile.overall_shares[value]),
            is_clustered=is_clustered,
            notable=notable,
        )


def _shown_values(profile: CategoryProfile, notable: Values) -> list[int]:
    """Every value that a description may name, the commonest first. Of two, one says it all."""
    if profile.yes is not None:
        return [profile.yes]
    commonest = int(profile.overall_shares.argmax())
    telling = set(profile.telling[profile.differences >= notable].tolist())
    if len(profile.values) <= 2 or not telling:
        return [commonest]
    return sorted(telling, key=lambda value: (-profile.overall_shares[value], value))
