"""What the command does, from Python: `cluster()`, `load()` and the results that they give.

These classes are a thin face on `Result` and `Model`, in NumPy's and polars' types, so that those
can change without breaking programs. All that works without the fitted table is in
`StoredClustering`, which is why a result can leave its table behind when it is pickled.
docs/python.md has examples.
"""

import copy
import os
import warnings
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from wine_tui.command.keywords import READING, errors_in_keywords, in_keywords, settings_of
from wine_tui.engine import Workers, assign, squared_distances
from wine_tui.errors import DataError
from wine_tui.features.features import Features
from wine_tui.files.source import Source
from wine_tui.files.writers import destination
from wine_tui.model import pipeline, stored
from wine_tui.model.drift import Drift
from wine_tui.model.findings import Findings
from wine_tui.model.model import Model, row_labels
from wine_tui.model.result import Result
from wine_tui.model.settings import Settings
from wine_tui.report import sentences, summary
from wine_tui.report.targets import FORMATS, Output, Target
from wine_tui.wording import counted

if TYPE_CHECKING:
    import polars as pl


class StoredClustering:
    """Clusters that new rows can be given to.

    The methods that take a `table` accept what `cluster()` does, and match its columns by name.
    Their keywords are those for reading a file, `where` and `threads`. If the clusters were fitted
    with `by`, the table's rows are grouped first, and each group is a row, sorted by key.
    """

    def __init__(self, model: Model) -> None:
        self._stored = model

    @property
    def _model(self) -> Model:
        return self._stored

    @property
    def _findings(self) -> Findings:
        return self._model.findings

    @property
    def k(self) -> int:
        """The number of clusters."""
        return self._model.k

    @property
    def sizes(self) -> list[int]:
        """How many of the fitted rows each cluster has."""
        return list(self._model.sizes)

    @property
    def columns(self) -> list[str]:
        """The columns that were clustered."""
        return list(self._model.space.names)

    @property
    def names(self) -> list[str | None]:
        """Each cluster's name; None for one that has none."""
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

    @property
    def verdict(self) -> str | None:
        """One of "separate", "stable", "weak" and "too few rows". None if saved before 3.0."""
        verdict = self._findings.verdict
        return verdict.value if verdict else None

    @property
    def words(self) -> list[list[str]] | None:
        """Each cluster's distinctive words; None if the table has no free text."""
        return copy.deepcopy(self._findings.words)

    def describe(self) -> "pl.DataFrame":
        """A row for each cluster: its number from 0, name, size, description, rule and centroid.

        The centroid is a struct with a field for each clustered column.
        """
        from wine_tui.report import notebook  # and with it polars

        return notebook.segments(self._model, self._findings)

    def predict(self, table: object, **options: object) -> NDArray[np.int32]:
        """Each row's nearest cluster, from 0, of shape (rows,); -1 for a row that is left out."""
        return self._for_each_row(table, options, self._nearest, np.empty(0, np.int32))

    def transform(self, table: object, **options: object) -> NDArray[np.float64]:
        """Each row's distance to each centroid, of shape (rows, K); NaN for a row left out."""
        centroids = self._model.centroids

        def distances(features: Features, _: Workers) -> NDArray[np.float64]:
            # Centroids first: both sides are centred on the first, which must not vary by batch.
            squares = squared_distances(centroids, features.points).T
            return _spread(np.sqrt(squares), features)

        return self._for_each_row(table, options, distances, np.empty((0, self.k)))

    def points(self, table: object, **options: object) -> NDArray[np.float64]:
        """The rows as k-means sees them, of shape (rows, coordinates); NaN for a row left out."""
        return self._for_each_row(
            table,
            options,
            lambda features, _: _spread(features.points, features),
            np.empty((0, self._model.space.width)),
        )

    @errors_in_keywords()
    def groups(self, table: object, **options: object) -> "pl.DataFrame":
        """For clusters fitted with `by`: the table's groups, each with its key and cluster."""
        from wine_tui.report import notebook

        if not self._model.by:
            raise DataError("these clusters were fitted without --by; predict() labels their rows")
        settings, source = _to_read(table, options)
        with Workers(settings.threads) as workers:
            (features,) = self._model.features_of(source, settings.selection, workers)
            return notebook.groups(features.table, self._nearest(features, workers))

    @errors_in_keywords()
    def drift(self, table: object, **options: object) -> Drift:
        """Whether the rows differ from the fitted ones (`drifted`), and in which `columns`."""
        return pipeline.drift_of(self._model, *_to_read(table, options))

    def __repr__(self) -> str:
        rows = counted(sum(self.sizes), "group" if self._model.by else "row")
        return f"<{type(self).__name__} of {rows} into {counted(self.k, 'cluster')}>"

    def _repr_html_(self) -> str:
        from wine_tui.report import notebook

        return notebook.html(self._model, self._findings, self._notes())

    def _notes(self) -> list[str]:
        return []

    @errors_in_keywords()
    def _for_each_row(
        self,
        table: object,
        options: Mapping[str, object],
        values_of: Callable[[Features, Workers], NDArray[Any]],
        empty: NDArray[Any],
    ) -> NDArray[Any]:
        """`empty` has the answer's type and width. A filtered partition often has no rows."""
        settings, source = _to_read(table, options)
        if getattr(table, "shape", ())[:1] == (0,):
            return empty
        with Workers(settings.threads) as workers:
            batches = self._model.features_of(source, settings.selection, workers)
            return np.concatenate([empty, *(values_of(each, workers) for each in batches)])

    def _nearest(self, features: Features, workers: Workers) -> NDArray[np.int32]:
        points = features.points
        labels = assign(points, self._model.centroids, workers) if len(points) else np.empty(0)
        return features.of_rows(labels.astype(np.int32), -1)


