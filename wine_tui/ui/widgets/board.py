"""The main screen's layout: it shows the session, and passes on what the user points at.

Any change redraws all of it from the session, and each widget sends only what differs. So no key
has to know which parts it affects.
"""

from collections.abc import Callable
from dataclasses import replace

from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.widget import Widget

from wine_tui.table.columns import Column
from wine_tui.ui import commands
from wine_tui.ui.look import Look
from wine_tui.ui.plot.scatter import Picture
from wine_tui.ui.state.arrangement import PanelOrder, arrange
from wine_tui.ui.state.browsing.listing import ListedColumn, OwnColumn
from wine_tui.ui.state.browsing.painter import Painter
from wine_tui.ui.state.jobs import Host
from wine_tui.ui.state.runs.run import Run
from wine_tui.ui.state.session import Session
from wine_tui.ui.state.wording import captions
from wine_tui.ui.state.wording.heading import heading
from wine_tui.ui.state.wording.status import status
from wine_tui.ui.tables.assignments import AssignmentsTable
from wine_tui.ui.tables.centroids import CentroidsTable
from wine_tui.ui.widgets.bars import Bar, KeyBar, set_titles, with_keys, with_tip
from wine_tui.ui.widgets.grid import Grid
from wine_tui.ui.widgets.picture import PlotPanel
from wine_tui.wording import visible

BRAND = " wine-tui "
DETAILS = "`c` Details"


