"""A run without the app: results to standard output and files, the rest to standard error."""

import os
import shutil
import stat
import sys
import time
from contextlib import suppress

from wine_tui.command.options import Outputs
from wine_tui.errors import DataError
from wine_tui.files.source import Source
from wine_tui.files.writers import destination
from wine_tui.grouping.repeats import grouping_hint
from wine_tui.model import pipeline, stored
from wine_tui.model.result import Result
from wine_tui.model.settings import Settings, StartResult
from wine_tui.report import sentences, summary
from wine_tui.report.targets import Output, Target
from wine_tui.terminal.output import say, takes_utf8, to_ascii
from wine_tui.wording import visible

QUIET_SECONDS = 1.0
DOUBTFUL = 3
"""The exit status for drift, and for a refit whose names cannot be trusted."""


def run_without_app(settings: Settings, outputs: Outputs) -> int:
    """Clusters, writes each output and says what the user should know. Returns the exit status."""
    targets = _targets(settings, outputs)
    printing = any(target.path == "-" for target in targets)
    summarise = not printing and (outputs.no_ui or not targets)
    progress = ProgressLine()
    try:
        result = _result(settings, outputs, progress)
        notes = []
        for target in targets:
            if target.path == "-":
                progress.clear(for_good=True)
            # A reader that has seen enough is no failure, and the files are whole by now.
            with suppress(BrokenPipeError):
                notes += target.write(result, progress)
        result.totals(progress)
        if not summarise:
            notes = _notes(result) + sentences.takeaways(result) + _movements(result) + notes
        elif not _share_a_screen():
            notes = _notes(result) + notes
        for note in notes:
            progress.note(note)
        text = summary.summary(result) if summarise else ""
    finally:
        progress.clear()
    if outputs.ascii or not takes_utf8(sys.stdout):
        text = to_ascii(text)
    with suppress(BrokenPipeError), destination.writing("-", force=False) as file:
        file.write(text.encode())
    return DOUBTFUL if result.is_doubtful else 0


def _targets(settings: Settings, outputs: Outputs) -> list[Target]:
    """Checked, with standard output last."""
    paths = {
        Output.ROWS: outputs.output,
        Output.CENTROIDS: outputs.centroids,
        Output.REPORT: outputs.report,
    }
    targets = [
        Target(kind, path, force=outputs.force, distances=outputs.distances and kind is Output.ROWS)
        for kind, path in paths.items()
        if path is not None
    ]
    if len({os.path.realpath(target.path) for target in targets}) < len(targets):
        raise DataError("two outputs name the same file; give each its own")
    if outputs.json:
        targets.append(Target(Output.RESULT, "-"))
    inputs = list(settings.source.paths)
    if outputs.apply is not None:
        inputs.append(outputs.apply)
    if isinstance(settings.init, StartResult):
        inputs.append(settings.init.path)
    for target in targets:
        target.check(*inputs)
    return sorted(targets, key=lambda target: target.path == "-")


def _result(settings: Settings, outputs: Outputs, progress: "ProgressLine") -> Result:
    if outputs.apply is not None and isinstance(settings.source, Source):
        return pipeline.apply(stored.read(outputs.apply), settings, settings.source, progress)
    return pipeline.run(settings, progress, lambda event: progress(sentences.activity(event)))


def _notes(result: Result) -> list[str]:
    hint = "" if result.earlier else grouping_hint(result.features.table)
    return result.features.notes + ([hint] if hint else [])


def _movements(result: Result) -> list[str]:
    return [
        f"Cluster {sentences.cluster_title(result.settings, cluster)} {movement}"
        for cluster, movement in enumerate(sentences.movements(result))
    ]


def _share_a_screen() -> bool:
    """Whether the summary, which has the notes too, shows up where standard error does."""
    try:
        out, err = os.fstat(sys.stdout.fileno()), os.fstat(sys.stderr.fileno())
    except (OSError, AttributeError):  # either is closed, or is no file
        return False
    # A pipe from a terminal leads back to it, through less or tee.
    is_piped = sys.stderr.isatty() and stat.S_ISFIFO(out.st_mode)
    return is_piped or os.path.samestat(out, err)


class ProgressLine:
    """One line on a terminal, rewritten ten times a second once the work has taken a while."""

    def __init__(self) -> None:
        watched = sys.stderr is not None and sys.stderr.isatty()
        self._next = time.monotonic() + QUIET_SECONDS if watched else float("inf")
        self._width = 0

    def __call__(self, text: str) -> None:
        if (now := time.monotonic()) >= self._next:
            self._next = now + 0.1
            line = visible(text)[: shutil.get_terminal_size().columns - 4] + "..."
            tell(f"\r{line:{self._width}}")
            self._width = len(line)

    def note(self, text: str) -> None:
        """Writes a line that stays."""
        self.clear()
        tell(f"{visible(text)}\n")

    def clear(self, *, for_good: bool = False) -> None:
        """Wipes the line; `for_good` once results go to the same screen."""
        if self._width:
            tell(f"\r{'':{self._width}}\r")
        self._width = 0
        if for_good:
            self._next = float("inf")


def tell(text: str) -> None:
    """Writes to standard error. If nobody listens there, the work goes on."""
    if sys.stderr is not None:
        with suppress(OSError):
            say(text, sys.stderr)
