"""The heat map as the page lays it out: a line for each column, or for each of many clusters."""

from dataclasses import dataclass

from wine_tui.describing.heat_map import HeatLine, Statistic, most_telling
from wine_tui.model.result import Result

CLUSTERS_ACROSS = 10
LINES_DOWN, LINES_ACROSS = 40, 7
MOST_UNCLUSTERED_LINES = 8


@dataclass(frozen=True, kw_only=True)
class HeatTable:
    """The lines that are shown, from the one in which the clusters differ most."""

    clustered: list[HeatLine]
    others: list[HeatLine]
    """Of columns that were not clustered, where they set some cluster apart and repeat none."""
    clusters_go_across: bool
    lines_left_off: bool
    has_means: bool
    has_medians: bool
    scales: list[str]
    """What the numbers of ordered answers mean, such as "1 is never, 5 is always"."""


def heat_table(result: Result) -> HeatTable | None:
    """The page's heat map; None if there is nothing to compare."""
    lines, across = result.clusters.heat_map, result.k <= CLUSTERS_ACROSS
    most = LINES_DOWN if across else LINES_ACROSS
    everything = [line for line in lines if line.is_clustered]
    known = [line.cells for line in everything]
    others = [
        line
        for line in lines
        if across and line.cells not in known and any(map(line.side, range(result.k)))
    ]
    clustered, others = (
        most_telling(everything, result.clusters.phrases, most),
        others[:MOST_UNCLUSTERED_LINES],
    )
    statistics = {line.statistic for line in clustered + others}
    if not statistics or result.k == 1:
        return None
    ordered = [each.levels for each in result.features.space.inputs if each.levels]
    scales = [f"1 is “{words[0]}” and {len(words)} is “{words[-1]}”" for words in ordered]
    return HeatTable(
        clustered=clustered,
        others=others,
        clusters_go_across=across,
        lines_left_off=len(clustered) < len(everything),
        has_means=Statistic.MEAN in statistics,
        scales=list(dict.fromkeys(scales)),
        has_medians=Statistic.MEDIAN in statistics,
    )
