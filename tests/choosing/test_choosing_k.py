"""Choosing K, and the verdict, on whole tables."""

from itertools import pairwise

import numpy as np
import polars as pl
import pytest

from tests.helpers import clustered, csv_of, groups, same_grouping
from wine_tui import cluster, kmeans
from wine_tui.demos.balls import balls
from wine_tui.report import sentences


def run(points, **options):
    return clustered(
        csv_of(**{f"v{at}": each for at, each in enumerate(np.transpose(points))}), **options
    )


def grid(side, each=40):
    return groups([(9 * x, 9 * y) for x in range(side) for y in range(side)], each)[0]


def test_large_data_is_swept_on_a_sample():
    choice = run(balls(2000, 0), scale="none").choice
    assert (choice.best.k, choice.clear, choice.sample_size) == (8, True, 5000)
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
    "zeros": lambda rng, shape: rng.lognormal(size=shape) * (rng.random(shape) < 0.6),
    "ratings": lambda rng, shape: rng.integers(1, 6, shape),
}


@pytest.mark.parametrize("shape", [(30, 2), (60, 8), (800, 3)])
@pytest.mark.parametrize("kind", NOISE)
def test_noise_is_not_clear_gets_a_usable_split_and_its_elbow_never_rises(kind, shape):
    choice = run(NOISE[kind](np.random.default_rng(shape), shape)).choice
    assert choice.verdict in ("stable", "weak")
    assert 2 <= choice.best.k <= min(8, shape[0] // 5)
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


def test_filled_values_make_no_cluster():
    points, _ = groups([(0, 0), (30, 0), (15, 30)], 100)
    points[np.random.default_rng(0).random(300) < 0.12, 0] = np.nan
    assert run(points).k == 3


def test_copies_of_noise_are_not_clear():
    assert not run(np.tile(np.random.default_rng(0).normal(size=(25, 3)), (4, 1))).choice.clear


@pytest.mark.parametrize("count", [3, 4, 5])
def test_groups_along_one_column_stay_plain_beside_noise(count):
    points, truth = groups([(10 * at, 0) for at in range(count)], 40)
    result = run(points)
    assert result.choice.clear and same_grouping(result.fit.labels, truth)


def test_two_typos_take_no_cluster():
    points, _ = groups([(20, 20), (30, 20), (25, 30)], 50)
    points[:2, 0] *= 100
    assert run(points).k == 3


def test_many_topics_are_found_though_their_silhouettes_are_low():
    rng = np.random.default_rng(0)
    truth = np.arange(900) % 30
    vectors = rng.normal(size=(30, 128))[truth] + 1.8 * rng.normal(size=(900, 128))
    choice = clustered(pl.DataFrame({"embedding": vectors})).choice
    assert (choice.best.k, choice.top) == (30, 40) and choice.best.silhouette < 0.2
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert choice.best.inertia == pytest.approx(kmeans(unit, 30).inertia, rel=0.02)
    assert (
        np.linalg.norm(choice.best.centroids[choice.best.labels] - unit[choice.rows], axis=1).mean()
        < 0.9
    )


def test_an_even_cloud_is_not_tiled_into_many_clusters():
    choice = run(np.random.default_rng(0).random((2000, 1)), k="2..16").choice
    assert choice.best.k <= 8 and choice.verdict == "stable"


def test_categories_that_share_no_value_are_separate():
    rng, truth = np.random.default_rng(0), np.arange(300) % 2
    letters = np.array(list("abcdefghijklmnop"))
    result = clustered(
        pl.DataFrame({f"q{at}": letters[8 * truth + rng.integers(8, size=300)] for at in range(20)})
    )
    assert result.verdict == "separate" and same_grouping(result.fit.labels, truth)


def test_a_pile_of_zeros_beside_one_hump_is_not_separate():
    rng = np.random.default_rng(0)
    hours = rng.lognormal(1, 0.6, 700)
    bonus = np.where(rng.random(700) < 0.4, 0, hours * rng.uniform(1, 3, 700))
    assert run(np.column_stack([hours, hours * rng.normal(9, 1, 700), bonus])).verdict != "separate"


@pytest.mark.parametrize("rows", [150, 6000])
def test_the_order_of_rows_and_columns_changes_no_score(rows):
    rng = np.random.default_rng(0)
    size = rng.normal(size=rows)
    table = pl.DataFrame(
        {
            "spend": np.exp(size + rng.normal(size=rows)),
            "age": np.where(
                rng.random(rows) < 0.05, np.nan, (size + rng.normal(size=rows)).round()
            ),
            "plan": np.array(["a", "b", "c"])[np.digitize(size + rng.normal(size=rows), [-1, 1])],
            "visits": rng.poisson(np.exp(size)),
        }
    )
    shuffled = table.sample(fraction=1, shuffle=True, seed=1).select(table.columns[::-1])
    first, second = (clustered(each, k="2..6").choice for each in (table, shuffled))
    assert (first.best.k, first.verdict) == (second.best.k, second.verdict)
    assert [each.merit for each in first.scores] == pytest.approx(
        [each.merit for each in second.scores]
    )


def test_the_next_finer_k_is_one_whose_every_cluster_is_found_again():
    pair = [(0,) * 6, (4,) + (0,) * 5]
    centres = pair + [(40 * at, 40, 0, 0, 0, 0) for at in range(3)]
    points = groups(centres, 60)[0]
    assert run(points, scale="none", k="4..4").choice.finer_k is None
    choice = run(points, scale="none").choice
    assert (choice.best.k, choice.finer_k) == (4, 5)
    assert run(points[60:], scale="none").choice.finer_k is None


@pytest.mark.parametrize(("k", "verdict"), [(3, "separate"), (7, "weak")])
def test_a_given_k_gets_a_verdict(k, verdict):
    points, _ = groups([(0, 0, 0, 0), (12, 0, 0, 0), (0, 12, 0, 0)])
    assert cluster(points, k).verdict == verdict


def test_a_stuck_run_is_not_called_separate():
    points, _ = groups([(0, 0), (30, 0), (45, 0)])
    assert cluster(points, 3).verdict == "separate"
    assert cluster(points, init="rows:1,2,61").verdict != "separate"
