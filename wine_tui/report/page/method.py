"""The end of the page: what was done, for whoever has to check it or do it again.

The page goes to other people, and a path tells them of users, clients and projects. So files are
named without their folders, in the command too.
"""

import os
from dataclasses import dataclass, replace

from wine_tui.command.repeating import command_of
from wine_tui.files.source import Source
from wine_tui.model.result import Ending, Result
from wine_tui.model.settings import StartResult
from wine_tui.report import sentences
from wine_tui.report.uses import Use, uses
from wine_tui.wording import amount

MOST_LISTED_COLUMNS = 150


@dataclass(frozen=True, kw_only=True)
class Method:
    """The page's account of how the result came about.

    `choice`, `run` and `agreement` are sentences; the last is empty without a label.
    """

    choice: str
    columns: list[tuple[list[str], Use]]
    """The columns that were used in one way, with that way."""
    columns_left_off: int
    command: str
    run: str
    agreement: str


def method_of(result: Result) -> Method:
    """How the result came about."""
    features = result.features
    found = uses(features.space.inputs, features.left_out, features.space.scale)
    by_use: dict[Use, list[str]] = {}
    for name, use in list(found.items())[:MOST_LISTED_COLUMNS]:
        by_use.setdefault(use, []).append(name)
    last = 4 if result.ending is Ending.APPLIED else None
    run = [
        sentences.ending(result),
        f"inertia {amount(result.totals().inertia, 6)}",
        *sentences.title_parts(features, result.settings)[2:last],
    ]
    return Method(
        choice=_choice(result),
        columns=[(names, use) for use, names in by_use.items()],
        columns_left_off=max(len(found) - MOST_LISTED_COLUMNS, 0),
        command=command_of(_without_folders(result)),
        run=" · ".join(run),
        agreement=sentences.agreement_line(result.clusters),
    )


def _choice(result: Result) -> str:
    if result.choice:
        return (
            f"{sentences.how_k_was_chosen(result.choice)} {sentences.other_choices(result.choice)}"
        )
    if result.earlier:
        return f"K={result.k} comes from an earlier result."
    return f"K={result.k} was given."


def _without_folders(result: Result) -> Result:
    settings, earlier = result.settings, result.earlier
    if isinstance(source := settings.source, Source):
        paths = tuple(map(_last_part, source.paths))
        if len(set(paths)) < len(set(source.paths)):  # only their folders tell them apart
            top = os.path.commonpath([os.path.abspath(path) for path in source.paths])
            paths = tuple(os.path.relpath(path, top) for path in source.paths)
        settings = replace(settings, source=replace(source, paths=paths))
    if isinstance(settings.init, StartResult):
        settings = replace(settings, init=StartResult(_last_part(settings.init.path)))
    if earlier and earlier.path:
        earlier = replace(earlier, path=_last_part(earlier.path))
    return replace(result, settings=settings, earlier=earlier)


def _last_part(path: str) -> str:
    return os.path.basename(os.path.normpath(path))
