"""How much a column counts, and how far a rare or distant value can pull."""

import numpy as np
import polars as pl
import pytest

from tests.helpers import clustered, csv_of, features, table
from wine_tui.errors import DataError
from wine_tui.features.estimating import estimate_missing, precision_of
from wine_tui.features.inputs import Input, read_inputs
from wine_tui.features.notes import treatment_notes
from wine_tui.features.selection import Treatment

RNG = np.random.default_rng
NORMAL = RNG(0).normal(size=1000)


def coordinate(found, name):
    return found.points[:, found.space.coordinate_names.index(name)]


def test_a_giant_lies_no_farther_out_than_a_usual_extreme():
    found = features(csv_of(x=np.append(NORMAL, 1000)))
    assert found.points.max() < 2.6


@pytest.mark.parametrize("rare", [(0, 1), ("no", "yes"), ("usual", "odd")])
def test_a_rare_value_lies_within_reach_of_the_others(rare):
    found = features(csv_of(x=NORMAL, v=[rare[1]] * 2 + [rare[0]] * 998), weight={"v": 1})
    assert 4 < np.ptp(found.points, axis=0).max() < 5


def test_a_missing_value_is_estimated_a_little_short_of_its_twin():
    values, missing = np.array([[2.1, 0]]), np.array([[False, True]])
    estimate_missing(values, missing, precision_of(np.ones((2, 2))))
    assert values[0, 1] == pytest.approx(2)


def test_a_clipped_value_is_what_makes_its_row_odd():
    x, y = NORMAL.copy(), RNG(1).normal(size=1000)
    x[0], y[0] = 1000, y.min()
    space = (found := features(csv_of(y=y, x=x))).space
    offset = np.array([2.0, 1.0])
    assert space.oddest_column(found.columns, 0, offset) == "x"


def test_vectors_keep_their_length_without_scaling_and_stand_beside_other_columns():
    frame = pl.DataFrame({"v": [[3.0, 4.0], [0.0, 2.0], [None, 1.0]], "x": [1.0, 5, 9]})
    assert features(frame, columns=["v"], scale="none").points[:2].tolist() == [[3, 4], [0, 2]]
    units = pl.DataFrame({"v": pl.Series(np.eye(3, dtype=np.float32)), "x": [1.0, 5, 9]})
    assert features(units, columns=["v", "x"]).points.shape == (3, 4)


def test_numbers_are_brought_to_the_unit_of_the_fit():
    def read(cells, unit):
        inputs = [Input(name="v", treatment=Treatment.NUMBER, unit=unit)]
        found = table(csv_of(v=pl.Series(cells, dtype=pl.String), x=[1, 2]))
        return read_inputs(found, inputs)["v"].values.tolist()

    assert read(["1 kg", "2 kg"], "g") == [1000, 2000] and read(["1 kg", "2 kg"], None) == [1, 2]
    with pytest.raises(DataError, match="has numbers in kg, and the result was fitted on"):
        read(["1 kg", "2 kg"], "s")


def test_a_column_that_was_fitted_as_vectors_must_hold_them():
    fitted = clustered(pl.DataFrame({"v": [[3.0, 4.0], [0.0, 2.0], [5.0, 0.5]]}), k=2)
    words = table(pl.DataFrame({"v": ["a", "b"]}))
    assert read_inputs(words, fitted.features.space.inputs)["v"] is words.find("v")


def test_the_sample_has_only_rows_that_are_clustered():
    x = np.where(np.arange(1000) % 2, NORMAL, np.nan)[:300]
    found = features(csv_of(x=x, y=NORMAL[300:600]), missing="drop", columns=["x", "y"])
    assert sorted(found.sample) == list(range(1, 300, 2))


@pytest.mark.parametrize(
    ("fields", "note"),
    [
        ({"treatment": Treatment.LOG}, "Used the logarithm of v"),
        ({"levels": ("a", "b"), "reason": "1 is a"}, "Numbered the answers in v: 1 is a"),
        ({"share": 0.5}, "Gave less weight to columns that repeat each other: v"),
        ({"weight": 2}, "Weighted v × 2"),
    ],
)
def test_each_thing_that_is_done_has_its_note(fields, note):
    assert treatment_notes([Input(name="v", **{"treatment": Treatment.NUMBER} | fields)]) == [note]


def test_nothing_is_estimated_sampled_or_copied_without_need(monkeypatch):
    monkeypatch.delattr("wine_tui.features.encoders.evened.estimate_missing")
    path = csv_of(x=NORMAL[:60], y=NORMAL[60:120])
    found, labels = features(path), np.arange(60)
    assert found.sample is found.known_sample and found.of_rows(labels, -1) is labels
    assert features(path, scale="none").known_sample is None


def test_a_weight_of_four_doubles_a_columns_coordinates():
    path = csv_of(x=NORMAL[:15], y=NORMAL[15:30])
    plain, weighted = features(path).points, features(path, weight={"y": 4}).points
    np.testing.assert_allclose(weighted, plain * [1, 2], rtol=1e-6)


@pytest.mark.parametrize("scale", [1, 1e-200])
def test_twins_are_found_at_any_scale(scale):
    x, other = NORMAL[:60], NORMAL[60:120]
    inputs = features(
        csv_of(x=x * scale, twin=x * 3, other=other), weight={"other": 1}
    ).space.inputs
    assert [each.share for each in inputs] == [0.5, 0.5, 1]
