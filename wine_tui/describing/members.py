"""Which rows are in which cluster, as all that describes clusters needs it.

A result's clusters hold every point, and those of a sweep only its sample. Both are described by
the same code, so that a K reads alike wherever it is shown.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wine_tui.arrays import Counts, Indices, Labels, Values
from wine_tui.features.features import Features
from wine_tui.sampling import SAMPLE_VALUES, cluster_members

DESCRIBED_ROWS = 20_000
LEAST_SAMPLED = 20
"""Rows of each cluster, however many clusters and columns there are."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Members:
    """The labelled rows, and a sample of them in which every cluster has its say."""

    features: Features
    rows: Indices | None
    """The table's row for each label; None if every row has one."""
    labels: Labels
    sizes: Counts

    @property
    def k(self) -> int:
        """The number of clusters, empty ones too."""
        return len(self.sizes)

    def take(self, values: Values) -> Values:
        """Picks, from an array with an entry for each row of the table, those of labelled rows."""
        return values if self.rows is None else values[self.rows]

    def table_rows(self, places: Indices) -> Indices:
        """The table's rows for those places in `labels`."""
        return places if self.rows is None else self.rows[places]

    @cached_property
    def wide_labels(self) -> Labels:
        """The labels in the type that `np.bincount` would otherwise copy them to, every time."""
        return self.labels.astype(np.intp)

    @cached_property
    def sample(self) -> Indices:
        """The sampled rows, as places in `labels`, cluster after cluster.

        Within a cluster, each row is as likely as any other.
        """
        rows = min(DESCRIBED_ROWS, SAMPLE_VALUES // len(self.features.table.columns))
        everyone = len(self.labels) <= rows
        each = len(self.labels) if everyone else max(rows // self.k, LEAST_SAMPLED)
        return cluster_members(self.labels, self.sizes, np.ones(self.k, bool), each)

    @cached_property
    def sample_labels(self) -> Labels:
        """The cluster of each row of the sample."""
        return self.labels[self.sample]

    @cached_property
    def sample_rows(self) -> Indices:
        """The sample, as rows of the table."""
        return self.table_rows(self.sample)

    @cached_property
    def weights(self) -> Values:
        """How many rows each of the sample stands for."""
        counts = np.bincount(self.sample_labels, minlength=self.k)
        return np.asarray((self.sizes / np.maximum(counts, 1))[self.sample_labels])

    def sample_of(self, cluster: int) -> Indices:
        """The part of the sample that is in one cluster."""
        first, end = self.sample_labels.searchsorted([cluster, cluster + 1])
        return self.sample[first:end]
