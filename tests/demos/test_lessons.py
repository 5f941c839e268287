"""Each demo shows what its sentence says, whatever the seed of its data."""

import numpy as np
import pytest

from wine_tui.demos import DATA_SETS, Demo
from wine_tui.features.selection import Scale, Selection
from wine_tui.model import pipeline
from wine_tui.model.settings import Settings

SEEDS = range(12)


def agreements(name, scale=None):
    demos = [Demo(name=name, data_seed=seed) for seed in SEEDS]
    asked = [Settings(source=d, k=d.data_set.k, selection=Selection(scale=scale)) for d in demos]
    return [pipeline.run(settings).clusters.agreement for settings in asked]


@pytest.mark.parametrize(
    ("name", "scale"), [("balls", None), ("blobs", None), ("unscaled", Scale.STANDARD)]
)
def test_k_means_finds_these(name, scale):
    assert min(each.adjusted_rand for each in agreements(name, scale)) > 0.95


@pytest.mark.parametrize("name", ["uneven", "stretched", "rings", "unscaled"])
def test_k_means_fails_on_these(name):
    assert max(each.adjusted_rand for each in agreements(name)) < 0.55


def test_the_big_group_is_cut_and_the_small_ones_are_joined():
    for found in agreements("uneven"):
        big, small, other = found.counts.T
        assert np.sort(big)[-2] > 200 and small.argmax() == other.argmax()


@pytest.mark.parametrize("name", DATA_SETS)
def test_the_sentences_fit_a_line_and_the_labels_are_the_true_k(name):
    data_set = DATA_SETS[name]
    lines = (f"Each dot is a row of data: {data_set.what}.", data_set.notice.replace("`", ""))
    assert max(map(len, lines)) <= 78
    assert len(Demo(name=name).load().columns[-1].names) == data_set.k
