"""Running the app as a process: signals, and what is left on the terminal afterwards."""

import asyncio
import gc
import io
import signal
import sys

from rich.console import Console

from wine_tui.engine import Workers
from wine_tui.errors import DataError
from wine_tui.model.settings import Settings
from wine_tui.terminal.output import say
from wine_tui.ui.app import WineApp


def launch(settings: Settings, *, ascii_only: bool) -> int:
    """Returns the exit status."""
    app = WineApp(settings, ascii_only=ascii_only)
    # Textual's own report is a traceback with the values of variables, which are users' data.
    app.error_console = Console(file=(crash := io.StringIO()), width=1000)
    # Not asyncio.run, which would wait for threads; and BLAS's own threads would spin when idle.
    loop = asyncio.new_event_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, app.exit, None, 128 + number)
    gc.freeze()  # so that no collection stalls the screen by walking the imported modules
    with Workers():
        loop.run_until_complete(app.run_async())

    if app.failure or crash.getvalue():
        cause = crash.getvalue().strip().rpartition("\n")[2]
        raise DataError(app.failure or f"internal error ({cause}); please report it")
    if app.session.saver.waiting:
        say("The save was not finished, and nothing was written.\n", sys.stderr)
    if command := app.session.last_command:
        sys.stdout.write(f"{command}\n")
    return app.return_code or 0
