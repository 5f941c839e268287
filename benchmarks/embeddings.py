"""kmeans() against SuperKMeans on embeddings, each in a process of its own."""

import argparse
import statistics

from benchmarks import inputs
from benchmarks.engine import cell, contest

CONTESTANTS = ("wine-tui", "superkmeans-all-rows", "superkmeans-default")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="inputs to run (default: all)")
    parser.add_argument("--fresh", action="store_true", help="the inputs kept out of the tuning")
    options = parser.parse_args()
    chosen = inputs.fresh_embeddings() if options.fresh else inputs.tuned_embeddings()
    print("Cells: median ms, inertia against wine-tui's, peak MB")
    print("The speed-up is against SuperKMeans on all rows: 25 iterations, and no hierarchy\n")
    print("| Rows × columns | K |", " | ".join(CONTESTANTS), "| Speed-up |")
    print("|---" * (len(CONTESTANTS) + 3) + "|")
    ratios = []
    for name in options.names or chosen:
        make, k = chosen[name]
        points = make()
        results = contest(CONTESTANTS, points, k, seconds=3).values()
        ours, all_rows, _ = results
        ratios.append(all_rows["seconds"] / ours["seconds"])
        cells = " | ".join(cell(result, ours) for result in results)
        shape = f"{len(points):,} × {points.shape[1]}"
        print(f"| {shape} | {k} | {cells} | {ratios[-1]:.1f}× |", flush=True)
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f}×")


if __name__ == "__main__":
    main()
