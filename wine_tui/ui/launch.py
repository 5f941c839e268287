"""Running the app as a process: signals, and what is left on the terminal afterwards."""

import asyncio
import gc
import io
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import NoReturn

from rich.console import Console

from wine_tui.engine import Workers
from wine_tui.errors import DataError
from wine_tui.model.settings import Settings
from wine_tui.terminal import unix
from wine_tui.terminal.decoding import KeyDecoder
from wine_tui.terminal.output import say
from wine_tui.terminal.signals import handling
from wine_tui.ui.app import WineApp

GRACE_SECONDS = 3
"""For the app to end after a signal. It cannot while a terminal takes no output."""


def launch(settings: Settings, *, ascii_only: bool, leave: Callable[[int], NoReturn]) -> int:
    """Runs the app, and returns the exit status. `leave` ends the process at once."""
    app = WineApp(settings, ascii_only=ascii_only)
    # Textual's own report is a traceback with the values of variables, which are users' data.
    app.error_console = Console(file=(crash := io.StringIO()), width=1000)
    # Not asyncio.run, which would wait for threads; and BLAS's own threads would spin when idle.
    loop = asyncio.new_event_loop()

    def end(number: int, _: object) -> None:
        status = 128 + number
        if app.is_suspended or not os.isatty(0):  # the terminal is restored, or gone
            unix.dismiss_guard()
            leave(status)
        loop.call_soon_threadsafe(app.exit, None, status)
        threading.Timer(GRACE_SECONDS, leave, [status]).start()

    _decode_keys_leniently()
    gc.freeze()  # so that no collection stalls the screen by walking the imported modules
    with unix.guarded_terminal(), handling((*unix.ENDING_SIGNALS, signal.SIGINT), end), Workers():
        loop.run_until_complete(app.run_async())

    if app.failure or crash.getvalue():
        cause = crash.getvalue().strip().rpartition("\n")[2]
        raise DataError(app.failure or f"internal error ({cause}); please report it")
    if app.session.saver.waiting:
        say("The save was not finished, and nothing was written.\n", sys.stderr)
    if command := app.session.last_command:
        sys.stdout.write(f"{command}\n")
    return app.return_code or 0


def _decode_keys_leniently() -> None:
    """Textual has no setting for the decoder that its Unix driver looks up."""
    if sys.platform != "win32":
        from textual.drivers import linux_driver

        vars(linux_driver)["getincrementaldecoder"] = lambda _: KeyDecoder
