"""The starts, and the inputs that others get wrong."""

from collections import Counter

import numpy as np
import pytest

from tests.engine.oracle import STARTS, assert_exact, column, distances, steps
from wine_tui import kmeans
from wine_tui.demos.balls import CENTRES, RADII, balls
from wine_tui.engine import Phase, Stage


def test_the_demo_is_eight_solid_balls():
    offsets = balls(4000, 1).reshape(8, -1, 3) - CENTRES[:, None]
    radii = np.linalg.norm(offsets, axis=2) / np.array(RADII)[:, None]
    assert radii.max() < 1
    assert np.mean(radii < 0.5) == pytest.approx(1 / 8, abs=0.01)


def test_every_data_seed_of_the_demo_gives_its_eight_balls():
    for seed in range(200):
        result = kmeans(balls(1000, seed), 8)
        assert (result.labels == np.repeat(range(8), 1000)).all()
        assert np.linalg.norm(result.centroids - CENTRES, axis=1).max() < 0.1


def test_auto_finds_every_cluster_of_a_grid():
    rng = np.random.default_rng(0)
    centres = np.array([(x, y) for x in range(7) for y in range(7)]) * 6.0
    points = np.repeat(centres, 80, axis=0) + rng.normal(size=(49 * 80, 2))
    for seed in range(10):
        found = kmeans(points, 49, seed=seed).centroids
        assert distances(centres, found).min(axis=1).max() < 1


def test_kmeans_plus_plus_picks_by_squared_distance():
    points, draws = column(0, 1, 3), 3000
    picks = Counter(
        tuple(
            next(s for s in steps(points, 2, "k-means++", seed) if len(s.centroids) == 2).centroids[
                :, 0
            ]
        )
        for seed in range(draws)
    )
    chances = {
        (0, 1): 1 / 10,
        (0, 3): 9 / 10,
        (1, 0): 1 / 5,
        (1, 3): 4 / 5,
        (3, 0): 9 / 13,
        (3, 1): 4 / 13,
    }
    assert set(picks) == set(chances)
    for pair, chance in chances.items():
        assert picks[pair] / draws == pytest.approx(chance / 3, abs=0.025)


def test_random_picks_distinct_rows():
    points = column(*[0] * 5000, 1, 2)
    picked = [step for step in steps(points, 3, "random") if step.phase is Phase.PICK][-1]
    assert sorted(picked.centroids[:, 0]) == [0, 1, 2]


def test_an_emptied_cluster_is_restarted():
    result = kmeans(column(0, 1, 10, 12), 3, column(0, 11, 100))
    assert len(set(result.labels)) == 3
    assert result.inertia in (0.5, 2)


def test_timestamps_keep_their_differences():
    result = kmeans(1700000000 + column(0, 1, 10, 11), 2)
    assert (list(result.labels), result.inertia) == ([0, 0, 1, 1], 1)


def test_a_far_row_does_not_end_the_run_early():
    assert kmeans(column(*range(10), 100000), 3, column(0, 1, 100000)).inertia in (20, 22.5)


def test_inertia_is_over_all_rows():
    points = np.repeat(column(0, 1, 10, 11), 1000, axis=0)
    assert [kmeans(points, k).inertia for k in (1, 2, 3, 4)] == [101000, 1000, 500, 0]


def test_auto_numbers_the_largest_cluster_first():
    for seed in range(20):
        assert list(kmeans(column(0, 1, 2, 50, 51), 2, seed=seed).labels) == [0, 0, 0, 1, 1]
        assert list(kmeans(column(50, 0, 1, 2, 51), 2, seed=seed).labels) == [1, 0, 0, 0, 1]


def test_a_small_far_group_gets_its_own_cluster():
    points = np.random.default_rng(0).random((1_000_010, 1))
    points[500_000:500_010] = 1000
    assert list(np.bincount(kmeans(points, 2).labels)) == [1_000_000, 10]


def test_far_groups_that_the_sample_missed_are_repaired_from_all_rows():
    points = balls(30_000, 0)
    points[1000:1003], points[7000:7002] = 900, -900
    run = list(steps(points, 8))
    assert any(step.stage is Stage.REPAIR for step in run)
    assert list(run[-1].sizes[-2:]) == [3, 2]


def test_tight_clusters_on_far_islands_are_told_apart():
    centres = column(0, 10, 20, 1e7, 1e7 + 10, 1e7 + 20)
    points = np.repeat(centres, 500, axis=0) + np.random.default_rng(0).normal(size=(3000, 1))
    for seed in range(10):
        assert list(np.bincount(kmeans(points, 6, seed=seed).labels)) == [500] * 6


def test_the_limit_is_never_called_converged():
    points = np.random.default_rng(0).random((20_000, 4))
    for init in STARTS:
        result = kmeans(points, 20, init, max_iter=2)
        assert (result.iterations, result.converged) == (2, False)
        assert_exact(points, result)
