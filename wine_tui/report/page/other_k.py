"""The tree of other K as a table: a column for each K, and each cluster beside its parts.

A table's cells can span their children and wrap their text, at any width and in print.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from wine_tui.choosing.sample_fits import Sweep
from wine_tui.choosing.sweep import KRange, choose_k
from wine_tui.describing.tree import Branch, Tree
from wine_tui.engine import Workers, count_distinct
from wine_tui.model.result import Ending, Result
from wine_tui.report import sentences
from wine_tui.report.page.nouns import Nouns

MOST_SHOWN_WHOLE = 8
"""Beyond this many, only the clusters that split are shown."""
LARGEST_SWEPT = 50
"""Where K was given, other K are fitted for the page alone; not for a larger K than this."""
LEAST_INHERITED = 0.75
"""A cluster with less of its rows from its parent is said to draw on others too."""


@dataclass(frozen=True, kw_only=True)
class Node:
    """One cluster of one K, as a cell of the table."""

    branch: Branch | None
    """None for the blank beside a cluster whose rows are scattered at the next K."""
    span: int = 1
    is_chosen: bool = False
    colour: int | None = None
    """The result's cluster that it is, or is a part of."""

    @property
    def is_mixed(self) -> bool:
        """Whether many of its rows come from other clusters than its parent."""
        return self.branch is not None and self.branch.inherited < LEAST_INHERITED


@dataclass(frozen=True, kw_only=True)
class TreeTable:
    """The tree of K as a table. Each of `rows` has the cells that start in it."""

    ks: list[int]
    rows: list[list[Node]]
    finer: str
    """A sentence on the next finer K that is stable; empty if none is known."""
    has_only_splits: bool


def tree_table(result: Result, nouns: Nouns) -> TreeTable | None:
    """The K before the result's, and the next finer ones. None if there are no others."""
    sweep = result.choice or _sweep_around(result)
    if sweep is None:
        return None
    k, tree = result.k, Tree(sweep, result.features, result.clusters)
    stable = result.choice.finer_k if result.choice else None
    is_many = k > MOST_SHOWN_WHOLE
    coarser = [] if is_many else [each for each in tree.ks if 1 < each < k][-1:]
    finer = [each for each in tree.ks if each > k][: 2 - len(coarser) - is_many]
    if stable and stable > k and stable not in finer:
        finer = [*finer[:-1], stable]
    ks = [*coarser, k, *finer]
    roots = [replace(each, parent=None, inherited=1) for each in tree.branches(ks[0])]
    levels = [roots, *(tree.branches(now, then) for then, now in pairwise(ks))]
    subtrees = [list(_rows(levels, root, ks.index(k), None)) for root in levels[0]]
    rows = [row for rows in subtrees if len(rows) > 1 or not is_many for row in rows]
    if len(ks) < 2 or not rows:
        return None
    sentence = ""
    if stable and (splits := sentences.what_splits(tree.splits(k, stable), nouns.cluster)):
        sentence = f"A finer division into {stable} is stable. It splits {splits}."
    return TreeTable(ks=ks, rows=rows, finer=sentence, has_only_splits=is_many)


def _sweep_around(result: Result) -> Sweep | None:
    k, points = result.k, result.features.points
    if result.ending is Ending.APPLIED or not 1 < k <= LARGEST_SWEPT:
        return None
    with Workers(result.settings.threads) as workers:
        around = KRange(max(k - 1, 2), count_distinct(points, k + 2))
        return choose_k(result.features, around, workers)


def _rows(
    levels: list[list[Branch]], branch: Branch, chosen: int, colour: int | None
) -> Iterator[list[Node]]:
    """The table's rows for a branch of `levels[0]`. The result's K is at `levels[chosen]`."""
    colour = branch.cluster if chosen == 0 else colour
    later = levels[1:]
    children = [each for each in (later[0] if later else []) if each.parent == branch.cluster]
    rows = [row for child in children for row in _rows(later, child, chosen - 1, colour)]
    first, *rest = rows or [[Node(branch=None) for _ in later]]
    yield [Node(branch=branch, span=len(rest) + 1, is_chosen=chosen == 0, colour=colour), *first]
    yield from rest
