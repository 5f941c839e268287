"""Choosing K: its answers on known data, and its time against a scikit-learn loop."""

import argparse
import time
from collections import Counter, deque
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from benchmarks import inputs
from wine_tui.analysis.sweep import SCORED_ROWS, KRange, Sweep, sweep
from wine_tui.demos.balls import balls
from wine_tui.engine.kernels.workers import Workers

SEEDS = range(20)


def choose(points: np.ndarray, seed: int = 0) -> Sweep:
    with Workers() as workers:
        return deque(sweep(points, KRange(), seed, workers), maxlen=1)[0]


def peer_loop(points: np.ndarray, ks: list[int]) -> None:
    for k in ks:
        labels = KMeans(k, random_state=0).fit(points).labels_
        silhouette_score(points, labels, sample_size=SCORED_ROWS, random_state=0)


def seconds(work, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return float(np.median(times))


def answers(data: Path) -> None:
    cases = {"demo": lambda seed: balls(1000, seed)}
    cases["wine"] = lambda _: inputs.tuned(data)["wine"][0]()
    for name in ("s1", "a1", "a3"):
        cases[name] = lambda _, name=name: np.loadtxt(data / f"sets/{name}.data.gz")
    for rows, columns in ((300, 2), (2000, 3), (5000, 10)):
        shape, stretch = (rows, columns), np.geomspace(8, 1, columns)
        size = f"{rows:,} × {columns}"
        cases[f"uniform, {size}"] = lambda seed, s=shape: inputs.uniform(*s, seed)
        cases[f"Gaussian, {size}"] = lambda seed, s=shape, by=stretch: (
            inputs.blobs(*s, 1, 0, seed) * by
        )
        cases[f"lognormal, {size}"] = lambda seed, s=shape: inputs.skewed(*s, seed)
    print("| Data | Called clear | Suggested K (times) |\n|---|---|---|")
    for name, make in cases.items():
        found = [choose(make(seed), seed) for seed in SEEDS]
        ks = ", ".join(f"{k} ({n})" for k, n in Counter(f.best.k for f in found).most_common(3))
        print(f"| {name} | {sum(f.clear for f in found)} of {len(found)} | {ks} |", flush=True)


def times() -> None:
    print("\n| Data | wine-tui | scikit-learn loop | Speed-up |\n|---|---|---|---|")
    for name, points, repeats in (
        ("demo", balls(1000, 0), 7),
        ("1,000,000 × 16", inputs.blobs(1_000_000, 16, 10, 5), 3),
    ):
        ks = [score.k for score in choose(points).scores]
        ours = seconds(lambda points=points: choose(points), repeats)
        theirs = seconds(lambda points=points, ks=ks: peer_loop(points, ks), repeats)
        print(f"| {name} | {ours:.3f} s | {theirs:.3f} s | {theirs / ours:.1f}× |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder of the public data files")
    answers(parser.parse_args().data)
    times()
