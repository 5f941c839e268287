"""The view for choosing K. It fills in as the sweep goes."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from wine_tui import summary
from wine_tui.analysis.sweep import KRange, Sweep, sweep
from wine_tui.engine.workers import Workers
from wine_tui.errors import DataError
from wine_tui.ui.look import Look
from wine_tui.ui.plot.curve import curve
from wine_tui.ui.screens.base import Closable
from wine_tui.ui.sheets.scores import scores_sheet
from wine_tui.ui.state.jobs import Job, Lane
from wine_tui.ui.state.run import Run
from wine_tui.ui.widgets.bars import Bar, KeyBar
from wine_tui.ui.widgets.grid import Grid
from wine_tui.ui.widgets.picture import Drawing


class ChooseK(Closable[int]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "adopt")]

    def __init__(self, run: Run, k_range: KRange, look: Look) -> None:
        super().__init__()
        self._run, self._range, self._look = run, k_range, look
        self._newest: Sweep | None = run.outcome.sweep if run.outcome else None
        self._sweep: Sweep | None = None
        self._picked: int | None = None
        """The K that the user has moved to. Until then the cursor follows the best."""
        self._elbow = Drawing("elbow", "Elbow · inertia: look for the bend")
        self._silhouette = Drawing("silhouette", "Silhouette · higher is better")
        self._grid = Grid("scores", by_row=True)
        self._verdict = Static("Choosing K…", id="verdict", markup=False)

    def compose(self) -> ComposeResult:
        yield Bar("Choose K", classes="title")
        yield Horizontal(Vertical(self._elbow, self._silhouette), self._grid)
        yield self._verdict
        yield KeyBar([("↑↓", "Move"), ("Enter", "Use this K"), ("Esc", "Close"), ("q", "Quit")])

    def on_mount(self) -> None:
        self.run_worker(self._fill())

    async def _fill(self) -> None:
        def work(job: Job[None]) -> None:
            settings = self._run.settings
            with Workers(settings.threads, job.cancelled) as workers:
                for state in sweep(self._run.features.points, self._range, settings.seed, workers):
                    self._newest = state

        try:
            if self._newest is None:
                await Lane().start(work).result(self._show)
        except DataError as error:
            self._verdict.update(str(error))
        self._show()

    def action_adopt(self) -> None:
        if self._sweep:
            self.answer(self._sweep.scores[self._grid.window.row].k)

    def on_grid_moved(self) -> None:
        if self._sweep:
            self._picked = self._sweep.scores[self._grid.window.row].k
            self._draw()

    def on_drawing_resized(self) -> None:
        self._draw()

    def _show(self) -> None:
        if (state := self._newest) is not None and state is not self._sweep:
            self._sweep = state
            ks = [score.k for score in state.scores]
            self._grid.show(scores_sheet(state), ks.index(self._picked or state.best.k))
            done = state.clear is not None
            self._verdict.update(summary.verdict(state) if done else f"{summary.activity(state)}…")
            self._draw()

    def _draw(self) -> None:
        if state := self._sweep:
            chosen = self._picked or state.best.k
            inertias = {each.k: each.inertia for each in state.scores}
            merits = {
                each.k: each.silhouette for each in state.scores if each.silhouette is not None
            }
            for colour, (panel, values) in enumerate(
                ((self._elbow, inertias), (self._silhouette, merits))
            ):
                panel.show(
                    curve(values, state.top, chosen, colour, self._look, *panel.content_size)
                )
