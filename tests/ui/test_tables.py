"""Tables and trees as text, without a screen."""

import numpy as np
import pytest

from tests.ui.sessions import COLOURED
from wine_tui.describing.tree import Branch, Split
from wine_tui.ui.state.dialogs.lineage import generations
from wine_tui.ui.state.dialogs.sweeper import Tier
from wine_tui.ui.tables.fields import TableData, listed
from wine_tui.ui.tables.tree import TreeLines
from wine_tui.ui.tables.window import Window


class KnownTree:
    """K=3 splits the second cluster of K=2, and K=5 the first of K=3 into three."""

    ks = (2, 3, 5)

    def before(self, k):
        return {2: None, 3: 2, 5: 3}[k]

    def flows(self, coarser, finer):
        return {
            (2, 2): np.diag([40, 60]),
            (2, 3): np.array([[0, 40, 0], [45, 0, 15]]),
            (3, 5): np.array([[10, 0, 20, 0, 15], [0, 40, 0, 0, 0], [0, 0, 0, 15, 0]]),
        }[coarser, finer]


def level(inherited):
    found = generations(KnownTree(), None)
    branches = [
        Branch(
            cluster=at,
            size=size,
            share=size / 100,
            text=text,
            parent=parent,
            inherited=inherited if at == 3 else 1,
        )
        for at, (size, text, parent) in enumerate(
            zip([10, 40, 20, 15, 15], "abcde", found[5].parents, strict=True)
        )
    ]
    splits = [Split(parent=0, parts=[branches[at] for at in (0, 2, 4)], column="x")]
    return Tier(k=5, branches=branches, splits=splits, names=("", "Big"), generations=found)


def test_the_largest_child_keeps_its_parents_colour_and_comes_first():
    found = level(1).generations
    assert found[3].order.tolist() == [1, 0, 2] and found[5].order.tolist() == [1, 2, 4, 0, 3]
    assert found[5].colours[2] == found[3].colours[0] == found[2].colours[1]
    assert len(set(found[5].colours)) == 5


@pytest.mark.parametrize(("inherited", "edge"), [(0.8, "───"), (0.79, "──~")])
def test_the_tree_has_as_many_ancestors_as_fit_and_marks_mixed_parents(inherited, edge):
    tree = TreeLines(level(inherited), COLOURED)
    assert [line.plain for line in tree(76)] == [
        "● 2 40% ─── ● 2 40%   40  Big: b",
        "● 1 45% ─┬─ ● 3 20%   20  c",
        "         ├─ ● 5 15%   15  e",
        "         └─ ● 1 10%   10  a",
        f"● 3 15% {edge} ● 4 15%   15  d",
    ]
    wide = [line.plain[:11] for line in tree(120)]
    assert wide == ["● 1 40% ───", "● 2 60% ─┬─", "         │ ", "         │ ", "         └─"]
    assert tree.first_split == 1 and tree.title.startswith("From K=3, K=5 splits cluster 1 by x")


def test_a_long_text_that_stays_in_view_makes_room_for_the_cursor():
    fields = [listed("text", ["word " * 20], left=True), listed("number", ["12"])]
    window = Window(TableData.of(1, fields), by_row=False)
    assert [len(each) for each in window.cells(40, 5)[0]] == [38]
    window.move(0, 1)
    assert [each[0].plain.strip() for each in window.cells(40, 5)[1]] == ["word word…", "12"]


def test_the_view_scrolls_by_a_line_but_centres_on_a_jump():
    window = Window(TableData.of(100, [listed("n", [*map(str, range(100))])]), by_row=True)
    for rows, top in ((4, 0), (1, 1), (45, 48), (-3, 47)):
        window.move(rows, 0)
        window.cells(20, 5)
        assert window.top == top
