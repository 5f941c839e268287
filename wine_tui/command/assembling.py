"""From the options that a user gave to `Settings`, for the command and Python alike.

`Settings` checks each value by itself. Whether two options go together depends on which of them
were given at all, which only the interfaces know, so that is judged here.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from wine_tui.choosing.sweep import KRange
from wine_tui.command.options import Option
from wine_tui.demos import Demo
from wine_tui.errors import UsageError
from wine_tui.features.selection import Selection
from wine_tui.files.source import Source
from wine_tui.model.checks import BadSetting, check_fields
from wine_tui.model.settings import Settings, StartResult, StartRows, default_k

SET_BY_A_RESULT = ("columns", "exclude", "scale", "missing", "treat", "weight", "by", "add")
"""What `--init RESULT.json` takes from that result."""


def assemble(
    source: Source | Demo,
    given: Mapping[Option, Any],
    *,
    convert: Callable[[Option, Any], object],
    spell: Callable[[Option, Any], str],
) -> Settings:
    """The settings for a source and the options that were given, with their values as written.

    `convert` makes such a value one of its field's type. `spell` shows an option with its value as
    the user wrote it, and begins the `UsageError` about it.
    """
    fields: dict[type, dict[str, Any]] = defaultdict(dict)
    for option, value in given.items():
        try:
            fields[option.holder][option.field] = convert(option, value)
        except UsageError as error:
            raise UsageError(f"{spell(option, value)}: {error}") from None
    try:
        source = replace(source, **fields[type(source)])
        check_fields(source)  # before a demo is asked for its K
        settings = Settings(
            source=source,
            selection=Selection(**fields[Selection]),
            **{"k": default_k(source), **fields[Settings]},
        )
        for option in given:
            _check_against_the_start(option.field, settings)
    except BadSetting as error:
        option = next(option for option in given if option.field == error.field)
        raise UsageError(f"{spell(option, given[option])}: {error.problem}") from None
    if isinstance(settings.init, StartRows):
        return replace(settings, k=len(settings.init.numbers))
    return settings


def _check_against_the_start(field: str, settings: Settings) -> None:
    init = settings.init
    if isinstance(init, StartResult) and field in SET_BY_A_RESULT:
        raise BadSetting(
            field, "cannot be used with --init RESULT.json, which keeps that result's columns"
        )
    if isinstance(init, StartRows) and field == "k":
        if settings.k not in (len(init.numbers), KRange()):
            raise BadSetting(
                field, f"must be {len(init.numbers)}, the number of starting rows, or be left out"
            )
