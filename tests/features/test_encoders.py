"""Each encoder by itself: where it puts a row, the way back, and what it refuses to load."""

import msgspec
import numpy as np
import polars as pl
import pytest

from tests.helpers import csv_of, features
from wine_tui.errors import DataError
from wine_tui.features.encoders import AnyEncoder
from wine_tui.features.encoders.base import Training
from wine_tui.features.encoders.categories import common_values, spelling_key
from wine_tui.features.encoders.evening import fit_evened
from wine_tui.features.encoders.place import within_half_turn
from wine_tui.features.encoders.vector import Vector
from wine_tui.features.inputs import Input, read_inputs
from wine_tui.features.selection import Scale, Treatment
from wine_tui.features.space import FeatureSpace

RNG = np.random.default_rng
TRAVEL = ["Bus;Tram", "Tram;Bus", "Car;Bus", "Tram;Car", "Bus", "Bus;Car", "Bus", "Bus", "", "Car"]


def vectors(rows, **options):
    pl.DataFrame({"embedding": rows}).write_parquet("v.parquet")
    return features("v.parquet", **options)


def test_vectors_go_by_direction_and_a_weight_stretches_them():
    rows = [[3.0, 4.0], [0.0, 2.0], [0.0, 0.0]]
    assert vectors(rows).points == pytest.approx(np.array([[0.6, 0.8], [0, 1], [0, 0]]))
    assert vectors(rows, scale="none").points.tolist() == rows
    heavy = vectors([[1.0, 0.0], [0.0, 1.0]], weight={"embedding": 4})
    assert heavy.points.tolist() == [[2, 0], [0, 2]]
    assert heavy.space.decode(heavy.points)["embedding"][0].tolist() == [1, 0]


@pytest.mark.parametrize(("length", "is_copied"), [(1.00003, False), (1.00008, True)])
def test_vectors_of_length_1_but_for_rounding_are_not_copied(length, is_copied):
    found = vectors([[length, 0.0], [0.0, 1.0]])
    assert (found.points is not found.columns["embedding"].vectors) == is_copied
    assert (found.points[0, 0] == 1) == is_copied


def test_a_vector_encoder_refuses_other_columns():
    found = vectors([[1.0, 0.0], [0.0, 1.0]])
    longer = Vector(columns=["embedding"], dimensions=3, by_direction=True, multiplier=1)
    with pytest.raises(DataError, match="have 2 numbers, and the result was fitted on 3"):
        longer.as_they_are(found.columns)
    with pytest.raises(DataError, match="holds no vectors"):
        longer.as_they_are(features(csv_of(embedding=[1.5, 2.5, 9.0])).columns)
    with pytest.raises(DataError, match="take no other treatment"):
        vectors([[1.0, 0.0], [0.0, 1.0]], treat={"embedding": "log"})


def test_several_answers_decode_to_those_that_most_gave_and_a_blank_is_the_average():
    found = features(csv_of(travel=TRAVEL * 20, age=RNG(0).normal(size=200)))
    encoder, span = next(found.space.spans())
    assert encoder.answers == ["Bus", "Car", "Tram"]
    assert encoder.shares == pytest.approx([7 / 9, 4 / 9, 3 / 9])
    points = found.points[:, span]
    assert encoder.decode(points[:5]) == [["Bus;Tram", "Bus;Tram", "Bus;Car", "Car;Tram", "Bus"]]
    assert points[8] == pytest.approx(points.mean(axis=0), abs=1e-5)
    assert encoder.decode(points[8:9]) == [["Bus"]]
    assert np.delete(points, np.s_[8::10], axis=0).var(axis=0) == pytest.approx(0.4, abs=1e-4)


def test_an_answer_that_hardly_anyone_gave_gets_no_coordinate():
    found = features(csv_of(travel=[*TRAVEL * 30, "Bus;Horse"], age=RNG(0).normal(size=301)))
    assert "travel: Horse" not in found.space.coordinate_names


@pytest.mark.parametrize(
    ("counts", "common"),
    [
        ([5, 1, 3], [0, 1, 2]),
        ([15, 1, 4], [0, 2]),
        ([975, 9, 16], [0, 2]),
        ([10] * 30, list(range(24))),
    ],
)
def test_the_values_that_get_a_coordinate(counts, common):
    assert common_values(np.array(counts)).tolist() == common


