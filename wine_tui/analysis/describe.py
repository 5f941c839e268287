"""What each cluster is like, and what sets it apart."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wine_tui.analysis.sampling import cluster_members
from wine_tui.analysis.silhouette import Silhouettes, row_silhouettes
from wine_tui.arrays import Array
from wine_tui.engine.kernels.blocks import (
    BLOCK_VALUES,
    chunks,
    squared_distances,
    squared_lengths,
    take_rows,
)
from wine_tui.engine.kernels.workers import Workers

NOTABLE = 0.4
"""Standard deviations that make a column worth naming."""
NAMED_COLUMNS = 3
SILHOUETTE_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Profiles:
    """One entry a cluster in each field."""

    means: Array
    """Clusters × columns, in the file's units, as are `deviations`."""
    deviations: Array
    spreads: Array
    """Root mean square distance to the centroid, in the space that was clustered."""
    silhouettes: Array
    neighbours: Array
    typical: Array
    """The row nearest the centroid; `unusual` is the farthest."""
    unusual: Array


class _Piece(NamedTuple):
    """Some rows of one cluster."""

    sums: Array
    squares: Array
    inertia: float
    nearest: tuple[float, int]
    farthest: tuple[float, int]


def z_scores(points: Array, centroids: Array, sizes: Array) -> Array:
    """How many standard deviations each centroid is from the mean of all rows, by column."""
    mean = np.average(centroids, axis=0, weights=sizes)
    squares = np.zeros(points.shape[1])
    for part in chunks(len(points), BLOCK_VALUES // points.shape[1]):
        gaps = points[part] - mean
        squares += np.einsum("ij,ij->j", gaps, gaps)
    varies = squares > len(points) * (1e-14 * mean) ** 2
    return np.asarray((centroids - mean) / np.where(varies, np.sqrt(squares / len(points)), np.inf))


def telling_columns(z_score: Array, most: int) -> Array:
    return np.argsort(-np.abs(z_score).round(1), kind="stable")[:most]


def phrase(z_score: Array, share: float, names: list[str]) -> str:
    """Such as "high proline, high alcohol".

    A cluster with a large `share` of the rows is near the mean that it makes, so it is judged
    against the other rows.
    """
    parts = [
        f"{'high' if z_score[column] > 0 else 'low'} {names[column]}"
        for column in telling_columns(z_score, NAMED_COLUMNS)
        if abs(z_score[column]) >= NOTABLE * (1 - share) > 0
    ]
    return ", ".join(parts) or "near the average"


def profiles(
    points: Array,
    unscaled: Callable[[Array], Array],
    centroids: Array,
    labels: Array,
    sizes: Array,
    workers: Workers,
) -> Profiles:
    order = labels.argsort(kind="stable")
    ends = np.cumsum(sizes)
    origins = unscaled(order[np.minimum(ends - sizes, len(order) - 1)])
    parts = [
        (cluster, order[end - size : end][part])
        for cluster, (size, end) in enumerate(zip(sizes, ends, strict=True))
        for part in chunks(size, BLOCK_VALUES // points.shape[1])
    ]

    def measure(part: tuple[int, Array]) -> _Piece:
        cluster, rows = part
        gaps = unscaled(rows) - origins[cluster]
        distances = squared_lengths(take_rows(points, rows) - centroids[cluster])
        near, far = ((distances[at], rows[at]) for at in (distances.argmin(), distances.argmax()))
        sums, squares = np.einsum("ij->j", gaps), np.einsum("ij,ij->j", gaps, gaps)
        return _Piece(sums, squares, distances.sum(), near, far)

    k = len(centroids)
    sums, squares = np.zeros((2, *centroids.shape))
    inertias, nearest, farthest = np.zeros(k), [(np.inf, 0)] * k, [(-np.inf, 0)] * k
    for batch in chunks(len(parts), 64):
        for (cluster, _), piece in zip(
            parts[batch], workers.map(measure, parts[batch]), strict=True
        ):
            sums[cluster] += piece.sums
            squares[cluster] += piece.squares
            inertias[cluster] += piece.inertia
            nearest[cluster] = min(nearest[cluster], piece.nearest)
            farthest[cluster] = max(farthest[cluster], piece.farthest)
    counts = np.maximum(sizes, 1)
    offsets = sums / counts[:, None]
    return Profiles(
        means=origins + offsets,
        deviations=np.sqrt(np.maximum(squares / counts[:, None] - offsets**2, 0)),
        spreads=np.sqrt(inertias / counts),
        silhouettes=_silhouettes(points, labels, sizes, workers),
        neighbours=squared_distances(centroids).argmin(axis=1),
        typical=np.array([row for _, row in nearest]),
        unusual=np.array([row for _, row in farthest]),
    )


def commonest(labels: Array, k: int, codes: Array, values: int) -> tuple[Array, Array]:
    """For each cluster, the two commonest codes and their counts. Code -1 is missing."""
    table = np.bincount(
        labels.astype(np.intp) * (values + 1) + codes + 1, minlength=k * (values + 1)
    )
    counts = table.reshape(k, -1)[:, 1:]
    top = np.argsort(-counts, axis=1, kind="stable")[:, :2]
    return top, np.take_along_axis(counts, top, axis=1)


def _silhouettes(points: Array, labels: Array, sizes: Array, workers: Workers) -> Array:
    """From some rows of every cluster, or from all rows where they are few."""
    k = len(sizes)
    each = len(points) if len(points) <= SILHOUETTE_ROWS else max(SILHOUETTE_ROWS // k, 5)
    rows = cluster_members(labels, sizes, np.ones(k, bool), each)
    own = labels[rows]
    distances = Silhouettes(take_rows(points, rows), workers).mean_distances(own, k)
    values = row_silhouettes(distances, own)
    return np.asarray(np.bincount(own, values, k) / np.maximum(np.bincount(own, minlength=k), 1))
