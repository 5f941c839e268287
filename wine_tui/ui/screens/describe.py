"""The view that describes the clusters."""

from textual.app import ComposeResult

from wine_tui.model.result import Result
from wine_tui.ui.look import Look
from wine_tui.ui.screens.base import Closable
from wine_tui.ui.state.jobs import JobQueue
from wine_tui.ui.tables.description import clusters_table
from wine_tui.ui.widgets.bars import Bar, KeyBar
from wine_tui.ui.widgets.grid import Grid


class Describe(Closable[tuple[str, ...]]):
    """Answers with all the clusters' names, if the user has changed any."""

    def __init__(self, result: Result, look: Look) -> None:
        super().__init__()
        self._result, self._look = result, look
        self._grid = Grid("described", by_row=True)

    def compose(self) -> ComposeResult:
        yield Bar("Describe", classes="title")
        yield self._grid
        yield KeyBar([("↑↓←→", "Move"), ("Esc", "Close"), ("q", "Quit")])

    def on_mount(self) -> None:
        self.run_worker(self._describe())

    async def _describe(self) -> None:
        job = JobQueue().start(lambda _: clusters_table(self._result, self._look))
        self._grid.show(await job.result(), 0)