def test_spellings_of_one_value_share_a_key():
    keys = [spelling_key(each) for each in ("TRUE", "yes", "1.0", "No", "-0.0", "3.0", "3", "Red")]
    assert keys == ["1", "1", "1", "0", "0", "3", "3", "red"]
    assert spelling_key("1234567890123456789") != spelling_key("1234567890123456788")


@pytest.mark.parametrize(("scale", "variance"), [("auto", 0.4), ("standard", 1), ("none", 0.1875)])
def test_two_values_take_one_coordinate(scale, variance):
    found = features(csv_of(plan=["a", "a", "a", "b"] * 10), columns=["plan"], scale=scale)
    assert found.space.coordinate_names == ["plan = b"]
    assert found.space.flags.tolist() == [0]
    assert found.points.var() == pytest.approx(variance)
    assert found.space.decode(found.points[2:4]) == {"plan": ["a", "b"]}


def test_a_blank_category_is_the_average_and_rare_values_are_pooled():
    plans = ["a", "b", "c"] * 50 + ["z", ""]
    found = features(csv_of(plan=plans, x=RNG(0).normal(size=152)), columns=["plan", "x"])
    assert found.space.coordinate_names[:4] == [f"plan = {each}" for each in (*"abc", "other")]
    assert found.points[-1, :4] == pytest.approx(found.points[:-1, :4].mean(axis=0), abs=1e-5)
    assert found.space.decode(found.points[[1, 150]])["plan"] == ["b", "other"]


def test_a_place_decodes_across_the_date_line_and_a_missing_one_is_the_middle():
    rng = RNG(0)
    latitudes, longitudes = rng.uniform(-20, 0, 60), within_half_turn(rng.uniform(170, 190, 60))
    latitudes[0] = np.nan
    found = features(csv_of(lat=latitudes, lon=longitudes))
    assert found.points[0].tolist() == [0, 0, 0]
    assert found.points[1:].var(axis=0).sum() == pytest.approx(2, abs=0.01)
    assert found.space.decode(found.points[1:])["lon"] == pytest.approx(longitudes[1:], abs=1e-3)
    assert abs(found.space.encoders[0].middle_longitude) > 178


def test_the_textbook_logarithm_takes_only_skewed_columns_without_negatives():
    rng = RNG(0)
    skewed = rng.lognormal(3, 1, 400)
    columns = {
        "skewed": skewed,
        "tiny": skewed / 1e4,
        "even": rng.uniform(1, 9, 400),
        "mild": rng.gamma(2, 10, 400),
        "signed": skewed - 20,
        "rare": (np.arange(400) < 9) * 1.0,
        "plain": skewed + 1,
    }
    found = features(csv_of(**columns), scale="log", treat={"plain": "number"})
    (encoder,) = found.space.encoders
    assert encoder.log_shifts == pytest.approx([1, skewed.min() / 1e4, 0, 1, 0, 0, 0])
    assert [axis.is_linear for axis in encoder.axes()][:3] == [False, False, True]
    assert not found.space.is_linear
    assert found.points.std(axis=0) == pytest.approx(1)
    for name, values in found.space.decode(found.points).items():
        assert values == pytest.approx(columns[name])


def test_unit_length_leaves_a_row_of_zeros_and_fills_with_the_mean():
    path = csv_of(a=[3.0, 0.0, np.nan, 0.9], b=[4.0, 0.0, 0.0, 1.2])
    found = features(path, scale="unit")
    assert found.points == pytest.approx(np.array([[0.6, 0.8], [0, 0], [1, 0], [0.6, 0.8]]))
    assert found.space.encoders[0].fill[0] == pytest.approx(1.3)
    assert not found.space.is_linear
    assert features(path, scale="standard").space.is_linear


@pytest.mark.parametrize(
    ("options", "is_the_array"),
    [
        ({}, True),
        ({"columns": ["c2", "c1"]}, False),
        ({"weight": {"c1": 4}}, False),
        ({"scale": "standard"}, False),
    ],
)
def test_an_array_is_copied_only_if_it_changes(options, is_the_array):
    np.save("a.npy", RNG(0).normal(size=(9, 2)))
    found = features("a.npy", **options)
    assert (found.points is found.table.array) == is_the_array


