"""What the command does, from Python. docs/python.md has examples."""

import os
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wine_tui.command.keywords import settings_of
from wine_tui.engine import Workers
from wine_tui.features.selection import Selection
from wine_tui.model import pipeline, stored
from wine_tui.model.model import Model, row_labels
from wine_tui.model.result import Result
from wine_tui.model.settings import Settings
from wine_tui.report import summary
from wine_tui.report.targets import FORMATS, Output, Target


class StoredClustering:
    """Clusters that new rows can be given to."""

    def __init__(self, model: Model) -> None:
        self._model = model

    @property
    def k(self) -> int:
        return self._model.k

    @property
    def columns(self) -> list[str]:
        """The columns that were clustered."""
        return list(self._model.space.names)

    @property
    def names(self) -> list[str | None]:
        named = self._model.names
        return [(named[at] or None) if at < len(named) else None for at in range(self.k)]

    @property
    def centroids(self) -> NDArray[Any]:
        """K × `columns`, in the table's own units: floats, or objects if any is no number."""
        centres = self._model.centres
        if all(isinstance(cell, float | None) for row in centres for cell in row):
            return np.array(centres, np.float64)
        cells = np.empty((self.k, len(self.columns)), object)
        for cluster, row in enumerate(centres):
            for place, cell in enumerate(row):
                cells[cluster, place] = cell
        return cells

    def predict(self, table: object, **reading: object) -> NDArray[np.int32]:
        """The cluster of each row, from 0; -1 for a row left out. Columns match by name."""
        settings, source = _settings(table, reading)
        with Workers(settings.threads) as workers:
            selection = self._model.selecting(Selection(where=settings.selection.where))
            batches = self._model.reading(source).tables()
            labels = [row_labels(self._model.predict(each, selection, workers)) for each in batches]
        return np.concatenate(labels, dtype=np.int32)


class Clustering(StoredClustering):
    """What `cluster()` found."""

    def __init__(self, result: Result) -> None:
        self._result = result

    @property
    def _model(self) -> Model:  # type: ignore[override]
        return self._result.model

    @property
    def k(self) -> int:
        return self._result.k

    @cached_property
    def labels(self) -> NDArray[np.int32]:
        """The cluster of each row of the input, from 0; -1 for a row left out."""
        return np.concatenate([row_labels(each) for each in self._result.batches()], dtype=np.int32)

    @property
    def sizes(self) -> list[int]:
        return [int(size) for size in self._result.fit.sizes]

    @property
    def inertia(self) -> float:
        return self._result.fit.inertia

    @property
    def clear(self) -> bool | None:
        """Whether the clusters are clear; None if K was given."""
        return self._result.choice.clear if self._result.choice else None

    def summary(self) -> str:
        """What `--no-ui` prints."""
        return summary.summary(self._result)

    def save(
        self, path: str | os.PathLike[str], *, force: bool = False, distances: bool = False
    ) -> None:
        """By the name's ending: the result (.json), a report (.html), or else the rows."""
        path = os.fspath(path)
        ending = os.path.splitext(path)[1].lower()
        kind = next(
            (kind for kind in (Output.RESULT, Output.REPORT) if ending in FORMATS[kind]),
            Output.ROWS,
        )
        target = Target(kind, path, force=force, distances=distances)
        target.check(*self._result.settings.source.paths)
        target.write(self._result)

    def __repr__(self) -> str:
        return f"<Clustering of {sum(self.sizes):,} rows into {self.k} clusters>"


def cluster(table: object, k: int | str = "auto", **options: object) -> Clustering:
    """Clusters a table, as the command `wine-tui` does.

    `table` is a path, a list of paths, or a pandas or polars data frame. The keywords are the
    command's options, such as `exclude=["id"]` or `weight={"age": 2}`. Bad input raises
    `ValueError`.
    """
    settings, _ = _settings(table, {"k": k, **options})
    return Clustering(pipeline.run(settings))


def load(path: str | os.PathLike[str]) -> StoredClustering:
    """A result that `save()` or `--json` wrote, by this release or an earlier one."""
    return StoredClustering(stored.read(os.fspath(path)))


def _settings(table: object, keywords: dict[str, object]) -> tuple[Settings, Any]:
    settings = settings_of(table, keywords)
    return settings, settings.source
