"""Drawing a scene: the rows, what a lesson adds, the centroids and the cursor."""

from dataclasses import dataclass

import numpy as np
from rich.style import Style

from wine_tui.arrays import Indices
from wine_tui.engine import Phase, Step, squared_distances
from wine_tui.ui.look import SHADE_MARKS
from wine_tui.ui.plot.canvas import Axes, Lines
from wine_tui.ui.plot.raster import Frame, rasterise
from wine_tui.ui.plot.scene import Scene
from wine_tui.ui.plot.sketch import BRAILLE, Sketch
from wine_tui.ui.plot.steps import labels_at

POINTS_PER_CELL = 6
"""More would fill every dot, and hide where the rows are dense."""
LEAST_POINTS = 2000
CELLS_PER_NUMBER = 12
TRAILS = 40
FEW_CHANGES = 0.03


@dataclass(frozen=True, eq=False)
class Picture:
    lines: Lines
    title: str
    legend: str
    rows: Indices
    spots: Indices
    """The column and line at which each of `rows` is drawn."""

    def row_near(self, column: int, line: int) -> int:
        gaps = (self.spots - (column + 0.5, line + 0.5)) * (1, 2)  # a cell is twice as tall as wide
        return int(self.rows[np.square(gaps).sum(axis=1).argmin()])


def paint(scene: Scene) -> Picture:
    cloud, step = scene.cloud, scene.step
    everywhere = scene.places(cloud.points, cloud.rows)
    frame, axes = _frame(scene, everywhere)
    shown = slice(cloud.added + max(POINTS_PER_CELL * frame.width * frame.height, LEAST_POINTS))
    rows, points, places = cloud.rows[shown], cloud.points[shown], everywhere[shown]
    sketch = Sketch(frame.width, frame.height)

    labels = labels_at(step, rows, points)
    if step is None or labels is None:
        _draw_unassigned(sketch, scene, frame, places, points)
    else:
        _draw_clusters(sketch, scene, step, frame, places, labels)
        if scene.lesson and step.moved and len(scene.steps) > 1:
            before = labels_at(scene.steps[-2], rows, points)
            _mark_changes(sketch, scene, step, frame.cells(places), labels, labels != before)
    if step is not None:
        _draw_trails(sketch, scene, step, frame)
    cursor = np.array([scene.row])
    spot = frame.cells(scene.places(scene.features.points[cursor], cursor))
    sketch.put(
        spot, "X" if scene.look.marked else "✚", [Style(bold=True, reverse=scene.look.marked)]
    )
    if step is not None:
        _draw_centroids(sketch, scene, step, frame)

    spots = (np.column_stack(frame.dots(everywhere)) + 0.5) / (2, 4) + (
        axes.margin if axes else 0,
        0,
    )
    lines = sketch.lines(axes, scene.look.faint)
    return Picture(lines, scene.title(), scene.legend(), cloud.rows, spots)


def _frame(scene: Scene, places: Indices) -> tuple[Frame, Axes | None]:
    """Plain columns get ticks, in the file's units; other axes have no units to show."""
    columns = len(scene.axes)
    return Frame.around(places, scene.width, scene.height, keep_shape=columns > 1), None


def _draw_groups(  # noqa: PLR0917
    sketch: Sketch,
    frame: Frame,
    places: Indices,
    groups: Indices,
    votes: Indices,
    styles: list[Style],
    marks: list[str] | None,
) -> None:
    owners, bits = rasterise(frame, places, groups, votes)
    cells = np.flatnonzero(owners >= 0)
    glyphs = BRAILLE[bits[cells]] if marks is None else np.array(marks)[owners[cells]]
    sketch.put(cells, glyphs, styles, owners[cells])


def _draw_unassigned(
    sketch: Sketch, scene: Scene, frame: Frame, places: Indices, points: Indices
) -> None:
    """For k-means++, shaded by each row's chance of being picked next."""
    look, step = scene.look, scene.step
    groups, styles = np.zeros(len(points), int), [look.faint]
    if scene.lesson == "k-means++" and step and len(step.centroids) != scene.k:
        chances = squared_distances(points, step.centroids).min(axis=1)
        high = np.quantile(chances, 0.98) or 1
        groups, styles = np.minimum(chances / high * 4, 3).astype(int), look.shades
    marks = list(SHADE_MARKS) if look.marked else None
    _draw_groups(sketch, frame, places, groups, np.ones(4), styles, marks)


def _draw_clusters(  # noqa: PLR0917
    sketch: Sketch, scene: Scene, step: Step, frame: Frame, places: Indices, labels: Indices
) -> None:
    look, ids = scene.look, step.ids.tolist()
    # A rare cluster's points count for more, so that a crowd does not hide them.
    votes = 1 / np.sqrt(np.bincount(labels, minlength=len(ids)) + 1)
    styles, marks = [look.style(each) for each in ids], [look.mark(each) for each in ids]
    if (chosen := scene.highlighted) is not None and chosen < len(ids):
        votes[chosen] = len(labels)
        styles = [style if at == chosen else look.faint for at, style in enumerate(styles)]
        marks = [mark if at == chosen else "." for at, mark in enumerate(marks)]
    _draw_groups(sketch, frame, places, labels, votes, styles, marks if look.marked else None)


def _mark_changes(  # noqa: PLR0917
    sketch: Sketch, scene: Scene, step: Step, cells: Indices, labels: Indices, changed: Indices
) -> None:
    """Where many rows changed, only cells of mostly such rows, or the marks would cover all."""
    if changed.mean() > FEW_CHANGES:
        changed = changed & (2 * np.bincount(cells, changed) >= np.bincount(cells))[cells]
    styles = [scene.look.style(each) + Style(bold=True) for each in step.ids.tolist()]
    sketch.put(cells[changed], "!" if scene.look.marked else "×", styles, labels[changed])


def _draw_trails(sketch: Sketch, scene: Scene, step: Step, frame: Frame) -> None:
    path = [each.centroids for each in scene.steps if each.phase is not Phase.PICK]
    if (
        not scene.lesson
        or len(path) < 2
        or len(step.centroids) > TRAILS
        or scene.focused is not None
    ):
        return
    stops = np.stack([scene.places(centroids) for centroids in path])
    shares = np.linspace(0, 1, 40)[:, None, None, None]
    along = stops[:-1] + shares * np.diff(stops, axis=0)
    sketch.put(
        frame.cells(along.reshape(-1, 2)), "~" if scene.look.marked else "•", [Style(bold=True)]
    )


def _draw_centroids(sketch: Sketch, scene: Scene, step: Step, frame: Frame) -> None:
    """Each by its number, while there is room; otherwise only the chosen one."""
    cells = frame.cells(scene.places(step.centroids)).tolist()
    room = frame.width * frame.height // len(cells)
    chosen = [each for each in (scene.focused, scene.highlighted) if each is not None][:1]
    others = range(len(cells)) if scene.focused is None and room >= CELLS_PER_NUMBER else ()
    for cluster in dict.fromkeys([*chosen, *others]):
        if cluster < len(cells):
            text = f" {cluster + 1} " if room >= 5 * CELLS_PER_NUMBER else str(cluster + 1)
            style = scene.look.style(int(step.ids[cluster])) + Style(bold=True, reverse=True)
            sketch.write(cells[cluster], text, style)
