"""`cluster()`, `load()`, and what their results can do."""

import json
import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import wine_tui
from tests.helpers import groups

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


def test_python_gives_what_the_command_does(command):
    words = "-k 4 --label format --weight visits=2 --json -o l.npy".split()
    centroids = json.loads(command(SHOPS, *words)[1])["centroids"]
    for form, table in FORMS.items():
        found = wine_tui.cluster(table(), 4, label="format", weight={"visits": 2})
        assert found.labels.tolist() == np.load("l.npy").tolist(), form
        assert found.centroids.tolist() == centroids, form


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


@pytest.mark.parametrize("cells", [[["a"], [], ["b", "c"], None], [[[1], [2, 3]], [], [1], [2.5]]])
def test_a_pandas_column_of_other_lists_is_text(cells):
    frame = pd.DataFrame({"x": [1.0, 2, 8, 9], "tags": cells})
    assert wine_tui.cluster(frame, 2, columns=["x"]).labels.tolist() == [0, 0, 1, 1]


def test_vectors_of_integers_and_of_floats_are_one_column():
    frame = pd.DataFrame({"v": [[9, 1], [9.5, 0.5], [1, 9], [0.5, 9]]})
    assert wine_tui.cluster(frame, 2).labels.tolist() == [0, 0, 1, 1]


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
        ({"a": [1]}, {}, ValueError, "data frame.*dict"),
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


def test_saving_finds_the_rows_as_they_were_clustered():
    frame = pd.DataFrame({"a": [11.5, 1.5, 2.5, 3.5]})
    found = wine_tui.cluster(frame, 2)
    frame["a"] = frame["a"].sort_values().to_numpy()
    found.save("rows.csv")
    assert pl.read_csv("rows.csv").rows() == [(11.5, 2), (1.5, 1), (2.5, 1), (3.5, 1)]


def test_a_lazy_frame_is_computed_once():
    runs = []
    lazy = pl.LazyFrame({"a": [1.5, 2.5, 9.5]}).map_batches(lambda rows: runs.append(1) or rows)
    wine_tui.cluster(lazy, 2).save("rows.csv")
    assert len(runs) == 1


def test_errors_from_deeper_name_keywords():
    with pytest.raises(ValueError, match=r"names= has 3 names.* give k=3"):
        wine_tui.cluster(SHOPS, 2, names=["a", "b", "c"])
    found = wine_tui.cluster(SHOPS, 2)
    found.save("result.json")
    with pytest.raises(ValueError, match="force=True"):
        found.save("result.json")
    with pytest.raises(TypeError, match="unknown keyword 'scale'"):
        found.predict(SHOPS, scale="none")
    with pytest.raises(ValueError, match="fitted without by="):
        found.groups(SHOPS)


@pytest.fixture
def plain():
    """Two groups whose centroids are (0, 1) and (10, 1), and a blank row."""
    frame = pl.DataFrame({"x": [0.0, 0, 0, None, 10, 10], "size": [0.0, 1, 2, None, 0.5, 1.5]})
    return frame, wine_tui.cluster(frame, 2, scale="none", names=["<b>Low</b>"])


def kept_as(how, found):
    if how == "loaded":
        found.save("result.json")
        return wine_tui.load("result.json")
    return pickle.loads(pickle.dumps(found)) if how == "unpickled" else found


KEPT = ["fresh", "loaded", "unpickled"]


@pytest.mark.parametrize("how", KEPT)
def test_distances_and_points_have_a_line_for_each_row(plain, how):
    found = kept_as(how, plain[1])
    other = pd.DataFrame({"size": [5, None, 1], "x": [3, None, 10]})
    nan = [np.nan] * 2
    np.testing.assert_allclose(found.transform(other), [[5, 65**0.5], nan, [10, 0]], atol=1e-6)
    np.testing.assert_array_equal(found.points(other), [[3, 5], nan, [10, 1]])
    assert found.predict(other).tolist() == [0, -1, 1]
    assert np.isnan(found.transform(other[1:2])).all()
    shapes = [each(other[:0]).shape for each in (found.predict, found.transform, found.points)]
    assert shapes == [(0,), (0, 2), (0, 2)]


