"""From a file to its result, as whole processes, against a pandas and scikit-learn script."""

import os
import statistics
import subprocess
import sys
import time
from argparse import ArgumentParser
from pathlib import Path

WINE_TUI = str(Path(sys.executable).with_name("wine-tui"))
K = "6"
PEER = """
import json, sys
import numpy as np, pandas as pd
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler, normalize
path, k = sys.argv[1], int(sys.argv[2])
read = {
    "csv": lambda: pd.read_csv(path, **({"sep": ";", "decimal": ","} if "commas" in path else {})),
    "gz": lambda: pd.read_csv(path),
    "parquet": lambda: pd.read_parquet(path),
    "jsonl": lambda: pd.read_json(path, lines=True),
    "xlsx": lambda: pd.read_excel(path),
    "npy": lambda: np.load(path),
}
table = points = read[path.rpartition(".")[2]]()
if "texts" in path:
    points = normalize(np.stack(table["embedding"]))
elif isinstance(table, pd.DataFrame):
    numbers = table.select_dtypes("number")
    points = StandardScaler().fit_transform(numbers.fillna(numbers.mean()))
    others = table.drop(columns=numbers.columns)
    if categories := [name for name in others if others[name].head(1000).nunique() <= 24]:
        points = np.hstack([points, pd.get_dummies(table[categories])])
model = KMeans(k, random_state=0).fit(points)
sizes = np.bincount(model.labels_)
print(json.dumps({"centroids": model.cluster_centers_.tolist(), "sizes": sizes.tolist()}))
"""
GROUPING_PEER = """
import json, sys
import numpy as np, pandas as pd
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler
lines = pd.read_csv(sys.argv[1], parse_dates=["date"])
lines["amount"] = lines["quantity"] * lines["price"]
people = lines.groupby("customer_id").agg(
    last=("date", "max"), orders=("order_id", "nunique"), revenue=("amount", "sum")
)
people["last"] = (lines["date"].max() - people["last"]).dt.days
model = KMeans(int(sys.argv[2]), random_state=0).fit(StandardScaler().fit_transform(people))
print(json.dumps(np.bincount(model.labels_).tolist()))
"""
BY_CUSTOMER = (
    *("--by", "customer_id", "--add", "revenue=sum(quantity * price)", "-k", K, "--json"),
    *("--columns", "days_since_date,distinct_order_id,revenue"),
)
COMPARED = (
    *("mixed.csv", "mixed-commas.csv", "mixed.parquet", "mixed.jsonl", "mixed-50k.xlsx"),
    *("sensors.csv", "texts.parquet", "numbers.csv", "readings.csv", "numbers.jsonl"),
    *("numbers.npy", "genes.csv", "expression.csv"),
)


def measure(command: list[object], output: object = os.devnull) -> tuple[float, float]:
    """Seconds and peak megabytes. This process stays small, as a child inherits its peak."""
    with open(output, "wb") as file:
        began = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=file, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6


def medians(commands: list[list[object]], rounds: int) -> list[tuple[float, ...]]:
    """The commands take turns, so that a slow spell of the machine hits them alike."""
    runs = [[measure(command) for command in commands] for _ in range(rounds)]
    return [
        tuple(map(statistics.median, zip(*each, strict=True))) for each in zip(*runs, strict=True)
    ]


def cell(figures: tuple[float, ...]) -> str:
    return "{:.2f} s, {:,.0f} MB".format(*figures)


def made(folder: Path, name: str) -> Path:
    subprocess.run([sys.executable, "-m", "benchmarks.tables", folder, name], check=True)
    return folder / name


def compare(paths: list[Path], rounds: int) -> None:
    print("| File | pandas and scikit-learn | K given | Speed-up | K chosen | Speed-up |")
    print("|---" * 6 + "|")
    for path in paths:
        ours = [WINE_TUI, path, "--json"]
        theirs, *own = medians(
            [[sys.executable, "-c", PEER, path, K], [*ours, "-k", K], ours], rounds
        )
        cells = " | ".join(f"{cell(each)} | {theirs[0] / each[0]:.1f}×" for each in own)
        print(f"| {path.name} | {cell(theirs)} | {cells} |", flush=True)


