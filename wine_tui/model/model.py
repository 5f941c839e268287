"""The fitted model: all that it takes to give new rows the same clusters.

`--apply`, `predict()` and the saving of a sampled fit all label rows through it, so a row gets the
same cluster by each way, and whatever rows come with it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from wine_tui.arrays import Centroids, Labels, Mask, Values
from wine_tui.describing.clusters import Clusters
from wine_tui.describing.distances import Yardstick
from wine_tui.engine import Fit, Workers, assigned
from wine_tui.errors import DataError
from wine_tui.features.building import features_in
from wine_tui.features.features import Features
from wine_tui.features.selection import Selection
from wine_tui.features.space import FeatureSpace
from wine_tui.files.source import Source
from wine_tui.grouping.recipe import Summary
from wine_tui.model import loading
from wine_tui.model.baseline import Baseline
from wine_tui.model.findings import Findings
from wine_tui.table.reading import Reading
from wine_tui.table.table import Table

StoredCell = float | str | list[float] | None


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    """What `--json` stores. It holds no rows, so it is small and can be pickled."""

    space: FeatureSpace
    centroids: Centroids
    """K × the width of the space."""
    centres: list[list[StoredCell]]
    """K × the space's inputs, in the file's terms."""
    names: tuple[str, ...]
    baseline: Baseline
    readings: dict[str, Reading]
    """How each of the file's columns that is used was read."""
    left_out: tuple[str, ...]
    """The names of the fitted table's other columns."""
    na: tuple[str, ...]
    decimal: str
    init: str
    seed: int
    where: str = ""
    """The condition that the fitted rows met."""
    by: tuple[str, ...] = ()
    add: tuple[tuple[str, str], ...] = ()
    summaries: dict[str, Summary] = field(default_factory=dict)
    """Under `by`: how each of the file's columns was summed up."""
    findings: Findings = field(default_factory=Findings)
    """Filled in a model that was read from a file, or that `Result.described_model` gave."""
    path: str | None = None
    """The result file that it was read from."""

    @property
    def k(self) -> int:
        """The number of clusters."""
        return len(self.centroids)

    @property
    def sizes(self) -> list[int]:
        """How many of the fitted rows each cluster had."""
        return self.baseline.sizes

    def source_as_fitted(self, source: Source) -> Source:
        """The source, to be read as the fitted file was."""
        na = tuple(dict.fromkeys(self.na + source.na))
        return replace(source, na=na).with_readings(self.readings)

    def selection_as_fitted(self, selection: Selection) -> Selection:
        """The selection with the stored `by` and `add`, and condition unless it has another."""
        where = selection.where or self.where or None
        return replace(selection, where=where, by=self.by, add=self.add)

    def features_of(
        self, source: Source, selection: Selection, workers: Workers
    ) -> Iterator[Features]:
        """Every row of the source as a point, a batch at a time; under `by`, every group."""
        selection = self.selection_as_fitted(selection)
        source = self.source_as_fitted(source)
        if selection.where or selection.label or selection.by or selection.add:
            batches = loading.in_batches(source, selection, self.summaries)
        else:
            batches = source.tables(only=self.space.names)
        for table in batches:
            yield self._features(table, selection, workers)

    def predict(self, table: Table, selection: Selection, workers: Workers) -> Clusters:
        """Gives each row of a table from `loading` its nearest centroid.

        `selection` adds a label or a condition.
        """
        return self._assigned(self._features(table, selection, workers), workers)

    def _features(self, table: Table, selection: Selection, workers: Workers) -> Features:
        if table.array is not None:
            # An array's columns go by their places, so one more may have shifted all the others.
            known = {*self.space.names, *self.left_out}
            width = table.array.shape[1]
            fitted = sum(column.name in known for column in table.columns[:width])
            if 0 < fitted < width:
                raise DataError(
                    f"{table.name} has {width:,} columns, and the result was fitted on "
                    f"{fitted:,}; give an array with the same columns"
                )
        return features_in(self.space, table, loading.selection_for(table, selection), workers)

    def _assigned(self, features: Features, workers: Workers) -> Clusters:
        if len(features.points):
            fit = assigned(features.points, self.centroids, workers)
        else:
            fit = Fit(
                centroids=self.centroids,
                ids=np.arange(self.k),
                labels=np.empty(0, np.uint8),
                sizes=np.zeros(self.k, np.int64),
                inertia=0,
                iterations=0,
                converged=False,
            )
        yardstick = Yardstick(np.array(self.baseline.sizes), np.array(self.baseline.fences))
        return Clusters(features, fit, workers.threads, yardstick)


def row_labels(clusters: Clusters) -> Labels:
    """For every row of the table: its cluster from 0, or -1 if it has none."""
    return clusters.features.of_rows(clusters.fit.labels.astype(np.int32), -1)


def row_distances(clusters: Clusters) -> tuple[Values, Mask]:
    """For every row of the table: its distance (NaN if it has none), and if it is unusual."""
    of_rows = clusters.features.of_rows
    return of_rows(clusters.distances.to_centroid, np.nan), of_rows(clusters.unusual, 0)
