"""What the plot shows: marks, names, axes, colours, and the part of the plane in view."""

import re
from dataclasses import replace

import numpy as np
import pytest

from tests.ui.sessions import COLOURED, PLAIN, opened, text_of
from wine_tui.ui.plot.scatter import paint
from wine_tui.ui.plot.ticks import round_ticks
from wine_tui.ui.plot.viewport import Viewport
from wine_tui.ui.state.browsing.painter import Painter

PLACES = """\
city,lat,lon
Oslo,59.9,10.7
Rome,41.9,12.5
Lisbon,38.7,-9.1
Kyiv,50.4,30.5
"""


def spot(picture, word):
    """The line and column of a word."""
    lines = text_of(picture).splitlines()
    return next((at, line.index(word)) for at, line in enumerate(lines) if word in line)


async def test_a_map_has_north_up_with_marks_names_and_degrees(write):
    picture = (await opened(f"{write(PLACES)} -k 1")).picture(size=(60, 24))
    oslo, rome, lisbon, kyiv = (spot(picture, name) for name in ("Oslo", "Rome", "Lisbon", "Kyiv"))
    assert oslo[0] < kyiv[0] < rome[0] < lisbon[0] and lisbon[1] < rome[1] < kyiv[1]
    assert picture.title.endswith("map") and picture.subtitle == "→ lon (degrees)"
    assert text_of(picture).count("●") == 3 and "50┤" in text_of(picture)


async def test_a_map_has_no_latitude_beyond_a_pole(write):
    path = write("lat,lon\n80,-170\n70,-60\n75,20\n85,120\n")
    text = text_of((await opened(f"{path} -k 1")).picture(size=(60, 40)))
    latitudes = [int(each) for each in re.findall(r"(-?\d+)┤", text)]
    assert latitudes and max(latitudes) <= 90


async def test_unscaled_columns_keep_their_proportions_or_say_that_they_do_not():
    host = await opened("--demo stretched")
    across, up = host.picture(size=(100, 14)).layout.frame.per_dot
    assert across == pytest.approx(up) and "stretched" not in text_of(host.picture())
    assert re.search(
        r"↑ age · stretched \d+×", text_of((await opened("--demo unscaled")).picture())
    )


async def test_a_far_row_waits_at_the_edge_until_the_view_is_widened(write):
    rows = [f"{n % 7},{n % 5}" for n in range(35)]
    host = await opened(write("\n".join(["a,b", *rows, "3,9000"])) + " -k 1 --scale standard")
    text = text_of(host.picture())
    assert text.count("●") >= 30 and "▲" in text and "1 far row" in text
    host.session.camera.zoom_out()
    text = text_of(host.picture())
    assert text.count("●") < 10 and "▲" not in text and "far row" not in text


@pytest.mark.parametrize("look", [COLOURED, PLAIN])
async def test_trails_hide_no_row_and_look_like_none(look):
    host = await opened("--demo rings --init random")
    scene = host.scene(look)
    trailed, bare = text_of(paint(scene)), text_of(paint(replace(scene, steps=scene.steps[-1:])))
    changes = {(old, new) for old, new in zip(bare, trailed, strict=True) if old != new}
    assert changes and all(old == " " and new in "~→↗↑↖←↙↓↘" for old, new in changes)


async def test_colouring_goes_through_the_label_and_a_column_with_a_legend():
    host = await opened("--demo rings")
    camera, x = host.session.camera, host.session.run.features.table.columns[0]
    camera.next_colouring(x)
    picture = host.picture(PLAIN)
    assert "group: A A B B" in text_of(picture)
    assert re.search(r"│ *B+ +A+ +A+ +B+", text_of(picture).replace("┤", "│"))
    camera.next_colouring(x)
    assert re.search(r"X: \. up to -\d", text_of(host.picture(PLAIN)))
    camera.next_colouring(x)
    assert camera.view.colour_by is None


async def test_equal_rows_of_categories_are_spread_into_piles(write):
    host = await opened(write("a,b\n" + "red,cat\nblue,dog\ngreen,owl\n" * 30) + " -k 3")
    picture = host.picture()
    assert text_of(picture).count("●") > 12 and " = " in picture.subtitle


async def test_zooming_keeps_the_row_in_view_and_finds_every_row_near_it():
    host = await opened("--demo blobs --points 25000")
    camera, pictures = host.session.camera, []
    for _ in range(6):
        camera.zoom_in(0)
    Painter(host, pictures.append).request(host.scene())
    points = (await host.settle()).features.points
    quick, detailed = pictures
    in_view = np.flatnonzero(detailed.layout.frame.box.holds(points))
    assert 0 in in_view and 3 * len(quick.rows) < len(in_view)
    assert sorted(detailed.rows) == list(in_view)


async def test_the_wheel_keeps_what_is_under_the_pointer_in_place():
    host = await opened("--demo blobs")

    def under_pointer(picture):
        (left, top), frame = picture.layout.corner, picture.layout.frame
        return frame.middles(np.array([(5 - top) * frame.width + 30 - left]))[0]

    before = host.picture()
    host.session.camera.move(before.zoomed_at(30, 5, 2))
    after = host.picture()
    assert np.allclose(under_pointer(after), under_pointer(before), atol=0.15)
    assert "×4" in after.title and after.zoomed_at(30, 5, -2) == Viewport()


def test_zooming_after_a_pan_stays_there_and_zooming_out_ends_at_home():
    panned = Viewport().closer(7).panned(1, 0)
    assert panned.closer(7) == replace(panned, level=2)
    assert panned.closer(8) == Viewport(2, 8)
    assert panned.closer(7).farther().farther() == Viewport()


def test_ticks_are_round_on_plain_and_on_logarithmic_axes():
    assert round_ticks(np.linspace(0, 10, 21), 8) == {0: "0", 10: "5", 20: "10"}
    assert {"1", "10", "100", "1000"} <= set(round_ticks(np.geomspace(1, 1000, 13), 2).values())