def jobs(folder: Path, data: Path, rounds: int) -> None:
    mixed, result = made(folder, "mixed.csv"), folder / "result.json"
    given = [WINE_TUI, mixed, "-k", K]
    measure([*given, "--json"], result)
    call = f"import wine_tui; wine_tui.cluster({str(mixed)!r}, {K}).labels"
    commands = {
        "wa_churn.csv.gz, summary with K chosen": [WINE_TUI, data / "messy/wa_churn.csv.gz"],
        "college.csv.gz, summary with K chosen": [WINE_TUI, data / "segments/college.csv.gz"],
        "bfi.csv.gz, summary with K chosen": [WINE_TUI, data / "segments/bfi.csv.gz"],
        "penguins.csv, summary with K chosen": [WINE_TUI, data / "penguins.csv"],
        "mixed.csv, summary": given,
        "mixed.csv, `-o` as CSV": [*given, "--force", "-o", folder / "out.csv"],
        "mixed-50k.xlsx, `-o` as xlsx": [
            WINE_TUI,
            made(folder, "mixed-50k.xlsx"),
            "-k",
            K,
            "--force",
            "-o",
            folder / "out.xlsx",
        ],
        "mixed.csv, `--report`": [*given, "--force", "--report", folder / "out.html"],
        "mixed.csv, `--apply`": [WINE_TUI, mixed, "--apply", result, "--json"],
        "mixed.csv, `wine_tui.cluster()`": [sys.executable, "-c", call],
    }
    print("\n| Job | Time, memory |\n|---|---|")
    for name, figures in zip(commands, medians(list(commands.values()), rounds), strict=True):
        print(f"| {name} | {cell(figures)} |", flush=True)


def grouping(folder: Path, rounds: int) -> None:
    path = made(folder, "orders-10m.csv")
    commands = [[sys.executable, "-c", GROUPING_PEER, path, K], [WINE_TUI, path, *BY_CUSTOMER]]
    theirs, ours = medians(commands, rounds)
    print("\n| File | pandas and scikit-learn | `--by` | Speed-up |\n|---|---|---|---|")
    print(
        f"| {path.name} | {cell(theirs)} | {cell(ours)} | {theirs[0] / ours[0]:.1f}× |", flush=True
    )


def large(folder: Path) -> None:
    saving, result = ["--force", "-o", folder / "out.parquet"], folder / "result.json"
    twenty, hundred = made(folder, "20m.parquet"), made(folder, "100m.parquet")
    measure([WINE_TUI, twenty, "-k", 10, "--sample", 100_000, "--json"], result)
    commands = {
        "100 million order lines in Parquet, `--by`": [
            made(folder, "orders-100m.parquet"),
            *BY_CUSTOMER,
        ],
        "mixed-10m.csv, K given": [made(folder, "mixed-10m.csv"), "-k", K, "--json"],
        "20 million × 8, `--apply`, Parquet to Parquet": [twenty, "--apply", result, *saving],
        "100 million × 3, `--sample 1000000`, saved whole": [hundred, "--sample", 10**6, *saving],
    }
    print("\n| Job | Time, memory |\n|---|---|")
    for name, words in commands.items():
        print(f"| {name} | {cell(measure([WINE_TUI, *words]))} |", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder of the public data files")
    parser.add_argument("folder", type=Path, help="where the made-up tables are kept (12 GB)")
    parser.add_argument(
        "parts", nargs="*", help="jobs, by, large, or names of tables (default: all)"
    )
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_intermixed_args()
    parts = options.parts or [*COMPARED, "jobs", "by", "large"]
    options.folder.mkdir(exist_ok=True)
    if names := [part for part in parts if part in COMPARED]:
        compare([made(options.folder, name) for name in names], options.rounds)
    if "jobs" in parts:
        jobs(options.folder, options.data, options.rounds)
    if "by" in parts:
        grouping(options.folder, options.rounds)
    if "large" in parts:
        large(options.folder)


if __name__ == "__main__":
    main()
