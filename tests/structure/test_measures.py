"""The measures of structure, against scikit-learn's and against figures worked out by hand."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, silhouette_score

from tests.helpers import groups
from wine_tui.engine import Workers
from wine_tui.structure.agreement import agreement
from wine_tui.structure.axes import main_axes
from wine_tui.structure.blurring import blur_widths, borrowed_from_neighbours
from wine_tui.structure.silhouette import Silhouettes
from wine_tui.structure.sizes import outlying
from wine_tui.structure.trials import Trials
from wine_tui.structure.valleys import Valleys


def silhouette(points, labels):
    return Silhouettes(np.array(points, float)).mean(np.array(labels), max(labels) + 1)


def test_the_silhouette_of_two_pairs():
    points = [[0], [1], [10], [11]]
    assert silhouette(points, [0, 0, 1, 1]) == pytest.approx(0.899749, abs=1e-6)
    assert silhouette(points, [0, 0, 0, 0]) is silhouette(points, [0, 1, 2, 3]) is None


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.integers(10, 500), st.integers(2, 9))
def test_scores_agree_with_scikit_learn(seed, rows, k):
    rng = np.random.default_rng(seed)
    points, labels = rng.normal(size=(rows, 4)), rng.permutation(np.arange(rows) % k)
    known = np.where(rng.random(rows) < 0.6, labels, rng.integers(k + 40, size=rows))
    assert silhouette(points, labels) == pytest.approx(silhouette_score(points, labels), abs=1e-6)
    found = agreement(labels.astype(np.uint8), k, known, [str(n) for n in range(k + 40)])
    assert found.adjusted_rand == pytest.approx(adjusted_rand_score(known, labels), abs=1e-9)
    assert found.counts.sum(axis=1).tolist() == np.bincount(labels).tolist()


def test_rows_without_a_label_are_not_compared():
    found = agreement(np.array([0, 0, 1, 1, 1]), 2, np.array([0, 0, 1, 1, -1]), ["a", "b"])
    assert (found.adjusted_rand, found.rows) == (1, 4)


@pytest.mark.parametrize("each", [6, 40])
def test_the_modularity_of_four_far_groups(each):
    points, truth = groups([(0, 0), (50, 0), (0, 50), (50, 50)], each)
    measures = Silhouettes(points)
    assert [measures.modularity(labels) for labels in (truth, truth // 2, truth * 0)] == [
        0.75,
        0.5,
        0,
    ]


@pytest.mark.parametrize(
    ("apart", "each", "deep"), [(2.9, 4000, False), (4, 4000, True), (9, 2, False)]
)
def test_a_valley_must_be_deep_and_more_than_chance(apart, each, deep):
    points, _ = groups([(0,), (apart,)], each)
    labels = (points[:, 0] > apart / 2).astype(int)
    assert Valleys.between(points, labels, np.array([[0], [apart]])).are_deep is deep


def test_a_cluster_is_judged_by_its_shallowest_valley_and_outliers_are_passed_over():
    points = np.vstack([groups([(0, 0), (20, 0)], 500)[0], [[0, 90]]])
    centroids = np.array([[-0.8, 0], [0.8, 0], [20, 0], [0, 90]])
    labels = np.linalg.norm(points[:, None] - centroids, axis=2).argmin(axis=1)
    found = Valleys.between(points, labels, centroids)
    assert (found.deep_ones, found.weights.tolist()) == (1, [0.5, 0.5, 1])


def test_chance_valleys_of_the_fitted_rows_do_not_make_clusters_separate():
    points = np.random.default_rng(0).normal(size=(60, 200))
    with Workers(1) as workers:
        trials = Trials(points, points, workers)
        assert trials.valleys(2).are_deep and not trials.held_out_valleys(2).are_deep
        assert trials.separate_groups() == 0


@pytest.mark.parametrize(
    ("sizes", "few"),
    [([990, 10], True), ([989, 11], False), ([95, 5], True), ([94, 6], False), ([5] * 200, False)],
)
def test_a_few_outliers(sizes, few):
    assert outlying(np.array(sizes))[-1] == few


def test_steps_and_piles_are_blurred_and_smooth_values_hardly():
    smooth = np.random.default_rng(0).normal(size=1000)
    piled = np.where(np.arange(1000) < 400, 0, np.abs(smooth))
    steps = np.where(np.arange(1000) < 10, 9 + smooth, np.arange(1000) % 3)
    widths = blur_widths(np.column_stack([smooth, steps, piled, piled > 0]))
    assert widths[:, 0].max() < 0.01 and widths[-1, 2] < 0.01 < 0.2 < widths[0, 2]
    assert widths[:, [1, 3]].min(axis=0) == pytest.approx(0.55)


def test_a_missing_value_is_borrowed_from_the_nearest_whole_row():
    rows = np.array([[0, 1], [10, 11], [9, np.nan], [np.nan, 2]])
    assert borrowed_from_neighbours(rows)[2:].tolist() == [[9, 11], [0, 2]]


@pytest.mark.parametrize("columns", [20, 900])
def test_the_main_axes(columns):
    points = np.random.default_rng(0).normal(size=(200, columns))
    points[:, [3, 7]] *= [40, 80]
    axes = main_axes(points - points.mean(axis=0), 5)
    assert np.abs(axes[:, :2]).argmax(axis=0).tolist() == [7, 3]
    assert axes.T @ axes == pytest.approx(np.eye(5), abs=1e-6)


def test_no_labelled_row_gives_no_agreement():
    assert agreement(np.array([0, 1]), 2, np.array([-1, -1]), ["a"]) is None


@pytest.mark.parametrize("unit", [1e-30, 1e30])
def test_the_silhouette_has_no_unit(unit):
    points, labels = np.array([[0.0], [1], [10], [11]]), np.array([0, 0, 1, 1])
    usual = Silhouettes(points).mean(labels, 2)
    assert Silhouettes(points * unit).mean(labels, 2) == pytest.approx(usual)
    assert Silhouettes(points * 0).mean(labels, 2) == 0
    assert Silhouettes(points, unseen=np.full(4, 50.0)).mean(labels, 2) < usual / 2
    assert Silhouettes(points).mean(np.arange(4), 4) is None


def test_a_narrow_tables_axes_are_exact_however_alike_their_spreads():
    centred = np.random.default_rng(0).normal(size=(300, 80))
    widest = np.linalg.svd(centred, full_matrices=False)[2][0]
    assert abs(main_axes(centred, 1)[:, 0] @ widest) == pytest.approx(1)


@pytest.mark.parametrize(("least", "found"), [(1, 4), (4, 4), (5, 0)])
def test_separate_groups_are_counted_only_from_the_least_that_is_asked_for(least, found):
    points = np.random.default_rng(0).permutation(groups(12 * np.eye(4), each=100)[0])
    with Workers(1) as workers:
        assert Trials(points, points, workers).separate_groups(least) == found
