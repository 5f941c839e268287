"""Whatever is done to awkward data, the state holds together and can be drawn."""

import random

import numpy as np
import pytest

from tests.ui.sessions import COLOURED, PLAIN, opened
from wine_tui.table.columns import Column
from wine_tui.ui.look import Look
from wine_tui.ui.state.wording import captions
from wine_tui.ui.state.wording.status import status
from wine_tui.ui.tables.assignments import AssignmentsTable
from wine_tui.ui.tables.centroids import CentroidsTable
from wine_tui.ui.tables.window import Window

NORMAL = np.random.default_rng(0).normal(size=(30, 120)).round(2)
AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
WAYS = ["Car", "Tram", "Train", "Bicycle", "Taxi"]
DATA = {
    "one column": "v\n" + "\n".join(str(n * n % 37) for n in range(60)),
    "two rows": "a,b\n1,2\n3,5\n",
    "wide": "\n".join(",".join(map(str, row)) for row in NORMAL),
    "categories": "a,b\n"
    + "\n".join(f"{'xyz'[n % 3]},{'pqr'[n % 3 * (n > 5)]}" for n in range(40)),
    "one category": "a\n" + "red\nblue\n" * 10,
    "vectors": "t,v\n"
    + "\n".join(f'word {n},"{row[:8].tolist()}"' for n, row in enumerate(NORMAL)),
    "places": "name,lat,lon,day\n"
    + "\n".join(f"東京{n},{n * 7 % 80},{n * 31 % 360 - 180},2024-01-{n + 1:02}" for n in range(30)),
    "survey": "How true? [a],How true? [b],travel,bus\n"
    + "\n".join(
        f"{AGREEMENT[n % 5]},{AGREEMENT[n * n % 5]},{';'.join(WAYS[n % 4 : n % 4 + 1 + n % 3])},"
        + "Bus" * (n % 2)
        for n in range(60)
    ),
    "huge and tiny": "a,b\n" + "\n".join(f"{n % 7}e100,{n % 5}e-9" for n in range(1, 40)),
}
SIZES = [(38, 16), (118, 40), (24, 9), (10, 6), (2, 2), (200, 3)]


def actions(session, rng):
    steering, explorer, camera = session.steering, session.explorer, session.camera
    column = rng.choice(explorer.columns)
    return [
        steering.recluster,
        steering.next_start,
        lambda: steering.change_k(rng.choice([-1, 1])),
        lambda: session.click(rng.randrange(len(session.run.features.points))),
        lambda: session.player.step(session.run, rng.choice([-3, -1, 1])),
        lambda: session.runner.rename(("名前",)),
        lambda: explorer.sort(column),
        lambda: explorer.sort_centroids(
            rng.choice(CentroidsTable(session, session.run, PLAIN).columns)
        ),
        lambda: explorer.toggle_focus(None),
        lambda: explorer.find(rng.choice(["1", "x", "", "\\("])),
        explorer.find_next,
        camera.next_kind,
        camera.toggle_borders,
        camera.zoom_out,
        lambda: camera.zoom_in(explorer.point),
        lambda: camera.pan(rng.choice([-2, 2]), rng.choice([-2, 0, 2])),
        lambda: camera.turn(rng.choice([-1, 6])),
        lambda: camera.next_column(rng.choice("xy")),
        lambda: camera.next_colouring(column if isinstance(column, Column) else None),
    ]


@pytest.mark.parametrize("name", DATA)
async def test_random_actions(name, write):
    rng = random.Random(name)
    host = await opened(f"{write(DATA[name])} -k 2 --scale {'none' if 'huge' in name else 'auto'}")
    session = host.session
    for _ in range(40):
        for action in rng.choices(actions(session, rng), k=3):
            action()
        run, look = await host.settle(), rng.choice([COLOURED, PLAIN, Look(16, ascii=False)])
        assert run.described and run.verdict and run.outliers, host.messages
        assert run.settings == session.runner.wanted and not session.waiting
        assert session.explorer.listing.query == session.explorer.query
        assert captions.caption(session) and any(status(session, 78))
        width, height = size = rng.choice(SIZES)
        picture = host.picture(look, size)
        drawn = picture.lines[len(picture.layout.heading) :]
        assert len(picture.lines) == height
        assert {sum(part.cell_length for part in line) for line in drawn} == {width}
        for table in (CentroidsTable(session, run, look), AssignmentsTable(session, run, look)):
            headings, columns = Window(table.data(), by_row=False).cells(100, 5)
            assert len(headings) == len(columns) >= 2
