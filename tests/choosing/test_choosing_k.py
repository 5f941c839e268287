"""Scores against scikit-learn's, choosing K, and the verdict."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, silhouette_score

from tests.helpers import clustered, csv_of, groups, same_grouping
from wine_tui import kmeans
from wine_tui.demos.balls import balls
from wine_tui.report import sentences
from wine_tui.structure.agreement import agreement
from wine_tui.structure.silhouette import Silhouettes, mean_silhouette


def silhouette(points, labels):
    labels = np.array(labels)
    distances = Silhouettes(np.array(points, float)).mean_distances(labels, labels.max() + 1)
    return mean_silhouette(distances, labels)


def run(points, **options):
    return clustered(
        csv_of(**{f"v{at}": each for at, each in enumerate(np.transpose(points))}), **options
    )


def grid(side, each=40):
    return groups([(9 * x, 9 * y) for x in range(side) for y in range(side)], each)[0]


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


def test_large_data_is_swept_on_a_sample():
    choice = run(balls(2000, 0), scale="none").choice
    assert (choice.best.k, choice.clear, choice.sampled) == (8, True, 5000)
    assert choice.best.inertia == pytest.approx(kmeans(balls(2000, 0), 8).inertia, rel=0.03)


def test_the_sweep_goes_on_while_the_best_is_near_the_top():
    choice = run(grid(6)).choice
    assert (choice.best.k, choice.clear, choice.at_top) == (36, True, False)


def test_a_wide_range_takes_coarse_steps_and_still_finds_the_best():
    choice = run(grid(6), k="2..150").choice
    assert choice.best.k == 36 and len(choice.scores) < 40


def test_a_best_k_at_the_top_of_the_range_is_said():
    assert "top of the range" in sentences.other_choices(run(grid(3), k="2..8").choice)


NOISE = {
    "uniform": lambda rng, shape: rng.random(shape),
    "stretched": lambda rng, shape: rng.normal(size=shape) @ rng.normal(size=(shape[1],) * 2),
    "lognormal": lambda rng, shape: rng.lognormal(size=shape),
    "0/1": lambda rng, shape: rng.integers(2, size=shape),
    "ratings": lambda rng, shape: rng.integers(1, 6, shape),
}


@pytest.mark.parametrize("shape", [(30, 2), (60, 8), (800, 3)])
@pytest.mark.parametrize("kind", NOISE)
def test_noise_is_not_clear_gets_a_usable_split_and_its_elbow_never_rises(kind, shape):
    choice = run(NOISE[kind](np.random.default_rng(shape), shape)).choice
    assert sentences.verdict(choice).startswith("No clear clusters: ")
    assert 2 <= choice.best.k <= min(8, shape[0] // 10)
    assert all(a.inertia >= b.inertia for a, b in pairwise(choice.scores))


def test_the_arcs_of_rings_are_no_clusters():
    rng = np.random.default_rng(0)
    angles, radii = rng.uniform(0, 7, 800), rng.normal(np.repeat([0.45, 1], 400), 0.04)
    assert not run(np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])).choice.clear


@pytest.mark.parametrize("seed", range(4))
def test_three_plain_groups_in_36_rows_are_clear_from_any_seed(seed):
    points, truth = groups([(0, 0, 0), (10, 0, 5), (5, 9, 0)], 12, seed)
    result = run(points, seed=seed)
    assert result.choice.clear and same_grouping(result.fit.labels, truth)


def test_groups_inside_groups_are_found_and_the_outer_ones_are_named():
    corners = [(0, 0), (60, 0), (30, 52)]
    choice = run(
        groups([(x + dx, y + dy) for x, y in corners for dx, dy in ((0, 0), (8, 0), (4, 7))])[0]
    ).choice
    assert (choice.best.k, choice.clear) == (9, True) and 3 in choice.other_k


def test_small_far_groups_beside_large_ones():
    dense, _ = groups([(50, 116), (60, 126), (70, 116)], 700)
    sparse, _ = groups([(49, 33), (49, 44), (54, 39), (60, 33), (60, 44)], 40)
    assert sorted(run(np.vstack([dense, 3 * sparse])).fit.sizes) == pytest.approx(
        [40] * 5 + [700] * 3, abs=1
    )


def test_outliers_do_not_become_the_suggestion_under_a_textbook_scaling():
    choice = run(
        np.vstack([grid(2, 100), [[300, 300], [302, 300], [300, 303]]]), scale="none"
    ).choice
    assert (choice.best.k, choice.clear) == (5, True)


@pytest.mark.parametrize(("points", "k"), [([[1], [2]], 2), ([[1], [2], [9]], 2)])
def test_a_tiny_table_gets_a_k(points, k):
    assert run(points).k == k


def test_a_few_rows_among_many_columns_can_be_clear():
    rng = np.random.default_rng(0)
    points = np.repeat(rng.normal(size=(5, 300)), 12, axis=0) + 1.2 * rng.normal(size=(60, 300))
    choice = run(points, scale="none").choice
    assert (choice.best.k, choice.clear) == (5, True)
    assert not run(rng.normal(size=(60, 300)), scale="none").choice.clear


def test_filled_gaps_make_no_cluster():
    points, _ = groups([(0, 0), (30, 0), (15, 30)], 100)
    points[np.random.default_rng(0).random(300) < 0.12, 0] = np.nan
    assert run(points).k == 3


def test_copies_of_noise_are_not_clear():
    assert not run(np.tile(np.random.default_rng(0).normal(size=(25, 3)), (4, 1))).choice.clear


@pytest.mark.parametrize("count", [3, 5, 6])
def test_groups_along_one_column_stay_plain_beside_noise(count):
    points, truth = groups([(10 * at, 0) for at in range(count)], 40)
    result = run(points)
    assert result.choice.clear and same_grouping(result.fit.labels, truth)


def test_two_typos_take_no_cluster():
    points, _ = groups([(20, 20), (30, 20), (25, 30)], 50)
    points[:2, 0] *= 100
    assert run(points).k == 3
