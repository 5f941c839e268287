"""`TableKMeans` keeps scikit-learn's conventions, and every row."""

import inspect
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import wine_tui
from tests.helpers import groups, same_grouping
from wine_tui import TableKMeans
from wine_tui.command.keywords import KEYWORDS


@pytest.fixture
def table():
    """Three groups, with a category, missing values, a blank row and an index out of order."""
    points, truth = groups([[0, 0], [10, 0], [0, 10]], each=30)
    frame = pd.DataFrame(points, columns=["a", "b"], index=np.arange(90)[::-1] * 2)
    frame["kind"] = pd.Categorical.from_codes(truth, ["x", "y", "z"])
    frame.iloc[5, 0] = frame.iloc[40, 2] = np.nan
    frame.iloc[-1] = np.nan
    return frame, truth


# All the checks that scikit-learn gives for these tags apply. It leaves out by itself those for
# sample weights, which `fit` does not take. Of its checks on frames, which it does not give,
# check_dataframe_column_names_consistency does not apply: it wants an error for columns in another
# order, and these are matched by name.
@estimator_checks.parametrize_with_checks([TableKMeans(2)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore:X .* feature names")
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_get_feature_names_out_error,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform,
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_set_output_transform_polars,
    ],
)
def test_scikit_learns_checks_of_names_and_output(check):
    check("TableKMeans", TableKMeans(2))


def test_it_takes_every_keyword_that_keeps_a_frames_rows():
    lacking = KEYWORDS.keys() - inspect.signature(TableKMeans).parameters.keys()
    assert lacking == {"k", "by", "title", "separator", "header", "skip", "sheet", "encoding"}


def test_it_finds_what_cluster_does_and_labels_the_blank_row_too(table):
    frame, truth = table
    fitted, found = TableKMeans("2..5").fit(frame), wine_tui.cluster(frame, "2..5")
    assert fitted.n_clusters_ == 3 and same_grouping(fitted.labels_[:-1], truth[:-1])
    assert fitted.labels_[:-1].tolist() == found.labels[:-1].tolist()
    assert found.labels[-1] == -1 and fitted.labels_[-1] >= 0
    assert fitted.cluster_centers_.tolist() == found.centroids.tolist()
    assert fitted.columns_ == list(fitted.feature_names_in_) == ["a", "b", "kind"]
    assert fitted.score(frame[:-1]) == pytest.approx(-fitted.inertia_, rel=1e-4)


def test_rows_keep_their_places_in_any_order_of_rows_and_columns(table):
    frame = table[0]
    fitted = TableKMeans(3, sample=50).set_output(transform="pandas").fit(frame)
    order = np.random.default_rng(0).permutation(len(frame))
    shuffled = frame.iloc[order, ::-1]
    distances = fitted.transform(shuffled)
    assert distances.index.equals(shuffled.index) and distances.notna().all(axis=None)
    assert distances.to_numpy().argmin(axis=1).tolist() == fitted.labels_[order].tolist()
    assert fitted.predict(pl.from_pandas(shuffled)).tolist() == fitted.labels_[order].tolist()


@pytest.mark.parametrize(
    ("options", "aside"), [({"missing": "drop"}, [5, 40, 89]), ({"where": "b > -99"}, [89])]
)
def test_rows_that_are_set_aside_are_marked_in_their_places(table, options, aside):
    fitted = TableKMeans(3, **options).fit(table[0])
    assert np.flatnonzero(fitted.labels_ < 0).tolist() == aside
    assert np.flatnonzero(np.isnan(fitted.transform(table[0])[:, 0])).tolist() == aside
    assert fitted.score(table[0]) == pytest.approx(-fitted.inertia_, rel=1e-4)


def test_it_feeds_a_classifier_under_cross_validation(table):
    pipeline = make_pipeline(TableKMeans(3, weight={"a": 2}), LogisticRegression())
    folds = KFold(3, shuffle=True, random_state=0)
    assert cross_val_score(clone(pipeline), *table, cv=folds, error_score="raise").min() > 0.9


def test_an_array_of_objects_is_read_as_its_frame_is(table):
    frame = table[0]
    fitted = TableKMeans(3).fit(frame)
    assert TableKMeans(3).fit(frame.to_numpy()).labels_.tolist() == fitted.labels_.tolist()
    with pytest.warns(UserWarning, match="feature names"):
        assert fitted.predict(frame.to_numpy()).tolist() == fitted.labels_.tolist()


def test_every_column_of_an_array_counts_unscaled():
    points = np.array([[0, 0, 7], [1, 2, 7], [2, 100, 7], [3, 102, 7], [4, 104, 7]])
    assert TableKMeans(2).fit(points).cluster_centers_.tolist() == [[3, 102, 7], [0.5, 1, 7]]


def test_a_pickle_holds_no_rows(table):
    frame = table[0].assign(customer_id=[f"private-{row}" for row in range(90)])
    assert b"private" not in pickle.dumps(TableKMeans(3).fit(frame))


def test_errors_name_the_parameter(table):
    with pytest.raises(ValueError, match=r"^n_clusters=None: must be"):
        TableKMeans(None).fit(table[0])


def test_without_scikit_learn_the_rest_works_and_the_error_says_what_to_install():
    code = (
        "import sys; sys.modules['sklearn'] = None\n"
        "from wine_tui import *; print(cluster.__name__)\n"
        "from wine_tui import TableKMeans"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "cluster\n" and "pip install" in done.stderr.splitlines()[-1]
