"""Paths as people type them into a dialog."""

import os
import shlex

from wine_tui.demos import Demo
from wine_tui.errors import UsageError
from wine_tui.files.source import Source
from wine_tui.model.command import parse
from wine_tui.model.settings import Settings
from wine_tui.report.targets import Kind

ENDINGS = {
    Kind.ROWS: "-clusters.csv",
    Kind.CENTROIDS: "-centroids.csv",
    Kind.REPORT: "-report.html",
    Kind.RESULT: "-result.json",
}


def completions(typed: str) -> list[str]:
    """Ways to finish the last part of the path. Hidden files only once their dot is typed."""
    folder, start = os.path.split(typed)
    try:
        with os.scandir(os.path.expanduser(folder) or ".") as entries:
            found = [
                each.name + os.sep * each.is_dir()
                for each in entries
                if each.name.startswith(start)
            ]
    except (OSError, ValueError):
        return []
    return sorted(name for name in found if start or not name.startswith("."))


def completed(typed: str, names: list[str]) -> str:
    shared = os.path.commonprefix(names)  # noqa: RUF071 - letter by letter, as a shell completes
    return os.path.join(os.path.dirname(typed), shared) if names else typed


def settings_to_open(typed: str) -> Settings:
    """A path, which may be followed by options; or nothing, for the demo."""
    path = os.path.expanduser(typed)
    if os.path.exists(path) or (typed and " -" not in f" {typed}" and typed[0] not in "'\""):
        return Settings(source=Source(paths=(path,)))
    try:
        words = [os.path.expanduser(word) for word in shlex.split(typed)]
    except ValueError as error:
        raise UsageError(str(error)) from error
    if {"-h", "--help", "--version", "-"} & set(words):
        raise UsageError("That works only on the command line.")
    settings, options = parse(words)
    if options.skip_the_app:
        raise UsageError("Output options work only on the command line; s saves.")
    return settings


def suggested_name(source: Source | Demo, kind: Kind) -> str:
    return source.stem + ENDINGS[kind]
