"""The keys that change how the plot looks at the data.

The viewpoint outlives a run, so that a new K or seed can be compared from the same side.
"""

from dataclasses import replace

from wine_tui.table.columns import Column
from wine_tui.ui.plot.viewpoint import PlotData, ProjectionKind, Viewpoint
from wine_tui.ui.plot.viewport import HOME, Viewport
from wine_tui.ui.state.jobs import Host


class Camera:
    """Holds the viewpoint, and has the screen redrawn when it changes."""

    def __init__(self, host: Host) -> None:
        self.view = Viewpoint()
        self._host = host
        self._data: PlotData | None = None

    def follow(self, data: PlotData) -> None:
        """Takes on a run's data. Other rows of the same columns are seen from the same side."""
        before, self._data = self._data, data
        if before is data:
            return
        view = Viewpoint(kind=data.kinds[0], borders=self.view.borders)
        if before and (before.views.columns, before.kinds) == (data.views.columns, data.kinds):
            view = replace(self.view, viewport=Viewport(), colour_by=None)
        coloured = self.view.colour_by
        if coloured and before and before.features.table.name == data.features.table.name:
            same = (each for each in data.features.table.columns if each.name == coloured.name)
            view = replace(view, colour_by=next(same, None))
        self.show(view)

    def show(self, view: Viewpoint) -> None:
        """Looks from this viewpoint."""
        self.view = view
        self._host.changed()

    def next_kind(self) -> None:
        """Goes to the next kind of projection that suits the data."""
        if self._data:
            self.show(self.view.next_kind(self._data.kinds))

    def next_column(self, axis: str) -> None:
        """Puts the next column on axis "x" or "y", or says why there is none."""
        if self._data and ProjectionKind.COLUMNS in self._data.kinds:
            self.show(self.view.next_column(axis, len(self._data.views.columns)))
        elif self._data:
            self._host.tell("Only clustered columns of numbers can be an axis, and there are none.")

    def turn(self, steps: int) -> None:
        """Turns the plot, unless it is a map."""
        if self.view.kind is ProjectionKind.MAP:
            self._host.tell("A map keeps north up. p shows another projection.")
        else:
            self.show(self.view.turned(steps))

    def toggle_borders(self) -> None:
        """Shows or hides the borders."""
        self.show(replace(self.view, borders=not self.view.borders))

    def next_colouring(self, under_cursor: Column | None) -> None:
        """Colours by the label, by the column under the cursor, and by cluster again."""
        label, now = self._data.features.label if self._data else None, self.view.colour_by
        if now is None:
            following = label or under_cursor
            if following is None:
                self._host.tell("There is no label. Move the cursor to a column to colour by it.")
        else:
            following = None if under_cursor in (now, label) else under_cursor
        self.show(replace(self.view, colour_by=following))

    def zoom_in(self, point: int | None) -> None:
        """Zooms in on the point."""
        self.move(self.view.viewport.closer(point))

    def zoom_out(self) -> None:
        """Zooms out."""
        self.move(self.view.viewport.farther())

    def pan(self, right: int, up: int) -> None:
        """Moves by that many presses of the arrows."""
        self.move(self.view.viewport.panned(right, up))

    def bring_into_view(self, point: int) -> None:
        """Moves to the point, if the plot is zoomed in."""
        if (level := self.view.viewport.level) > HOME:
            self.move(Viewport(level, point))

    def move(self, viewport: Viewport) -> None:
        """Shows that part of the plane."""
        self.show(replace(self.view, viewport=viewport))
