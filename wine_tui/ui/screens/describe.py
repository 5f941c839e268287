"""The view that describes the clusters, on four pages."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from wine_tui.model.result import Result
from wine_tui.ui.look import Look
from wine_tui.ui.screens.base import FullScreen
from wine_tui.ui.screens.prompt import AskName
from wine_tui.ui.screens.row import RowDetails
from wine_tui.ui.tables.describe_pages import DescribePages, Page
from wine_tui.ui.widgets.bars import Bar, KeyBar
from wine_tui.ui.widgets.grid import Grid
from wine_tui.ui.widgets.pager import Pager

PAGE_KEYS = {
    Page.CLUSTERS: [("↑↓", "Cluster"), ("space", "More"), ("Enter", "Name")],
    Page.UNUSUAL: [("↑↓", "Row"), ("Enter", "Whole row")],
}
LEAST_DETAILS = 18
"""The lines that the bars, the borders and the details keep, however many clusters there are."""


class Describe(FullScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab,d", "next_page(1)"),
        Binding("shift+tab", "next_page(-1)"),
        Binding("space", "more"),
        Binding("enter", "choose"),
    ]

    def __init__(
        self, result: Result, look: Look, rename: Callable[[tuple[str, ...]], None]
    ) -> None:
        super().__init__()
        self._look, self._renamed = look, rename
        self._description = DescribePages(result, look)
        self._page = Page.CLUSTERS
        self._rows = dict.fromkeys(Page, 0)
        """Where the cursor is on each page."""
        self._tabs, self._note, self._keys = Bar(classes="title"), Bar(classes="note"), KeyBar([])
        self._grid = Grid("described", by_row=True, moved=self._cursor_moved)
        self._details = Pager("details")

    def compose(self) -> ComposeResult:
        yield from (self._tabs, self._grid, self._details, self._note, self._keys)

    def on_mount(self) -> None:
        self._show()
        self.run_worker(self._describe)  # type: ignore[arg-type]

    def on_resize(self) -> None:
        self._share_out_lines()

    def action_next_page(self, by: int) -> None:
        pages = list(Page)
        self._page = pages[(pages.index(self._page) + by) % len(pages)]
        self._grid.window.column = 0
        self._show()

    def action_more(self) -> None:
        self._details.turn_page()

    def action_choose(self) -> None:
        place, description = self._rows[self._page], self._description
        if self._page is Page.CLUSTERS:
            dialog = AskName(place, description.result.settings.name_of(place))
            self.app.push_screen(dialog, partial(self._rename, place))
        elif self._page is Page.UNUSUAL and (point := description.unusual_point(place)) is not None:
            self.app.push_screen(RowDetails(description.result, point, self._look))

    async def _describe(self) -> None:
        for step in self._description.steps:
            if not await self.attempt(step):
                return
            self._show()

    def _rename(self, cluster: int, name: str | None) -> None:
        if name is not None:
            self._description.rename(cluster, name)
            self._renamed(self._description.result.settings.names)
            self._show()

    def _cursor_moved(self, row: int) -> None:
        self._rows[self._page] = row
        self._show_details()

    def _show(self) -> None:
        tabs = ((f" {page} ", "reverse" if page is self._page else "not bold") for page in Page)
        self._tabs.show("Describe  ", *tabs)
        keys = PAGE_KEYS.get(self._page, [("↑↓←→", "Move")])
        self._keys.show([("Tab", "Next page"), *keys, ("Esc", "Close"), ("q", "Quit")])
        data, note = self._description.page(self._page)
        self._share_out_lines()
        self._note.show(note)
        self._grid.show(data, self._rows[self._page])
        self._show_details()

    def _show_details(self) -> None:
        if self._page is Page.CLUSTERS:
            self._details.show(*self._description.details(self._rows[Page.CLUSTERS]))

    def _share_out_lines(self) -> None:
        height = self.app.size.height
        rows = min(self._description.result.k, max(min(height - LEAST_DETAILS, height // 3), 2))
        self._details.display = self._page is Page.CLUSTERS
        self._grid.styles.height = rows + 3 if self._page is Page.CLUSTERS else "1fr"
