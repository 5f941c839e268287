"""kmeans() against its peers, each in a process of its own, on the same arrays."""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks import inputs

PEERS = ("sklearn-64", "sklearn-32", "intelex-64", "intelex-32")
LARGE = 100_000
SAME_START_ITERATIONS = 30
SECONDS_PER_CONTESTANT = 8

Figures = dict[str, float]


def fitter(contestant: str, points: np.ndarray, k: int, start: np.ndarray | None):
    """A function from a seed to centroids. Peers get their array converted off the clock."""
    if contestant == "wine-tui":
        from wine_tui import kmeans

        options = {} if start is None else {"init": start, "max_iter": SAME_START_ITERATIONS}
        return lambda seed: kmeans(points, k, seed=seed, **options).centroids
    points = points.astype(np.float64 if contestant.endswith("64") else np.float32)
    if contestant == "faiss":
        import faiss

        def train(seed: int) -> np.ndarray:
            model = faiss.Kmeans(points.shape[1], k, seed=seed)
            model.train(points)
            model.assign(points)
            return model.centroids

        return train
    if contestant.startswith("superkmeans"):
        from superkmeans import SuperKMeans

        options = {}
        if contestant == "superkmeans-all-rows":
            options = {
                "hierarchical": False,
                "iters": 25,
                "sampling_fraction": 1.0,
                "max_points_per_cluster": len(points),
            }

        def train_and_assign(seed: int) -> np.ndarray:
            model = SuperKMeans(k, points.shape[1], seed=seed, **options)
            centroids = model.train(points)
            model.assign_training_points(points, centroids)
            return centroids

        return train_and_assign
    if contestant.startswith("intelex"):
        from sklearnex.cluster import KMeans
    else:
        from sklearn.cluster import KMeans
    if start is None:
        options = {} if len(points) >= LARGE else {"n_init": 10}
    else:
        options = {"init": start.astype(points.dtype), "max_iter": SAME_START_ITERATIONS, "tol": 0}
    return lambda seed: KMeans(k, random_state=seed, **options).fit(points).cluster_centers_


def inertia(points: np.ndarray, centroids: np.ndarray) -> float:
    centroids = centroids.astype(float)
    total = 0.0
    for block in np.array_split(points, len(points) // 4096 + 1):
        nearest = ((centroids**2).sum(axis=1) - 2 * block @ centroids.T).argmin(axis=1)
        total += ((block - centroids[nearest]) ** 2).sum()
    return total


def megabytes(field: str) -> float:
    return int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def measure(contestant: str, path: str, k: int, *, same_start: bool, seconds: float) -> Figures:
    points = np.load(path)
    start = None
    if same_start:
        start = points[np.random.default_rng(0).choice(len(points), k, replace=False)]
    warm_up = np.random.default_rng(0).random((200, 2))
    fitter(contestant, warm_up, 2, None)(0)
    fit = fitter(contestant, points, k, start)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak resident size
    before = megabytes("VmRSS")
    times, fits = [], []
    while len(times) < 7 and sum(times) < seconds:
        began = time.perf_counter()
        fits.append(fit(len(times)))
        times.append(time.perf_counter() - began)
    peak = megabytes("VmHWM") - before
    return {
        "seconds": statistics.median(times),
        "inertia": statistics.median(inertia(points, centroids) for centroids in fits),
        "megabytes": peak,
    }


def in_own_process(
    contestant: str, path: Path, k: int, *, same_start: bool = False, seconds: float
) -> Figures:
    """The contestant repeats its fit with up to seven seeds, until `seconds` have passed."""
    call = f"measure({contestant!r}, {str(path)!r}, {k}, {same_start=}, {seconds=})"
    code = f"import json; from benchmarks.engine import measure; print(json.dumps({call}))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def contest(contestants, points: np.ndarray, k: int, **how) -> dict[str, Figures]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "points.npy")
        np.save(path, points)
        return {who: in_own_process(who, path, k, **how) for who in contestants}


def cell(figures: Figures, ours: Figures) -> str:
    excess = figures["inertia"] / ours["inertia"] - 1
    return f"{figures['seconds'] * 1000:,.1f}, {excess:+.2%}, {figures['megabytes']:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder of the public data files")
    parser.add_argument("names", nargs="*", help="inputs to run (default: all)")
    parser.add_argument("--same-start", action="store_true", help="one start, 30 iterations")
    parser.add_argument("--fresh", action="store_true", help="the inputs kept out of the tuning")
    parser.add_argument(
        "--seconds", type=float, default=SECONDS_PER_CONTESTANT, help="time for repeating each fit"
    )
    options = parser.parse_intermixed_args()
    chosen = (inputs.fresh if options.fresh else inputs.tuned)(options.data)
    contestants = ["wine-tui", *PEERS, *([] if options.same_start else ["faiss"])]
    print("Cells: median ms, inertia against wine-tui's, peak MB\n")
    print("| Input | Rows × columns | K |", " | ".join(contestants), "| Speed-up |")
    print("|---" * (len(contestants) + 4) + "|")
    large_ratios = []
    for name in options.names or chosen:
        make, k = chosen[name]
        points = make()
        results = contest(
            contestants, points, k, same_start=options.same_start, seconds=options.seconds
        )
        ours = results["wine-tui"]
        ratio = min(results[peer]["seconds"] for peer in PEERS) / ours["seconds"]
        if len(points) >= LARGE:
            large_ratios.append(ratio)
        cells = [cell(each, ours) for each in results.values()]
        shape = f"{len(points):,} × {points.shape[1]}"
        print(f"| {name} | {shape} | {k} |", " | ".join(cells), f"| {ratio:.1f}× |", flush=True)
    if large_ratios:
        print(
            f"\nGeometric mean from {LARGE:,} rows: {statistics.geometric_mean(large_ratios):.1f}×"
        )


if __name__ == "__main__":
    main()