class Clustering(StoredClustering):
    """What `cluster()` found. A pickle of it has the labels, but not the table."""

    def __init__(self, result: Result) -> None:
        self._result: Result | None = result
        self.inertia: float = result.fit.inertia
        """The sum of the fitted points' squared distances to their centroids."""
        self.clear: bool | None = result.choice.clear if result.choice else None
        """Whether the chosen K gives separate groups; None if K was given."""

    @property
    def _model(self) -> Model:
        return self._result.model if self._result else self._stored

    @property
    def _findings(self) -> Findings:
        return self._result.findings if self._result else self._stored.findings

    @cached_property
    def labels(self) -> NDArray[np.int32]:
        """The cluster of each row of the input, from 0; -1 for a row that was left out."""
        batches = self._with_table("labels").batches()
        with errors_in_keywords():
            return np.concatenate([row_labels(each) for each in batches], dtype=np.int32)

    def summary(self) -> str:
        """The text that `--no-ui` prints."""
        return summary.summary(self._with_table("summary()"))

    @errors_in_keywords()
    def save(
        self, path: str | os.PathLike[str], *, force: bool = False, distances: bool = False
    ) -> None:
        """Writes, by the name's ending, the result (.json), a report (.html), or else the rows.

        `force` replaces a file that exists. `distances` adds each row's distance to its centroid,
        and whether it is unusual.
        """
        result, path = self._with_table("save()"), os.fspath(path)
        ending = os.path.splitext(path)[1].lower()
        savable = (Output.ROWS, Output.RESULT, Output.REPORT)
        outputs = {each: output for output in savable for each in FORMATS[output]}
        if path != "-":
            destination.check_format(path, sorted(outputs))
        target = Target(outputs.get(ending, Output.ROWS), path, force=force, distances=distances)
        target.check(*result.settings.source.paths)
        target.write(result)

    def __getstate__(self) -> dict[str, object]:
        model = self._result.described_model if self._result else self._stored
        return {**vars(self), "labels": self.labels, "_stored": model, "_result": None}

    def _notes(self) -> list[str]:
        return list(map(in_keywords, self._result.features.notes)) if self._result else []

    def _with_table(self, what: str) -> Result:
        if self._result is None:
            raise DataError(
                f"{what} needs the table, which a pickled result does not hold; "
                "call it before pickling, or cluster the table again"
            )
        return self._result


@errors_in_keywords()
def cluster(table: object, k: int | str | range = "auto", **options: object) -> Clustering:
    """Clusters a table, as the command `wine-tui` does.

    `table` is a path, a list of paths, a pandas or polars data frame, or a 2-D array. `k` is a
    number, "auto", or a range such as "2..12". The other keywords are the command's options:

    - columns, exclude, label, scale, missing, treat, weight, where, by, add, sample
    - seed, init, max_iter, names, title, threads
    - for reading a file: na, separator, decimal, header, skip, sheet, encoding

    Those that take a list on the command line take a Python list, and `treat`, `weight` and `add`
    take a dict, as in `weight={"age": 2}`. Bad input raises `ValueError`.
    """
    result = pipeline.run(settings_of(_snapshot(table), {"k": k, **options}))
    for doubt in sentences.refit_doubts(result):
        warnings.warn(in_keywords(doubt), stacklevel=3)
    return Clustering(result)


@errors_in_keywords()
def load(path: str | os.PathLike[str]) -> StoredClustering:
    """The result that `save()` or `--json` wrote, with this release or an earlier one."""
    return StoredClustering(stored.read(os.fspath(path)))


def _snapshot(table: Any) -> object:
    """Saving reads the rows again, and must find them as they were when they were clustered."""
    if type(table).__name__ == "LazyFrame":
        return table.collect()
    return copy.copy(table) if hasattr(table, "shape") else table


def _to_read(table: object, options: Mapping[str, object]) -> tuple[Settings, Source]:
    settings = settings_of(table, options, READING)
    return settings, cast(Source, settings.source)


def _spread(values: NDArray[Any], features: Features) -> NDArray[np.float64]:
    """From a line for each point to a line for each row of the table."""
    if features.rows is None:
        return values
    spread = np.full((features.table.rows, values.shape[1]), np.nan)
    spread[features.rows] = values
    return spread
