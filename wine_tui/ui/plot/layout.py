"""The plot's frame, its axes, and the words around it.

Tick labels take room from the frame whose values they show, so the two are settled together.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from rich.segment import Segment

from wine_tui.table.dates import DayCounts
from wine_tui.ui.plot.canvas import AXIS_LINES, Axes, Lines
from wine_tui.ui.plot.raster import Frame
from wine_tui.ui.plot.scene import Scene
from wine_tui.ui.plot.ticks import round_ticks
from wine_tui.ui.plot.viewpoint import ProjectionKind
from wine_tui.ui.plot.viewport import HOME
from wine_tui.wording import amount, counted, shortened, visible

ROOM_FOR_WORDS = 6
ROOM_FOR_AXES = (24, 8)
NEARLY_ROUND = 1.7
"""A mix of columns has no units, so it fills the panel rather than leave more than this unused."""
FLAT = 16
"""True proportions that shrink one side by more than this would leave only a line."""


@dataclass(frozen=True, eq=False)
class PlotLayout:
    """The lines above the plot, its frame at home and as zoomed, and its axes if it has units."""

    heading: Lines
    home: Frame
    frame: Frame
    axes: Axes | None

    @property
    def corner(self) -> tuple[int, int]:
        """The column and line of the panel at which the frame begins."""
        return self.axes.margin if self.axes else 0, len(self.heading)


def lay_out(scene: Scene, legend: Lines) -> PlotLayout:
    """Shares out the panel. Words and axes are left out where it is too small for them."""
    notes = [[Segment(note, scene.look.muted)] for note in _notes(scene)]
    below = [*legend, *notes][: scene.height // 3]
    has_words = scene.height >= ROOM_FOR_WORDS
    is_named = bool(scene.plane.names[1]) or scene.is_line
    height = scene.height - (is_named + len(below) if has_words else 0)
    roomy = scene.width >= ROOM_FOR_AXES[0] and height >= ROOM_FOR_AXES[1]
    home, frame = _frames(scene, scene.width, height)
    axes = None
    if roomy and _has_units(scene):
        height, margin = height - AXIS_LINES, 2
        while True:  # the labels take room from the frame, whose values they show
            home, frame = _frames(scene, scene.width - margin, height)
            up = {0: ""} if scene.is_line else _ticks(scene, frame, 1)
            if (needed := max(map(len, up.values())) + 1) <= margin:
                break
            margin = min(needed, margin + 4)
        up = {line: label.rjust(margin - 1) for line, label in up.items()}
        axes = Axes(_ticks(scene, frame, 0), up)
    first = [[Segment(_upward(scene, frame), scene.look.muted)]] if is_named else []
    return PlotLayout([*first, *below] if has_words else [], home, frame, axes)


def plot_title(scene: Scene) -> str:
    """The panel's title: the kind of projection, and any zoom or turn."""
    view = scene.view
    zoom = f" ×{view.viewport.zoom:,}" if view.viewport.level > HOME else ""
    turn = f" · {view.degrees}°" if view.degrees and scene.kind is not ProjectionKind.MAP else ""
    kind = "components" if scene.kind is ProjectionKind.PRINCIPAL and (zoom or turn) else scene.kind
    return f"Projection{zoom} · {kind}{turn}"


def subtitle(scene: Scene) -> str:
    """The name of the axis across, for the bottom edge; empty if it has none."""
    return f"→ {_axis_name(scene, 0, scene.width - 6)}" if scene.plane.names[0] else ""


def _frames(scene: Scene, width: int, height: int) -> tuple[Frame, Frame]:
    """At home, and as zoomed."""
    within = 0.0
    if scene.plane.true_to_scale:
        within = (
            np.inf
            if scene.kind is ProjectionKind.MAP
            else FLAT
            if _has_units(scene)
            else NEARLY_ROUND
        )
    home = Frame.around(scene.home, width, height, keep_shape_within=within)
    viewport = scene.view.viewport
    anchor = None if viewport.anchor is None else scene.position_of(viewport.anchor)[0]
    return home, Frame(width, height, viewport.box(home.box, anchor))


def _has_units(scene: Scene) -> bool:
    return scene.plane.values_at(0, np.zeros(1)) is not None


def _ticks(scene: Scene, frame: Frame, axis: int) -> dict[int, str]:
    cells = np.arange(frame.height) * frame.width if axis else np.arange(frame.width)
    values = scene.plane.values_at(axis, frame.middles(cells)[:, axis])
    if values is None:
        return {0: ""}
    column = scene.data.features.columns[scene.plane.names[axis]]
    show: Callable[[float], str] | None = column.show if isinstance(column, DayCounts) else None
    if scene.kind is ProjectionKind.MAP and not axis:  # it may cross the date line
        values, show = np.unwrap(values, period=360), _longitude
        values -= 360 * np.round(np.median(values) / 360)
    ticks = round_ticks(values, 2 if axis else 5, sideways=not axis, show=show)
    if scene.kind is ProjectionKind.MAP and axis:  # the panel may reach beyond a pole
        return {line: text for line, text in ticks.items() if abs(float(text)) <= 90} or {0: ""}
    return ticks


def _longitude(degrees: float) -> str:
    return f"{round((degrees + 180) % 360 - 180, 6):z.9g}"


def _axis_name(scene: Scene, axis: int, room: int) -> str:
    name = scene.plane.names[axis]
    if column := scene.data.features.columns.get(name):
        unit = "degrees" if scene.kind is ProjectionKind.MAP else column.as_numbers().unit
        notes = [unit, "" if scene.plane.is_linear(axis) else "not linear"]
        name += f" ({', '.join(filter(None, notes))})" if any(notes) else ""
    else:
        while len(name) > room and ", " in name:
            name = name.rpartition(", ")[0]
    return shortened(visible(name), max(room, 2))


def _upward(scene: Scene, frame: Frame) -> str:
    if scene.is_line:
        return "↑ spread out only to be seen"
    across, up = frame.per_dot
    warning = ""
    if scene.plane.true_to_scale and _has_units(scene) and not np.isclose(across / up, 1):
        times = amount(float(f"{max(across / up, up / across):.2g}"), 2)
        warning = f" · {'stretched' if across > up else 'squeezed'} {times}×"
    return f"↑ {_axis_name(scene, 1, scene.width - 2 - len(warning))}{warning}"


def _notes(scene: Scene) -> list[str]:
    notes = []
    if scene.view.borders and not scene.plane.is_whole_space:
        notes.append("Borders are approximate in this view")
    if scene.view.viewport.level == HOME and (far := int(scene.far.sum())):
        sampled = len(scene.cloud.rows) < len(scene.data.features.points)
        notes.append(
            f"{'Far rows' if sampled else counted(far, 'far row')} at the edge: < shows all"
        )
    return notes
