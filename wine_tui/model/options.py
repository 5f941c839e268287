"""The command line's options."""

import argparse
import csv
import re
from collections.abc import Callable
from dataclasses import fields
from typing import Any, NoReturn

from wine_tui import __version__
from wine_tui.analysis.sweep import KRange
from wine_tui.engine.fitting import STARTS
from wine_tui.errors import UsageError
from wine_tui.files.source import MISSING, SCALES, Selection, Source
from wine_tui.limits import MOST_CLUSTERS
from wine_tui.model.settings import Settings, default_k

EXAMPLES = """examples:
  wine-tui                                watch k-means find eight balls
  wine-tui shops.csv                      explore a table; K is chosen for you
  wine-tui shops.csv -k 4 -o grouped.csv  save its rows with their clusters
"""
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
FILE_OPTIONS = ("separator", "decimal", "header", "skip", "sheet", "encoding", "na")
FITTING_OPTIONS = ("k", "init", "seed", "max_iter", "columns", "exclude", "scale", "missing")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


def parse(arguments: list[str] | None) -> tuple[Settings, argparse.Namespace]:
    parser = _parser()
    options = parser.parse_args(arguments)
    given = {name: value for name, value in vars(options).items() if value is not None}

    def refuse(names: tuple[str, ...], why: str) -> None:
        for name in filter(given.__contains__, names):
            parser.error(f"{'-k' if name == 'k' else '--' + name.replace('_', '-')} {why}")

    if options.path is None:
        refuse((*FILE_OPTIONS, "apply"), "needs a FILE (use - for standard input)")
    else:
        refuse(("points", "data_seed"), "is for the demo; leave it out, or leave out FILE")
    if options.apply is not None:
        refuse(FITTING_OPTIONS, "cannot be used with --apply, which fits nothing")
    if options.json + (options.output == "-") + (options.centroids == "-") > 1:
        parser.error("only one of --json, -o - and --centroids - can have standard output")

    def of(holder: Any) -> dict[str, Any]:
        values = {field.name: given[field.name] for field in fields(holder) if field.name in given}
        return {name: tuple(v) if isinstance(v, list) else v for name, v in values.items()}

    source = Source(**of(Source))
    fitting = {"k": default_k(source), **of(Settings)}
    return Settings(source, Selection(**of(Selection)), **fitting), options


def parse_k(text: str) -> int | KRange:
    text = text.strip()
    if text.lower() == "auto":
        return KRange()
    found = re.fullmatch(r"([0-9]{1,9})(?:\.\.([0-9]{1,9}))?", text)
    if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]):
        raise argparse.ArgumentTypeError(
            f"K must be a whole number from 1, auto, or a range such as 2..30, not '{text}'"
        )
    if int(found[2] or found[1]) > MOST_CLUSTERS:
        raise argparse.ArgumentTypeError(
            f"the limit for K is {MOST_CLUSTERS:,}; choose a smaller K"
        )
    return KRange(int(found[1]), int(found[2])) if found[2] else int(found[1])


def _at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,30}", text) or int(text) < least:
            raise argparse.ArgumentTypeError(f"must be a whole number from {least}, not '{text}'")
        return int(text)

    return whole_number


def _names(text: str) -> list[str]:
    names = [name for name in next(csv.reader([text], skipinitialspace=True)) if name.strip()]
    if not names:
        raise argparse.ArgumentTypeError("needs at least one column name")
    return names


def _separator(text: str) -> str:
    separator = SEPARATOR_NAMES.get(text.lower(), text)
    if len(separator) != 1 or separator in '"\r\n':
        raise argparse.ArgumentTypeError(f"must be one character, tab or space, not '{text}'")
    return separator


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(
            f"unknown encoding '{name}'; try cp1252 or utf-16"
        ) from None
    return name


def _parser() -> Parser:
    parser = Parser(
        prog="wine-tui",
        usage="wine-tui [FILE] [options]",
        description="k-means you can watch and steer in a terminal. In the app, ? lists the keys.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "path",
        nargs="?",
        metavar="FILE",
        help="text table (or .gz), Parquet, xlsx or .npy; - for standard input; none: the demo",
    )
    add("--version", action="version", version=f"wine-tui {__version__}")

    add = parser.add_argument_group("clustering").add_argument
    add(
        "-k", type=parse_k, metavar="N", help="clusters: N, auto or LOW..HIGH (demo: 8, file: auto)"
    )
    add("--init", choices=STARTS, help="how to start (auto: search for the best)")
    add("--seed", type=_at_least(0), metavar="N", help="seed of the start (0)")
    add("--max-iter", type=_at_least(1), metavar="N", help="most iterations over all rows (100)")
    add(
        "--threads", type=_at_least(1), metavar="N", help="threads (the cores this process may use)"
    )

    add = parser.add_argument_group("the demo").add_argument
    add("--points", type=_at_least(1), metavar="N", help="points in each ball (1000)")
    add("--data-seed", type=_at_least(0), metavar="N", help="seed of the points (0)")

    add = parser.add_argument_group("columns (with no header: c1, c2, ...)").add_argument
    add(
        "--columns",
        type=_names,
        action="extend",
        metavar="A,B",
        help="cluster these (every measurement)",
    )
    add("--exclude", type=_names, action="extend", metavar="A,B", help="leave these out")
    add("--label", metavar="A", help="compare the clusters with this column")
    add("--scale", choices=SCALES, help="(standard; none for the demo and .npy)")
    add("--missing", choices=MISSING, help="drop rows with gaps, or fill the gaps (drop)")
    add("--na", action="append", metavar="TEXT", help="one more spelling of a missing value")

    add = parser.add_argument_group("reading (worked out from the file)").add_argument
    add("--separator", type=_separator, metavar="CHAR", help="one character, tab or space")
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row is names")
    add("--skip", type=_at_least(0), metavar="N", help="lines above the table")
    add("--sheet", metavar="NAME", help="a workbook's sheet, by name or number")
    add("--encoding", type=_encoding, metavar="NAME", help="such as cp1252 or utf-16 (UTF-8)")

    add = parser.add_argument_group("output (any of the first five skips the app)").add_argument
    add("--no-ui", action="store_true", help="print a summary")
    add("--json", action="store_true", help="print the result as JSON")
    add(
        "-o",
        "--output",
        metavar="FILE",
        help="write every row and its cluster: .csv, .tsv, .parquet, .npy; - prints them",
    )
    add("--centroids", metavar="FILE", help="write the centroids, in the same formats")
    add("--apply", metavar="RESULT.json", help="give the rows the clusters of an earlier --json")
    add("--force", action="store_true", help="replace files that exist")
    add("--ascii", action="store_true", help="draw with ASCII only")
    return parser
