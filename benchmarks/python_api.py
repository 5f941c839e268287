"""predict() on a data frame, against a fitted scikit-learn pipeline: a million rows, and one.

    python benchmarks/python_api.py [--rows N] [--calls]

Both sides are fitted on the same 50,000 rows, and fill, scale and one-hot encode as they predict.
`--calls` prints a profile of one prediction instead of the times.
"""

import argparse
import cProfile
import pstats
import statistics
import time

import numpy as np
import pandas as pd
import polars as pl
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import wine_tui

K = 8
FITTED_ROWS = 50_000
NUMBERS = [f"amount_{letter}" for letter in "abcdefgh"]
CATEGORIES = {
    "region": ["north", "south", "east", "west", "coast"],
    "plan": ["free", "basic", "pro"],
}


def table(rows: int) -> pd.DataFrame:
    """Eight numbers, half of them skewed, 2% missing in two; two categories; and an identifier."""
    rng = np.random.default_rng(0)
    groups = rng.integers(K, size=rows)
    values = rng.normal(size=(K, 8))[groups] * 2 + rng.normal(size=(rows, 8))
    values[:, :4] = np.exp(values[:, :4] / 2)
    values[:, 3:5][rng.random((rows, 2)) < 0.02] = np.nan
    frame = pd.DataFrame(values, columns=NUMBERS)
    for name, choices in CATEGORIES.items():
        frame[name] = np.array(choices)[(groups + (rng.random(rows) < 0.2)) % len(choices)]
    frame["customer_id"] = [f"C{row:07}" for row in range(rows)]
    return frame


def peer(frame: pd.DataFrame, categories: list[str]):
    """The pipeline that people write for such a table, fitted."""
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), NUMBERS),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), categories),
    )
    return make_pipeline(columns, KMeans(K, random_state=0)).fit(frame)


def milliseconds(predict, frame, repeats: int) -> float:
    """The median, after one call that is not counted."""
    times = []
    for _ in range(repeats + 1):
        began = time.perf_counter()
        predict(frame)
        times.append(time.perf_counter() - began)
    return 1000 * statistics.median(times[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--calls", action="store_true")
    asked = parser.parse_args()
    mixed = table(max(asked.rows, FITTED_ROWS))
    if asked.calls:
        found = wine_tui.cluster(mixed[:FITTED_ROWS], K)
        found.predict(mixed[:1])
        with cProfile.Profile() as profile:
            found.predict(mixed[: asked.rows])
        pstats.Stats(profile).sort_stats("cumulative").print_stats("wine_tui", 45)
        return
    print("| Table | Frame | Rows | wine-tui | scikit-learn | Times as fast |")
    print("|---|---|---:|---:|---:|---:|")
    for name, frame in {"mixed": mixed, "numbers": mixed[NUMBERS]}.items():
        fitted = frame[:FITTED_ROWS]
        ours = wine_tui.cluster(fitted, K)
        theirs = peer(fitted, [each for each in CATEGORIES if each in frame])
        for rows, repeats in ((asked.rows, 5), (1, 200)):
            part = frame[:rows]
            other = milliseconds(theirs.predict, part, repeats)
            for library, given in {"pandas": part, "polars": pl.from_pandas(part)}.items():
                own = milliseconds(ours.predict, given, repeats)
                print(
                    f"| {name} | {library} | {rows:,} | {own:,.1f} ms | {other:,.1f} ms "
                    f"| {other / own:.1f} |"
                )


if __name__ == "__main__":
    main()
