"""Scores against scikit-learn's, choosing K, describing and projecting."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, silhouette_samples, silhouette_score

from wine_tui import kmeans
from wine_tui.analysis import describe, projection
from wine_tui.analysis.agreement import agreement
from wine_tui.analysis.cloud import Cloud
from wine_tui.analysis.silhouette import Silhouettes, mean_silhouette
from wine_tui.analysis.sweep import KRange, sweep
from wine_tui.demos.balls import CENTRES, balls
from wine_tui.engine.kernels.blocks import squared_distances
from wine_tui.engine.kernels.workers import Workers
from wine_tui.features.features import prepare
from wine_tui.files.load import load
from wine_tui.files.source import Selection, Source
from wine_tui.model import pipeline
from wine_tui.model.settings import Settings


def silhouette(points, labels):
    labels = np.array(labels)
    distances = Silhouettes(np.array(points, float), Workers()).mean_distances(
        labels, labels.max() + 1
    )
    return mean_silhouette(distances, labels)


def choose(points, k_range=(2, None), seed=0):
    with Workers() as workers:
        *_, last = sweep(np.asarray(points, float), KRange(*k_range), seed, workers)
    return last


def grid(side, each=60):
    centres = np.array([(x, y) for x in range(side) for y in range(side)]) * 9.0
    return np.repeat(centres, each, axis=0) + np.random.default_rng(0).normal(
        size=(side**2 * each, 2)
    )


def test_the_silhouette_of_two_pairs():
    points = [[0], [1], [10], [11]]
    assert silhouette(points, [0, 0, 1, 1]) == pytest.approx(0.899749, abs=1e-6)
    assert silhouette(points, [0, 0, 0, 0]) is silhouette(points, [0, 1, 2, 3]) is None


@given(st.integers(0, 10**6), st.integers(10, 700), st.integers(2, 9))
def test_scores_agree_with_scikit_learn(seed, rows, k):
    rng = np.random.default_rng(seed)
    points, labels = rng.normal(size=(rows, 4)), rng.permutation(np.arange(rows) % k)
    groups = np.where(rng.random(rows) < 0.6, labels, rng.integers(k + 40, size=rows))
    assert silhouette(points, labels) == pytest.approx(silhouette_score(points, labels), abs=1e-9)
    found = agreement(labels.astype(np.uint8), k, groups, [str(n) for n in range(k + 40)])
    assert found.adjusted_rand == pytest.approx(adjusted_rand_score(groups, labels), abs=1e-9)
    assert found.counts.sum(axis=1).tolist() == np.bincount(labels).tolist()


def test_rows_without_a_label_are_not_compared():
    found = agreement(np.array([0, 0, 1, 1, 1]), 2, np.array([0, 0, 1, 1, -1]), ["a", "b"])
    assert (found.adjusted_rand, found.rows) == (1, 4)


def test_the_demo_has_eight_clear_clusters():
    found = choose(balls(1000, 0))
    assert (found.best.k, found.clear, found.sampled) == (8, True, None)


def test_large_data_is_swept_on_a_sample():
    found = choose(balls(5000, 0))
    assert (found.best.k, found.sampled) == (8, 10_000)
    assert found.best.inertia == pytest.approx(kmeans(balls(5000, 0), 8).inertia, rel=0.03)


def test_the_sweep_goes_on_while_the_best_is_near_the_top():
    found = choose(grid(6))
    assert (found.best.k, found.clear, found.at_top) == (36, True, False)


def test_a_wide_range_takes_coarse_steps_and_still_finds_the_best():
    found = choose(grid(6), (2, 150))
    assert found.best.k == 36 and len(found.scores) < 40


def test_a_best_k_at_the_top_of_the_range_is_said():
    assert "top of the range" in choose(balls(200, 0), (2, 6)).reason()


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("cloud", ["uniform", "normal", "lognormal"])
def test_one_cloud_has_no_clear_clusters_and_its_elbow_never_rises(cloud, seed):
    points = getattr(np.random.default_rng(seed), cloud)(size=(2000, 3))
    found = choose(points * ([9, 2, 1] if cloud == "normal" else 1), seed=seed)
    assert found.clear is False and found.reason().startswith("No clear clusters")
    assert all(a.inertia >= b.inertia for a, b in pairwise(found.scores))


def test_outliers_do_not_become_the_suggestion():
    points = np.vstack([grid(2, 100), [[300, 300], [302, 300], [300, 303]]])
    found = choose(points)
    assert (found.best.k, found.clear) == (5, True)


@pytest.mark.parametrize(
    ("points", "k"), [([[1]], 1), ([[1], [1]], 1), ([[1], [2]], 2), ([[1], [2], [9]], 2)]
)
def test_a_tiny_table_gets_a_k(points, k):
    assert choose(points).best.k == k


def test_portraits_are_in_the_files_units():
    points = grid(2)
    raw = points * [10, 1000] + [5, 1e9]
    result = kmeans(points, 4)
    sizes = np.bincount(result.labels)
    found = describe.profiles(
        points, raw.__getitem__, result.centroids, result.labels, sizes, Workers()
    )
    silhouettes = silhouette_samples(points, result.labels)
    for cluster, centroid in enumerate(result.centroids):
        rows = np.flatnonzero(result.labels == cluster)
        distances = np.linalg.norm(points[rows] - centroid, axis=1)
        assert found.means[cluster] == pytest.approx(raw[rows].mean(axis=0))
        assert found.deviations[cluster] == pytest.approx(raw[rows].std(axis=0))
        assert found.spreads[cluster] == pytest.approx(np.sqrt(np.mean(distances**2)))
        assert found.silhouettes[cluster] == pytest.approx(silhouettes[rows].mean(), abs=1e-9)
        assert (found.typical[cluster], found.unusual[cluster]) == tuple(
            rows[distances.argsort()[[0, -1]]]
        )


def test_a_phrase_names_the_columns_that_stand_out():
    names = ["ash", "proline", "hue"]
    assert describe.phrase(np.array([0.1, 1.5, -0.9]), 0.3, names) == "high proline, low hue"
    assert describe.phrase(np.array([0.1, 0.0, -0.1]), 0.3, names) == "near the average"
    assert describe.phrase(np.array([0.0, 0.0, -0.2]), 0.9, names) == "low hue"


@pytest.mark.parametrize("seed", range(5))
def test_the_default_view_shows_all_eight_balls_apart(seed):
    axes = Cloud.of(balls(1000, seed)).axes(8)
    assert np.allclose(axes.T @ axes, np.eye(3))
    assert np.sqrt(squared_distances(CENTRES @ projection.turned(axes, 0)).min()) > 1.1


def test_a_thinned_plot_holds_every_cluster():
    points, labels = np.zeros((500_000, 2)), np.zeros(500_000, np.uint8)
    labels[[7, 400_000]] = 1, 2
    cloud = Cloud.of(points).with_every_cluster(points, labels, np.bincount(labels))
    assert set(labels[cloud.rows[: cloud.added]]) == {1, 2}


def test_a_stopped_sweep_keeps_its_best_centroids():
    features, events = prepare(load(Source(points=100)), Selection()), []
    for event in pipeline.cluster(features, Settings(k=KRange()), enough=lambda: len(events) > 8):
        events.append(event)
    assert event.stopped and list(event.sizes) == [100] * 8