@pytest.mark.parametrize("how", KEPT)
def test_the_description_is_that_of_the_json(how, result):
    found = kept_as(how, wine_tui.cluster(SHOPS, 4, names=["One"]))
    stored, described = result(SHOPS, "-k", 4, "--names", "One"), found.describe()
    assert described.columns == ["cluster", "name", "size", "description", "rule", "centroid"]
    assert described["cluster"].to_list() == [0, 1, 2, 3]
    for column in ("name", "size", "description"):
        assert described[column].to_list() == stored[f"{column}s"]
    assert described["rule"].to_list() == [rule["where"] for rule in stored["rules"]]
    centroids = described["centroid"].struct.unnest()
    assert centroids.columns == stored["columns"]
    assert list(map(list, centroids.rows())) == stored["centroids"]
    assert (found.verdict, found.words) == ("separate", None)


def test_a_result_of_format_1_is_described_as_far_as_it_can_be():
    found = wine_tui.load(min((Path(__file__).parent / "stored").rglob("*1*.json")))
    assert found.verdict is None and found.describe()["description"].is_null().all()
    assert "description" not in found._repr_html_()


def test_texts_have_words():
    points, truth = groups([[9, 0, 0], [0, 9, 0]], each=30)
    texts = [
        f"please help with the {('refund', 'password')[group]} that I asked about on day {row}"
        for row, group in enumerate(truth)
    ]
    found = wine_tui.cluster(pl.DataFrame({"text": texts, "vector": points}), 2)
    assert sorted(words[0] for words in found.words) == ["password", "refund"]
    assert [len(each["vector"]) for each in found.describe()["centroid"]] == [3, 3]


@pytest.mark.parametrize("how", KEPT)
def test_drift_names_the_column_that_moved(how):
    frame = pd.read_csv(SHOPS)
    found = kept_as(how, wine_tui.cluster(frame, 4))
    assert not found.drift(frame).drifted
    moved = found.drift(frame.assign(basket=frame["basket"] * 5))
    assert moved.drifted and moved.columns == ["basket"]


@pytest.mark.parametrize("how", KEPT)
def test_a_notebook_shows_the_segments_with_users_text_escaped(plain, how):
    page = kept_as(how, plain[1])._repr_html_()
    assert page.count("<tr>") == 3 and "60%" in page
    assert "&lt;b&gt;Low" in page and "<b>" not in page


def test_a_pickle_has_the_labels_but_not_the_table():
    frame = pd.read_csv(SHOPS).assign(shop_id=lambda rows: [f"private-{at}" for at in rows.index])
    found = wine_tui.cluster(frame, "2..4", sample=100)
    again = pickle.loads(pickle.dumps(pickle.loads(pickled := pickle.dumps(found))))
    assert b"private" not in pickled and len(again.labels) == len(frame)
    assert again.labels.tolist() == found.labels.tolist()
    assert (again.inertia, again.clear) == (found.inertia, found.clear)
    assert "K=" in found.summary()
    for call in (again.summary, lambda: again.save("rows.csv")):
        with pytest.raises(ValueError, match="needs the table"):
            call()


@pytest.mark.parametrize("how", KEPT)
def test_groups_come_with_their_keys(how):
    lines = pl.DataFrame({"who": [30, 4, 30, 7, 4], "price": [1.5, 50, 2.0, 3.0, 60]})
    found = wine_tui.cluster(lines, 2, by="who", add={"spent": "sum(price)"}, columns=["spent"])
    assert found.labels.tolist() == [1, 0, 0]
    later = pl.DataFrame({"who": [9, 2, 9], "price": [55.5, 2.5, 55.5]})
    table = kept_as(how, found).groups(later)
    assert table.select("who", "spent", "cluster").rows() == [(2, 2.5, 0), (9, 111, 1)]


def test_a_refit_that_cannot_keep_the_names_warns():
    def week(centres):
        return pd.DataFrame(groups(centres)[0], columns=["a", "b"])

    wine_tui.cluster(week([[0, 0], [20, 0]]), 2, names=["Low", "High"]).save("old.json")
    with warnings.catch_warnings(action="error"):
        wine_tui.cluster(week([[0, 0], [20, 0]]), init="old.json")
    with pytest.warns(UserWarning) as caught:
        wine_tui.cluster(week([[10, -40], [10, 40]]), init=Path("old.json"))
    assert caught[0].filename == __file__
