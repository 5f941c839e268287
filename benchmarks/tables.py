"""The tables that the file benchmarks run on: python -m benchmarks.tables FOLDER NAME..."""

import sys
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.inputs import blobs, embeddings


def customers(rows: int, seed: int = 0) -> pl.DataFrame:
    """Eight numbers, some skewed or with gaps; five categories; a name; and a date."""
    rng = np.random.default_rng(seed)
    group = rng.integers(6, size=rows)
    numbers = rng.normal(scale=1.5, size=(6, 8))[group] + rng.normal(size=(rows, 8))
    numbers[:, :2] = np.exp(numbers[:, :2] / 2 + 4)
    numbers[rng.random((rows, 8)) < [0.02, 0, 0, 0.05, 0, 0, 0, 0]] = np.nan
    columns = {f"measure_{at}": numbers[:, at].round(2) for at in range(7)}
    columns["visits"] = rng.poisson(np.exp(numbers[:, 7] / 3 + 2))
    for name, values in (("plan", 3), ("region", 8), ("channel", 4), ("sector", 12), ("member", 2)):
        usual = rng.integers(values, size=6)[group]
        codes = np.where(rng.random(rows) < 0.6, usual, rng.integers(values, size=rows))
        columns[name] = pl.Series([f"{name} {letter}" for letter in "ABCDEFGHIJKL"]).gather(codes)
    columns["name"] = "Customer " + pl.Series(rng.permutation(rows)).cast(pl.String)
    columns["joined"] = np.datetime64("2015-01-01") + rng.integers(3000, size=rows)
    return pl.DataFrame(columns, nan_to_null=True)


def sensors(rows: int, seed: int = 1) -> pl.DataFrame:
    """Another shape, kept out of the tuning: quoted text, units, yes/no, times and more gaps."""
    rng = np.random.default_rng(seed)
    numbers = blobs(rows, 12, 9, 1, seed).round(3)
    numbers[rng.random(numbers.shape) < 0.01] = np.nan
    return pl.DataFrame(numbers, nan_to_null=True).with_columns(
        site=pl.Series([f"Hall {n}, bay {n * 7 % 5}" for n in range(20)]).gather(
            rng.integers(20, size=rows)
        ),
        state=pl.when(pl.nth(0) > 0).then(pl.lit("running")).otherwise(pl.lit("idle")),
        alarm=pl.nth(1) > 1,
        at=np.datetime64("2024-01-01T00:00:00", "ms") + np.arange(rows) * 1000,
    )


def texts(rows: int, columns: int) -> pl.DataFrame:
    words = np.random.default_rng(0).integers(5000, size=(rows, 12))
    text = (
        pl.Series(words)
        .arr.to_list()
        .list.eval("word" + pl.element().cast(pl.String))
        .list.join(" ")
    )
    return pl.DataFrame({"text": text, "embedding": embeddings(rows, columns, 60)})


def long_parquet(path: Path, millions: int, columns: int) -> None:
    million = pl.DataFrame(blobs(1_000_000, columns, 10, 5)).lazy()
    pl.concat([million.select(pl.all() + copy * 1e-6) for copy in range(millions)]).sink_parquet(
        path
    )


def gene_counts(rows: int, columns: int, seed: int = 0) -> pl.DataFrame:
    """Skewed counts with many zeros, in six kinds of cell."""
    rng = np.random.default_rng(seed)
    levels = rng.normal(1, 1.5, columns) + rng.normal(0, 0.4, (6, columns))
    rates = np.exp(levels[rng.integers(6, size=rows)] + rng.normal(0, 0.7, (rows, columns)))
    return pl.DataFrame(rng.poisson(rates), [f"gene{at}" for at in range(columns)])


def expression(rows: int, columns: int) -> pl.DataFrame:
    """Another wide table, kept out of the tuning: fractions, and a column of names."""
    values = np.exp(blobs(rows, columns, 9, 0.3, seed=5)).round(3)
    names = pl.Series("sample", [f"S{row}" for row in range(rows)])
    return pl.DataFrame(values).insert_column(0, names)


def order_lines(rows: int, seed: int = 0) -> pl.DataFrame:
    """Five lines to an order, and ten orders to a customer on average."""
    rng = np.random.default_rng(seed)
    order = np.arange(rows) // 5
    customer = (rng.random(rows // 5 + 1) ** 2 * (rows // 50)).astype(int)
    return pl.DataFrame(
        {
            "order_id": order + seed * rows,
            "customer_id": 10_000 + customer[order],
            "date": np.datetime64("2023-01-01") + rng.integers(730, size=rows // 5 + 1)[order],
            "product": pl.Series([f"item {at}" for at in range(500)]).gather(
                rng.integers(500, size=rows)
            ),
            "quantity": 1 + rng.poisson(2, rows),
            "price": rng.lognormal(2, 0.8, rows).round(2),
        }
    )


def long_orders(path: Path, millions: int) -> None:
    lines = order_lines(10_000_000).lazy()
    later = (
        lines.with_columns(pl.col("order_id") + copy * 10**7) for copy in range(millions // 10)
    )
    pl.concat(later).sink_parquet(path)


def numbers() -> pl.DataFrame:
    return pl.DataFrame(blobs(1_000_000, 16, 10, 5))


MAKERS = {
    "mixed.csv": lambda path: customers(1_000_000).write_csv(path),
    "mixed-commas.csv": lambda path: customers(1_000_000).write_csv(
        path, separator=";", decimal_comma=True
    ),
    "mixed.parquet": lambda path: customers(1_000_000).write_parquet(path),
    "mixed.jsonl": lambda path: customers(1_000_000).write_ndjson(path),
    "mixed-50k.xlsx": lambda path: customers(50_000).write_excel(path),
    "sensors.csv": lambda path: sensors(1_000_000).write_csv(path),
    "texts.parquet": lambda path: texts(100_000, 384).write_parquet(path),
    "numbers.csv": lambda path: numbers().write_csv(path, float_precision=6),
    "numbers.npy": lambda path: np.save(path, numbers().to_numpy(order="c")),
    "numbers.jsonl": lambda path: numbers().select(pl.all().round(6)).write_ndjson(path),
    "readings.csv": lambda path: pl.DataFrame(
        blobs(1_200_000, 10, 7, 1.5, seed=5).round(3)
    ).write_csv(path),
    "genes.csv": lambda path: gene_counts(1200, 8000).write_csv(path),
    "expression.csv": lambda path: expression(2000, 5000).write_csv(path),
    "orders-10m.csv": lambda path: order_lines(10_000_000).write_csv(path),
    "orders-100m.parquet": lambda path: long_orders(path, 100),
    "mixed-10m.csv": lambda path: customers(10_000_000).write_csv(path),
    "20m.parquet": lambda path: long_parquet(path, 20, 8),
    "100m.parquet": lambda path: long_parquet(path, 100, 3),
}

if __name__ == "__main__":
    for name in sys.argv[2:]:
        if not (path := Path(sys.argv[1], name)).exists():
            MAKERS[name](path)
