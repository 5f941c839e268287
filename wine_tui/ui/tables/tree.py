"""One K's clusters as the leaves of a tree, after R's clustree.

The tree lies on its side, so that each cluster has a whole line for its description. To the left
are its ancestors, at as many smaller K as there is room for.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rich.text import Text

from wine_tui.describing.tree import Branch
from wine_tui.report import sentences
from wine_tui.ui.look import Look
from wine_tui.ui.state.dialogs.lineage import Generation
from wine_tui.ui.state.dialogs.sweeper import Tier
from wine_tui.ui.tables.lines import PagerLine
from wine_tui.wording import percent, shortened, visible

MOSTLY_INHERITED = 0.8
"""A cluster with less than this share of its rows from one parent hangs from it by a ~."""
ROOM_FOR_A_LEAF = 72
MOST_ANCESTORS = 5
SIZE_BAR = 10
EDGE = 5


@dataclass(frozen=True)
class TreeLines:
    """A tier's lines for a pager: one for each cluster, in the order of the tree."""

    tier: Tier
    look: Look

    @property
    def title(self) -> str:
        """K, and what it splits."""
        tier = self.tier
        if not tier.splits:
            return f"The clusters of K={tier.k}"
        what = sentences.what_splits(tier.splits, "cluster")
        return visible(f"From K={self._ks[-2]}, K={tier.k} splits {what}")

    @property
    def first_split(self) -> int:
        """The line of the first cluster that has come from a split."""
        return next((at for at, each in enumerate(self._leaves) if self._is_new(each)), 0)

    def heading(self, width: int) -> Text:
        """The line above the others."""
        ancestors = self._ancestors(width)
        ks = [f"K={k}".ljust(self._node_width + EDGE) for k in ancestors]
        own = f"K={self.tier.k}".ljust(self._node_width)
        bar = " " * (SIZE_BAR + 1) * (width > ROOM_FOR_A_LEAF + 20)
        rows = "Rows".rjust(self._size_width)
        return Text(f"{''.join(ks)}{own} {rows}{bar}  What sets it apart", self.look.muted)

    def __call__(self, width: int) -> list[PagerLine]:
        """The clusters' lines at this width."""
        ks = [*self._ancestors(width), self.tier.k]
        # For each K, the cluster that each line passes through.
        paths = [np.array([each.cluster for each in self._leaves])]
        for k in reversed(ks[1:]):
            paths.insert(0, self.tier.generations[k].parents[paths[0]])
        lines: list[PagerLine] = []
        for at, leaf in enumerate(self._leaves):
            line = Text()
            for depth, k in enumerate(ks[:-1]):
                own, below = paths[depth], paths[depth + 1]
                is_first = at == 0 or own[at - 1] != own[at]
                line += self._node(k, int(own[at])) if is_first else " " * self._node_width
                is_mixed = k == ks[-2] and leaf.inherited < MOSTLY_INHERITED
                edge = _edge(
                    first=is_first,
                    begins=is_first or below[at - 1] != below[at],
                    more=bool(((own == own[at]) & (below != below[at]))[at:].any()),
                )
                line.append(edge[:3] + "~ " if is_mixed else edge, self.look.muted)
            lines.append(line + self._leaf(leaf, width))
        return lines

    @cached_property
    def _ks(self) -> list[int]:
        return [k for k in self.tier.generations if k <= self.tier.k]

    @cached_property
    def _leaves(self) -> list[Branch]:
        return [self.tier.branches[at] for at in self.tier.generations[self.tier.k].order]

    @cached_property
    def _node_width(self) -> int:
        return len(f"● {self.tier.k} 99%")

    @cached_property
    def _size_width(self) -> int:
        return max(len("Rows"), *(len(f"{each.size:,}") for each in self._leaves))

    def _ancestors(self, width: int) -> list[int]:
        room = (width - ROOM_FOR_A_LEAF) // (self._node_width + EDGE)
        return self._ks[:-1][-min(max(room, 1), MOST_ANCESTORS) :]

    def _is_new(self, leaf: Branch) -> bool:
        return any(split.parent == leaf.parent for split in self.tier.splits)

    def _node(self, k: int, cluster: int) -> Text:
        generation = self.tier.generations[k]
        digits = len(str(self.tier.k))
        node = self.look.badge(int(generation.colours[cluster]), cluster, digits=digits)
        node.append(f"{percent(generation.shares[cluster]):>4}")
        return node

    def _leaf(self, leaf: Branch, width: int) -> Text:
        tier, style = self.tier, "bold" if self._is_new(leaf) else ""
        line = self._node(tier.k, leaf.cluster) + f" {leaf.size:>{self._size_width},}"
        if width > ROOM_FOR_A_LEAF + 20:
            cells = round(leaf.share / max(each.share for each in self._leaves) * SIZE_BAR)
            colour = self.look.style(int(tier.generations[tier.k].colours[leaf.cluster]))
            line.append(f" {'■' * max(cells, 1):<{SIZE_BAR}}", colour)
        name = "".join(tier.names[leaf.cluster : leaf.cluster + 1])
        text = f"{name}: {leaf.text}" if name else leaf.text
        return line.append(f"  {visible(shortened(text, width))}", style)


def shares_bar(generation: Generation, width: int, look: Look) -> Text:
    """One K's clusters side by side, as wide as their shares. A stack of these is a tree."""
    ends = (generation.shares[generation.order].cumsum() * width).round().astype(int)
    bar = Text()
    for cluster, cells in zip(generation.order, np.diff(ends, prepend=0), strict=True):
        colour = int(generation.colours[cluster])
        bar.append((look.mark(colour) if look.marked else "▆") * cells, look.style(colour))
    return bar


def _edge(*, first: bool, begins: bool, more: bool) -> str:
    """What joins a parent to a child. `first` on the parent's first line, `begins` on a child's."""
    if first:
        return " ─┬─ " if more else " ─── "
    if begins:
        return "  ├─ " if more else "  └─ "
    return "  │  " if more else "     "
