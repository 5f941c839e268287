"""The main screen's keys: each hands over to the session, or opens a view."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from wine_tui.model.result import Result
from wine_tui.report import summary
from wine_tui.ui.commands import MAIN_BINDINGS
from wine_tui.ui.look import Look
from wine_tui.ui.plot.view import View
from wine_tui.ui.screens.choose_k import ChooseK
from wine_tui.ui.screens.columns import Columns
from wine_tui.ui.screens.describe import Describe
from wine_tui.ui.screens.help import Help
from wine_tui.ui.screens.open import Open
from wine_tui.ui.screens.prompt import AskK, AskRow
from wine_tui.ui.screens.save import Save
from wine_tui.ui.state.jobs import Host
from wine_tui.ui.state.run import Run
from wine_tui.ui.state.session import Session
from wine_tui.ui.state.sweeper import Sweeper
from wine_tui.ui.widgets.board import Board

Answer = TypeVar("Answer")
CLIPBOARD_BYTES = 70_000
"""Terminals drop longer OSC 52 messages without a word."""


class Main(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = MAIN_BINDINGS
    AUTO_FOCUS = "#assignments"

    def __init__(self, host: Host, session: Session, look: Callable[[], Look]) -> None:
        super().__init__()
        self._host, self._session, self._look = host, session, look
        self.board = Board(host, session, look)

    def compose(self) -> ComposeResult:
        yield self.board

    def action_recluster(self) -> None:
        self._session.steering.recluster()

    def action_regenerate(self) -> None:
        self._session.steering.regenerate()

    def action_change_k(self, by: int) -> None:
        self._session.steering.change_k(by)

    def action_type_k(self) -> None:
        self._ask(AskK(), self._session.steering.set_k)

    def action_next_start(self) -> None:
        self._session.steering.next_start()

    def action_pause(self) -> None:
        self._session.player.toggle(self._session.run)

    def action_step(self, by: int) -> None:
        if run := self._session.run:
            self._session.player.step(run, by)

    def action_escape(self) -> None:
        self._session.escape()

    def action_next_projection(self) -> None:
        self._session.explorer.look(View.next_kind)

    def action_next_column(self, axis: str) -> None:
        if run := self._session.run:
            self._session.explorer.look(
                lambda view: view.next_column(axis, run.features.space.width)
            )

    def action_turn(self, steps: int) -> None:
        self._session.explorer.look(lambda view: view.turned(steps))

    def action_next_panel(self, by: int) -> None:
        self.board.next_panel(by)

    def action_enlarge(self) -> None:
        self.board.enlarge()

    def action_focus_cluster(self) -> None:
        self._session.explorer.toggle_focus(self.board.chosen_cluster)

    def action_sort(self) -> None:
        self.board.sort()

    def action_go_to_row(self) -> None:
        self._ask(AskRow(), self._session.explorer.go_to_file_row)

    def action_choose_k(self) -> None:
        if run := self._settled_run():
            self._ask(ChooseK(Sweeper(run), self._look()), self._session.steering.set_k)

    def action_describe(self) -> None:
        if result := self._result():
            self.app.push_screen(Describe(result, self._look()))

    def action_columns(self) -> None:
        if run := self._settled_run():
            self._ask(Columns(run.features, run.settings.selection), self._session.steering.select)

    def action_open(self) -> None:
        self._ask(Open(), self._session.steering.open)

    def action_save(self) -> None:
        if self._session.saver.waiting:
            self._host.tell("A save is still going. Esc cancels it.")
        elif result := self._result():
            self._ask(Save(result), partial(self._session.saver.save, result))

    def action_copy_centroids(self) -> None:
        if result := self._result():
            fits = result.fit.centroids.size < CLIPBOARD_BYTES / 12
            self._copy("the centroids", summary.centroids_to_paste(result) if fits else None)

    def action_copy_command(self) -> None:
        if result := self._result():
            self._copy("the command", result.command)

    def action_help(self) -> None:
        self.app.push_screen(Help())

    def _copy(self, what: str, text: str | None) -> None:
        if text is None or len(text.encode()) > CLIPBOARD_BYTES:
            self._host.tell(f"Too much for a terminal's clipboard; s saves {what}.", bad=True)
            return
        self.app.copy_to_clipboard(text)
        self._host.tell(f"Sent {what} to your terminal's clipboard.")

    def _ask(self, dialog: Screen[Answer | None], then: Callable[[Answer], None]) -> None:
        self.app.push_screen(dialog, lambda answer: None if answer is None else then(answer))

    def _settled_run(self) -> Run | None:
        """The run on screen, unless other data is about to replace it."""
        run, wanted = self._session.run, self._session.runner.wanted
        if run and (run.settings.source, run.settings.selection) == (
            wanted.source,
            wanted.selection,
        ):
            return run
        self._host.tell("The data is not ready yet.")
        return None

    def _result(self) -> Result | None:
        run = self._session.run
        if run and run.result and not self._session.runner.busy:
            return run.result
        self._host.tell("There is no result yet. Esc stops a run and keeps its best so far.")
        return None
