"""Where each cluster of each K goes in a drawing of the tree, and in which colour.

Every K numbers its clusters from the largest, so numbers say nothing about descent. Here a cluster
is placed under its parent, and the child with most of a parent's rows keeps the parent's colour.
Then a split shows as one new colour beside an old one.
"""

from dataclasses import dataclass
from itertools import count

import numpy as np

from wine_tui.arrays import Indices, Values
from wine_tui.describing.tree import Tree
from wine_tui.engine import Fit


@dataclass(frozen=True, eq=False, kw_only=True)
class Generation:
    """The clusters of one K. Each array has an entry for each, but `order`, which lists them."""

    shares: Values
    parents: Indices
    """The cluster of the K before that most of its rows were in; 0 at the first K."""
    order: Indices
    """From left to right, or from top to bottom."""
    colours: Indices


def generations(tree: Tree, shown: Fit | None) -> dict[int, Generation]:
    """The clusters of each K, by K. Those of `shown` have their colours on the main screen."""
    found: dict[int, Generation] = {}
    lines = count()
    for k in tree.ks:
        if (before := tree.before(k)) is None:
            sizes, parents = tree.flows(k, k).diagonal(), np.zeros(k, np.intp)
            order, colours = np.arange(k), np.array([next(lines) for _ in range(k)])
        else:
            flows, above = tree.flows(before, k), found[before]
            sizes, parents = flows.sum(axis=0), flows.argmax(axis=0)
            order = np.lexsort((-flows.max(axis=0), above.order.argsort()[parents]))
            is_heir = np.diff(parents[order], prepend=-1) != 0
            colours = above.colours[parents]
            colours[order[~is_heir]] = [next(lines) for _ in order[~is_heir]]
        shares = sizes / sizes.sum()
        found[k] = Generation(shares=shares, parents=parents, order=order, colours=colours)
    if shown is not None:
        _recolour(found, shown, next(lines))
    return found


def _recolour(found: dict[int, Generation], shown: Fit, lines: int) -> None:
    own = found[len(shown.ids)].colours
    swaps = np.empty(lines, np.intp)
    swaps[own] = shown.ids
    swaps[np.setdiff1d(np.arange(lines), own)] = np.arange(len(own), lines)
    for each in found.values():
        each.colours[:] = swaps[each.colours]
