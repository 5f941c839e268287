"""The default answer on labelled public tables, beside a plain scikit-learn pipeline."""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.tree import DecisionTreeClassifier

import wine_tui
from wine_tui.command.parsing import parse
from wine_tui.model import pipeline
from wine_tui.report.result_json import to_json

PEER_KS = range(2, 17)
IDENTIFIERS = ("rownames", "IDNumber")


def one_hot(frame: pd.DataFrame) -> pd.DataFrame:
    """Gaps filled and categories spread out. Text with too many values is left out."""
    numbers = frame.select_dtypes("number")
    categories = [name for name in frame if name not in numbers and frame[name].nunique() <= 20]
    parts = [numbers.fillna(numbers.mean())]
    if categories:
        parts.append(pd.get_dummies(frame[categories], dtype=float))
    return pd.concat(parts, axis=1)


def peer_labels(frame: pd.DataFrame, k: int) -> tuple[np.ndarray, np.ndarray]:
    """With K given, and with K chosen by the silhouette: standardised, and the best of ten."""
    numbers = frame.select_dtypes("number").columns
    points = one_hot(frame)
    points[numbers] = ((points[numbers] - points[numbers].mean()) / points[numbers].std()).fillna(0)
    fits = {
        each: KMeans(each, n_init=10, random_state=0).fit_predict(points) for each in {k, *PEER_KS}
    }
    rows = min(len(points), 2000)
    best = max(
        PEER_KS,
        key=lambda each: silhouette_score(points, fits[each], sample_size=rows, random_state=0),
    )
    return fits[k], fits[best]


def rule_scores(path: Path, frame: pd.DataFrame, k: int, labels: np.ndarray) -> tuple[float, float]:
    """The mean F1 of our rules, and of the best leaf of a depth-3 tree for each cluster."""
    result = json.loads(to_json(pipeline.run(parse([str(path), "-k", str(k)])[0])))
    ours = [2 / (1 / rule["precision"] + 1 / rule["recall"]) for rule in result["rules"]]
    points, theirs = one_hot(frame), []
    for cluster in range(k):
        inside = labels == cluster
        leaves = (
            DecisionTreeClassifier(max_depth=3, random_state=0).fit(points, inside).apply(points)
        )
        selections = (leaves == leaf for leaf in set(leaves))
        theirs.append(
            max(2 * (each & inside).sum() / (each.sum() + inside.sum()) for each in selections)
        )
    return float(np.mean(ours)), float(np.mean(theirs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder of the public data files")
    print("| Table | Classes | K given | Peer | K chosen | Peer | Our K | Rule F1 | Tree F1 |")
    print("|---" * 9 + "|")
    rows = []
    for path in sorted((parser.parse_args().data / "tables").glob("*.csv.gz")):
        frame = pd.read_csv(path, keep_default_na=False, na_values=["", "NA"])
        truth = frame.pop("class").astype(str)
        frame = frame.drop(columns=list(IDENTIFIERS), errors="ignore")
        k = truth.nunique()
        given, chosen = wine_tui.cluster(path, k), wine_tui.cluster(path)
        peer_given, peer_chosen = peer_labels(frame, k)
        labelings = (given.labels, peer_given, chosen.labels, peer_chosen)
        rows.append([adjusted_rand_score(truth, each) for each in labelings])
        rows[-1] += rule_scores(path, frame, k, given.labels)
        cells = [f"{score:z.2f}" for score in rows[-1]]
        cells.insert(4, f"{chosen.k}{', clear' if chosen.clear else ''}")
        print(f"| {path.name.split('.')[0]} | {k} | {' | '.join(cells)} |", flush=True)
    means = [f"**{mean:.3f}**" for mean in np.mean(rows, axis=0)]
    print(f"| **Mean** | | {' | '.join([*means[:4], '', *means[4:]])} |")


if __name__ == "__main__":
    main()
