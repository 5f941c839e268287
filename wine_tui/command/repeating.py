"""The command that repeats a result."""

from dataclasses import replace

from wine_tui.command.parsing import repeat_command
from wine_tui.files.source import Source
from wine_tui.model.result import Ending, Result


def command_of(result: Result) -> str:
    """The command line that gives this result again, on any machine."""
    settings, table = result.settings, result.features.table
    if table.sampled and isinstance(settings.source, Source):
        settings = replace(settings, source=replace(settings.source, sample=table.rows))
    applied = result.earlier if result.ending is Ending.APPLIED else None
    return repeat_command(settings, apply=applied.path if applied else None)
