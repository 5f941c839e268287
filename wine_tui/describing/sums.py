"""Sums, means and counts by cluster.

Centres, profiles and shares of totals all need them, so each column is added up once and kept.
Short columns are added up side by side, since a wide table would spend its time on the calls.
"""

from collections.abc import Sequence

import numpy as np

from wine_tui.arrays import Indices, Labels, Matrix, Values
from wine_tui.describing.members import Members
from wine_tui.engine import BLOCK_VALUES
from wine_tui.structure.agreement import crosstab
from wine_tui.table.columns import CategoryColumn, NumberColumn

MOST_COUNTED_VALUES = 1000


class Sums:
    """The columns of one clustering, added up over all of its rows."""

    def __init__(self, members: Members) -> None:
        self._members = members
        self._numbers: dict[NumberColumn, tuple[Values, Values]] = {}
        self._categories: dict[CategoryColumn, tuple[Indices, Matrix]] = {}

    def of(self, columns: Sequence[NumberColumn]) -> tuple[Matrix, Matrix]:
        """The sums, and how many values went into each: both are columns × K."""
        members = self._members
        new = [column for column in columns if column not in self._numbers]
        step = max(min(BLOCK_VALUES // max(len(members.labels), 1), len(new)), 1)
        cells = members.wide_labels
        if step > 1:
            cells = (cells + members.k * np.arange(step)[:, None]).ravel()
        for start in range(0, len(new), step):
            block = new[start : start + step]
            parts = [members.take(column.values) for column in block]
            values = np.concatenate(parts) if step > 1 else parts[0]
            sums, counts = self._add_up(values, cells[: len(values)], len(block))
            self._numbers.update(zip(block, zip(sums, counts, strict=True), strict=True))
        found = np.array([self._numbers[column] for column in columns]).reshape(-1, 2, members.k)
        return found[:, 0], found[:, 1]

    def means(self, columns: Sequence[NumberColumn]) -> Matrix:
        """Columns × K: each cluster's mean of each column; NaN where it has no value."""
        sums, counts = self.of(columns)
        return np.asarray(sums / np.where(counts, counts, np.nan))

    def value_counts(self, column: CategoryColumn) -> tuple[Indices, Matrix]:
        """The codes counted (the commonest, if there are very many), and K × their counts."""
        if column not in self._categories:
            members, values = self._members, len(column.names)
            codes, kept = members.take(column.codes), np.arange(values)
            if values > MOST_COUNTED_VALUES:
                totals = np.bincount(codes + 1, minlength=values + 1)[1:]
                kept = np.sort(np.argsort(-totals, kind="stable")[:MOST_COUNTED_VALUES])
                places = np.full(values + 1, -1)
                places[kept] = np.arange(len(kept))
                codes = places[codes]
            counts = crosstab(members.labels, codes + 1, (members.k, len(kept) + 1))
            self._categories[column] = kept, counts[:, 1:]
        return self._categories[column]

    def _add_up(self, values: Values, cells: Labels, columns: int) -> tuple[Matrix, Matrix]:
        size = columns * self._members.k
        sums, counts = np.bincount(cells, values, size), np.tile(self._members.sizes, columns)
        if np.isnan(sums).any():
            missing = np.isnan(values)
            sums = np.bincount(cells, np.where(missing, 0, values), size)
            counts = counts - np.bincount(cells[missing], minlength=size)
        return sums.reshape(columns, -1), counts.reshape(columns, -1)
