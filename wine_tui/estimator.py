"""`TableKMeans`: what `cluster()` does, as a scikit-learn estimator.

A pipeline lines up each step's output with `y` by position, so here every row that goes in comes
out, in its place. That is why there is no `by`, and why a row without any value is filled in, where
`cluster()` leaves it out. This is the only module that imports scikit-learn.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray

from wine_tui.api import StoredClustering
from wine_tui.command.keywords import errors_in_keywords, settings_of
from wine_tui.errors import DataError, UsageError
from wine_tui.features.selection import Missing
from wine_tui.model import pipeline
from wine_tui.model.model import row_labels
from wine_tui.table.table import place_names

try:
    from sklearn.base import (
        BaseEstimator,
        ClassNamePrefixFeaturesOutMixin,
        ClusterMixin,
        TransformerMixin,
    )
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "TableKMeans needs scikit-learn 1.6 or later: pip install 'scikit-learn>=1.6'"
    ) from error


class TableKMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """k-means for data frames with categories and missing values, and for arrays.

    Parameters
    ----------
    n_clusters : int or str, default="auto"
        The number of clusters, "auto" to have it chosen, or a range such as "2..12".
    columns, exclude, label, scale, missing, treat, weight, where, add, sample, na, decimal, init, \
seed, max_iter, names, threads
        As `wine_tui.cluster()` has them. An array's columns are called c1, c2 and so on. An array
        of numbers is not scaled unless `scale` says so.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        Each row's cluster, from 0. It is -1 only for rows that `where` or `missing="drop"` sets
        aside.
    n_clusters_ : int
        The number of clusters, given or chosen.
    columns_ : list of str
        The columns that were clustered.
    cluster_centers_ : ndarray of shape (n_clusters_, len(columns_))
        The centroids in the table's own units. It holds objects if a column is not a number.
    inertia_ : float
        The sum of the fitted points' squared distances to their centroids.
    n_iter_ : int
        How often the centroids moved with all rows.
    """

    def __init__(
        self,
        n_clusters: int | str = "auto",
        *,
        columns: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
        label: str | None = None,
        scale: str | None = None,
        missing: str = "mean",
        treat: Mapping[str, str] | None = None,
        weight: Mapping[str, float] | None = None,
        where: str | None = None,
        add: Mapping[str, str] | None = None,
        sample: int | None = None,
        na: Sequence[str] | None = None,
        decimal: str | None = None,
        init: str = "auto",
        seed: int = 0,
        max_iter: int = 100,
        names: Sequence[str] | None = None,
        threads: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.columns = columns
        self.exclude = exclude
        self.label = label
        self.scale = scale
        self.missing = missing
        self.treat = treat
        self.weight = weight
        self.where = where
        self.add = add
        self.sample = sample
        self.na = na
        self.decimal = decimal
        self.init = init
        self.seed = seed
        self.max_iter = max_iter
        self.names = names
        self.threads = threads

    def fit(self, X: Any, y: object = None) -> Self:
        """Learns how to prepare the columns of X, and clusters its rows. `y` is ignored."""
        keywords = self.get_params()
        keywords["k"] = keywords.pop("n_clusters")
        if self.missing == Missing.MEAN:
            del keywords["missing"]  # a default does not clash with `init="result.json"`
        self._frame_columns = list(map(str, X.columns)) if _is_frame(X) else None
        table = self._table(X, fitting=True)
        with _errors_in_parameters():
            result = pipeline.run(settings_of(table, keywords))
            model = result.model
            labels = np.concatenate([row_labels(each) for each in result.batches()])
        if self.missing == Missing.MEAN:
            model = replace(model, space=msgspec.structs.replace(model.space, least_present=0))
        self._clustering = found = StoredClustering(model)
        self.labels_ = labels if labels.min() >= 0 else found.predict(table, threads=self.threads)
        self.n_clusters_ = self._n_features_out = found.k
        self.columns_ = found.columns
        self.cluster_centers_ = found.centroids
        self.inertia_ = result.fit.inertia
        self.n_iter_ = result.fit.iterations
        return self

    def predict(self, X: Any) -> NDArray[np.int32]:
        """The nearest cluster of each row, of shape (n_samples,). Frames match columns by name."""
        check_is_fitted(self)
        return self._clustering.predict(self._table(X), threads=self.threads)

    def transform(self, X: Any) -> NDArray[np.float64]:
        """Each row's distance to each centroid, of shape (n_samples, n_clusters_)."""
        return self._distances(X)

    def score(self, X: Any, y: object = None) -> float:
        """The opposite of the inertia of X, so that higher is better. `y` is ignored."""
        return -float(np.nansum(np.square(self._distances(X).min(axis=1))))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags

    def _distances(self, X: Any) -> NDArray[np.float64]:
        """Apart from `transform`, which `set_output` makes return a frame."""
        check_is_fitted(self)
        return self._clustering.transform(self._table(X), threads=self.threads)

    def _table(self, X: Any, *, fitting: bool = False) -> object:
        """X as `cluster()` takes it, with the names that the fitted columns had."""
        if _is_frame(X) and self._frame_columns is not None:
            if fitting:
                validate_data(self, X, skip_check_array=True)
            return X
        array = validate_data(self, X, reset=fitting, dtype=None, ensure_all_finite=False)
        if self._frame_columns is None and array.dtype.kind in "iuf":
            return array
        names = self._frame_columns or place_names(array.shape[1])
        return pl.DataFrame(dict(zip(names, map(_column, array.T), strict=True)))


def _is_frame(table: object) -> bool:
    return hasattr(table, "columns")


def _column(cells: NDArray[Any]) -> pl.Series:
    """Objects become text, from which their kind is worked out as it is for a file's cells."""
    if cells.dtype != object:
        return pl.Series(cells, nan_to_null=True)
    texts = pl.Series(list(map(str, cells)), dtype=pl.String)
    return texts.set(texts.is_in(["None", "nan", "<NA>", "NaT"]), None)


@contextmanager
def _errors_in_parameters() -> Iterator[None]:
    try:
        with errors_in_keywords():
            yield
    except (DataError, UsageError) as error:
        error.args = (re.sub(r"\bk=", "n_clusters=", str(error)),)
        raise
