"""The main screen's layout: it shows the session, and passes on what the user points at."""

from collections.abc import Callable

from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.widget import Widget

from wine_tui.table.columns import Column
from wine_tui.ui import commands
from wine_tui.ui.look import Look
from wine_tui.ui.plot.scatter import Picture
from wine_tui.ui.state.browsing.painter import Painter
from wine_tui.ui.state.jobs import Host
from wine_tui.ui.state.runs.run import Run
from wine_tui.ui.state.session import Session
from wine_tui.ui.state.wording import captions, narration
from wine_tui.ui.tables.clusters import AssignmentsTable, CentroidsTable
from wine_tui.ui.widgets.bars import Bar, KeyBar, set_titles, with_keys
from wine_tui.ui.widgets.grid import Grid
from wine_tui.ui.widgets.picture import PlotPanel
from wine_tui.wording import visible

ROOM_FOR_ALL = (80, 24)
BRAND = " wine-tui "
DETAILS = "  `c` Details"
GRID_FRAME = 3
"""Lines of a table that are not rows."""


class Board(Container):
    def __init__(self, host: Host, session: Session, look: Callable[[], Look]) -> None:
        super().__init__()
        self._host, self._session, self._look = host, session, look
        self._painter = Painter(host, self._show_picture)
        self._plot = PlotPanel("projection", "Projection")
        self._centroids = Grid("centroids", "Centroids")
        self._assignments = Grid("assignments", "Assignments", moved=session.explorer.move_to)
        self._side = Vertical(self._centroids, self._assignments, id="side")
        self._panels: list[Widget] = [self._assignments, self._centroids, self._plot]
        self._panel = self._panels[0]
        self._bars = {name: Bar(id=name) for name in ("heading", "caption", "notes", "status")}
        self._keys = KeyBar(commands.footer(session, on_plot=False))
        self._enlarged = False
        self._tables: tuple[CentroidsTable, AssignmentsTable] | None = None
        self._listed_for: tuple[object, ...] = ()

    def compose(self) -> ComposeResult:
        yield self._bars["heading"]
        yield Horizontal(self._plot, self._side, id="panels")
        yield from (self._bars[name] for name in ("notes", "caption", "status"))
        yield self._keys

    @property
    def chosen_cluster(self) -> int | None:
        """The one under the cursor, while the Centroids panel is the current one."""
        if self._panel is not self._centroids or not self._tables:
            return None
        clusters = self._tables[0].clusters
        return int(clusters[self._centroids.window.row]) if len(clusters) else None

    @property
    def chosen_column(self) -> Column | None:
        """The table's column under the cursor, if the cursor is on one."""
        run = self._session.run
        if run is None or self._tables is None:
            return None
        if self._panel is not self._centroids:
            return self._session.explorer.column_at(self._assignments.window.column)
        column = self._tables[0].column_at(self._centroids.window.column)
        return run.features.table.find(column.name) if column else None

    def next_panel(self, by: int) -> None:
        self._panel = self._panels[(self._panels.index(self._panel) + by) % len(self._panels)]
        self._lay_out()
        self.screen.set_focus(self._panel)
        self._host.changed()

    def enlarge(self) -> None:
        self._enlarged = not self._enlarged
        self._host.changed()

    def sort(self) -> None:
        if self._panel is self._centroids:
            self._session.explorer.sort_centroids(self._centroids.window.column)
        elif self._session.run:
            self._session.explorer.sort(self._assignments.window.column)

    def show(self) -> None:
        session, run = self._session, self._session.run
        if run:
            self._show_tables(run)
            size = self._plot.content_size
            self._painter.request(session.scene(run, self._look(), size, self.chosen_cluster))
        self._show_bars(run)
        self._lay_out()

    def _show_tables(self, run: Run) -> None:
        session, look = self._session, self._look()
        explorer, data = session.explorer, self._assignments.window.data
        shown = (run, session.step, run.result, run.outliers)
        basis = (*shown, explorer.listing, explorer.centroid_sort, look)
        if basis != self._listed_for or self._tables is None:
            self._listed_for = basis
            self._tables = CentroidsTable(session, run, look), AssignmentsTable(session, run, look)
            self._centroids.show(self._tables[0].data())
            data = self._tables[1].data()
        self._assignments.show(data, explorer.position)
        set_titles(self._assignments, self._tables[1].title(explorer.position))

    def _show_bars(self, run: Run | None) -> None:
        width, bars = self.size.width, self._bars
        heading = narration.heading(self._session, width - len(BRAND) - 1)
        bars["heading"].show((BRAND, "bold reverse $text-primary"), f" {heading}")
        state, figures = narration.status(self._session, width - 2)
        bars["status"].show((state, "bold $text-primary"), figures)
        bars["caption"].show(*with_keys(captions.caption(self._session)))
        lesson = captions.lesson(self._session)
        notes = visible(captions.notes(run)) if run and not lesson else ""
        bars["notes"].display = bool(notes or lesson)
        if notes:
            notes = narration.shortened(notes, width - 2 - len(DETAILS.replace("`", "")))
            bars["notes"].show(notes, *with_keys(DETAILS))
        else:
            bars["notes"].show(*with_keys(lesson))
        self._keys.show(commands.footer(self._session, on_plot=self._panel is self._plot))

    def _show_picture(self, picture: Picture) -> None:
        self._plot.show(picture.lines)
        set_titles(self._plot, picture.title, picture.subtitle)

    def _lay_out(self) -> None:
        """One panel at a time when enlarged, or in a small terminal."""
        width, height = self.app.size
        alone = self._enlarged or width < ROOM_FOR_ALL[0] or height < ROOM_FOR_ALL[1]
        self.set_class(alone, "alone")
        for panel in self._panels:
            panel.display = not alone or panel is self._panel
        self._side.display = not alone or self._panel is not self._plot
        run = self._session.run
        self.set_class(bool(run and run.needs_wide_tables), "wide-tables")
        picking = self._session.steering.picking
        k = picking.k if picking else (run.k or 2) if run else 8
        rows = min(k, max(8, (height - 10) // 2))
        self._centroids.styles.height = "1fr" if alone else rows + GRID_FRAME

    def on_resize(self) -> None:
        self._host.changed()

    def on_drawing_resized(self) -> None:
        self._host.changed()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget in self._panels and event.widget.has_focus:
            self._panel = event.widget
            self._host.changed()

    def on_grid_moved(self) -> None:
        self._host.changed()

    def on_grid_heading_clicked(self) -> None:
        self.sort()

    def on_plot_panel_clicked(self, event: PlotPanel.Clicked) -> None:
        picture = self._painter.picture
        if picture and (point := picture.point_near(*event.offset)) is not None:
            self._session.click(point)

    def on_plot_panel_scrolled(self, event: PlotPanel.Scrolled) -> None:
        if picture := self._painter.picture:
            camera = self._session.camera
            # The picture may be some turns of the wheel behind.
            ahead = camera.view.viewport.level - picture.scene.view.viewport.level
            camera.move(picture.zoomed_at(*event.offset, ahead + event.levels))
