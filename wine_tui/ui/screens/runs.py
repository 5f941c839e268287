"""The view of the runs so far.

It is a box as large as the list, since most lists are short.
"""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from wine_tui.ui.screens.base import Closable
from wine_tui.ui.state.runs.history import History, PastRun
from wine_tui.ui.tables.runs import runs_table
from wine_tui.ui.widgets.bars import Bar, KeyBar
from wine_tui.ui.widgets.grid import Grid

RUNS_NOTE = "Lower inertia is better, but only at the same K and options. ▶ is on screen."


class RunsScreen(Closable[PastRun]):
    """The list of past runs. Its answer is the run to return to."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "return"), Binding("R", "close")]

    def __init__(self, history: History, shown: int | None) -> None:
        """The cursor begins on the best run with the K that is on screen."""
        super().__init__()
        self._runs, self._table = list(history.runs), runs_table(history, shown)
        self._first = self._runs.index(
            history.best_like(self._runs[-1 if shown is None else shown])
        )
        self._grid = Grid("runs", by_row=True)

    def compose(self) -> ComposeResult:
        """The box."""
        with Vertical(id="box") as box:
            box.border_title = "Runs on this data"
            yield self._grid
            yield Bar(RUNS_NOTE, classes="note")
            yield KeyBar(
                [("↑↓", "Move"), ("Enter", "Return to it"), ("Esc", "Close"), ("q", "Quit")]
            )

    def on_mount(self) -> None:
        """Fits the box to the runs."""
        self.query_one("#box").styles.width = max(self._table.width, len(RUNS_NOTE)) + 4
        self._grid.styles.height = max(min(self._table.rows + 2, self.app.size.height - 4), 3)
        self._grid.show(self._table, self._first)

    def action_return(self) -> None:
        """Closes with the run under the cursor."""
        self.answer(self._runs[self._grid.window.row])
