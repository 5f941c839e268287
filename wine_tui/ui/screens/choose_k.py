"""The view for choosing K. It fills in as the sweep goes."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from wine_tui.ui.look import Look
from wine_tui.ui.plot.curve import curve
from wine_tui.ui.screens.base import Closable
from wine_tui.ui.state.dialogs.sweeper import Sweeper
from wine_tui.ui.tables.scores import scores_table
from wine_tui.ui.widgets.bars import Bar, KeyBar
from wine_tui.ui.widgets.grid import Grid
from wine_tui.ui.widgets.picture import Drawing

NOTE = "Stable is 1 if other rows give the same clusters. Score weighs both."


class ChooseK(Closable[int]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "adopt")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (18, "-tall")]  # noqa: RUF012

    def __init__(self, sweeper: Sweeper, look: Look) -> None:
        super().__init__()
        self._sweeper, self._look = sweeper, look
        self._elbow = Drawing("elbow", "Elbow · look for the bend")
        self._silhouette = Drawing("silhouette", "Silhouette · higher is better")
        self._grid = Grid("scores", by_row=True, moved=sweeper.pick)
        self._verdict = Static(sweeper.verdict, id="verdict", markup=False)

    def compose(self) -> ComposeResult:
        yield Bar("Choose K", classes="title")
        yield Horizontal(Vertical(self._elbow, self._silhouette), self._grid)
        yield self._verdict
        yield Bar(NOTE, classes="note")
        yield KeyBar([("↑↓", "Move"), ("Enter", "Use this K"), ("Esc", "Close"), ("q", "Quit")])

    def on_mount(self) -> None:
        self.run_worker(self._sweeper.fill(self._show))

    def action_adopt(self) -> None:
        if (k := self._sweeper.k) is not None:
            self.answer(k)

    def on_grid_moved(self) -> None:
        self._draw()

    def on_drawing_resized(self) -> None:
        self._draw()

    def _show(self) -> None:
        self._verdict.update(self._sweeper.verdict)
        if sweep := self._sweeper.sweep:
            self._grid.show(scores_table(sweep), self._sweeper.place)
            self._draw()

    def _draw(self) -> None:
        if (sweep := self._sweeper.sweep) and (k := self._sweeper.k):
            inertias = {score.k: score.inertia for score in sweep.scores}
            silhouettes = {s.k: s.silhouette for s in sweep.scores if s.silhouette is not None}
            curves = ((self._elbow, inertias), (self._silhouette, silhouettes))
            for colour, (panel, values) in enumerate(curves):
                size = panel.content_size
                panel.show(curve(values, sweep.top, k, colour=colour, look=self._look, size=size))
