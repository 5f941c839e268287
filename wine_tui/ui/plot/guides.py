"""Borders and trails. They are drawn behind the rows, in glyphs that no row has.

They explain a step, and must never be taken for data.
"""

import numpy as np

from wine_tui.arrays import Centroids, Labels
from wine_tui.engine import Phase, Workers, assign
from wine_tui.features.planes import Plane
from wine_tui.ui.plot.raster import Frame
from wine_tui.ui.plot.scene import Scene
from wine_tui.ui.plot.sketch import Sketch
from wine_tui.ui.plot.steps import assigned_to

MOST_TRAILS = 40
MOST_MOVES = 50
TRAIL_ARROWS = np.array(list("→↗↑↖←↙↓↘"))


def regions(plane: Plane, frame: Frame, centroids: Centroids) -> Labels:
    """Lines × columns: the cluster that a row in the middle of each cell would join.

    Where the plane leaves something out, it is the cluster whose centroid is drawn nearest.
    """
    middles = frame.middles(np.arange(frame.area))
    if plane.is_whole_space:
        owners = assign(plane.points_at(middles), centroids, Workers(1))
    else:
        owners = assign(middles, np.asarray(plane.positions(centroids), np.float64), Workers(1))
    return owners.astype(np.intp).reshape(frame.height, frame.width)


def draw_borders(sketch: Sketch, scene: Scene, frame: Frame) -> None:
    """Tints each cluster's region, and draws a line where two meet."""
    step, look = scene.step, scene.look
    centroids = assigned_to(step) if step else None
    if step is None or centroids is None:
        return
    owners = regions(scene.plane, frame, centroids)
    sketch.shade(np.arange(frame.area), [*map(look.tint, step.ids.tolist())], owners.ravel())
    padded = np.pad(owners, 1, mode="edge")
    right, below = owners != padded[1:-1, 2:], owners != padded[2:, 1:-1]
    above = owners != padded[:-2, 1:-1]
    # A steep border gets one glyph on each line, and a flat one a run of them.
    beside = np.pad(below, ((0, 0), (1, 1)))
    flat = below & (beside[:, :-2] | beside[:, 2:])
    shapes = np.select([right & below, right & above, right, flat], [0, 1, 2, 3], -1).ravel()
    glyphs = np.array(list("/\\|_" if look.ascii else "╱╲│_"))
    cells = np.flatnonzero(shapes >= 0)
    sketch.put_behind(cells, glyphs[shapes[cells]], look.faint)


def draw_trails(sketch: Sketch, scene: Scene, frame: Frame) -> None:
    """Shows where the centroids have been: arrows in empty cells, and a band behind rows."""
    step, look = scene.step, scene.look
    if step is None or len(step.centroids) > MOST_TRAILS or scene.focused is not None:
        return
    moves = [
        (each.moved_from, each.centroids)
        for each in scene.steps
        if each.phase is Phase.MOVE and each.moved_from is not None
    ][:MOST_MOVES]
    if len(scene.steps) < 2 or not moves:
        return
    starts, ends = (scene.positions(np.vstack(side)) for side in zip(*moves, strict=True))
    moved = frame.cells(starts) != frame.cells(ends)
    starts, ways = starts[moved], (ends - starts)[moved]
    across, up = (ways / frame.per_dot).T
    directions = np.round(np.arctan2(up, across) / (np.pi / 4)).astype(int) % 8
    shares = np.linspace(0, 1, frame.width)[:, None, None]
    along = (starts + shares * ways).reshape(-1, 2)
    inside = frame.box.holds(along)
    arrows = np.tile(TRAIL_ARROWS[directions], len(shares))[inside]
    cells = frame.cells(along[inside])
    sketch.put_behind(cells, np.full(len(cells), "~") if look.ascii else arrows, look.muted)
    sketch.shade(cells, [look.trail])
