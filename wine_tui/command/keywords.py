"""Python's keywords, which are the command's options under the same names.

Keywords become `Settings` as values, never by way of a command line, so an error shows the value
that was passed. The rest of the package writes its remedies as options, such as `--exclude`, and
`in_keywords` rewrites them on their way out to Python.
"""

import os
import re
import reprlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from wine_tui.choosing.sweep import KRange
from wine_tui.command.assembling import assemble
from wine_tui.command.options import OPTIONS, Form, Option, Outputs
from wine_tui.demos import Demo
from wine_tui.errors import DataError, UsageError
from wine_tui.files.source import Source
from wine_tui.model.settings import Settings, StartResult

KEYWORDS = {each.keyword: each for each in OPTIONS if each.holder not in (Outputs, Demo)}
READING = (
    *(name for name, each in KEYWORDS.items() if each.holder is Source and not each.fits),
    "where",
    "threads",
)
"""The keywords that mean something when nothing is fitted."""
NAMED_BY_NUMBERS = ("columns", "exclude", "by", "label", "names", "na", "sheet")
"""A frame's columns, a workbook's sheets and a code for missing can all be called by numbers."""

_CALLS = {
    "--json": 'save("result.json")',
    "--apply": "predict()",
    "--force": "force=True",
    "--distances": "distances=True",
    "--header": "header=True",
    "--no-header": "header=False",
    "--centroids": "describe()",
    "--report": 'save("report.html")',
    "-o": "save()",
}
_FLAGS = {each.flag: each for each in KEYWORDS.values()}
# An option, and its value if one follows: something quoted, or a word that is not the sentence
# going on ("--names has 3 names"), because it has more than small letters or ends a clause.
_MENTION = re.compile(
    r"""(?<![^\s(`])(?:wine-tui\ )?(?P<flag>--[a-z][a-z-]*|-[ko])(?![\w-]|\.\w)
    (?:[ =](?P<value>"(?:[^"\\]|\\.)*"|'[^']*'|[.,](?=\s|$)
        |(?!-[-ko])(?![a-z]+[ '])[^\s;()`]*[^\s;()`.,:]))?""",
    re.VERBOSE,
)
_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 60


def settings_of(
    table: object, keywords: Mapping[str, object], allowed: Collection[str] = KEYWORDS
) -> Settings:
    """The settings for a path, a list of paths, a frame or an array, with those keywords.

    A keyword that is None has its default, except `k`. An unknown one raises `TypeError`, and a
    bad value `UsageError`.
    """
    for keyword in keywords:
        if keyword not in allowed:
            raise TypeError(f"unknown keyword '{keyword}'; there are {', '.join(allowed)}")
    given = {
        KEYWORDS[keyword]: value
        for keyword, value in keywords.items()
        if value is not None or keyword == "k"
    }
    paths: Any = table if isinstance(table, list | tuple) else [table]
    if paths and all(isinstance(path, str | os.PathLike) for path in paths):
        source = Source(paths=tuple(map(os.fspath, paths)))
    else:
        source = Source(frame=table)
    return assemble(source, given, convert=_typed, spell=_spelled)


@contextmanager
def errors_in_keywords() -> Iterator[None]:
    """Rewrites the options that an error names as keywords. It also works as a decorator."""
    try:
        yield
    except (DataError, UsageError) as error:
        error.args = (in_keywords(str(error)),)
        raise


def in_keywords(message: str) -> str:
    """The message with each option as Python has it: `--missing mean` becomes `missing='mean'`."""
    return _MENTION.sub(_as_keyword, message)


def _as_keyword(mention: re.Match[str]) -> str:
    flag, text = mention["flag"], mention["value"]
    if flag in _CALLS:
        return _CALLS[flag] + mention.string[mention.end("flag") : mention.end()]
    if flag not in _FLAGS:
        return mention[0]
    option = _FLAGS[flag]
    if not text:
        return f"{option.keyword}="
    if text[0] in "'\"":
        text = text[1:-1].replace('\\"', '"')
    if "=" in option.metavar:
        name, value = option.parse(text)
        return f"{option.keyword}={{{name!r}: {_literal(str(value).removesuffix('.0'))}}}"
    return f"{option.keyword}={_literal(text)}"


def _literal(text: str) -> str:
    return text if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?|N", text) else repr(text)


def _spelled(option: Option, value: object) -> str:
    return f"{option.keyword}={_BRIEF.repr(value)}"


def _typed(option: Option, value: Any) -> object:
    """The value in its field's type if it can be had, and else as it is, for `Settings` to refuse.

    Text is read as the command reads it, so `k="2..9"` and `exclude="a,b"` work.
    """
    if isinstance(value, os.PathLike) and option.field == "init":
        return StartResult(os.fspath(value))
    if isinstance(value, range) and option.field == "k" and value.step == 1:
        return KRange(value.start, value.stop - 1)
    if option.form in (Form.VALUE, Form.SWITCH):
        value = _plain(option, value)
        return option.parse(value) if isinstance(value, str) else value
    if isinstance(value, str) and option.form is Form.LIST:
        return option.parse(value)
    if hasattr(value, "items") and "=" in option.metavar:
        value = value.items()
    items = [value] if isinstance(value, str) or not isinstance(value, Iterable) else list(value)
    if not items and option.field == "columns":
        raise UsageError("needs at least one column name")
    return tuple(_item(option, _plain(option, item)) for item in items)


def _item(option: Option, item: Any) -> object:
    if option.form is Form.LIST:
        return "" if item is None and option.field == "names" else item
    if isinstance(item, tuple | list) and len(item) == 2:
        name, value = str(item[0]), _plain(option, item[1])
        return name, option.parse(f"_={value}")[1] if isinstance(value, str) else value
    return option.parse(item) if isinstance(item, str) else item


def _plain(option: Option, value: object) -> object:
    """NumPy's scalars as Python's, and a number that stands for a name as text."""
    if isinstance(value, np.generic):
        value = value.item()
    if option.field in NAMED_BY_NUMBERS and type(value) in (int, float):
        return str(value)
    return value
