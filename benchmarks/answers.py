"""The default answer on public tables, beside a plain scikit-learn script."""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.tree import DecisionTreeClassifier

import wine_tui

TABLE_KS, TOPIC_KS = range(2, 17), (2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192)
SEGMENT_KS = (3, 4, 5)
IDENTIFIERS = ["rownames", "IDNumber"]


def read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, keep_default_na=False, na_values=["", "NA"])


def one_hot(frame: pd.DataFrame) -> np.ndarray:
    """Standardised, filled and spread out. Text with too many values is left out."""
    frame = frame.drop(columns=IDENTIFIERS, errors="ignore")
    numbers = frame.select_dtypes("number")
    columns = [((numbers - numbers.mean()) / numbers.std()).fillna(0)]
    for name in frame.columns.difference(numbers.columns, sort=False):
        if frame[name].nunique() <= 20:
            columns.append(pd.get_dummies(frame[name], dtype=float))
    return np.hstack(columns)


def peer(points: np.ndarray, k: int) -> KMeans:
    return KMeans(k, n_init=10, random_state=0).fit(points)


def peer_with_k_chosen(points: np.ndarray, ks) -> np.ndarray:
    def silhouette(labels: np.ndarray) -> float:
        return silhouette_score(points, labels, sample_size=min(len(points), 2000), random_state=0)

    return max((peer(points, k).labels_ for k in ks if k < len(points) // 2), key=silhouette)


def rule_scores(found: wine_tui.Clustering, points: np.ndarray) -> tuple[float, float]:
    """The mean F1 of our rules, and of the best leaf of a depth-3 tree for each cluster."""
    with tempfile.TemporaryDirectory() as folder:
        found.save(path := Path(folder, "result.json"))
        rules = json.loads(path.read_text())["rules"]
    ours, theirs = [2 / (1 / rule["precision"] + 1 / rule["recall"]) for rule in rules], []
    for cluster in range(found.k):
        inside = found.labels == cluster
        tree = DecisionTreeClassifier(max_depth=3, random_state=0).fit(points, inside)
        leaves = tree.apply(points)
        selections = (leaves == leaf for leaf in set(leaves))
        theirs.append(
            max(2 * (each & inside).sum() / (each.sum() + inside.sum()) for each in selections)
        )
    return float(np.mean(ours)), float(np.mean(theirs))


def tables(path: Path) -> dict[str, float]:
    frame = read(path)
    truth = frame.pop("class").astype(str)
    points, given = one_hot(frame), wine_tui.cluster(path, truth.nunique())
    labelings = {
        "K given": given.labels,
        "K given, peer": peer(points, given.k).labels_,
        "K chosen": wine_tui.cluster(path).labels,
        "K chosen, peer": peer_with_k_chosen(points, TABLE_KS),
    }
    scores = {name: adjusted_rand_score(truth, labels) for name, labels in labelings.items()}
    return scores | dict(zip(("rule F1", "tree F1"), rule_scores(given, points), strict=True))


def explained(frame: pd.DataFrame, labels: np.ndarray) -> float:
    """The share of the variance that lies between clusters, over the values and their ranks."""
    shares = []
    for _, values in frame.select_dtypes("number").items():
        for each in (values, values.rank()) if values.nunique() > 2 else ():
            shares.append(1 - (each - each.groupby(labels).transform("mean")).var() / each.var())
    return float(np.mean(shares))


def segments(path: Path) -> dict[str, float]:
    frame, scores = read(path), {}
    points = one_hot(frame)
    contestants = {
        "": lambda rows, k: wine_tui.cluster(frame.iloc[rows], k).predict(frame),
        ", peer": lambda rows, k: peer(points[rows], k).predict(points),
    }
    for who, labels_from in contestants.items():
        rng, shares, agreements = np.random.default_rng(0), [], []
        for k in SEGMENT_KS:
            shares.append(explained(frame, whole := labels_from(np.arange(len(frame)), k)))
            halves = map(np.sort, np.array_split(rng.permutation(len(frame)), 2))
            agreements += [adjusted_rand_score(whole, labels_from(half, k)) for half in halves]
        scores |= {f"explained{who}": np.mean(shares), f"found again{who}": np.mean(agreements)}
    return scores


def topics(path: Path) -> dict[str, float]:
    frame = pd.read_parquet(path)
    theirs = peer_with_k_chosen(np.stack(frame["embedding"]), TOPIC_KS)
    return {
        "K chosen": adjusted_rand_score(frame["label"], wine_tui.cluster(path).labels),
        "K chosen, peer": adjusted_rand_score(frame["label"], theirs),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder of the public data files")
    data = parser.parse_args().data
    for score in (tables, segments, topics):
        paths = sorted((data / score.__name__).iterdir())
        board = pd.DataFrame({path.name.split(".")[0]: score(path) for path in paths}).T
        print(
            pd.concat([board, board.agg(["mean", "median"])]).round(3).to_string(), "\n", flush=True
        )


if __name__ == "__main__":
    main()