def test_a_plain_number_is_neither_clipped_nor_ranked():
    values = np.append(RNG(0).normal(size=200), 500)
    found = features(csv_of(a=values, b=values[::-1]), treat={"a": "number"})
    assert found.points[:, 0] == pytest.approx((values - values.mean()) / values.std(), abs=1e-4)
    assert [axis.is_linear for axis in found.space.encoders[0].axes()] == [True, False]
    overshoot = found.space.encoders[0].overshoot(found.columns, slice(None))
    assert np.argwhere(overshoot > 100).tolist() == [[0, 1]]


def test_a_logarithm_that_is_asked_for_makes_equal_ratios_equal_steps():
    values = [0.0, 100.0, 1000.0, 10_000.0, 100_000.0, 1_000_000.0]
    found = features(csv_of(a=values), treat={"a": "log"})
    steps = np.diff(found.points[2:, 0])
    assert steps[1] == pytest.approx(steps[2], rel=0.01)
    assert not found.space.encoders[0].axes()[0].is_linear
    assert found.space.decode(found.points)["a"] == pytest.approx(values, rel=1e-3, abs=1)


def test_a_value_that_only_rows_outside_the_sample_have_still_counts():
    table = features(csv_of(a=[0.0] * 50 + [1.0], b=RNG(0).normal(size=51))).table
    inputs = [Input(name="a", treatment=Treatment.NUMBER)]
    columns = read_inputs(table, inputs)
    training = Training(
        columns=columns, rows=None, count=51, sample=np.arange(40), scale=Scale.AUTO
    )
    encoder = fit_evened(inputs, training, ranked=True)
    assert 1 < np.ptp(encoder.measure(columns, slice(None))) < 7


STORED = {
    "vector": {"columns": ["v"], "dimensions": 2, "by_direction": True, "stretch": 1},
    "place": {"columns": ["a", "b"], "centre": [0, 0, 0], "radius": 1, "middle_longitude": 0},
    "answers": {"columns": ["a"], "answers": ["x"], "shares": [1], "lengths": [1]},
    "category": {"columns": ["a"], "values": ["x"], "pooled": False, "shares": [1], "length": 1},
    "scaled": {"columns": ["a"], "offsets": [0], "log_shifts": [0], "fill": [0]}
    | {"divisors": [1], "stretches": [1]},
    "evened": {"columns": ["a"], "log_scales": [0], "centres": [0], "lows": [-3], "highs": [3]}
    | {"deviations": [1], "stretches": [1]},
}
RANKS = {"middles": [0], "reaches": [1], "heights": [[0, 1]]}


@pytest.mark.parametrize(
    ("kind", "damage"),
    [
        ("vector", {"dimensions": 0}),
        ("vector", {"stretch": 0}),
        ("place", {"radius": 0}),
        ("place", {"centre": [0]}),
        ("answers", {"shares": []}),
        ("category", {"pooled": True}),
        ("scaled", {"divisors": [0]}),
        ("scaled", {"fill": []}),
        ("evened", {"deviations": [0]}),
        ("evened", {"whitening": [[1, 0]]}),
        ("evened", {"ranks": RANKS | {"reaches": [0]}}),
        ("evened", {"ranks": RANKS | {"middles": []}}),
        ("evened", {"ranks": RANKS | {"heights": [[0]]}}),
    ],
)
def test_a_damaged_encoder_does_not_load(kind, damage):
    stored = {Vector.__struct_config__.tag_field: kind, **STORED[kind]}
    assert msgspec.convert(stored, AnyEncoder).columns == stored["columns"]
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(stored | damage, AnyEncoder)


def test_the_encoders_must_cover_the_inputs():
    encoder = msgspec.convert(STORED["vector"], Vector)
    other = Input(name="w", treatment=Treatment.VECTOR)
    for inputs, encoders in ([[other], [encoder]], [[], []]):
        with pytest.raises(ValueError, match="cover each input"):
            FeatureSpace(scale=Scale.AUTO, inputs=inputs, encoders=encoders, least_present=1)
