"""The view for choosing K. No rule can know K, so it shows what each one gives."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal

from wine_tui.ui.look import Look
from wine_tui.ui.plot.curve import curve
from wine_tui.ui.screens.base import FullScreen
from wine_tui.ui.state.dialogs.sweeper import Sweeper
from wine_tui.ui.tables.scores import scores_note, scores_table
from wine_tui.ui.tables.tree import TreeLines
from wine_tui.ui.widgets.bars import Bar, KeyBar
from wine_tui.ui.widgets.grid import Grid
from wine_tui.ui.widgets.pager import Pager
from wine_tui.ui.widgets.picture import Drawing

CHOOSE_K_KEYS = [("↑↓", "Other K"), ("Enter", "Use this K"), ("space", "More clusters")]


class ChooseK(FullScreen[int]):
    """The view for choosing K. Its answer is the K to use. It fills in as the sweep goes."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "adopt"), Binding("space", "more")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]  # noqa: RUF012
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (76, "-usual"), (110, "-wide")]  # noqa: RUF012

    def __init__(self, sweeper: Sweeper, look: Look) -> None:
        super().__init__()
        self._sweeper, self._look = sweeper, look
        self._elbow = Drawing("elbow", "Elbow · inertia")
        self._silhouette = Drawing("silhouette", "Silhouette")
        self._grid = Grid("scores", by_row=True, moved=sweeper.pick)
        self._tree = Pager("tree")
        self._verdict, self._note = Bar(id="verdict"), Bar(classes="note")

    def compose(self) -> ComposeResult:
        """The scores and their curves, above the tree."""
        yield Bar("Choose K", classes="title")
        yield Horizontal(self._grid, Container(self._elbow, self._silhouette, id="curves"))
        yield from (self._tree, self._verdict, self._note)
        yield KeyBar([*CHOOSE_K_KEYS, ("Esc", "Close"), ("q", "Quit")])

    def on_mount(self) -> None:
        """Begins the sweep."""
        self._show()
        self.spawn("sweep", lambda: self._sweeper.fill(self._show))

    def on_grid_moved(self) -> None:
        """Follows the cursor to another K."""
        self._show()

    def on_drawing_resized(self) -> None:
        """Draws again at the new size."""
        self._show()

    def action_adopt(self) -> None:
        """Closes with the K under the cursor."""
        if (k := self._sweeper.k) is not None:
            self.answer(k)

    def action_more(self) -> None:
        """Shows the next page of the tree."""
        self._tree.turn_page()

    def _show(self) -> None:
        sweeper = self._sweeper
        self._verdict.show(sweeper.verdict)
        self._note.show(scores_note(sweeper.sweep))
        if (sweep := sweeper.sweep) is None or (k := sweeper.k) is None:
            return
        self._show_scores()
        inertias = {score.k: score.inertia for score in sweep.scores}
        silhouettes = {s.k: s.silhouette for s in sweep.scores if s.silhouette is not None}
        for panel, values in ((self._elbow, inertias), (self._silhouette, silhouettes)):
            panel.draw(partial(curve, values, sweep.top, k, self._look))
        self.spawn("tree", lambda: sweeper.describe(self._show_tree))

    def _show_scores(self) -> None:
        sweeper, width = self._sweeper, self._grid.content_size.width
        if sweeper.sweep:
            found = sweeper.tier.generations if sweeper.tier else {}
            self._grid.show(scores_table(sweeper.sweep, found, width, self._look), sweeper.place)

    def _show_tree(self) -> None:
        if tier := self._sweeper.tier:
            lines = TreeLines(tier, self._look)
            self._tree.show(lines.title, lines, heading=lines.heading, first=lines.first_split)
            self._show_scores()
