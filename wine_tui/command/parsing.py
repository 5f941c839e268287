"""From a command line to settings, and from settings to the command that repeats them."""

import argparse
import os
import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NoReturn

from wine_tui import __version__
from wine_tui.command.options import GROUPS, OPTIONS, Form, Option, Outputs
from wine_tui.demos import Demo
from wine_tui.errors import UsageError
from wine_tui.features.selection import Selection
from wine_tui.files.source import Source
from wine_tui.model.settings import Settings, StartResult, StartRows, default_k
from wine_tui.wording import visible

EXAMPLES = """examples:
  wine-tui                                watch k-means find eight balls
  wine-tui shops.csv                      explore a table; K is chosen for you
  wine-tui shops.csv -k 4 -o grouped.csv  save its rows with their clusters
  wine-tui shops.csv --report shops.html  make a page to hand on
  ps aux | wine-tui -                     cluster what a tool prints
"""
ALWAYS_SHOWN = ("k", "seed")
NEVER_SHOWN = ("threads",)
"""It changes no result."""
SET_BY_A_RESULT = ("columns", "exclude", "scale", "missing", "treat", "weight", "by", "add")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


def parse(words: Sequence[str] | None) -> tuple[Settings, Outputs]:
    typed = vars(_parser().parse_intermixed_args(words))
    given = {
        option: _value(option, typed[option.keyword])
        for option in OPTIONS
        if typed[option.keyword] is not None
    }
    paths = tuple(typed["paths"])
    fields: dict[type, dict[str, Any]] = defaultdict(dict)
    for option, value in given.items():
        fields[option.holder][option.field] = value
    source = Source(paths=paths, **fields[Source]) if paths else Demo(**fields[Demo])
    settings = Settings(
        source=source,
        selection=Selection(**fields[Selection]),
        **{"k": default_k(source), **fields[Settings]},
    )
    outputs = Outputs(**fields[Outputs])
    for option in given:
        if objection := _objection(option, settings, outputs):
            raise UsageError(f"{option.flag} {objection}")
    if outputs.json + (outputs.output == "-") + (outputs.centroids == "-") > 1:
        raise UsageError("only one of --json, -o - and --centroids - can have standard output")
    if isinstance(settings.init, StartRows):
        settings = replace(settings, k=len(settings.init.numbers))
    return settings, outputs


def words_of(keywords: Mapping[str, object]) -> list[str]:
    """Python's keywords as the options that they are named after."""
    options = {each.keyword: each for each in OPTIONS if each.holder not in (Outputs, Demo)}
    words = []
    for keyword, value in keywords.items():
        if keyword not in options:
            raise TypeError(f"unknown keyword '{keyword}'; there are {', '.join(options)}")
        option = options[keyword]
        if isinstance(value, Mapping):
            value = list(value.items())
        elif isinstance(value, os.PathLike):
            value = os.fspath(value)
        elif option.form is Form.REPEATED and isinstance(value, str | int | float):
            value = [value]
        if isinstance(value, str | int | float) and option.form is not Form.SWITCH:
            words.append(f"{option.flag}={value}")
        elif value is not None:
            words += _words(option, value)
    return words


def repeat_command(settings: Settings, *, apply: str | None = None) -> str:
    """A fit always has K and the seed; the rest is there only where it is not the default."""
    source = settings.source
    holders = {Settings: settings, Selection: settings.selection, type(source): source}
    words = ["wine-tui"]
    words += [
        f"./{path}" if path.startswith("-") and path != "-" else path for path in source.paths
    ]
    for option in OPTIONS:
        if option.holder not in holders or option.field in NEVER_SHOWN:
            continue
        if apply is not None and option.fits:
            continue
        value = getattr(holders[option.holder], option.field)
        if option.field in ALWAYS_SHOWN or value != getattr(option.holder(), option.field):
            words += _words(option, value)
    if apply is not None:
        words.append(f"--apply={apply}")
    return " ".join(map(_quoted, words))


def _words(option: Option, value: Any) -> list[str]:
    if option.form is Form.SWITCH:
        return [option.flag if value else f"--no-{option.keyword}"]
    words = []
    for item in value if option.form is Form.REPEATED else [value]:
        text = item if isinstance(item, str) and option.form is Form.REPEATED else option.show(item)
        words += [f"{option.flag}={text}"] if text.startswith("-") else [option.flag, text]
    return words


def _value(option: Option, typed: Any) -> object:
    try:
        if option.form is Form.VALUE:
            return option.parse(typed)
        if option.form is Form.REPEATED:
            return tuple(map(option.parse, typed))
        if option.form is Form.LIST:
            return tuple(item for text in typed for item in option.parse(text))
    except UsageError as error:
        raise UsageError(f"{option.flag}: {error}") from None
    return typed


def _objection(option: Option, settings: Settings, outputs: Outputs) -> str:
    """Why the option does not go with the others; empty if it does."""
    source, init = settings.source, settings.init
    if not source.paths and (option.holder is Source or option.field == "apply"):
        return "needs a FILE (use - for standard input)"
    if source.paths and option.holder is Demo:
        return "is for the demo; leave it out, or leave out FILE"
    if outputs.apply is not None and option.fits:
        return "cannot be used with --apply, which fits nothing"
    if isinstance(init, StartResult) and option.field in SET_BY_A_RESULT:
        return "cannot be used with --init RESULT.json, which keeps that result's columns"
    if isinstance(init, StartRows) and option.field == "k" and settings.k != len(init.numbers):
        return f"must be {len(init.numbers)}, the number of rows in --init, or be left out"
    if option.field == "distances" and outputs.output is None:
        return "adds columns to the rows that -o writes; name a file with -o"
    return ""


def _parser() -> _Parser:
    parser = _Parser(
        prog="wine-tui",
        usage="wine-tui [FILE...] [options]",
        description="k-means you can watch and steer in a terminal. In the app, ? lists the keys.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="FILE",
        help="a text table, JSON, Parquet, xlsx or .npy; several, or a folder, with the same "
        "columns; - for standard input; none for a demo",
    )
    parser.add_argument("--version", action="version", version=f"wine-tui {__version__}")
    for title, options in GROUPS.items():
        group = parser.add_argument_group(title)
        for option in options:
            how: dict[Form, dict[str, Any]] = {
                Form.VALUE: {"metavar": option.metavar},
                Form.LIST: {"metavar": option.metavar, "action": "append"},
                Form.REPEATED: {"metavar": option.metavar, "action": "append"},
                Form.FLAG: {"action": "store_true"},
                Form.SWITCH: {"action": argparse.BooleanOptionalAction},
            }
            group.add_argument(
                *option.flags.split(),
                dest=option.keyword,
                default=None,
                help=option.help,
                **how[option.form],
            )
    return parser


def _quoted(word: str) -> str:
    """A word with control characters is spelled out, in the form that bash and zsh read."""
    if visible(word) != word:
        characters = map(chr, word.encode(errors="surrogateescape"))
        spelled = (c if c.isascii() and c.isalnum() else f"\\x{ord(c):02x}" for c in characters)
        return f"$'{''.join(spelled)}'"
    if "'" in word and not set(word) & set('"$`\\!'):
        return f'"{word}"'  # easier to read than the escapes that shlex would write
    return shlex.quote(word)
