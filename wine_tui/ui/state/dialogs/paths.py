"""Paths as people type them into a dialog.

There is no shell to complete names, expand patterns or split words, so that is done here.
"""

import glob
import os
import shlex
from dataclasses import replace

from wine_tui.command.parsing import parse
from wine_tui.errors import UsageError
from wine_tui.files.source import Source
from wine_tui.model.settings import Settings


def completions(typed: str) -> tuple[str, list[str]]:
    """What stays of the text, and the names that can follow it.

    The text is one path, which may hold spaces; or else its last word is.
    """
    for path in (typed, typed.rpartition(" ")[2]):
        if names := _names_starting(path):
            return typed.removesuffix(os.path.basename(path)), names
    return typed, []


def completed(typed: str) -> str:
    """The text, with as much added as all names that can follow it have in common."""
    start, names = completions(typed)
    return start + os.path.commonprefix(names)  # noqa: RUF071 - letter by letter, as in a shell


def settings_to_open(typed: str) -> Settings:
    """The settings for typed paths or patterns and any options; for no text, the demo's."""
    if os.path.exists(whole := os.path.expanduser(typed)):
        return Settings(source=Source(paths=(whole,)))
    try:
        escaped = typed.replace("\\", "\\\\") if os.sep == "\\" else typed
        words = [os.path.expanduser(word) for word in shlex.split(escaped)]
    except ValueError as error:
        raise UsageError(f"{error}. Put quotes around a name with ' or a space in it.") from error
    if {"-h", "--help", "--version", "-"} & set(words):
        raise UsageError("That works only on the command line.")
    settings, outputs = parse(words)
    if outputs.skip_the_app:
        raise UsageError("Output options work only on the command line; s saves.")
    if not isinstance(settings.source, Source):
        return settings
    paths = tuple(path for word in settings.source.paths for path in _matching(word))
    return replace(settings, source=replace(settings.source, paths=paths))


def _names_starting(path: str) -> list[str]:
    """Hidden files only once their dot is typed."""
    folder, start = os.path.split(path)
    try:
        with os.scandir(os.path.expanduser(folder) or ".") as entries:
            found = [
                each.name + (os.sep if each.is_dir() else "")
                for each in entries
                if each.name.startswith(start)
            ]
    except (OSError, ValueError):
        return []
    return sorted(name for name in found if start or not name.startswith("."))


def _matching(word: str) -> list[str]:
    """As a shell would expand it."""
    return [word] if os.path.exists(word) else sorted(glob.glob(word)) or [word]
