"""The command that repeats a result.

Whatever was steered in the app or passed in Python ends up in `Settings`, so the command is written
from those, by the table of options that also parses it.
"""

from dataclasses import replace
from typing import Any

from wine_tui.command.assembling import SET_BY_A_RESULT
from wine_tui.command.options import OPTIONS, Form, Option
from wine_tui.command.quoting import quoted
from wine_tui.features.selection import Selection
from wine_tui.files.source import Source
from wine_tui.model.result import Ending, Result
from wine_tui.model.settings import Settings, StartResult

ALWAYS_SHOWN = ("k", "seed")
NEVER_SHOWN = ("threads",)
"""It changes no result."""


def command_of(result: Result) -> str:
    """The command line that gives this result again, on any machine."""
    settings, table = result.settings, result.features.table
    if table.sampled and isinstance(settings.source, Source):
        settings = replace(settings, source=replace(settings.source, sample=table.rows))
    applied = result.earlier if result.ending is Ending.APPLIED else None
    return repeat_command(settings, apply=applied.path if applied else None)


def repeat_command(settings: Settings, *, apply: str | None = None) -> str:
    """The command line for these settings, or for applying the result at the path `apply`.

    A fit always has K and the seed; the rest is there only where it is not the default.
    """
    source = settings.source
    holders = {Settings: settings, Selection: settings.selection, type(source): source}
    words = ["wine-tui"]
    words += [
        f"./{path}" if path.startswith("-") and path != "-" else path for path in source.paths
    ]
    if isinstance(source, Source) and not source.paths:
        words.append("FILE")  # for a data frame; without a file the command would run the demo
    for option in OPTIONS:
        if option.holder not in holders or option.field in NEVER_SHOWN:
            continue
        if apply is not None and option.fits:
            continue
        if isinstance(settings.init, StartResult) and option.field in SET_BY_A_RESULT:
            continue
        value = getattr(holders[option.holder], option.field)
        if option.field in ALWAYS_SHOWN or value != getattr(option.holder(), option.field):
            words += _words(option, value)
    if apply is not None:
        words.append(f"--apply={apply}")
    return " ".join(map(quoted, words))


def _words(option: Option, value: Any) -> list[str]:
    if option.form is Form.SWITCH:
        return [option.flag if value else f"--no-{option.keyword}"]
    words = []
    for item in value if option.form is Form.REPEATED else [value]:
        text = option.show(item)
        words += [f"{option.flag}={text}"] if text.startswith("-") else [option.flag, text]
    return words
