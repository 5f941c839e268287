"""`auto`'s search for many wide rows and many clusters, along the leading principal axes.

Each step costs too much here for breathing, which tries a few centroids at a time. Instead the
search adds many centroids at once, and takes out as many by merging, which reads no rows.
"""

from collections.abc import Generator

import numpy as np

from wine_tui.arrays import Centroids, Indices, Labels, Values
from wine_tui.engine.kernels.blocks import chunks, squared_distances
from wine_tui.engine.kernels.rows import PaddedRows
from wine_tui.engine.search.sample import Candidate, Sample, Sampler
from wine_tui.engine.search.sample_kmeans import SampleKMeans, step_work
from wine_tui.engine.search.seeding import weighted_choice
from wine_tui.engine.steps import Stage, Step

WIDE_SEARCH_ROWS, WIDE_SEARCH_COLUMNS, WIDE_SEARCH_CLUSTERS = 10_000, 128, 64
MOST_COLUMNS_FOR_AXES = 4096
"""With more, too few rows fit into a sample to find the axes from."""
AXES = 78
"""With the two numbers of padding, a row of the sample fills five cache lines."""
ROWS_FOR_AXES = 2000
WIDE_ROWS_PER_CLUSTER = 30
LEAST_WIDE_SAMPLE = 20_000
SEEDING_BATCHES = 6
LEAST_ROUNDS, MOST_ROUNDS = 3, 10
ROUNDS_WORK = 8e7
"""Between those limits, there are as many rounds as steps on the sample fit into this work."""
TOLERANCE = 1e-4
"""A step or a round that gains less than this share of the inertia is idle."""
MOST_IDLE_ROUNDS = 2
REACH = 0.4
"""How far from a centroid towards a far row a new one starts. On the row, it would win no other."""


def suits_wide_search(rows: PaddedRows, k: int) -> bool:
    """Whether there are enough rows, columns and clusters for this search to pay."""
    return (
        rows.count >= WIDE_SEARCH_ROWS
        and WIDE_SEARCH_COLUMNS <= rows.columns <= MOST_COLUMNS_FOR_AXES
        and k >= WIDE_SEARCH_CLUSTERS
    )


def wide_search(
    rows: PaddedRows, k: int, rng: np.random.Generator
) -> Generator[Step, None, Labels | None]:
    """Returns a rough label for every row, or None if float32 cannot tell the clusters apart."""
    sampler = Sampler(rows, rng)
    axes = sampler.principal_axes(
        sampler.by_length(min(ROWS_FOR_AXES, sampler.most(rows.columns))), AXES
    )
    size = min(max(WIDE_ROWS_PER_CLUSTER * k, LEAST_WIDE_SAMPLE), sampler.most(AXES))
    sample = sampler.by_length(size, axes)
    kmeans = SampleKMeans(sample, rng)
    seeds = _seeds(kmeans, k, rng)
    if sample.is_too_coarse_for(seeds):
        return None
    yield sample.step(seeds, Stage.SEEDING)
    centroids = kmeans.lloyd_step(seeds.centroids).centroids
    affordable = int(ROUNDS_WORK / step_work(sample.count, k, AXES))
    least_inertia, idle_rounds = np.inf, 0
    for _ in range(min(max(affordable, LEAST_ROUNDS), MOST_ROUNDS)):
        labels, distances = kmeans.nearest(centroids)
        inertia = float(distances @ sample.weights)
        idle_rounds = idle_rounds + 1 if inertia > least_inertia * (1 - TOLERANCE) else 0
        if idle_rounds == MOST_IDLE_ROUNDS:
            break
        least_inertia = min(inertia, least_inertia)
        far = _far_rows(sample, distances, k // 2, rng)
        parents = centroids[labels[far]]
        newcomers = parents + REACH * (sample.vectors(far) - parents)
        grown = kmeans.lloyd_step(np.concatenate([centroids, newcomers]))
        grown = kmeans.lloyd_step(grown.centroids)
        centroids = merged(grown.centroids, grown.sizes, k)
        yield sample.step(Candidate(centroids), Stage.SEARCH)
    settled = kmeans.settle(Candidate(centroids), TOLERANCE, max(affordable // 2, 1))
    return kmeans.label_all_rows(settled.centroids)


def _seeds(kmeans: SampleKMeans, k: int, rng: np.random.Generator) -> Candidate:
    """Like k-means++, but in a few batches."""
    sample = kmeans.sample
    centroids = sample.vectors(weighted_choice(sample.weights, 1, rng))
    _, distances = kmeans.nearest(centroids)
    for batch in chunks(k - 1, k // SEEDING_BATCHES + 1):
        newcomers = sample.vectors(_far_rows(sample, distances, batch.stop - batch.start, rng))
        distances = np.minimum(distances, kmeans.nearest(newcomers)[1])
        centroids = np.concatenate([centroids, newcomers])
    return Candidate(centroids, float(distances @ sample.weights))


def _far_rows(sample: Sample, distances: Values, count: int, rng: np.random.Generator) -> Indices:
    """Sampled by the square of the squared distance, since distances differ little in wide data."""
    chances = sample.weights * np.square(distances, dtype=np.float64)
    return weighted_choice(chances, count, rng)


def merged(centroids: Centroids, sizes: Values, k: int) -> Centroids:
    """Merges the pairs of clusters that add the least inertia (Ward's rule) until K are left."""
    centroids = centroids.astype(np.float32)
    sizes = np.maximum(sizes, 1e-6).astype(np.float32)
    while len(sizes) > k:
        costs = squared_distances(centroids)
        costs /= 1 / sizes[:, None] + 1 / sizes
        partners = costs.argmin(axis=1)
        cheapest_first = costs[np.arange(len(sizes)), partners].argsort(kind="stable")
        untouched = np.ones(len(sizes), bool)
        kept = np.ones(len(sizes), bool)
        for cluster in cheapest_first[: len(sizes) - k]:
            # The earlier of the two survives, so that most centroids keep their colours.
            first, second = sorted((cluster, partners[cluster]))
            if untouched[first] and untouched[second]:  # else the cost is out of date
                sizes[first] += sizes[second]
                share = sizes[second] / sizes[first]
                centroids[first] += share * (centroids[second] - centroids[first])
                untouched[first] = untouched[second] = kept[second] = False
        centroids, sizes = centroids[kept], sizes[kept]
    return centroids.astype(np.float64)
