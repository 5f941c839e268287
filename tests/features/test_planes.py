"""The flat views that plots draw: where points lie, and what the axes say."""

import numpy as np
import pytest

from tests.helpers import csv_of, features
from wine_tui.features.planes import Planes

RNG = np.random.default_rng


def planes_of(path, **options):
    found = features(path, **options)
    return found, Planes(found.space, found.points.mean(axis=0, dtype=np.float64))


@pytest.fixture
def numbers():
    return dict(zip("abc", RNG(0).lognormal(size=(3, 80)), strict=True))


@pytest.mark.parametrize(
    ("scale", "linear", "true_to_scale"),
    [("auto", False, False), ("standard", True, False), ("none", True, True)],
)
def test_a_plane_of_two_columns_is_in_their_units(numbers, scale, linear, true_to_scale):
    found, planes = planes_of(csv_of(**numbers), scale=scale)
    plane = planes.of_columns(2, 0)
    positions = plane.positions(found.points)
    assert plane.names == ("c", "a")
    assert np.median(plane.values_at(0, positions[:, 0]) / numbers["c"]) == pytest.approx(1, 1e-3)
    assert plane.positions(plane.points_at(positions)) == pytest.approx(positions)
    assert (plane.is_linear(0), plane.is_linear(1)) == (linear, linear)
    assert plane.true_to_scale == true_to_scale
    assert not plane.is_line
    assert not plane.is_whole_space


def test_one_column_is_a_line_and_two_are_the_whole_space(numbers):
    _, planes = planes_of(csv_of(**numbers), columns=["a", "b"], scale="none")
    line = planes.of_columns(1, None)
    assert (line.names, line.is_line, line.true_to_scale) == (("b", ""), True, False)
    assert line.values_at(1, np.zeros(1)) is None
    assert line.is_linear(1)
    assert not line.is_whole_space
    assert planes.of_columns(0, 1).is_whole_space


@pytest.mark.parametrize(
    ("direction", "words"),
    [
        ([0, 0, 0, 0.8, -0.6, 0], "more a, less b"),
        ([0, 0, 0, 0.9, 0.3, 0], "more a"),
        ([0, 0, 0, 0.8, 0.4, 0], "more a, more b"),
        ([0.7, -0.6, 0, 0, 0, 0], "plan = x, plan ≠ y"),
        ([0, 0, 0, 0, 0, 0], ""),
    ],
)
def test_a_direction_is_named_by_its_heaviest_columns(numbers, direction, words):
    path = csv_of(plan=list("xyzx" * 20), **numbers)
    _, planes = planes_of(path, columns=["plan", *numbers])
    plane = planes.along(np.column_stack([np.eye(6)[5], direction]))
    assert plane.names == ("more c", words)
    assert plane.true_to_scale == bool(words)
    assert plane.values_at(0, np.zeros(1)) is None
    assert plane.is_linear(0)


@pytest.mark.parametrize(("latitude", "shortening"), [(0, 1), (50, 0.64), (80, 0.5)])
def test_a_map_has_north_up_and_shortens_longitude(latitude, shortening):
    north, east = RNG(0).uniform(-1, 1, (2, 50)) + np.array([[latitude], [20]])
    found, planes = planes_of(csv_of(lat=north, lon=east))
    positions = planes.map.positions(found.points)
    assert planes.map.names == ("lon", "lat")
    assert planes.map.values_at(1, positions[:, 1]) == pytest.approx(north, abs=1e-3)
    assert planes.map.values_at(0, positions[:, 0]) == pytest.approx(east, abs=1e-3)
    assert np.ptp(positions[:, 0]) / np.ptp(east) == pytest.approx(shortening, abs=0.01)
    assert planes.map.points_at(positions) == pytest.approx(found.points, abs=1e-3)
    assert planes.map.is_whole_space
    assert planes.along(np.eye(3)[:, :2]).names == ("", "")
