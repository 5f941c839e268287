"""How often the default start finds every cluster of the public benchmark sets."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks import inputs
from wine_tui import kmeans

SETS = {"s1": 100, "s3": 100, "a1": 100, "a3": 100, "unbalance": 100, "birch1": 10}
WINE_OPTIMUM = 1277.93


def finds_every_cluster(centroids: np.ndarray, means: np.ndarray) -> bool:
    """Centroid index 0: each reference mean has its own nearest centroid, and the reverse."""
    distances = ((centroids[:, None] - means) ** 2).sum(axis=2)
    return all(len(set(distances.argmin(axis=axis))) == len(means) for axis in (0, 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder of the public data files")
    parser.add_argument("--times", type=int, default=1, help="multiply the number of seeds")
    options = parser.parse_args()
    print("| Set | K | Correct | Worst inertia |\n|---|---|---|---|")
    for name, seeds in SETS.items():
        points = np.loadtxt(options.data / f"sets/{name}.data.gz")
        truth = np.loadtxt(options.data / f"sets/{name}.labels0.gz")
        means = np.array([points[truth == label].mean(axis=0) for label in np.unique(truth)])
        runs = [kmeans(points, len(means), seed=seed) for seed in range(seeds * options.times)]
        correct = sum(finds_every_cluster(run.centroids, means) for run in runs)
        worst = max(run.inertia for run in runs)
        print(f"| {name} | {len(means)} | {correct} of {len(runs)} | {worst:.6g} |", flush=True)
    wine = inputs.tuned(options.data)["wine"][0]()
    found = [round(kmeans(wine, 3, seed=seed).inertia, 2) for seed in range(100 * options.times)]
    print(f"| wine | 3 | {found.count(WINE_OPTIMUM)} of {len(found)} | {max(found)} |")


if __name__ == "__main__":
    main()
