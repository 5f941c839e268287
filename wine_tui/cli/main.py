"""The `wine-tui` command: options in; the app, or a result, out."""

import os
import signal
import sys
from argparse import Namespace
from contextlib import suppress
from typing import NoReturn

from wine_tui.cli import headless
from wine_tui.errors import DataError, UsageError, explain
from wine_tui.files.input import Input
from wine_tui.files.writers import destination
from wine_tui.model import options as arguments
from wine_tui.model.settings import Settings
from wine_tui.report.targets import Kind, Target
from wine_tui.terminal import output as terminal
from wine_tui.wording import visible


def main() -> NoReturn:
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) is not signal.SIG_IGN:  # as under nohup
            signal.signal(ending, lambda number, _: leave(128 + number))
    leave(run())


def leave(status: int) -> NoReturn:
    """Ends at once: a thread that is inside a library call cannot be told to stop."""
    destination.discard_unfinished()
    os._exit(status)


def run(words: list[str] | None = None) -> int:
    """Returns the exit status."""
    try:
        try:
            return _dispatch(*arguments.parse(words))
        except SystemExit:  # --help or --version
            return 0
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 0
    except Exception as error:
        with suppress(OSError):
            terminal.say(f"wine-tui: {visible(explain(error))}\n", sys.stderr)
        return 2 if isinstance(error, UsageError) else 1


def _dispatch(settings: Settings, options: Namespace) -> int:
    if settings.threads:
        os.environ["POLARS_MAX_THREADS"] = str(settings.threads)
    if settings.source.path == "-" and sys.stdin.isatty():
        raise DataError("standard input is the terminal; pipe a table in, or name a file")
    paths = {Kind.ROWS: options.output, Kind.CENTROIDS: options.centroids}
    targets = [
        Target(kind, path, options.force) for kind, path in paths.items() if path is not None
    ]
    if len({os.path.realpath(target.path) for target in targets}) < len(targets):
        raise DataError("-o and --centroids name the same file; give each its own")
    targets += [Target(Kind.RESULT, "-")] * options.json

    if targets or options.no_ui or options.apply is not None or not terminal.claim_for_app():
        printing = any(target.path == "-" for target in targets)
        summarise = not printing and (options.no_ui or not targets)
        headless.run(settings, targets, options.apply, summarise, options.ascii)
        return 0
    if settings.source.path is not None:
        Input(settings.source.path)  # a wrong name needs no screen
    from wine_tui.ui.launch import launch

    return launch(settings, options.ascii or not terminal.takes_utf8(sys.stderr))
