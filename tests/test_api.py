"""`cluster()`, `load()` and `predict()`."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import wine_tui

SHOPS = Path(__file__).parents[1] / "docs/shops.csv"
FORMS = {
    "path": lambda: SHOPS,
    "paths": lambda: [str(SHOPS)],
    "polars": lambda: pl.read_csv(SHOPS, null_values="NA"),
    "pandas": lambda: pd.read_csv(SHOPS),
    "pandas with its own types": lambda: (
        pd.read_csv(SHOPS, index_col=0).convert_dtypes().astype({"region": "category"})
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_python_gives_what_the_command_does(form, command):
    out = command(SHOPS, "--label", "format", "--weight", "visits=2", "--json", "-o", "l.npy")[1]
    found = wine_tui.cluster(FORMS[form](), label="format", weight={"visits": 2})
    assert (found.k, found.labels.tolist()) == (4, np.load("l.npy").tolist())
    assert found.centroids.tolist() == json.loads(out)["centroids"]


def test_a_saved_result_predicts_by_name_and_marks_rows_left_out():
    frame = pd.read_csv(SHOPS)
    found = wine_tui.cluster(
        frame, 4, columns=["floor_m2", "visits"], where="visits > 200", names=["Small"]
    )
    assert (
        (found.labels == -1) == (frame["visits"] <= 200)
    ).all() and found.centroids.dtype == float
    found.save("result.json")
    loaded = wine_tui.load("result.json")
    chosen = frame[frame["visits"] > 200]
    assert (
        loaded.predict(chosen[chosen.columns[::-1]]).tolist()
        == found.labels[found.labels >= 0].tolist()
    )
    assert loaded.predict(pl.DataFrame({"visits": [None], "floor_m2": [None]})).tolist() == [-1]
    assert loaded.names == ["Small", None, None, None]
    with pytest.raises(ValueError, match="exists"):
        found.save("result.json")


@pytest.mark.parametrize("library", [pd, pl])
def test_the_bare_engine_matches_a_frames_columns_by_name_too(library):
    result = wine_tui.kmeans(library.DataFrame({"a": [0, 1, 50], "b": [50, 51, 0]}), 2)
    assert result.predict(
        library.DataFrame({"b": [50, 0], "c": [7, 7], "a": [0, 50]})
    ).tolist() == [0, 1]
    with pytest.raises(ValueError, match="no column 'b'"):
        result.predict(library.DataFrame({"a": [0], "c": [1]}))


def test_a_pandas_column_of_vectors_or_of_mixed_cells():
    vectors = [np.array([1.0, 0.1 * n]) for n in (0, 1, 90, 99)]
    assert wine_tui.cluster(pd.DataFrame({"v": vectors}), 2).labels.tolist() == [0, 0, 1, 1]
    assert wine_tui.cluster(pd.DataFrame({"x": [1, "2", 90.5, "99"]}), 2).labels.tolist() == [
        0,
        0,
        1,
        1,
    ]


@pytest.mark.parametrize(
    ("table", "options", "error", "cause"),
    [
        (SHOPS, {"colour": 1}, TypeError, "unknown keyword 'colour'"),
        (SHOPS, {"scale": "big"}, ValueError, "scale='big': must be one of"),
        (SHOPS, {"k": 0}, ValueError, "whole number"),
        ({"a": [1]}, {}, ValueError, "not dict"),
    ],
)
def test_bad_input_names_its_cause(table, options, error, cause):
    with pytest.raises(error, match=cause):
        wine_tui.cluster(table, **options)


def test_a_result_outlives_changes_to_its_frame():
    frame = pd.DataFrame({"a": [1.5, 2.5, 10.0, 11.0]})
    found = wine_tui.cluster(frame, 2)
    frame.loc[:, "a"] = 0.0
    assert sorted(found.centroids[:, 0]) == [2, 10.5]


def test_applying_sets_the_same_rows_aside_and_keeps_other_names(command, result):
    found = wine_tui.cluster(SHOPS, 3, where="format <> 'depot'", names=["A", "B", "C"])
    found.save("result.json")
    assert wine_tui.load("result.json").predict(SHOPS).tolist() == found.labels.tolist()
    applied = result(SHOPS, "--apply", "result.json", "--names", "X")
    assert (applied["sizes"], applied["names"]) == (found.sizes, ["X", "B", "C"])
    assert wine_tui.load("result.json").predict(SHOPS, where="true").min() == 0
