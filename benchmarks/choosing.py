"""Choosing K: its answers on known data and on noise, and in any order of rows and columns."""

import argparse
import itertools
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl

import wine_tui
from wine_tui.demos.balls import balls

NOISE_ROWS, NOISE_COLUMNS = (30, 60, 200, 1000, 5000), (2, 3, 8, 20)


def mixed(rng: np.random.Generator, shape: tuple[int, int]) -> pl.DataFrame:
    rows, columns = shape
    return pl.DataFrame(
        {
            f"c{at}": rng.choice(list("abcd"[: 2 + at % 3]), rows)
            if at % 2
            else rng.normal(size=rows)
            for at in range(columns)
        }
    )


NOISE = {
    "uniform": lambda rng, shape: pl.DataFrame(rng.random(shape)),
    "Gaussian": lambda rng, shape: pl.DataFrame(rng.normal(size=shape)),
    "lognormal": lambda rng, shape: pl.DataFrame(rng.lognormal(size=shape)),
    "independent 0/1": lambda rng, shape: pl.DataFrame(
        rng.binomial(1, rng.uniform(0.2, 0.8, shape[1]), shape)
    ),
    "ratings": lambda rng, shape: pl.DataFrame(rng.integers(1, 6, shape)),
    "counts": lambda rng, shape: pl.DataFrame(1 + rng.poisson(rng.lognormal(0, 1, shape))),
    "with many zeros": lambda rng, shape: pl.DataFrame(
        rng.lognormal(size=shape) * (rng.random(shape) < 0.6)
    ),
    "with categories": mixed,
}


def three_groups(seed: int, columns: int) -> pl.DataFrame:
    """36 rows around three centres that are ten deviations apart."""
    rng = np.random.default_rng(seed)
    turn = np.linalg.qr(rng.normal(size=(columns, 2)))[0].T
    centres = np.array([(0, 0), (10, 0), (5, 8.66)]) @ turn
    return pl.DataFrame(np.repeat(centres, 12, axis=0) + rng.normal(size=(36, columns)))


def answer(table: object, **options: object) -> str:
    found = wine_tui.cluster(table, **options)
    return f"{found.k}, {found.verdict}"


def tally(answers) -> str:
    return "; ".join(f"{each} ({count})" for each, count in Counter(answers).most_common())


def known(data: Path) -> None:
    print("| Data | True K | Answer (runs) |\n|---|---|---|")
    print(f"| demo | 8 | {tally(answer(balls(1000, seed)) for seed in range(10))} |")
    print(f"| wine | 3 | {answer(data / 'wine.data', label='c1')} |")
    for name, k in (("s1", 15), ("s3", 15), ("a1", 20), ("a3", 50), ("unbalance", 8)):
        print(f"| {name} | {k} | {answer(data / f'sets/{name}.data.gz')} |", flush=True)
    runs = (answer(three_groups(seed, columns)) for seed in range(20) for columns in (2, 4, 8))
    print(f"| three groups in 36 rows | 3 | {tally(runs)} |")


def noise(seeds: int) -> None:
    print("\n| Noise | Called separate |\n|---|---|")
    for name, make in NOISE.items():
        runs = list(itertools.product(NOISE_ROWS, NOISE_COLUMNS, range(seeds)))
        clear = [
            run for run in runs if wine_tui.cluster(make(np.random.default_rng(run), run[:2])).clear
        ]
        print(f"| {name} | {len(clear)} of {len(runs)} {clear or ''} |", flush=True)


def steadiness(data: Path) -> None:
    """The sweep takes no seed, so what is left to vary is the order of the rows and columns."""
    for folder in ("segments", "tables", "messy"):
        paths, unsteady = sorted(data.glob(f"{folder}/*.csv.gz")), []
        for path in paths:
            frame = pl.read_csv(path, infer_schema=False)
            orders = (
                frame.sample(fraction=1, shuffle=True, seed=seed).select(
                    np.random.default_rng(seed).permutation(frame.columns)
                )
                for seed in range(5)
            )
            if len(set(answers := [answer(each) for each in orders])) > 1:
                unsteady.append(f"{path.name.split('.')[0]}: {tally(answers)}")
        print(f"\n{folder}: five orders agree for {len(paths) - len(unsteady)} of {len(paths)}.")
        print("\n".join(unsteady), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder of the public data files")
    parser.add_argument("parts", nargs="*", help="known, noise or steadiness (default: all)")
    parser.add_argument("--seeds", type=int, default=5, help="of each kind and size of noise")
    options = parser.parse_intermixed_args()
    parts = options.parts or ["known", "noise", "steadiness"]
    if "known" in parts:
        known(options.data)
    if "noise" in parts:
        noise(options.seeds)
    if "steadiness" in parts:
        steadiness(options.data)
