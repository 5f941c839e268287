"""A run without the app: results to standard output and files, the rest to standard error."""

import shutil
import sys
import time
from collections.abc import Sequence
from dataclasses import replace

from wine_tui.features.features import prepare
from wine_tui.files.load import load
from wine_tui.model import pipeline, stored
from wine_tui.model.result import Result
from wine_tui.model.settings import Settings
from wine_tui.report import summary
from wine_tui.report.targets import Target
from wine_tui.terminal.output import say, to_ascii
from wine_tui.wording import visible

QUIET_SECONDS = 1.0


def run(
    settings: Settings, targets: Sequence[Target], apply: str | None, summarise: bool, plain: bool
) -> None:
    for target in targets:
        target.check(settings.source.path, apply)
    progress = ProgressLine()
    try:
        result = (
            _applied(settings, apply, progress)
            if apply is not None
            else _fitted(settings, progress)
        )
        notes = result.features.notes + summary.advice(result.features)
        if not summarise and result.sweep:
            notes.append(summary.verdict(result.sweep))
        if not (summarise or result.step.converged or result.applied):
            notes.append(f"{result.ending} without converging; --max-iter raises it")
        for note in notes:
            progress.note(note)
        for target in targets:
            progress.clear(for_good=target.path == "-")
            for note in target.write(result, progress):
                progress.note(note)
    finally:
        progress.clear()
    if summarise:
        text = summary.summary(result)
        say(to_ascii(text) if plain else text, sys.stdout)


def _fitted(settings: Settings, progress: "ProgressLine") -> Result:
    features = prepare(load(settings.source, progress), settings.selection, progress)
    for event in pipeline.cluster(features, settings):
        if not isinstance(event, Result):
            progress(summary.activity(event))
    assert isinstance(event, Result)
    return event


def _applied(settings: Settings, path: str, progress: "ProgressLine") -> Result:
    earlier = stored.read(path)
    source = earlier.source(settings.source)
    return earlier.apply(load(source, progress), replace(settings, source=source), progress)


class ProgressLine:
    """One line on a terminal, rewritten ten times a second once the work has taken a while."""

    def __init__(self) -> None:
        self._next = time.monotonic() + QUIET_SECONDS if sys.stderr.isatty() else float("inf")
        self._width = 0

    def __call__(self, text: str) -> None:
        if (now := time.monotonic()) >= self._next:
            self._next = now + 0.1
            line = visible(text)[: shutil.get_terminal_size().columns - 4] + "..."
            say(f"\r{line:{self._width}}", sys.stderr)
            self._width = len(line)

    def note(self, text: str) -> None:
        self.clear()
        say(f"{visible(text)}\n", sys.stderr)

    def clear(self, for_good: bool = False) -> None:
        if self._width:
            say(f"\r{'':{self._width}}\r", sys.stderr)
        self._width = 0
        if for_good:
            self._next = float("inf")
