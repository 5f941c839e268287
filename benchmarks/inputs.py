"""The arrays that the benchmarks run on, each with its K."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from wine_tui.demos.balls import balls

Input = tuple[Callable[[], np.ndarray], int]


def blobs(rows: int, columns: int, k: int, apart: float, seed: int = 0) -> np.ndarray:
    """Unit Gaussians whose centres are spread `apart` on each axis."""
    rng = np.random.default_rng(seed)
    centres = rng.normal(scale=apart, size=(k, columns))
    return centres[rng.integers(k, size=rows)] + rng.normal(size=(rows, columns))


def skewed(rows: int, columns: int, seed: int = 0) -> np.ndarray:
    return np.random.default_rng(seed).lognormal(size=(rows, columns))


def uniform(rows: int, columns: int, seed: int = 0) -> np.ndarray:
    return np.random.default_rng(seed).random((rows, columns))


def embeddings(rows: int, columns: int, topics: int, seed: int = 0) -> np.ndarray:
    """Unit float32 vectors around topics of unequal size, with a decaying spectrum."""
    rng = np.random.default_rng(seed)
    share = rng.lognormal(size=topics)
    centres = rng.standard_normal((topics, columns), dtype=np.float32)
    points = centres[rng.choice(topics, size=rows, p=share / share.sum())]
    points += rng.standard_normal((rows, columns), dtype=np.float32)
    points *= np.arange(1, columns + 1, dtype=np.float32) ** -0.35
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def photograph(name: str) -> np.ndarray:
    from sklearn.datasets import load_sample_image

    return load_sample_image(name).reshape(-1, 3).astype(float)


def digits() -> np.ndarray:
    from sklearn.datasets import load_digits

    return load_digits().data


def breast_cancer() -> np.ndarray:
    from sklearn.datasets import load_breast_cancer

    return standardised(load_breast_cancer().data)


def standardised(points: np.ndarray) -> np.ndarray:
    return (points - points.mean(axis=0)) / points.std(axis=0)


def tuned(data: Path) -> dict[str, Input]:
    """The inputs that the engine's constants were chosen on."""

    def csv(name: str, columns: range) -> np.ndarray:
        return np.loadtxt(data / name, delimiter=",", usecols=columns)

    return {
        "wine": (lambda: standardised(csv("wine.data", range(1, 14))), 3),
        "blobs-200": (lambda: blobs(200, 4, 3, 2), 3),
        "demo": (lambda: balls(1000, 0), 8),
        "s1": (lambda: np.loadtxt(data / "sets/s1.data.gz"), 15),
        "a3": (lambda: np.loadtxt(data / "sets/a3.data.gz"), 50),
        "letter": (lambda: csv("letter-recognition.data", range(1, 17)), 26),
        "mnist": (lambda: csv("mnist_5k.csv.gz", range(784)), 10),
        "skewed-30k": (lambda: skewed(30_000, 4, seed=1), 7),
        "overlap-50k": (lambda: blobs(50_000, 10, 12, 1), 12),
        "birch1": (lambda: np.loadtxt(data / "sets/birch1.data.gz"), 100),
        "photograph": (lambda: photograph("china.jpg"), 64),
        "separated-1m": (lambda: blobs(1_000_000, 16, 10, 5), 10),
        "overlap-1m": (lambda: blobs(1_000_000, 8, 20, 1.5), 20),
        "easy-200k": (lambda: blobs(200_000, 10, 3, 1, seed=3), 3),
        "easy-2m": (lambda: blobs(2_000_000, 4, 6, 2, seed=1), 5),
        "skewed-500k": (lambda: skewed(500_000, 6), 12),
        "uniform-300k": (lambda: uniform(300_000, 16), 30),
        "wide-100k": (lambda: blobs(100_000, 784, 10, 0.15), 10),
        "embeddings": (lambda: embeddings(200_000, 384, 1000), 500),
        "wide-600": (lambda: blobs(600, 30, 5, 0.5), 5),
        "wide-2k": (lambda: blobs(2000, 64, 10, 0.4), 10),
        "digits": (digits, 10),
        "overlap-100k": (lambda: blobs(100_000, 64, 40, 0.5), 40),
        "demo-1m": (lambda: balls(125_000, 0), 8),
        "demo-10m": (lambda: balls(1_250_000, 0), 8),
    }


def fresh(data: Path) -> dict[str, Input]:
    """Inputs kept out of the tuning, to check that it carries over."""
    seeds = data / "seeds_dataset.txt"
    return {
        "seeds": (lambda: standardised(np.loadtxt(seeds, usecols=range(7))), 3),
        "breast-cancer": (breast_cancer, 2),
        "wide-1500": (lambda: blobs(1500, 48, 7, 0.6, seed=7), 8),
        "skewed-15k": (lambda: skewed(15_000, 7, seed=7), 9),
        "uniform-40k": (lambda: uniform(40_000, 3, seed=7), 14),
        "overlap-150k": (lambda: blobs(150_000, 12, 9, 0.8, seed=7), 9),
        "separated-400k": (lambda: blobs(400_000, 50, 80, 2, seed=7), 80),
        "skewed-3m": (lambda: skewed(3_000_000, 3, seed=7), 8),
        "uniform-1m": (lambda: uniform(1_000_000, 2, seed=7), 40),
        "embeddings-120k": (lambda: embeddings(120_000, 128, 150, seed=7), 100),
        "skewed-200k": (lambda: skewed(200_000, 10, seed=7), 10),
        "flower": (lambda: photograph("flower.jpg"), 16),
    }


def tuned_embeddings() -> dict[str, Input]:
    """Embeddings that the engine's constants were chosen on."""
    return {
        "k50": (lambda: embeddings(100_000, 384, 200), 50),
        "k256": (lambda: embeddings(100_000, 768, 300), 256),
        "k800": (lambda: embeddings(60_000, 768, 500), 800),
        "k1000": (lambda: embeddings(200_000, 384, 2000), 1000),
    }


def fresh_embeddings() -> dict[str, Input]:
    """Embeddings kept out of the tuning."""
    return {
        "k100": (lambda: embeddings(150_000, 512, 60, seed=7), 100),
        "k400": (lambda: embeddings(120_000, 384, 1000, seed=7), 400),
        "k1000": (lambda: embeddings(80_000, 640, 1000, seed=7), 1000),
    }
