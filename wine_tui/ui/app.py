"""The Textual app: it hosts the session's workers, and redraws when the session changes.

The session knows nothing of Textual. All that it needs of an event loop and a screen is the
four methods of `Host`, so that its tests can do without both.
"""

import asyncio
import os
from collections.abc import Callable, Coroutine, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.markup import escape
from textual.screen import Screen
from textual.theme import Theme

from wine_tui.errors import explain
from wine_tui.model.settings import Settings
from wine_tui.terminal import unix
from wine_tui.ui.ascii import AsciiOnly
from wine_tui.ui.commands import COMMANDS
from wine_tui.ui.keys import KeysInTurn
from wine_tui.ui.look import Look
from wine_tui.ui.screens.main import Main
from wine_tui.ui.state.session import Session
from wine_tui.wording import visible

# Greys and accents from the 256 standard colours, so that the screen looks the same there.
THEME = Theme(
    "wine",
    primary="#d75f87",
    accent="#ffaf5f",
    foreground="#dadada",
    background="#121212",
    surface="#1c1c1c",
    panel="#262626",
    variables={"block-cursor-background": "#444444", "block-cursor-foreground": "#ffffff"},
)


class WineApp(App[None]):
    """The app, which is also the session's `Host`."""

    CSS_PATH: ClassVar = ["app.tcss", "views.tcss"]
    TITLE = "wine-tui"
    ALLOW_SELECT = False
    NOTIFICATION_TIMEOUT = 6
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
    ]

    def __init__(self, settings: Settings, *, ascii_only: bool = False, pace: float = 1.0) -> None:
        """`pace` multiplies the waits of a replay."""
        self._ascii = [AsciiOnly()] if ascii_only else []
        # With RGB colours, NO_COLOR would turn the terminal's own colours into black on black.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.animation_level = "none"
        self.failure = ""
        """Why the app ended, if it was not asked to."""
        self.session = Session(self, settings, pace)
        self.is_suspended = False
        self._keys = KeysInTurn(self, self._is_busy)
        self._redraw_due = False
        few = self.console.color_system in ("standard", "windows")
        self._look = Look(0 if self.no_color else 16 if few else 256, ascii_only)
        self.register_theme(THEME)
        if self._look.colours < 256:
            self.theme = "ansi-dark"  # the terminal's own colours, whatever its background
        elif self.theme == "textual-dark":
            self.theme = THEME.name

    def look(self) -> Look:
        """How clusters are told apart under the present theme."""
        if self._look.dark != self.current_theme.dark:
            self._look = replace(self._look, dark=self.current_theme.dark)
        return self._look

    def get_default_screen(self) -> Screen[None]:
        """The main screen."""
        self.main = Main(self, self.session, self.look)
        return self.main

    def on_mount(self) -> None:
        """Takes over the job signals, and begins the first run once a frame is on screen."""
        self.theme_changed_signal.subscribe(self, lambda _: self.changed())
        if not self.is_headless:
            soon = asyncio.get_running_loop().call_soon_threadsafe
            unix.take_over_job_signals(
                stop=lambda: soon(self.call_later, self.action_suspend_process),
                redraw=lambda: soon(self.call_later, self._repaint),
            )
        # After the first frame, which would otherwise share the interpreter with the loading.
        self.call_after_refresh(self._begin)

    def _begin(self) -> None:
        self.session.begin()

    async def on_event(self, event: events.Event) -> None:
        """Handles an event, unless it is a key that must wait for earlier ones."""
        if not self._keys.holds_back(event):
            await super().on_event(event)

    def _is_busy(self) -> bool:
        if self.screen is self.main:
            return bool(self.session.waiting or self.session.runner.busy)
        return any(worker.node is self.screen for worker in self.workers)

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Textual's filters, and the one for `--ascii` if that is on."""
        return [*super().get_line_filters(), *self._ascii]

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """Every action of the main screen, for the palette."""
        for command in COMMANDS:
            if command.action != "app.command_palette":
                run = partial(self.run_action, command.action, self.main)
                yield SystemCommand(
                    command.name, escape(command.shown and f"Key: {command.shown}"), run
                )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Allows the palette only on the main screen, whose actions it lists."""
        return action != "command_palette" or self.screen is self.main

    def action_suspend_process(self) -> None:
        """Returns to the shell until `fg`, if there is a shell."""
        if self.is_headless or not unix.has_job_control():
            self.tell("There is no shell to return to, so the app stays.")
            return
        with self.suspend():
            self.is_suspended = True
            unix.suspend_job()
            self.is_suspended = False
        self._repaint()

    def _repaint(self) -> None:
        self.screen.refresh(layout=True)

    def spawn(self, group: str, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Runs the work, cancelling any other of its group. An error in it ends the app."""

        async def guarded() -> None:
            try:
                await work()
            except Exception as error:
                self.give_up(error)

        self.run_worker(guarded, group=group, exclusive=True)  # type: ignore[arg-type]

    def changed(self) -> None:
        """Asks for a redraw. Many changes in one turn of the event loop make only one."""
        if not self._redraw_due:
            self._redraw_due = True
            self.call_later(self._redraw)

    def _redraw(self) -> None:
        self._redraw_due = False
        if self.main.board.is_attached and self.main.board.is_mounted:
            self.main.board.show()

    def tell(self, message: str, *, bad: bool = False) -> None:
        """Shows a notice in place of any other."""
        self.clear_notifications()
        self.notify(visible(message), severity="error" if bad else "information", markup=False)

    def give_up(self, error: Exception) -> None:
        """Ends the app with status 1, and keeps the cause for printing."""
        self.failure = explain(error)
        self.exit(return_code=1)
