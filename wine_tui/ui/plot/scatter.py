"""Drawing a scene: the rows, the guides behind them, the centroids and the cursor.

A scene holds all that the picture depends on and never changes, so it can be drawn on a thread
while keys make the next one.
"""

from dataclasses import dataclass

import numpy as np
from rich.segment import Segment
from rich.style import Style

from wine_tui.arrays import Indices, Labels, Matrix, Values
from wine_tui.engine import Step, squared_distances
from wine_tui.table.columns import NumberColumn
from wine_tui.ui.look import SHADE_MARKS
from wine_tui.ui.plot import guides, layout
from wine_tui.ui.plot.canvas import Lines
from wine_tui.ui.plot.colouring import Colouring, Palette
from wine_tui.ui.plot.raster import rasterise
from wine_tui.ui.plot.scene import Scene
from wine_tui.ui.plot.sketch import BRAILLE, Sketch
from wine_tui.ui.plot.steps import labels_at
from wine_tui.ui.plot.viewport import HOME, Viewport
from wine_tui.wording import shortened, visible

ROWS_PER_CELL = 6
"""More would fill every dot, and hide where the rows are dense."""
LEAST_PLOTTED_ROWS = 2000
SPARSE_ROWS_PER_CELL = 0.8
"""With up to this many rows in view for each cell, they get full-size marks."""
NAMED_ROWS = 0.4
"""With this many they get their names. With more, only those at the rim would have room."""
VERY_FEW_ROWS = 0.15
"""And with this many, a centroid takes as few cells as it can."""
CELLS_PER_NUMBER = 12
LONGEST_PLOTTED_NAME = 16
FEW_CHANGES = 0.03


@dataclass(frozen=True, eq=False, kw_only=True)
class Picture:
    """A drawn scene, with what it takes to tell which row a click is on."""

    scene: Scene
    layout: layout.PlotLayout
    lines: Lines
    title: str
    subtitle: str
    rows: Indices
    spots: Matrix
    """The column and line of the panel at which each of `rows` is drawn."""
    room: int
    """For how many rows there is room."""

    @property
    def lacks_detail(self) -> bool:
        """Whether it is zoomed in on a sample, so that the table has more rows to show."""
        sampled = len(self.scene.cloud.rows) < len(self.scene.data.features.points)
        return sampled and self.scene.view.viewport.level > HOME

    def point_near(self, column: int, line: int) -> int | None:
        """The drawn point that is nearest to a cell of the panel; None if none is drawn."""
        offsets = (self.spots - (column + 0.5, line + 0.5)) * (
            1,
            2,
        )  # a cell is twice as tall as wide
        return int(self.rows[np.square(offsets).sum(axis=1).argmin()]) if len(offsets) else None

    def zoomed_at(self, column: int, line: int, levels: int) -> Viewport:
        """The viewport that many levels from this picture's, with that cell staying in place."""
        frame, home = self.layout.frame, self.layout.home.box
        last = (frame.width - 1, frame.height - 1)
        column, line = np.clip(np.subtract((column, line), self.layout.corner), 0, last)
        pointer = frame.middles(np.array([line * frame.width + column]))[0]
        pointer, middle = ((each - home.centre) / home.span for each in (pointer, frame.box.centre))
        return self.scene.view.viewport.zoomed_at(levels, pointer, middle)


def paint(scene: Scene) -> Picture:
    """Draws the scene. It can take a quick fit, so the event loop must not call it."""
    return _Scatter(scene).picture()


