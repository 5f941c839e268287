"""The view that describes the clusters, a page at a time.

Where the terminal has room to spare, the plot stands beside the page and follows its cursor.
"""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from wine_tui.ui.screens.base import FullScreen
from wine_tui.ui.screens.prompt import AskName
from wine_tui.ui.screens.row import RowDetails
from wine_tui.ui.tables.describe_pages import DescribePages, Page
from wine_tui.ui.widgets.bars import Bar, KeyBar
from wine_tui.ui.widgets.grid import Grid
from wine_tui.ui.widgets.pager import Pager
from wine_tui.ui.widgets.picture import Drawing

PAGE_KEYS = {
    Page.CLUSTERS: [("↑↓", "Cluster"), ("space", "More"), ("Enter", "Name")],
    Page.UNUSUAL: [("↑↓", "Row"), ("Enter", "Whole row")],
}
LEAST_DETAILS = 18
"""The lines that the bars, the borders and the details keep, however many clusters there are."""
DETAILS_WIDTH = 80
LEAST_PLOT = 40


class Describe(FullScreen[None]):
    """The view that describes the clusters.

    The first page has the clusters above the details of one. The others have one table.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab,d", "next_page(1)"),
        Binding("shift+tab", "next_page(-1)"),
        Binding("space", "more"),
        Binding("enter", "choose"),
    ]

    def __init__(self, pages: DescribePages, rename: Callable[[tuple[str, ...]], None]) -> None:
        super().__init__()
        self._pages, self._renamed = pages, rename
        self._page = Page.CLUSTERS
        self._rows = dict.fromkeys(Page, 0)
        """Where the cursor is on each page."""
        self._tabs, self._note, self._keys = Bar(classes="title"), Bar(classes="note"), KeyBar([])
        self._overview = Grid("overview", by_row=True, moved=self._choose_cluster)
        self._table = Grid("described", by_row=True, moved=self._choose_row)
        self._details, self._plot = Pager("details"), Drawing("beside", "Projection")

    def compose(self) -> ComposeResult:
        """All panels of all pages. `_lay_out` hides those that the page does not have."""
        yield from (self._tabs, self._overview)
        yield Horizontal(self._details, self._table, self._plot)
        yield from (self._note, self._keys)

    def on_mount(self) -> None:
        """Begins working out the facts."""
        self._show()
        self.run_worker(self._describe)  # type: ignore[arg-type]

    def on_resize(self) -> None:
        """Shares out the new size."""
        self._lay_out()

    def on_drawing_resized(self) -> None:
        """Draws the plot at its new size."""
        self._follow_cursor()

    def action_next_page(self, by: int) -> None:
        """Goes round the pages that have something to show."""
        pages = self._pages.offered
        self._page = pages[(pages.index(self._page) + by) % len(pages)]
        self._table.window.column = 0
        self._show()

    def action_more(self) -> None:
        """Shows the next page of the details."""
        self._details.turn_page()

    def action_choose(self) -> None:
        """Names the cluster under the cursor, or opens the row under it."""
        place, pages = self._rows[self._page], self._pages
        if self._page is Page.CLUSTERS:
            dialog = AskName(place, pages.result.settings.name_of(place))
            self.app.push_screen(dialog, partial(self._rename, place))
        elif self._page is Page.UNUSUAL and (point := pages.unusual_point(place)) is not None:
            self.app.push_screen(RowDetails(pages.result, point, pages.look))

    @property
    def _grid(self) -> Grid:
        return self._overview if self._page is Page.CLUSTERS else self._table

    async def _describe(self) -> None:
        for step in self._pages.steps:
            if not await self.attempt(step):
                return
            self._show()

    def _rename(self, cluster: int, name: str | None) -> None:
        if name is not None:
            self._pages.rename(cluster, name)
            self._renamed(self._pages.result.settings.names)
            self._show()

    def _choose_cluster(self, row: int) -> None:
        self._rows[Page.CLUSTERS] = row
        self._follow_cursor()

    def _choose_row(self, row: int) -> None:
        self._rows[self._page] = row
        self._follow_cursor()

    def _show(self) -> None:
        offered = self._pages.offered
        if self._page not in offered:  # it has turned out to be empty
            self._page = Page.CLUSTERS
        tabs = ((f" {page} ", "reverse" if page is self._page else "not bold") for page in offered)
        self._tabs.show("Describe  ", *tabs)
        keys = [("Tab", "Next page")] if offered[1:] else []
        keys += PAGE_KEYS.get(self._page, [("↑↓←→", "Move")])
        self._keys.show([*keys, ("Esc", "Close"), ("q", "Quit")])
        data, note = self._pages.page(self._page)
        self._note.show(note)
        if self._page is not Page.CLUSTERS:
            self._table.show(data, self._rows[self._page])
        self._overview.show(self._pages.page(Page.CLUSTERS)[0], self._rows[Page.CLUSTERS])
        self._lay_out()
        self.set_focus(self._grid)
        self._follow_cursor()

    def _follow_cursor(self) -> None:
        row = self._rows[self._page]
        if self._page is Page.CLUSTERS:
            self._details.show(*self._pages.details(row))
        if self._plot.display:
            self._plot.draw(partial(self._pages.plot, self._page, row))

    def _lay_out(self) -> None:
        (width, height), is_first = self.app.size, self._page is Page.CLUSTERS
        self._details.display = self._overview.can_focus = is_first
        self._table.display = not is_first
        rows = min(self._pages.result.k, max(min(height - LEAST_DETAILS, height // 3), 2))
        self._overview.styles.height = rows + 3
        # Where there is room, it stays to say what the clusters' numbers stand for.
        self._overview.display = is_first or rows + self._table.window.data.rows + 9 <= height
        needed = DETAILS_WIDTH if is_first else self._table.window.data.width + 2
        self._plot.display = width - needed >= LEAST_PLOT and width >= DETAILS_WIDTH + LEAST_PLOT
        page_width = max(needed, width // 2) if self._plot.display else "1fr"
        self._details.styles.width = self._table.styles.width = page_width
