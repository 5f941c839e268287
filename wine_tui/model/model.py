"""The fitted model: all that it takes to give new rows the same clusters."""

from dataclasses import dataclass, replace

import numpy as np

from wine_tui.arrays import Centroids, Labels, Mask, Values
from wine_tui.describing.clusters import Clusters
from wine_tui.describing.distances import Yardstick
from wine_tui.engine import Fit, Workers, assigned
from wine_tui.features.features import place_in
from wine_tui.features.selection import Selection
from wine_tui.features.space import FeatureSpace
from wine_tui.files.source import Source
from wine_tui.model.drift import Baseline
from wine_tui.table.table import Table

StoredCell = float | str | list[float] | None


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    space: FeatureSpace
    centroids: Centroids
    """In the space."""
    centres: list[list[StoredCell]]
    """K × the space's inputs, in the file's terms."""
    names: tuple[str, ...]
    baseline: Baseline
    na: tuple[str, ...]
    decimal: str
    init: str
    seed: int
    where: str = ""
    """The condition that the fitted rows met."""
    path: str | None = None
    """The result file that it was read from."""

    @property
    def k(self) -> int:
        return len(self.centroids)

    def reading(self, source: Source) -> Source:
        """The source, to be read with what the fitted file showed."""
        na = tuple(dict.fromkeys(self.na + source.na))
        return replace(source, na=na, earlier_decimal=self.decimal)

    def selecting(self, selection: Selection) -> Selection:
        """The rows that were set aside in fitting are set aside again, unless others are named."""
        return replace(selection, where=selection.where or self.where or None)

    def predict(self, table: Table, selection: Selection, workers: Workers) -> Clusters:
        """Gives each row its nearest centroid. `selection` adds a label or a condition."""
        features = place_in(self.space, table, selection, workers)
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
