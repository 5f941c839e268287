"""The view of one whole row.

The tables cut long cells and hide most columns. Here nothing is cut.
"""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from wine_tui.model.result import Result
from wine_tui.ui.look import Look
from wine_tui.ui.screens.base import FullScreen
from wine_tui.ui.tables.row import WholeRow
from wine_tui.ui.widgets.bars import Bar, KeyBar
from wine_tui.ui.widgets.grid import Grid
from wine_tui.ui.widgets.pager import Pager


class RowDetails(FullScreen[None]):
    """A row's values, beside its distance to every centroid."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "close")]

    def __init__(self, result: Result, point: int, look: Look) -> None:
        """`point` is the row's place in `result.features.points`."""
        super().__init__()
        self._row = WholeRow(result, point, look)
        self._values = Pager("values", can_focus=True)
        self._distances = Grid("distances", "Centroids", by_row=True)
        self._note = Bar(classes="note")

    def compose(self) -> ComposeResult:
        """The two panels, and a note for a row that is unusual."""
        yield Bar(self._row.title, classes="title", markup=False)
        yield Horizontal(self._values, self._distances)
        yield self._note
        yield KeyBar([("↑↓", "Scroll"), ("Tab", "Other panel"), ("Esc", "Close"), ("q", "Quit")])

    def on_mount(self) -> None:
        """Begins reading the row."""
        self.run_worker(self._read)  # type: ignore[arg-type]

    async def _read(self) -> None:
        if await self.attempt(self._row.read):
            self._values.show("Values", self._row.lines)
            self._distances.show(self._row.distances)
        if await self.attempt(self._row.judge):
            self._note.show(self._row.note)
