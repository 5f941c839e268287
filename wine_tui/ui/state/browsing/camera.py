"""The keys that change how the plot looks at the data."""

from dataclasses import replace

from wine_tui.table.columns import Column
from wine_tui.ui.plot.viewpoint import PlotData, ProjectionKind, Viewpoint
from wine_tui.ui.plot.viewport import HOME, Viewport
from wine_tui.ui.state.jobs import Host


class Camera:
    def __init__(self, host: Host) -> None:
        self.view = Viewpoint()
        self._host = host
        self._data: PlotData | None = None

    def follow(self, data: PlotData) -> None:
        """Other rows of the same columns are seen from the same side."""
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
        self.view = view
        self._host.changed()

    def next_kind(self) -> None:
        if self._data:
            self.show(self.view.next_kind(self._data.kinds))

    def next_column(self, axis: str) -> None:
        if self._data and ProjectionKind.COLUMNS in self._data.kinds:
            self.show(self.view.next_column(axis, len(self._data.views.columns)))
        elif self._data:
            self._host.tell("Only clustered columns of numbers can be an axis, and there are none.")

    def turn(self, steps: int) -> None:
        if self.view.kind is ProjectionKind.MAP:
            self._host.tell("A map keeps north up. p shows another projection.")
        else:
            self.show(self.view.turned(steps))

    def toggle_borders(self) -> None:
        self.show(replace(self.view, borders=not self.view.borders))

    def next_colouring(self, under_cursor: Column | None) -> None:
        """By cluster, by the label, by the column under the cursor, and round again."""
        label, now = self._data.features.label if self._data else None, self.view.colour_by
        if now is None:
            following = label or under_cursor
            if following is None:
                self._host.tell("There is no label. Move the cursor to a column to colour by it.")
        else:
            following = None if under_cursor in (now, label) else under_cursor
        self.show(replace(self.view, colour_by=following))

    def zoom_in(self, point: int | None) -> None:
        self.move(self.view.viewport.closer(point))

    def zoom_out(self) -> None:
        self.move(self.view.viewport.farther())

    def pan(self, right: int, up: int) -> None:
        self.move(self.view.viewport.panned(right, up))

    def bring_into_view(self, point: int) -> None:
        if (level := self.view.viewport.level) > HOME:
            self.move(Viewport(level, point))

    def move(self, viewport: Viewport) -> None:
        self.show(replace(self.view, viewport=viewport))
