"""The view that describes the clusters, on three pages."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from wine_tui.model.result import Result
from wine_tui.ui.look import Look
from wine_tui.ui.screens.base import Closable
from wine_tui.ui.state.jobs import JobQueue
from wine_tui.ui.tables.description import Description
from wine_tui.ui.widgets.bars import Bar, KeyBar
from wine_tui.ui.widgets.grid import Grid

PAGES = ("Clusters", "Heat map", "Labels")
CLUSTERS_NOTE = "Silh. is the silhouette: near 1 stands well apart, near 0 overlaps with Near."
HEAT_NOTE = "Standard deviations above (▲) or below (▼) the mean of all rows."
FRAME_LINES = 8
"""Of the bars, the borders and the table's headings."""


class Describe(Closable[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab,d", "next_page(1)"),
        Binding("shift+tab", "next_page(-1)"),
    ]

    def __init__(self, result: Result, look: Look) -> None:
        super().__init__()
        self._result, self._look = result, look
        self._description: Description | None = None
        self._page = 0
        self._tabs, self._note = Bar(classes="title"), Bar("Describing…", classes="note")
        self._grid = Grid("described", by_row=True)
        self._details = Static(id="details")

    def compose(self) -> ComposeResult:
        yield self._tabs
        yield self._grid
        yield self._details
        yield self._note
        yield KeyBar([("Tab", "Next page"), ("↑↓←→", "Move"), ("Esc", "Close"), ("q", "Quit")])

    def on_mount(self) -> None:
        self.action_next_page(0)
        self.run_worker(self._describe())

    async def _describe(self) -> None:
        job = JobQueue().start(lambda job: Description(self._result, self._look, job.progress))
        self._description = await job.result()
        self.action_next_page(0)

    def action_next_page(self, by: int) -> None:
        self._page = (self._page + by) % len(PAGES)
        tabs = (
            (f" {name} ", "reverse" if at == self._page else "not bold")
            for at, name in enumerate(PAGES)
        )
        self._tabs.show("Describe  ", *tabs)
        self._details.display = self._page == 0
        if (description := self._description) is None:
            return
        if self._page == 0:
            note, data = CLUSTERS_NOTE, description.clusters()
        else:
            note, data = (
                (HEAT_NOTE, description.heat_map()) if self._page == 1 else description.labels()
            )
        self._note.show(note)
        self._grid.show(data, 0)
        self._show_details()

    def on_grid_moved(self) -> None:
        self._show_details()

    def on_resize(self) -> None:
        self._show_details()

    def _show_details(self) -> None:
        room = self.size.height - FRAME_LINES
        rows = max(min(self._result.k, room // 2), 1)
        self._grid.styles.height = rows + 3 if self._page == 0 else "1fr"
        if self._description and self._page == 0:
            title, body = self._description.details(self._grid.window.row, room - rows)
            self._details.border_title = title
            self._details.update(body)
