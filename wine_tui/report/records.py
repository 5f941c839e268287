"""A result's rows and centroids as records to write.

The new columns go after the file's own, and never take a name that the file has, in any case.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import polars as pl

from wine_tui.arrays import Labels, Mask, Values
from wine_tui.model.result import Result
from wine_tui.progress import Progress
from wine_tui.table.records import Records, beside
from wine_tui.table.table import Table, unique_names


def of_table(table: Table, progress: Progress) -> Iterator[Records]:
    """The table's rows as its files have them, or the numbers of a table that is an array."""
    if table.records:
        return table.records(progress)
    numbers = table.columns[: 0 if table.array is None else table.array.shape[1]]
    series = [pl.Series(column.as_numbers().values, nan_to_null=True) for column in numbers]
    return iter([Records([column.name for column in numbers], series)])


def added_columns(
    labels: Labels, names: Sequence[str], distances: tuple[Values, Mask] | None
) -> list[pl.Series]:
    """What saving adds to each row. A row without a cluster gets missing values."""
    left_out = pl.Series(labels < 0)
    added = [pl.Series("cluster", labels + 1).set(left_out, None)]
    if any(names):
        known = pl.Series("cluster_name", [*(name or None for name in names), None], pl.String)
        added.append(
            known.gather(np.where((labels < 0) | (labels >= len(names)), len(names), labels))
        )
    if distances:
        added.append(pl.Series("distance", distances[0], nan_to_null=True))
        added.append(pl.Series("unusual", distances[1]).set(left_out, None))
    return added


def with_columns(
    parts: Iterator[Records], added: Sequence[pl.Series]
) -> tuple[Iterator[Records], list[str]]:
    """The parts with the added columns, and a note for each of those that needed another name."""
    first = next(parts)
    names = _unused([series.name for series in added], first.header)
    notes = [
        f"The new column {series.name} is called {name}"
        for series, name in zip(added, names, strict=True)
        if name != series.name
    ]
    renamed = [series.alias(name) for series, name in zip(added, names, strict=True)]
    return beside(chain([first], parts), renamed), notes


def of_centroids(result: Result) -> Records:
    """A record for each cluster: its number, its centroid in the file's terms, and its size."""
    names, table = list(result.features.columns), result.features.table
    own = added_columns(np.arange(result.k), result.settings.names, None)
    *leading, size = _unused([*(series.name for series in own), "size"], names)
    columns = [
        pl.Series(values, strict=False) for values in zip(*result.reported_centres, strict=True)
    ]
    return Records(
        [*leading, *names, size],
        [*own, *columns, pl.Series(result.totals().sizes)],
        table.style,
    )


def _unused(names: list[str], taken: list[str]) -> list[str]:
    return unique_names([*(other.casefold() for other in taken), *names])[len(taken) :]