class Board(Container):
    """The three panels and the bars around them."""

    def __init__(self, host: Host, session: Session, look: Callable[[], Look]) -> None:
        super().__init__()
        self._host, self._session, self._look = host, session, look
        self._painter = Painter(host, self._show_picture)
        self._plot = PlotPanel("projection", "Projection")
        self._centroids = Grid("centroids", "Centroids")
        self._assignments = Grid("assignments", "Assignments", moved=session.explorer.move_to)
        self._panels: list[Widget] = [self._assignments, self._centroids, self._plot]
        self._panel = self._panels[0]
        self._bars = {name: Bar(id=name) for name in ("heading", "caption", "notes", "status")}
        self._keys = KeyBar(commands.footer(session, on_plot=False))
        self._enlarged = False
        self._tables: tuple[CentroidsTable, AssignmentsTable] | None = None
        self._listed_for: tuple[object, ...] = ()

    def compose(self) -> ComposeResult:
        """The heading, the panels, and the lines under them."""
        yield self._bars["heading"]
        yield Container(self._centroids, self._plot, self._assignments, id="panels")
        yield from (self._bars[name] for name in ("notes", "caption", "status"))
        yield self._keys

    @property
    def chosen_cluster(self) -> int | None:
        """The cluster under the cursor, while the Centroids panel is the current one."""
        if self._panel is not self._centroids or not self._tables:
            return None
        clusters = self._tables[0].clusters
        return int(clusters[self._centroids.window.row]) if len(clusters) else None

    @property
    def chosen_column(self) -> Column | None:
        """The table's column under the cursor, if the cursor is on one."""
        run, column = self._session.run, self._listed_column
        if run is None or column is None:
            return None
        if isinstance(column, OwnColumn):
            return run.features.label if column is OwnColumn.LABEL else None
        return run.features.table.find(column.name)

    @property
    def _listed_column(self) -> ListedColumn | None:
        if self._tables is None:
            return None
        if self._panel is self._centroids:
            return self._tables[0].columns[self._centroids.window.column]
        return self._tables[1].columns[self._assignments.window.column]

    def next_panel(self, by: int) -> None:
        """Makes the next panel the current one, or the one before."""
        self._panel = self._panels[(self._panels.index(self._panel) + by) % len(self._panels)]
        self._lay_out()
        self.screen.set_focus(self._panel)
        self._host.changed()

    def enlarge(self) -> None:
        """Shows the current panel alone, or all again."""
        self._enlarged = not self._enlarged
        self._host.changed()

    def sort(self) -> None:
        """Sorts the current table by the column under its cursor."""
        if column := self._listed_column:
            explorer = self._session.explorer
            (explorer.sort_centroids if self._panel is self._centroids else explorer.sort)(column)

    def show(self) -> None:
        """Brings everything up to date with the session."""
        session, run = self._session, self._session.run
        if run:
            self._show_tables(run)
            size = self._plot.content_size
            self._painter.request(session.scene(run, self._look(), size, self.chosen_cluster))
        self._show_bars(run)
        self._lay_out()

    def _show_tables(self, run: Run) -> None:
        session = self._session
        look = replace(self._look(), plain_badges=session.camera.view.colour_by is not None)
        explorer, data = session.explorer, self._assignments.window.data
        shown = (run, session.step, run.result, run.described, run.outliers)
        basis = (*shown, explorer.listing, explorer.centroid_sort, look)
        if basis != self._listed_for or self._tables is None:
            self._listed_for = basis
            self._tables = CentroidsTable(session, run, look), AssignmentsTable(session, run, look)
            self._centroids.show(self._tables[0].data())
            data = self._tables[1].data()
        self._assignments.show(data, explorer.position)
        set_titles(self._assignments, self._tables[1].title(explorer.position))

    def _show_bars(self, run: Run | None) -> None:
        session, width, bars = self._session, self.size.width - 2, self._bars
        title = heading(session, width + 1 - len(BRAND))
        bars["heading"].show((BRAND, "bold reverse $text-primary"), f" {title}")
        state, detail, tip = status(session, width)
        rest = with_tip(detail, tip, width - len(state), after=bool(state))
        bars["status"].show((state, "bold $text-primary"), *rest)
        bars["caption"].show(*with_keys(captions.caption(session)))
        style = captions.caption_style(session)
        for name in ("verdict", "warning"):
            bars["caption"].set_class(name == style, name)
        lesson = captions.lesson(session)
        notes = visible(captions.notes(run)) if run and not lesson else ""
        bars["notes"].display = bool(notes or lesson)
        bars["notes"].show(*(with_tip(notes, DETAILS, width) if notes else with_keys(lesson)))
        self._keys.show(commands.footer(self._session, on_plot=self._panel is self._plot))

    def _show_picture(self, picture: Picture) -> None:
        self._plot.show(picture.lines)
        set_titles(self._plot, picture.title, picture.subtitle)

    def _lay_out(self) -> None:
        arrangement = arrange(self._session, self.app.size, enlarged=self._enlarged)
        alone = arrangement.order is PanelOrder.ALONE
        if not self.has_class(arrangement.order):
            self.set_classes(arrangement.order)
        for panel in self._panels:
            panel.display = not alone or panel is self._panel
        self._centroids.styles.height = "1fr" if alone else arrangement.centroid_lines

    def on_resize(self) -> None:
        """Arranges the panels for the new size."""
        self._host.changed()

    def on_drawing_resized(self) -> None:
        """Draws the plot at its new size."""
        self._host.changed()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        """Makes a panel that was clicked the current one."""
        if event.widget in self._panels and event.widget.has_focus:
            self._panel = event.widget
            self._host.changed()

    def on_grid_moved(self) -> None:
        """Lets the plot follow the cursor."""
        self._host.changed()

    def on_grid_heading_clicked(self) -> None:
        """Sorts by that column."""
        self.sort()

    def on_plot_panel_clicked(self, event: PlotPanel.Clicked) -> None:
        """Selects the nearest row."""
        picture = self._painter.picture
        if picture and (point := picture.point_near(*event.offset)) is not None:
            self._session.click(point)

    def on_plot_panel_scrolled(self, event: PlotPanel.Scrolled) -> None:
        """Zooms on the spot under the pointer."""
        if picture := self._painter.picture:
            camera = self._session.camera
            # The picture may be some turns of the wheel behind.
            ahead = camera.view.viewport.level - picture.scene.view.viewport.level
            camera.move(picture.zoomed_at(*event.offset, ahead + event.levels))