class _Scatter:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._look, self._features = scene, scene.look, scene.data.features
        self._colouring = None
        if column := scene.view.colour_by:
            sample = self._features.table_rows(scene.data.sample.rows)
            self._colouring = Colouring(column, sample, scene.look)
        legend = self._colouring.legend(scene.width) if self._colouring else self._chance_legend()
        self._layout = layout.lay_out(scene, legend)
        self._frame = self._layout.frame
        self._sketch = Sketch(self._frame.width, self._frame.height)
        self._room = max(ROWS_PER_CELL * self._frame.area, LEAST_PLOTTED_ROWS)
        self._choose_rows()

    def _chance_legend(self) -> Lines:
        """The line stays when the picking is over, so that the plot does not jump."""
        if not self._scene.shows_chances:
            return []
        if not self._scene.is_picking:
            return [[]]
        look = self._look
        marks = SHADE_MARKS if look.marked else "●" * len(look.shades)
        shades = [Segment(mark, style) for mark, style in zip(marks, look.shades, strict=True)]
        return [[Segment("Chance to be next: low ", Style()), *shades, Segment(" high", Style())]]

    def _choose_rows(self) -> None:
        """Those in view, and at home the far ones too."""
        scene, cloud, box = self._scene, self._scene.cloud, self._frame.box
        shown = box.holds(scene.cloud_positions)
        if scene.view.viewport == Viewport():
            shown |= scene.far
        kept = np.flatnonzero(shown)
        kept = kept[(np.arange(len(kept)) < cloud.added + self._room) | scene.far[kept]]
        self._rows, self._points = cloud.rows[kept], cloud.points[kept]
        if detail := scene.detail:
            more = box.holds(scene.positions(detail.points, detail.rows))
            more = np.flatnonzero(more & ~np.isin(detail.rows, self._rows))
            more = more[: max(self._room - len(kept), 0)]
            self._rows = np.concatenate([self._rows, detail.rows[more]])
            self._points = np.concatenate([self._points, detail.points[more]])
        self._positions = scene.positions(self._points, self._rows)
        self._cells = self._frame.cells(self._positions)
        self._few = len(self._rows) <= SPARSE_ROWS_PER_CELL * self._frame.area

    def picture(self) -> Picture:
        """Draws each layer over the one before."""
        scene, step, frame = self._scene, self._scene.step, self._frame
        if len(self._rows):
            self._draw_rows()
        if scene.view.borders:
            guides.draw_borders(self._sketch, scene, frame)
        guides.draw_trails(self._sketch, scene, frame)
        self._draw_cursor()
        if step is not None:
            self._draw_centroids(step)
        if len(self._rows) <= NAMED_ROWS * frame.area:
            self._draw_row_names()
        return Picture(
            scene=scene,
            layout=self._layout,
            lines=self._layout.heading + self._sketch.lines(self._layout.axes, self._look.faint),
            title=layout.plot_title(scene),
            subtitle=layout.subtitle(scene),
            rows=self._rows,
            spots=(np.column_stack(frame.dots(self._positions)) + 0.5) / (2, 4)
            + self._layout.corner,
            room=self._room,
        )

    def _draw_rows(self) -> None:
        scene, step, look = self._scene, self._scene.step, self._look
        if self._colouring:
            groups = self._colouring.groups(self._features.table_rows(self._rows))
            self._draw_groups(groups, self._colouring.palette)
            return
        labels = labels_at(step, self._rows, self._points)
        if step is None or labels is None:
            self._draw_unassigned()
            return
        ids, chosen = step.ids.tolist(), scene.highlighted
        palette = Palette([*map(look.style, ids)], [*map(look.mark, ids)])
        if chosen is not None and chosen < len(ids):
            dimmed = Palette(
                [look.faint, palette.styles[chosen]],
                ["." if look.marked else "•", palette.marks[chosen]],
            )
            self._draw_groups((labels == chosen).astype(int), dimmed, np.array([1, len(labels)]))
            return
        self._draw_groups(labels, palette)
        if step.moved and len(scene.steps) > 1:
            self._mark_changes(labels, palette)

    def _draw_groups(self, groups: Labels, palette: Palette, votes: Values | None = None) -> None:
        if votes is None:  # a rare group's rows count for more, so that a crowd does not hide them
            votes = 1 / np.sqrt(np.bincount(groups, minlength=len(palette.styles)) + 1)
        owners, bits = rasterise(self._frame, self._positions, groups, votes)
        cells = np.flatnonzero(owners >= 0)
        full_size = self._look.marked or self._few
        glyphs = np.array(palette.marks)[owners[cells]] if full_size else BRAILLE[bits[cells]]
        self._sketch.put(cells, glyphs, palette.styles, owners[cells])

        far = ~self._frame.box.holds(self._positions)
        arrows = self._arrows_to(self._positions[far])
        self._sketch.put(self._cells[far], arrows, palette.styles, groups[far].astype(int))

    def _arrows_to(self, positions: Matrix) -> Values:
        """For positions that are out of view."""
        box = self._frame.box
        across, up = ((positions - box.centre) / box.span).T
        sides = np.where(np.abs(across) > np.abs(up), across > 0, 2 + (up > 0))
        return np.asarray(np.array(list("◀▶▼▲"))[sides])

    def _draw_unassigned(self) -> None:
        scene, step, look = self._scene, self._scene.step, self._look
        groups, styles = np.zeros(len(self._rows), int), [look.muted]
        if scene.shows_chances and scene.is_picking and step:
            chances = squared_distances(self._points, step.centroids).min(axis=1)
            high = np.quantile(chances, 0.98) or 1
            groups, styles = np.minimum(chances / high * 4, 3).astype(int), look.shades
        marks = list(SHADE_MARKS) if look.marked else ["●"] * 4
        self._draw_groups(groups, Palette(styles, marks))

    def _mark_changes(self, labels: Labels, palette: Palette) -> None:
        """Where many rows changed, only cells of mostly such rows, or the marks would cover all."""
        cells = self._cells
        changed = labels != labels_at(self._scene.steps[-2], self._rows, self._points)
        if changed.mean() > FEW_CHANGES:
            changed &= (2 * np.bincount(cells, changed) >= np.bincount(cells))[cells]
        styles = [style + Style(bold=True) for style in palette.styles]
        glyph = "!" if self._look.marked else "×"
        self._sketch.put(cells[changed], glyph, styles, labels[changed].astype(int))

    def _draw_cursor(self) -> None:
        """Out of view it sits on the edge, which shows the way to it."""
        if (point := self._scene.point) is not None:
            cell, marked = self._frame.cells(self._scene.position_of(point)), self._look.marked
            self._sketch.put(cell, "X" if marked else "✚", [Style(bold=True, reverse=marked)])

    def _draw_centroids(self, step: Step) -> None:
        """Each by its number and name, while there is room; otherwise only the chosen one."""
        scene, sketch = self._scene, self._sketch
        positions = scene.positions(step.centroids)
        cells = self._frame.cells(positions).tolist()
        inside = self._frame.box.holds(positions)
        arrows = np.where(inside, "", self._arrows_to(positions))
        shown = inside | (scene.view.viewport == Viewport())
        room = self._frame.area // max(int(shown.sum()), 1)
        chosen = [each for each in (scene.focused, scene.highlighted) if each is not None][:1]
        others = range(len(cells)) if scene.focused is None and room >= CELLS_PER_NUMBER else ()
        roomy = room >= 4 * CELLS_PER_NUMBER
        padded = roomy and len(self._rows) > VERY_FEW_ROWS * self._frame.area
        written = {}
        for cluster in dict.fromkeys([*chosen, *others]):
            if cluster < len(cells) and shown[cluster]:
                text = f"{arrows[cluster]}{cluster + 1}"
                text = f" {text} " if padded else text
                colour = Style() if self._colouring else self._look.style(int(step.ids[cluster]))
                style = colour + Style(bold=True, reverse=True)
                written[cluster] = sketch.write(cells[cluster], text, style), colour
        if self._few:
            sketch.claim(self._cells)
        for cluster, (end, colour) in written.items():
            if (roomy or cluster in chosen) and cluster < len(scene.names) and scene.names[cluster]:
                name = shortened(visible(scene.names[cluster]), LONGEST_PLOTTED_NAME)
                sketch.write_beside(end, name, colour + Style(bold=True))

    def _draw_row_names(self) -> None:
        scene = self._scene
        if scene.name_column is None or isinstance(scene.name_column, NumberColumn):
            return  # numbers would be taken for centroids
        self._sketch.claim(self._cells)
        order = np.lexsort((self._rows, self._rows != scene.point))  # the cursor's row comes first
        order = order[np.sort(np.unique(self._cells[order], return_index=True)[1])]
        names = scene.name_column.cells(self._features.table_rows(self._rows[order]))
        for cell, name in zip(self._cells[order].tolist(), names, strict=True):
            if name := shortened(visible(" ".join(name[:200].split())), LONGEST_PLOTTED_NAME):
                self._sketch.write_beside(cell, name, self._look.muted, spare=1)
