"""Whether a clustering shows real clusters, or only cuts up one cloud."""

from collections import deque

import numpy as np

from wine_tui.analysis.silhouette import Silhouettes, mean_silhouette
from wine_tui.arrays import Array
from wine_tui.engine.kernels.blocks import squared_distances
from wine_tui.engine.kernels.rows import Rows
from wine_tui.engine.kernels.workers import Workers
from wine_tui.engine.search.auto import auto
from wine_tui.engine.steps import Step

ABOVE_NOISE = 0.05
VALLEY = 0.8
WINDOW = 0.17
"""Half the width of the stretches that are counted, as a share of the way between centroids."""
NOISE_ROWS = 1500
QUICK_ITERATIONS = 12


def quick_fit(rows: Rows, k: int, seed: int, quick: bool = True) -> Step:
    steps = auto(rows, k, np.random.default_rng(seed), QUICK_ITERATIONS, quick)
    return deque(steps, maxlen=1)[0]


def outlying(sizes: Array) -> Array:
    """Clusters that are a few outliers rather than a part of the data."""
    rows = sizes.sum()
    return np.asarray(
        (sizes <= max(0.01 * rows, min(5, 0.05 * rows))) & (sizes < 0.2 * sizes.mean())
    )


def are_clear(
    points: Array, labels: Array, centroids: Array, silhouette: float, seed: int, workers: Workers
) -> bool:
    """It takes both tests: a skewed cloud beats noise, and noise can have chance valleys."""
    if _valley_ratio(points, labels, centroids) > VALLEY:
        return False
    return silhouette > _noise_silhouette(points, len(centroids), seed, workers) + ABOVE_NOISE


def _valley_ratio(points: Array, labels: Array, centroids: Array) -> float:
    """On the way from a centroid to its nearest: rows at the middle against the thinner end."""
    ratios = []
    for cluster, neighbour in enumerate(squared_distances(centroids).argmin(axis=1)):
        line = centroids[neighbour] - centroids[cluster]
        pair = points[(labels == cluster) | (labels == neighbour)]
        along = (pair - centroids[cluster]) @ line / (line @ line)
        start, middle, end = (int((abs(along - at) < WINDOW).sum()) for at in (0, 0.5, 1))
        ratios.append(middle / max(min(start, end), 0.5))
    return float(np.median(ratios))


def _noise_silhouette(points: Array, k: int, seed: int, workers: Workers) -> float:
    """What uniform noise with the same spread along the same principal axes scores."""
    few = points[:NOISE_ROWS] - points[:NOISE_ROWS].mean(axis=0)
    moments = few.T @ few if few.shape[1] < len(few) else few @ few.T
    spreads = np.sqrt(np.abs(np.linalg.eigvalsh(moments / np.abs(moments).max())))
    count = max(min(len(points), max(NOISE_ROWS, 20 * k)), 20 * min(k, 20))
    noise = np.random.default_rng(seed).random((count, len(spreads))) * spreads
    labels = quick_fit(Rows(noise, workers), k, seed).labels
    assert labels is not None
    return mean_silhouette(Silhouettes(noise, workers).mean_distances(labels, k), labels) or 0.0
