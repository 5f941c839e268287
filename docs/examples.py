"""Writes the made-up files that the tutorials use, into the current folder."""

from pathlib import Path

import numpy as np
import polars as pl

TOPICS = {
    "billing": "refund invoice charged card payment receipt",
    "login": "password login locked reset account code",
    "delivery": "parcel late delivery tracking courier address",
    "crashes": "crash freezes update error screen restart",
}


def customers(rows: int = 1200) -> pl.DataFrame:
    """Three kinds of customer, with missing values, a few staff accounts, and one typing error."""
    rng = np.random.default_rng(0)
    kind = rng.choice(3, rows, p=[0.5, 0.32, 0.18])
    spend = rng.lognormal(np.log([240, 45, 1900])[kind], 0.3).round(2)
    spend[rng.random(rows) < 0.02] = np.nan
    spend[17] = 254_000
    usual_plan = np.array(["yearly", "monthly", "business"])[kind]
    return pl.DataFrame(
        {
            "customer_id": 10_000 + 3 * rng.permutation(rows),
            "account": np.where(rng.random(rows) < 0.02, "staff", "public"),
            "plan": np.where(rng.random(rows) < 0.85, usual_plan, "monthly"),
            "spend": spend,
            "orders": rng.poisson(np.array([12, 2, 30])[kind]),
            "days_since_order": rng.lognormal(np.log([14, 160, 9])[kind], 0.35).round().astype(int),
            "churned": np.where(rng.random(rows) < np.array([0.12, 0.55, 0.04])[kind], "yes", "no"),
        },
        nan_to_null=True,
    )


def order_lines(count: int = 900) -> pl.DataFrame:
    """A year of a shop's order lines, from occasional, lapsed and trade customers."""
    rng = np.random.default_rng(0)
    kind = rng.choice(3, count, p=[0.52, 0.3, 0.18])
    orders = 1 + rng.poisson(np.array([5, 0.8, 21])[kind])
    last_order = rng.lognormal(np.log([30, 220, 6])[kind], 0.3).clip(max=350)
    customer = np.repeat(np.arange(count), orders)
    is_last = np.diff(customer, append=count) > 0
    days_ago = np.where(is_last, last_order[customer], rng.uniform(last_order[customer], 364))
    order = np.repeat(days_ago.argsort()[::-1], rng.integers(2, 6, len(customer)))
    lines = len(order)
    return pl.DataFrame(
        {
            "order_id": 50_000 + np.cumsum(np.diff(order, prepend=-1) != 0),
            "date": np.datetime64("2025-12-31") - days_ago[order].astype("timedelta64[D]"),
            "customer_id": 1001 + customer[order],
            "quantity": 1 + rng.poisson(np.array([1, 0.5, 3])[kind[customer[order]]]),
            "price": rng.choice([6.5, 9.9, 12.5, 18.0, 24.9], lines),
        }
    )


def tickets(seed: int, rows: int = 300) -> pl.DataFrame:
    """Support tickets. Each vector is the sum of a random vector for each of its words."""
    words = " ".join([*TOPICS.values(), "hello please today again urgent thanks"]).split()
    meanings = np.random.default_rng(0).normal(size=(len(words), 64))
    meanings[:24] += np.repeat(np.random.default_rng(1).normal(size=(4, 64)), 6, axis=0)
    rng = np.random.default_rng(seed)
    picks = np.column_stack(
        [
            rng.integers(24, 30, rows),
            6 * rng.integers(4, size=(rows, 1)) + rng.random((rows, 6)).argsort()[:, :3],
            rng.integers(24, 30, rows),
        ]
    )
    return pl.DataFrame(
        {
            "ticket_id": [f"T{seed}-{row:03}" for row in range(rows)],
            "text": [" ".join(words[pick] for pick in each) for each in picks],
            "embedding": meanings[picks].sum(axis=1).astype(np.float32),
        }
    )


def servers(week: int, memory_unit: int = 1) -> pl.DataFrame:
    """One week's load of web, database and batch servers."""
    rng = np.random.default_rng(week)
    usual = np.repeat([(25, 900, 400), (55, 14_000, 90), (90, 3000, 5)], [150, 90, 60], axis=0)
    cpu, memory, requests = (usual * rng.normal(1, 0.12, usual.shape)).round(1).T
    hosts = [f"host-{number:03}" for number in range(len(usual))]
    return pl.DataFrame(
        {"host": hosts, "cpu": cpu, "memory": memory * memory_unit, "requests": requests}
    )


if __name__ == "__main__":
    order_lines().write_csv("orders.csv")
    customers().write_csv("customers.csv")
    Path("tickets").mkdir(exist_ok=True)
    for part in (1, 2):
        tickets(part).write_parquet(f"tickets/part-{part}.parquet")
    servers(1).write_csv("week-1.csv")
    servers(2).write_csv("week-2.csv")
    servers(3, memory_unit=1024).write_csv("week-3.csv")
