"""The tree of K, and the sentence on the next finer one."""

from dataclasses import replace

import numpy as np
import pytest

from tests.helpers import clustered, csv_of, groups
from wine_tui.describing.tree import Tree
from wine_tui.report import sentences


@pytest.fixture
def result():
    """Two far halves, of which the larger is two groups that differ in y."""
    points, _ = groups([(0, 0), (0, 0), (0, 12), (90, 6), (90, 6)], each=40)
    return clustered(csv_of(x=points[:, 0], y=points[:, 1]), k="2..2", scale="none")


@pytest.fixture
def sweep(result):
    return clustered("data.csv", k="2..4", scale="none").choice


def test_each_cluster_has_its_size_description_and_parent(result, sweep):
    tree = Tree(sweep, result.features)
    assert (tree.ks, tree.before(2), tree.before(4)) == ([2, 3, 4], None, 3)
    assert [(each.size, each.parent) for each in tree.branches(2)] == [(120, None), (80, None)]
    found = {(each.size, each.parent, each.inherited, each.text) for each in tree.branches(3)}
    assert {each[:3] for each in found} == {(80, 0, 1), (40, 0, 1), (80, 1, 1)}
    assert (40, 0, 1, "high y, low x") in found


def test_the_chosen_k_has_the_results_own_numbers(result, sweep):
    swapped = [replace(each, labels=each.k - 1 - each.labels) for each in sweep.scores]
    tree = Tree(replace(sweep, scores=tuple(swapped)), result.features, result.clusters)
    assert [each.text for each in tree.branches(2)] == result.clusters.phrases
    assert [each.size for each in tree.branches(2)] == result.fit.sizes.tolist()
    assert [each.parent for each in tree.splits(2, 3)] == [0]


def test_sizes_from_a_sample_add_up_to_all_rows(result, sweep):
    few = [replace(each, labels=each.labels[:67]) for each in sweep.scores]
    tree = Tree(replace(sweep, scores=tuple(few), rows=sweep.rows[:67]), result.features)
    sizes = [each.size for each in tree.branches(4)]
    assert sum(sizes) == 200
    assert sizes == pytest.approx(np.bincount(few[2].labels) * 200 / 67, abs=1)


def test_the_next_finer_k_is_named_with_what_it_splits(result, sweep):
    def sentence(finer_k):
        return sentences.finer_choice(replace(result, choice=replace(sweep, finer_k=finer_k)))

    assert sentence(3) == "Finer and stable: K=3 splits cluster 1 by y."
    assert sentence(None) == ""
