"""The `wine-tui` command: options in; the app, or a result, out."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from wine_tui.cli import headless
from wine_tui.command.options import Outputs
from wine_tui.command.parsing import parse
from wine_tui.errors import DataError, UsageError, explain
from wine_tui.files.input import find_inputs
from wine_tui.files.writers import destination
from wine_tui.model.settings import Settings
from wine_tui.terminal import output as terminal
from wine_tui.terminal import unix
from wine_tui.terminal.signals import handling
from wine_tui.wording import visible


def main() -> NoReturn:
    terminal.drop_misleading_variables()
    unix.hide_library_output()
    with handling(unix.ENDING_SIGNALS, lambda number, _: leave(128 + number)):
        leave(run())


def leave(status: int) -> NoReturn:
    """Ends at once: a thread that is inside a library call cannot be told to stop."""
    destination.discard_unfinished()
    os._exit(status)


def run(words: Sequence[str] | None = None) -> int:
    """Returns the exit status."""
    try:
        if sys.stdout is None:
            raise DataError("standard output is closed; send it to /dev/null instead")
        try:
            return _dispatch(*parse(words))
        except SystemExit:  # --help or --version
            return 0
        finally:
            with suppress(BrokenPipeError):
                sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BaseException as error:  # a panic in polars is no Exception
        headless.tell(f"wine-tui: {visible(explain(error))}\n")
        return 2 if isinstance(error, UsageError) else 1


def _dispatch(settings: Settings, outputs: Outputs) -> int:
    if settings.threads:
        os.environ["POLARS_MAX_THREADS"] = str(settings.threads)
    if "-" in settings.source.paths and (sys.stdin is None or sys.stdin.isatty()):
        raise DataError("standard input is the terminal; pipe a table in, or name a file")
    if outputs.skip_the_app or sys.stderr is None or not terminal.claim_for_app():
        return headless.run(settings, outputs)
    find_inputs(settings.source.paths)  # a wrong name needs no screen
    from wine_tui.ui.launch import launch

    ascii_only = outputs.ascii or not terminal.takes_utf8(sys.stderr)
    return launch(settings, ascii_only=ascii_only, leave=leave)
