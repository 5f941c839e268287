"""From a file to JSON, as whole processes, against a pandas and scikit-learn script."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

from tests.terminal import WINE_TUI

PEER = """
import json, sys
import numpy as np, pandas as pd
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler
path, k = sys.argv[1], int(sys.argv[2])
readers = {"csv": pd.read_csv, "parquet": pd.read_parquet, "xlsx": pd.read_excel}
if path.endswith(".npy"):
    model = KMeans(k, random_state=0).fit(np.load(path))
    centroids = model.cluster_centers_
else:
    table = readers[path.rpartition(".")[2]](path).select_dtypes("number").dropna()
    scaler = StandardScaler()
    model = KMeans(k, random_state=0).fit(scaler.fit_transform(table))
    centroids = scaler.inverse_transform(model.cluster_centers_)
sizes = np.bincount(model.labels_).tolist()
print(json.dumps({"centroids": centroids.tolist(), "sizes": sizes, "inertia": model.inertia_}))
"""
MAKE = """
import numpy as np, polars as pl
from benchmarks.inputs import blobs
million = pl.DataFrame(blobs(1_000_000, 16, 10, 5))
million.write_csv(folder + "/million.csv", float_precision=6)
(million * 100).cast(pl.Int64).write_csv(folder + "/million-whole.csv")
million.write_parquet(folder + "/million.parquet")
np.save(folder + "/million.npy", million.to_numpy(order="c"))
million.head(50_000).write_excel(folder + "/50k.xlsx")
pl.DataFrame(blobs(2000, 5000, 10, 0.3)).write_csv(folder + "/5000-columns.csv", float_precision=4)
"""
READ_AND_SAVE = """
import time
import polars
from wine_tui.model import pipeline
from wine_tui.features.features import prepare
from wine_tui.files.load import load
from wine_tui.files.source import Selection, Source
from wine_tui.report.targets import Kind, Target
from wine_tui.model.settings import Settings
began = time.perf_counter()
table = load(Source(folder + "/million.csv"))
read = time.perf_counter() - began
*_, result = pipeline.cluster(prepare(table, Selection()), Settings(k=10))
began = time.perf_counter()
Target(Kind.ROWS, folder + "/out.csv", force=True).write(result, lambda _: None)
print(read, time.perf_counter() - began)
"""


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds and peak megabytes. This process stays small, as a child inherits its peak."""
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def medians(runs) -> list[float]:
    return [statistics.median(values) for values in zip(*runs, strict=True)]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder of the public data files")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:

        def python(code: str) -> bytes:
            return subprocess.check_output([sys.executable, "-c", f"folder = {folder!r}{code}"])

        python(MAKE)
        files = {
            options.data / "penguins.csv": 3,
            **dict.fromkeys(sorted(Path(folder).iterdir()), 10),
        }
        print("| File | wine-tui | pandas and scikit-learn | Speed-up |\n|---|---|---|---|")
        for path, k in files.items():
            ours = [WINE_TUI, str(path), "-k", str(k), "--json"]
            theirs = [sys.executable, "-c", PEER, str(path), str(k)]
            runs = medians(measure(ours) + measure(theirs) for _ in range(options.rounds))
            cells = "{:.2f} s, {:.0f} MB | {:.2f} s, {:.0f} MB".format(*runs)
            print(f"| {path.name} | {cells} | {runs[2] / runs[0]:.1f}× |", flush=True)
        read, saved = medians(
            map(float, python(READ_AND_SAVE).split()) for _ in range(options.rounds)
        )
        print(f"\nmillion.csv: read in {read:.2f} s, saved in {saved:.2f} s ({saved / read:.1f}×)")


if __name__ == "__main__":
    main()
