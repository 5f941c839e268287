"""The `wine-tui` command: options in; the app, or a result, out.

Importing takes longer than clustering a small table, so each way on imports only what it needs.
"""

import gc
import math
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from wine_tui import machine
from wine_tui.errors import DataError, UsageError, explain
from wine_tui.files.writers import destination
from wine_tui.terminal import output as terminal
from wine_tui.terminal import unix
from wine_tui.terminal.signals import handling
from wine_tui.wording import visible

NEARLY_FULL = 200e6
"""Bytes of address space that are too few for the code of a large library."""
OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""Imports make many objects and no garbage, and by default Python looks for some every 700."""


def main() -> NoReturn:
    """Runs the command as a process of its own, and ends that process."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    terminal.drop_misleading_variables()
    if math.isinf(machine.free_address_space()):  # else a library's last words may be all there is
        unix.hide_library_output()
    with handling(unix.ENDING_SIGNALS, lambda number, _: leave(128 + number)):
        leave(run_command())


def leave(status: int) -> NoReturn:
    """Ends at once: a thread that is inside a library call cannot be told to stop."""
    destination.discard_unfinished()
    os._exit(status)


def run_command(words: Sequence[str] | None = None) -> int:
    """Runs the command with these words, or else the process's. Returns the exit status."""
    try:
        if sys.stdout is None:
            raise DataError("standard output is closed; send it to /dev/null instead")
        try:
            return _dispatch(words)
        except SystemExit:  # --help or --version
            return 0
        finally:
            with suppress(BrokenPipeError):
                sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BaseException as error:  # a panic in polars is no Exception
        if sys.stderr is not None:
            with suppress(OSError):
                terminal.say(f"wine-tui: {visible(_message(error))}\n", sys.stderr)
        return 2 if isinstance(error, UsageError) else 1


def _message(error: BaseException) -> str:
    """Under a ulimit, a library that cannot be loaded or start a thread fails in its own way."""
    left = machine.free_address_space()
    if isinstance(error, DataError | UsageError) or left > NEARLY_FULL:
        return explain(error)
    return f"the ulimit on memory is used up ({type(error).__name__}); raise it, as with ulimit -v"


def _dispatch(words: Sequence[str] | None) -> int:
    from wine_tui.cli.libraries import fit_to_limits
    from wine_tui.command.parsing import parse

    settings, outputs = parse(words)
    needs_polars = any(not path.endswith(".npy") for path in settings.source.paths)
    fit_to_limits(settings.threads, needs_polars=needs_polars)
    if "-" in settings.source.paths and (sys.stdin is None or sys.stdin.isatty()):
        raise DataError("standard input is the terminal; pipe a table in, or name a file")
    if outputs.skip_the_app or sys.stderr is None or not terminal.claim_for_app():
        from wine_tui.cli import headless

        return headless.run_without_app(settings, outputs)
    from wine_tui.files.folders import find_inputs

    find_inputs(settings.source.paths)  # a wrong name needs no screen
    from wine_tui.ui.launch import launch

    gc.freeze()  # a collection that looked through all the modules would hold up a key
    gc.set_threshold(700)
    ascii_only = outputs.ascii or not terminal.takes_utf8(sys.stderr)
    return launch(settings, ascii_only=ascii_only, leave=leave)
