"""How often `--apply` calls fresh rows drifted, and whether it sees a real change."""

import itertools

import numpy as np
import polars as pl

from wine_tui.files.source import Source
from wine_tui.model import pipeline
from wine_tui.model.settings import Settings

FITTED_ROWS, NEW_ROWS = (40, 300, 5000), (5, 50, 1000, 50_000)
FITS, TRIALS = 5, 5


def customers(rng: np.random.Generator, rows: int, price: float = 1) -> pl.DataFrame:
    kind = rng.choice(3, rows, p=[0.6, 0.3, 0.1])
    spend = rng.lognormal(2 + kind, 0.8) * price
    return pl.DataFrame(
        {
            "spend": np.where(rng.random(rows) < 0.03, np.nan, spend),
            "visits": rng.poisson(2 + 4 * kind),
            "age": rng.normal(30 + 10 * kind, 8),
            "plan": np.array(["basic", "plus", "pro", "legacy"])[
                np.where(rng.random(rows) < 0.8, kind, 3)
            ],
        }
    )


def clouds(rng: np.random.Generator, rows: int, price: float = 1) -> pl.DataFrame:
    return pl.DataFrame(rng.normal(10, size=(rows, 12)) * [price, *[1] * 11])


def main() -> None:
    print("| Source | Fitted rows | New rows | Fresh, drifted | One column × 100, drifted |")
    print("|---" * 5 + "|")
    for make, fitted, new in itertools.product((customers, clouds), FITTED_ROWS, NEW_ROWS):
        alarms = {1: 0, 100: 0}
        for seed in range(FITS):
            rng = np.random.default_rng([seed, fitted, new])
            settings = Settings(source=Source(frame=make(rng, fitted)), k=3)
            model = pipeline.run(settings).model
            for price, _ in itertools.product(alarms, range(TRIALS)):
                source = Source(frame=make(rng, new, price))
                alarms[price] += pipeline.apply(model, settings, source).drift.drifted
        counts = " | ".join(f"{count} of {FITS * TRIALS}" for count in alarms.values())
        print(f"| {make.__name__} | {fitted:,} | {new:,} | {counts} |", flush=True)


if __name__ == "__main__":
    main()
