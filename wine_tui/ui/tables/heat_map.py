"""Columns against clusters: how many standard deviations each mean is from that of all rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from wine_tui.arrays import Values
from wine_tui.describing.clusters import Clusters
from wine_tui.describing.profiles import NumberProfile, Profile
from wine_tui.progress import Progress
from wine_tui.ui.look import Look
from wine_tui.ui.tables.fields import Field, TableData
from wine_tui.wording import visible

NOTABLE = 0.5
"""From this far, a cell has an arrow."""
VALUES_OF_A_CATEGORY = 6
WIDEST_NAME = 32


@dataclass(frozen=True)
class HeatMap:
    names: list[str]
    z_scores: list[Values]
    """For each name, one for each cluster."""

    @classmethod
    def of(cls, clusters: Clusters, progress: Progress) -> "HeatMap":
        names, z_scores = [], []
        for profile in clusters.clustered_profiles + clusters.other_profiles:
            progress("Describing")
            for name, scores in _lines(profile):
                names.append(visible(name))
                z_scores.append(np.where(clusters.fit.sizes, scores, 0))
        return cls(names, z_scores)

    def table(self, look: Look, heading: Callable[[int], Text]) -> TableData:
        names, z_scores = self.names, self.z_scores

        def field(column: int) -> Field:
            if column == 0:
                width = min(max(map(cell_len, names)), WIDEST_NAME)
                return Field("Column", width, lambda at: [names[each] for each in at], left=True)
            cluster = column - 1
            return Field(
                heading(cluster), 6, lambda at: [_cell(z_scores[i][cluster], look) for i in at]
            )

        return TableData(len(names), len(z_scores[0]) + 1, field)


def _lines(profile: Profile) -> Iterator[tuple[str, Values]]:
    """A category has a line for each of the values that set clusters apart."""
    name = profile.column.name
    if isinstance(profile, NumberProfile):
        yield name, profile.z_scores
    elif len(profile.values) <= 2:
        yield f"{name} = {profile.values[profile.varying]}", profile.z_scores
    else:
        telling = np.unique(profile.telling)
        telling = telling[np.argsort(-profile.overall_shares[telling], kind="stable")]
        for place in telling[:VALUES_OF_A_CATEGORY].tolist():
            overall = profile.overall_shares[place]
            spread = np.sqrt(overall * (1 - overall)) or np.inf
            yield f"{name} = {profile.values[place]}", (profile.shares[:, place] - overall) / spread


def _cell(z_score: float, look: Look) -> Text:
    arrow = " " if abs(z_score) < NOTABLE else "▲" if z_score > 0 else "▼"
    figure = f"{z_score:+z.1f}" if abs(z_score) < 9.95 else f"{z_score:+.0f}"
    return Text.assemble((f"{arrow}{figure:>5}", look.heat(z_score)))
