"""From a command line to settings and outputs.

argparse only splits the words. Their values become `Settings` in the way that Python's keywords do,
and any fault is one `UsageError` that begins with the option as it was typed.
"""

import argparse
import difflib
from collections.abc import Sequence
from typing import Any, NoReturn

from wine_tui import __version__
from wine_tui.command.assembling import assemble
from wine_tui.command.options import OPTION_GROUPS, OPTIONS, Form, Option, Outputs
from wine_tui.command.quoting import quoted
from wine_tui.demos import Demo
from wine_tui.errors import UsageError
from wine_tui.files.source import Source
from wine_tui.model.settings import Settings

EXAMPLES = """examples:
  wine-tui                                watch k-means find eight balls
  wine-tui shops.csv                      explore a table; K is chosen for you
  wine-tui shops.csv -k 4 -o grouped.csv  save its rows with their clusters
  wine-tui shops.csv --report shops.html  make a page to hand on
  wine-tui orders.csv --by customer --add "revenue=sum(price * quantity)"
                                          segment the customers behind order lines
  ps aux | wine-tui -                     cluster what a tool prints
"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


def parse(words: Sequence[str] | None) -> tuple[Settings, Outputs]:
    """What the words ask for; None stands for the process's own. Raises `UsageError`."""
    known, unknown = _parser().parse_known_intermixed_args(words)
    if unknown:
        flags = [flag for each in OPTIONS for flag in each.flags.split()]
        nearest = difflib.get_close_matches(unknown[0].partition("=")[0], flags, n=1)
        hint = f"the nearest is {nearest[0]}" if nearest else "--help lists them"
        raise UsageError(f"there is no option {unknown[0]}; {hint}")
    typed = vars(known)
    given = {each: typed[each.keyword] for each in OPTIONS if typed[each.keyword] is not None}
    paths = tuple(typed["paths"])
    outputs = Outputs(**{each.field: given[each] for each in given if each.holder is Outputs})
    for option in given:
        if objection := _objection(option, paths, outputs):
            raise UsageError(f"{option.flag} {objection}")
    if outputs.json + [outputs.output, outputs.centroids, outputs.report].count("-") > 1:
        raise UsageError("only one of --json and the outputs named - can have standard output")
    source = Source(paths=paths) if paths else Demo()
    return assemble(source, given, convert=_value, spell=_spelled), outputs


def _value(option: Option, typed: Any) -> object:
    if option.form is Form.VALUE:
        return option.parse(typed)
    if option.form is Form.REPEATED:
        return tuple(map(option.parse, typed))
    if option.form is Form.LIST:
        return tuple(item for text in typed for item in option.parse(text))
    return typed


def _spelled(option: Option, typed: str | list[str]) -> str:
    texts = typed if isinstance(typed, list) else [typed]
    return " ".join(f"{option.flag} {quoted(text)}" for text in texts)


def _objection(option: Option, paths: tuple[str, ...], outputs: Outputs) -> str:
    """Why the option does not go with the files and the outputs; empty if it does."""
    if not paths and (option.holder is Source or option.field in ("apply", "by")):
        return "needs a FILE (use - for standard input)"
    if paths and option.holder is Demo:
        return "is for the demo; leave it out, or leave out FILE"
    if outputs.apply is not None and option.fits:
        return "cannot be used with --apply, which fits nothing and keeps that result's columns"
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
    for title, options in OPTION_GROUPS.items():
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
