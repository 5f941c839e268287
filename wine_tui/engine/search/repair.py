"""Finding, from all rows, a small far group that the samples missed."""

import numpy as np

from wine_tui.arrays import Centroids
from wine_tui.engine.exact.lloyd import Partition
from wine_tui.engine.kernels.blocks import squared_distances
from wine_tui.engine.search.seeding import weighted_choice

TRUST = 0.9
SAMPLED_FOR_REPAIR = 512
FAR_ROWS_TRIED = 32


def repaired(
    clustering: Partition, estimate: float | None, rng: np.random.Generator, least_gain: float = 0
) -> Centroids | None:
    """Centroids with two merged and one put on a far row, if that surely lowers the inertia.

    `estimate` is the inertia that the sample foretold. A repair must gain the share
    `least_gain` of the inertia.
    """
    rows, sizes = clustering.rows, clustering.sums.sizes
    if len(sizes) == 1 or not sizes.all():
        return None
    scatters = clustering.sums.scatters()
    if scatters.max() < least_gain * clustering.inertia:
        return None
    means = clustering.means().copy()
    merge_costs = squared_distances(means) * (sizes[:, None] * (sizes / (sizes[:, None] + sizes)))
    kept, freed = np.unravel_index(merge_costs.argmin(), merge_costs.shape)
    cost = merge_costs[kept, freed] + least_gain * clustering.inertia
    # A group gains no more than its cluster's scatter, nor than the sample failed to foretell.
    if min(scatters.max(), scatters.sum() - TRUST * (estimate or 0)) <= cost:
        return None

    # Sampled by squared distance, each row stands for an equal share of the inertia.
    distances = rows.distances(means, clustering.labels)
    picked = weighted_choice(distances, min(SAMPLED_FOR_REPAIR, 8 * rows.block), rng)
    picked = picked[np.argsort(-distances[picked], kind="stable")]
    far = rows.as_float64(picked)
    saved = 1 - squared_distances(far[:FAR_ROWS_TRIED], far) / np.maximum(distances[picked], 1e-300)
    gains = np.maximum(saved, 0).mean(axis=1) * distances.sum()
    if gains.max() < cost:
        return None
    newcomer = far[gains.argmax()]
    distances -= rows.distances(newcomer[None])
    if np.maximum(distances, 0, out=distances).sum() <= cost:
        return None
    means[kept] = np.average(means[[kept, freed]], axis=0, weights=sizes[[kept, freed]])
    means[freed] = newcomer
    return means
