"""Words for one cluster or one row: titles, rules, names and values."""

import numpy as np

from wine_tui.arrays import Indices
from wine_tui.describing.amounts import find_amounts
from wine_tui.describing.clusters import Clusters
from wine_tui.describing.profiles import with_separators
from wine_tui.describing.rules import Rule
from wine_tui.features.encoders.base import Cell
from wine_tui.grouping.recipe import GroupedTable
from wine_tui.model.result import Result
from wine_tui.model.settings import Settings
from wine_tui.table.columns import Column, NumberColumn
from wine_tui.table.vector_column import VectorColumn
from wine_tui.wording import percent, shortened

SMALL_CLUSTER = 10
"""Up to this many rows, a cluster lists them."""


def cluster_title(settings: Settings, cluster: int) -> str:
    """A cluster's number, and its name if it has one."""
    return f"{cluster + 1} {settings.name_of(cluster)}".rstrip()


def cluster_text(result: Result, cluster: int, size: int) -> str:
    """What sets a cluster apart. Under `--apply`, none of its `size` rows may be at hand."""
    if result.fit.sizes[cluster]:
        return result.clusters.phrases[cluster]
    return "(few rows)" if size else "(no rows)"


def shares_of_amounts(result: Result) -> list[str]:
    """For each cluster, such as "70% of revenue, 55% of orders"; empty if nothing adds up."""
    amounts = find_amounts(result.clusters.portrait)
    return [
        ", ".join(f"{percent(each.shares[cluster])} of {each.name}" for each in amounts)
        for cluster in range(result.k)
    ]


def rule_figures(rule: Rule) -> str:
    """How well a rule fits its cluster, such as "catches 88%, 94% pure"."""
    return f"catches {percent(rule.recall)}, {percent(rule.precision)} pure"


def plain_names(clusters: Clusters, points: Indices, longest: int = 60) -> list[str]:
    """Each point's name on one line; empty where it has none."""
    if clusters.name_column is None:
        return [""] * len(points)
    names = clusters.name_column.cells(clusters.features.table_rows(points))
    return [shortened(" ".join(name[:2000].split()), longest) for name in names]


def row_names(clusters: Clusters, points: Indices, longest: int = 60) -> list[str]:
    """Such as "Norway (row 115)", or only "row 115" where rows have no names."""
    if isinstance(clusters.features.table, GroupedTable):  # a group is no row of the file
        return plain_names(clusters, points, longest)
    numbers = clusters.features.table.row_numbers(clusters.features.table_rows(points)).tolist()
    return [
        f"{name} (row {number})" if name else f"row {number}"
        for name, number in zip(plain_names(clusters, points, longest), numbers, strict=True)
    ]


def member_names(clusters: Clusters, cluster: int) -> list[str]:
    """The `row_names` of a small cluster; none for a larger one."""
    if clusters.fit.sizes[cluster] > SMALL_CLUSTER:
        return []
    return row_names(clusters, clusters.points_by_cluster[cluster], longest=30)


def typical_texts(clusters: Clusters, cluster: int, longest: int = 240) -> list[str]:
    """The texts of a cluster's typical rows, each on one line; none without free text."""
    if clusters.text_column is None:
        return []
    texts = clusters.text_column.cells(clusters.features.table_rows(clusters.typical[cluster]))
    return [shortened(" ".join(text[:2000].split()), longest) for text in texts if text]


def oddity(clusters: Clusters, point: int) -> str:
    """The value in which a row is farthest from its cluster, such as "income 125,000"."""
    column = clusters.oddest_column(point)
    if isinstance(column, VectorColumn):
        return ""
    cell = column.cells(clusters.features.table_rows(np.array([point])))[0]
    return cell and f"{column.name} {shortened(with_separators(column, cell), 40)}"


def centre(column: Column, cell: Cell) -> str:
    """One value of a centroid, as it is shown."""
    if isinstance(cell, np.ndarray):
        return column.show(cell) if isinstance(column, VectorColumn) else ""
    if isinstance(cell, float) and isinstance(column, NumberColumn):
        return with_separators(column, column.show(cell))
    return "" if cell is None else str(cell)
