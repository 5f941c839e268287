"""The main screen's keys: each hands over to the session, or opens a view.

There is no logic here, so that what a key does can be tested without a screen. `commands.py` binds
the keys to these actions. The largest views are imported by their keys, for a quicker first frame.
"""

from collections.abc import Callable
from functools import partial
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from wine_tui.command.repeating import command_of
from wine_tui.report import summary
from wine_tui.ui.commands import MAIN_BINDINGS
from wine_tui.ui.look import Look
from wine_tui.ui.screens.choose_k import ChooseK
from wine_tui.ui.screens.help import Help
from wine_tui.ui.screens.open import Open
from wine_tui.ui.screens.prompt import AskCondition, AskK, AskName, AskSearch
from wine_tui.ui.screens.row import RowDetails
from wine_tui.ui.screens.runs import RunsScreen
from wine_tui.ui.screens.save import Save
from wine_tui.ui.state.dialogs.sweeper import Sweeper
from wine_tui.ui.state.jobs import Host
from wine_tui.ui.state.runs.names import with_name
from wine_tui.ui.state.session import Session
from wine_tui.ui.widgets.board import Board

Answer = TypeVar("Answer")
CLIPBOARD_BYTES = 70_000
"""Terminals drop longer OSC 52 messages without a word."""


class Main(Screen[None]):
    """The screen that is always at the bottom."""

    BINDINGS: ClassVar[list[BindingType]] = MAIN_BINDINGS
    AUTO_FOCUS = "#assignments"

    def __init__(self, host: Host, session: Session, look: Callable[[], Look]) -> None:
        super().__init__()
        self._host, self._session, self._look = host, session, look
        self._condition = ""
        """As last typed, so that one that was refused can be mended."""
        self.board = Board(host, session, look)

    def compose(self) -> ComposeResult:
        """The board."""
        yield self.board

    def action_recluster(self) -> None:
        """Runs again from the next seed."""
        self._session.steering.recluster()

    def action_regenerate(self) -> None:
        """Makes new rows for the demo."""
        self._session.steering.regenerate()

    def action_next_demo(self) -> None:
        """Opens the next demo."""
        self._session.steering.next_demo()

    def action_change_k(self, by: int) -> None:
        """Raises or lowers K."""
        self._session.steering.change_k(by)

    def action_type_k(self) -> None:
        """Asks for a K or a range."""
        self._ask(AskK(), self._session.steering.set_k)

    def action_next_start(self) -> None:
        """Runs again from the next kind of start."""
        self._session.steering.next_start()

    def action_pause(self) -> None:
        """Pauses or plays."""
        self._session.player.toggle(self._session.run)

    def action_step(self, by: int) -> None:
        """Goes back or on by that many steps."""
        if run := self._session.run:
            self._session.player.step(run, by)

    def action_escape(self) -> None:
        """Ends whatever is going on."""
        self._session.escape()

    def action_runs(self) -> None:
        """Lists the runs so far."""
        if (run := self._session.steering.settled_run()) is None:
            return
        history = self._session.runner.history
        if history.runs:
            runs = RunsScreen(history, history.place_of(run.settings))
            self._ask(runs, self._session.steering.return_to)
        else:
            self._host.tell("No run on this data has reached its end yet.")

    def action_compare_starts(self) -> None:
        """Opens the comparison of starts, at the K that is on screen."""
        from wine_tui.ui.screens.starts import StartsScreen
        from wine_tui.ui.state.dialogs.start_trials import StartTrials

        steering = self._session.steering
        if (run := steering.settled_run()) is None:
            return
        if isinstance(k := self._session.runner.wanted.k, int):
            trials = StartTrials(run.prepared, k)
            self._ask(StartsScreen(trials, self._look()), lambda runs: steering.replay(*runs))
        else:
            self._host.tell("K is still being chosen.")

    def action_next_projection(self) -> None:
        """Shows the next kind of projection."""
        self._session.camera.next_kind()

    def action_next_column(self, axis: str) -> None:
        """Puts the next column on axis "x" or "y"."""
        self._session.camera.next_column(axis)

    def action_turn(self, steps: int) -> None:
        """Turns the plot."""
        self._session.camera.turn(steps)

    def action_zoom_in(self) -> None:
        """Zooms in on the row under the cursor."""
        self._session.camera.zoom_in(self._session.explorer.point)

    def action_zoom_out(self) -> None:
        """Zooms out."""
        self._session.camera.zoom_out()

    def action_pan(self, right: int, up: int) -> None:
        """Moves the plot."""
        self._session.camera.pan(right, up)

    def action_borders(self) -> None:
        """Shows or hides the borders between clusters."""
        self._session.camera.toggle_borders()

    def action_next_colouring(self) -> None:
        """Colours the rows by the label, the column under the cursor, or their cluster."""
        self._session.camera.next_colouring(self.board.chosen_column)

    def action_next_panel(self, by: int) -> None:
        """Goes to the next panel, or the one before."""
        self.board.next_panel(by)

    def action_enlarge(self) -> None:
        """Shows the current panel alone, or all again."""
        self.board.enlarge()

    def action_focus_cluster(self) -> None:
        """Shows only the chosen cluster's rows, or all again."""
        self._session.explorer.toggle_focus(self.board.chosen_cluster)

    def action_sort(self) -> None:
        """Sorts by the column under the cursor."""
        self.board.sort()

    def action_find(self) -> None:
        """Asks what to search for."""
        self._ask(AskSearch(), self._session.explorer.find)

    def action_find_next(self) -> None:
        """Goes to the next match."""
        self._session.explorer.find_next()

    def action_select(self) -> None:
        """Picks the row as a start, names the cluster, or shows the whole row."""
        session = self._session
        cluster, point = self.board.chosen_cluster, session.explorer.point
        if session.steering.picking and point is not None:
            session.steering.pick(point)
        elif (result := session.result()) is None:
            return
        elif cluster is not None and cluster < result.k:
            self._ask(
                AskName(cluster, result.settings.name_of(cluster)),
                lambda name: session.runner.rename(with_name(result, cluster, name)),
            )
        elif cluster is None and point is not None:
            self.app.push_screen(RowDetails(result, point, self._look()))

    def action_where(self) -> None:
        """Asks for a condition on the rows."""

        def apply(condition: str) -> None:
            self._condition = condition
            self._session.steering.set_condition(condition)

        in_force = self._session.runner.wanted.selection.where
        self._ask(AskCondition(in_force or self._condition), apply)

    def action_choose_k(self) -> None:
        """Opens the view for choosing K."""
        if run := self._session.steering.settled_run():
            self._ask(ChooseK(Sweeper(run), self._look()), self._session.steering.set_k)

    def action_describe(self) -> None:
        """Opens the view that describes the clusters."""
        from wine_tui.ui.screens.describe import Describe
        from wine_tui.ui.tables.describe_pages import DescribePages

        if (result := self._session.result()) and (run := self._session.run):
            pages = DescribePages(run, result, self._look())
            self.app.push_screen(Describe(pages, self._session.runner.rename))

    def action_columns(self) -> None:
        """Opens the view of the columns."""
        from wine_tui.ui.screens.columns import ColumnsScreen

        if run := self._session.steering.settled_run():
            self._ask(ColumnsScreen(run), lambda outcome: self._session.steering.select(*outcome))

    def action_open(self) -> None:
        """Asks for a file."""
        self._ask(Open(), self._session.steering.open)

    def action_save(self) -> None:
        """Asks what to save, and where."""
        if self._session.saver.waiting:
            self._host.tell("A save is still going. Esc cancels it.")
        elif result := self._session.result():
            self._ask(Save(result), partial(self._session.saver.save, result))

    def action_copy_centroids(self) -> None:
        """Sends the centroids to the terminal's clipboard."""
        if result := self._session.result():
            fits = result.fit.centroids.size < CLIPBOARD_BYTES / 12
            self._copy("the centroids", summary.centroids_to_paste(result) if fits else None)

    def action_copy_command(self) -> None:
        """Sends the command that repeats the result to the terminal's clipboard."""
        if result := self._session.result():
            self._copy("the command", command_of(result))

    def action_help(self) -> None:
        """Opens the help."""
        self.app.push_screen(Help())

    def _copy(self, what: str, text: str | None) -> None:
        if text is None or len(text.encode()) > CLIPBOARD_BYTES:
            self._host.tell(f"Too much for a terminal's clipboard; s saves {what}.", bad=True)
            return
        self.app.copy_to_clipboard(text)
        self._host.tell(f"Sent {what} to your terminal's clipboard.")

    def _ask(self, dialog: Screen[Answer | None], then: Callable[[Answer], None]) -> None:
        self.app.clear_notifications()  # they are about the screen that is being covered
        self.app.push_screen(dialog, lambda answer: None if answer is None else then(answer))
