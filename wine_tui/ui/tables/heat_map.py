"""The heat map as a table: a line for each column, and a figure for each cluster.

The figures and what counts as high or low come from the description of the clusters, so that the
two cannot contradict each other. An arrow repeats what the colour says, for terminals without it.
"""

from collections.abc import Callable

from rich.cells import cell_len
from rich.text import Text

from wine_tui.describing.heat_map import HeatLine, Statistic
from wine_tui.ui.look import Look
from wine_tui.ui.tables.fields import Field, TableData, listed
from wine_tui.wording import visible

HEAT_NAME_WIDTH = 32
LEAST_FIGURE, CLUSTERS_WITH_ROOM = 6, 4
"""A few clusters get cells this wide, so that their colours can be seen."""
ARROWS = {1: "▲", -1: "▼", 0: " "}
HEAT_MAP_NOTE = "▲ above and ▼ below all rows; a deeper colour is farther. Dim: not clustered."


def heat_fields(lines: list[HeatLine], look: Look, heading: Callable[[int], Text]) -> TableData:
    """The heat map as the columns of a table. `heading` gives a cluster's. It needs a line."""

    least = LEAST_FIGURE if len(lines[0].cells) <= CLUSTERS_WITH_ROOM else 0

    def name(line: HeatLine) -> Text:
        median = " (median)" if line.statistic is Statistic.MEDIAN else ""
        style = "" if line.is_clustered else "dim"
        return Text.assemble((visible(line.short_name), style), (median, "dim"))

    def field(column: int) -> Field:
        if column == 0:
            return listed("Column", [*map(name, lines)], left=True, widest=HEAT_NAME_WIDTH)
        if column == 1:
            return listed("All rows", [visible(line.overall) for line in lines])
        cluster = column - 2
        figures = [visible(line.cells[cluster]) for line in lines]
        width = max(*map(cell_len, figures), heading(cluster).cell_len - 2, least)

        def cell(at: int) -> Text:
            side = lines[at].side(cluster)
            padding = " " * (width - cell_len(figures[at]))
            style = look.heat(lines[at].z_scores[cluster]) if side else ""
            return Text.assemble((f" {padding}{figures[at]}{ARROWS[side]}", style))

        return Field(heading(cluster), width + 2, lambda places: [*map(cell, places)])

    return TableData(len(lines), len(lines[0].cells) + 2, field)
