"""Borders agree with the labels in every cell."""

import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.ui.sessions import COLOURED, PLAIN, opened, text_of
from wine_tui.engine import Workers
from wine_tui.features.selection import Scale, Selection
from wine_tui.files.source import Source
from wine_tui.model import pipeline
from wine_tui.model.settings import Settings
from wine_tui.ui.plot.guides import regions
from wine_tui.ui.plot.scatter import paint
from wine_tui.ui.plot.scene import Scene
from wine_tui.ui.plot.viewpoint import PlotData, Viewpoint
from wine_tui.ui.plot.viewport import Viewport
from wine_tui.ui.state.runs.timeline import Timeline


@settings(max_examples=30)
@given(
    seed=st.integers(0, 1000),
    k=st.integers(1, 7),
    case=st.sampled_from(
        [("x", "y", Scale.NONE), ("x", "y", Scale.STANDARD), ("lat", "lon", Scale.AUTO)]
    ),
    swapped=st.booleans(),
    zoom=st.integers(0, 3),
    size=st.tuples(st.integers(8, 70), st.integers(4, 30)),
)
def test_a_row_in_the_middle_of_any_cell_joins_the_cluster_that_the_cell_is_shaded_for(
    seed, k, case, swapped, zoom, size
):
    rng, (*names, scale) = np.random.default_rng(seed), case
    values = rng.normal(size=(60, 2)) * rng.uniform(1, 5, 2) + rng.uniform(-30, 30, 2)
    source = Source(frame=pl.DataFrame(values, schema=names))
    result = pipeline.run(Settings(source=source, k=k, selection=Selection(scale=scale)))
    data, timeline = PlotData.of(result.features), Timeline()
    timeline.finish(result.fit)
    view = Viewpoint(
        kind=data.kinds[0],
        across=int(swapped),
        up=int(not swapped),
        borders=True,
        viewport=Viewport(zoom, seed % 60),
    )
    steps, (width, height) = tuple(timeline.steps), size
    scene = Scene(
        data=data,
        cloud=data.sample,
        k=k,
        steps=steps,
        view=view,
        look=COLOURED,
        width=width,
        height=height,
    )
    picture = paint(scene)

    # New rows with the values that the axes give each cell, labelled as --apply would.
    frame, plane = picture.layout.frame, scene.plane
    middles = frame.middles(np.arange(frame.area))
    cells = {plane.names[axis]: plane.values_at(axis, middles[:, axis]) for axis in (0, 1)}
    table = Source(frame=pl.DataFrame(cells)).load()
    labels = result.model.predict(table, Selection(), Workers(1)).fit.labels
    assert plane.is_whole_space
    assert (regions(plane, frame, result.fit.centroids).ravel() == labels).all()

    left, top = picture.layout.corner
    styles = [
        [part.style for part in line for _ in part.text][left:]
        for line in picture.lines[top : top + frame.height]
    ]
    for style, label in zip(np.array(styles, object).ravel(), labels, strict=True):
        assert style.reverse or style.bgcolor == COLOURED.tint(result.fit.ids[label]).bgcolor


async def test_borders_move_with_each_assignment_and_show_without_colour():
    host = await opened("--demo stretched --init random")
    session = host.session
    session.camera.toggle_borders()

    def borders():
        picture = host.picture(PLAIN)
        margin, text = picture.layout.corner[0], text_of(picture)
        lines = [line[margin:] for line in text.splitlines()]
        assert "approximate" not in text
        return [[at for at, glyph in enumerate(line) if glyph in "/\\|_"] for line in lines]

    last = borders()
    session.player.step(session.run, -1000)
    assert not any(borders())
    session.player.step(session.run, 3)
    assert any(borders()) and borders() != last


async def test_a_projection_says_that_its_borders_are_approximate():
    host = await opened("--points 20")
    host.session.camera.toggle_borders()
    assert "Borders are approximate" in text_of(host.picture())
