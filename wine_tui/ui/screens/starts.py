"""The view that compares the starts. It fills in as the trials end."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from wine_tui.engine import Start
from wine_tui.ui.look import Look
from wine_tui.ui.plot.descents import draw_descents
from wine_tui.ui.screens.base import FullScreen
from wine_tui.ui.state.dialogs.start_trials import STARTS, StartTrials
from wine_tui.ui.state.runs.history import PastRun
from wine_tui.ui.tables import starts
from wine_tui.ui.widgets.bars import Bar, KeyBar
from wine_tui.ui.widgets.grid import Grid
from wine_tui.ui.widgets.picture import Drawing


class StartsScreen(FullScreen[tuple[PastRun, PastRun]]):
    """The view that compares the starts. Its answer is a stuck run to replay, and the best run."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "replay"),
        Binding("space", "stop_or_go"),
        Binding("S", "close"),
    ]

    def __init__(self, trials: StartTrials, look: Look) -> None:
        super().__init__()
        self._trials, self._look = trials, look
        self._title, self._how, self._meaning = Bar(classes="title"), Bar(), Bar(classes="note")
        self._drawing = Drawing(
            "descents", "Inertia of each run as it falls, and how many end there"
        )
        self._drawing.border_subtitle = "→ iterations"
        self._grid, self._keys = Grid("starts", by_row=True), KeyBar([])

    def compose(self) -> ComposeResult:
        """The drawing above the table."""
        yield from (self._title, self._drawing, self._grid, self._how, self._meaning, self._keys)

    def on_mount(self) -> None:
        """Begins the trials."""
        self._go()

    def on_grid_moved(self) -> None:
        """Follows the cursor to another start."""
        self._show()

    def on_drawing_resized(self) -> None:
        """Draws again at the new size."""
        self._show()

    def action_stop_or_go(self) -> None:
        """Stops the trials and keeps what they have shown, or goes on with them."""
        self._trials.stopped = not self._trials.stopped
        self._go()

    def action_replay(self) -> None:
        """Closes with the worst run of the start under the cursor, if that is stuck."""
        standings = self._trials.standings
        if stuck := standings.stuck(self._start):
            self.answer((stuck[0].run, standings.best))
        else:
            self.tell(f"No run from the {self._start} start has got stuck.")

    @property
    def _start(self) -> Start:
        return STARTS[self._grid.window.row]

    def _go(self) -> None:
        self._show()
        self.spawn("trials", lambda: self._trials.fill(self._show))

    def _show(self) -> None:
        trials, standings, start = self._trials, self._trials.standings, self._start
        self._title.show(starts.starts_title(trials))
        self._grid.show(starts.starts_table(standings, self._look))
        self._how.show(starts.HOW[start])
        self._meaning.show(starts.meaning(standings))
        stop = [] if trials.is_complete else [("space", "Go on" if trials.stopped else "Stop")]
        keys = [("↑↓", "Start"), ("Enter", "Replay a stuck run"), *stop]
        self._keys.show([*keys, ("Esc", "Close"), ("q", "Quit")])
        self._drawing.draw(
            lambda size: draw_descents(
                starts.descents(standings, start), trials.seeds, self._look, size
            )
        )
