"""A plain float64 Lloyd loop to compare with, and the inputs that the tests share."""

import numpy as np
import pytest

from wine_tui.engine import Start, fit
from wine_tui.engine.kernels.workers import Workers

STARTS = [start.value for start in Start]


def steps(points, k, init="auto", seed=0):
    seen = []
    with Workers() as workers:
        fit(points, k, workers, init=init, seed=seed, report=seen.append)
    return seen


def column(*values):
    return np.array(values, dtype=float).reshape(-1, 1)


def distances(points, centroids):
    return np.stack([((points - centroid) ** 2).sum(axis=1) for centroid in centroids], axis=1)


def plain_lloyd(points, centroids, max_iter):
    """Labels and centroids; None if a cluster empties, where methods differ."""
    labels = distances(points, centroids).argmin(axis=1)
    for _ in range(max_iter):
        if len(set(labels)) < len(centroids):
            return None
        centroids = np.array([points[labels == c].mean(axis=0) for c in range(len(centroids))])
        labels, before = distances(points, centroids).argmin(axis=1), labels
        if (labels == before).all():
            break
    return labels, centroids


def assert_exact(points, result):
    points = np.asarray(points, dtype=float)
    squared = distances(points, result.centroids)
    assert (result.labels == squared.argmin(axis=1)).all()
    assert result.inertia == pytest.approx(squared.min(axis=1).sum(), rel=1e-9, abs=0)
    if result.converged:
        for cluster, centroid in enumerate(result.centroids):
            members = points[result.labels == cluster]
            mean = members[0] + (members - members[0]).mean(axis=0)
            assert (
                np.abs(centroid - mean)
                <= 1e-12 * np.abs(members).max(axis=0) + 1e-13 * points.std(axis=0)
            ).all()


def blobs(rng, rows, columns, groups=5, apart=3):
    centres = rng.normal(scale=apart, size=(groups, columns))
    return centres[rng.integers(groups, size=rows)] + rng.normal(size=(rows, columns))


def read_only(points):
    points.flags.writeable = False
    return points


def with_outlier(points, size):
    points[len(points) // 2 + 1] = size
    return points


FORMS = {
    "plain": lambda x: x,
    "far from the origin": lambda x: x + 1.7e9,
    "unequal columns": lambda x: x * 1e4 ** np.linspace(-2, 2, x.shape[1]),
    "beyond float32": lambda x: x * 1e60,
    "below float32": lambda x: x * 1e-60,
    "one outlier": lambda x: with_outlier(x, 1e12),
    "an outlier beyond float32": lambda x: with_outlier(x, 1e45),
    "two far islands": lambda x: x + 1e8 * (np.arange(len(x)) % 2)[:, None],
    "repeated rows": lambda x: np.repeat(x[: len(x) // 3], 3, axis=0),
    "integers": lambda x: np.rint(x * 20).astype(np.int16),
    "float32": lambda x: (x + 100).astype(np.float32),
    "strided": lambda x: np.repeat(x, 2, axis=1)[::-1, ::2],
    "column-major": np.asfortranarray,
    "read-only": read_only,
}
