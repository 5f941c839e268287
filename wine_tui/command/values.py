"""Options' values from text, and back.

Parsing only changes the type. Text that is not of the right form is passed on as it is, so that
`Settings` refuses it in the same words as a bad value from Python.
"""

import csv
import io
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from wine_tui.choosing.sweep import KRange
from wine_tui.engine import Start
from wine_tui.errors import UsageError
from wine_tui.features.selection import CHOOSABLE
from wine_tui.model.checks import CHECKS
from wine_tui.model.settings import StartResult, StartRows

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def parse_whole(text: str) -> int | str:
    """The whole number that the text spells, or else the text."""
    return int(text) if re.fullmatch(r"\s*[0-9]{1,30}\s*", text) else text


def member_of(choices: Iterable[str]) -> Callable[[str], str]:
    """A parser that gives the choice that the text spells, or else the text."""
    by_text = {str(choice): choice for choice in choices}
    return lambda text: by_text.get(text, text)


def parse_any_k(text: str) -> Any:
    """K from `5`, `auto` or `2..30`, not yet checked."""
    if text.strip().lower() == "auto":
        return KRange()
    low, dots, high = text.partition("..")
    ends: list[Any] = [parse_whole(low), parse_whole(high)]
    return KRange(*ends) if dots else ends[0]


def parse_k(text: str) -> int | KRange:
    """K as typed into a dialog, which has to know at once if it is bad. Raises `UsageError`."""
    k: int | KRange = parse_any_k(text)
    if problem := CHECKS["k"](k):
        raise UsageError(f"K {problem}")
    return k


def show_k(k: int | KRange) -> str:
    """K as `-k` takes it."""
    if isinstance(k, int):
        return str(k)
    return "auto" if k.high is None else f"{k.low}..{k.high}"


def parse_init(text: str) -> object:
    """A start: a method's name, `rows:1,4,7`, or the path of a result."""
    if text.startswith("rows:"):
        numbers: list[Any] = [parse_whole(part) for part in text.removeprefix("rows:").split(",")]
        return StartRows(tuple(numbers))
    return StartResult(text) if "." in text or "/" in text else member_of(Start)(text)


def parse_names(text: str) -> tuple[str, ...]:
    """Names that are parted by commas, and quoted as in CSV."""
    return tuple(next(csv.reader(io.StringIO(text), skipinitialspace=True), ()))


def parse_columns(text: str) -> tuple[str, ...]:
    """As `parse_names`, without the empty ones. Raises `UsageError` if none is left."""
    names = tuple(name for name in parse_names(text) if name.strip())
    if not names:
        raise UsageError("needs at least one column name")
    return names


def parse_treatment(text: str) -> tuple[str, str]:
    """A column's name and its treatment, from `age=log`. The name may itself hold `=`."""
    name, _, treatment = text.rpartition("=")
    return name, member_of(CHOOSABLE)(treatment.strip())


def parse_weight(text: str) -> tuple[str, float | str]:
    """A column's name and its weight, from `age=2`. The name may itself hold `=`."""
    name, _, weight = text.rpartition("=")
    with suppress(ValueError):
        return name, float(weight)
    return name, weight


def parse_addition(text: str) -> tuple[str, str]:
    """A new column's name and its SQL, from `margin=price - cost`. The SQL may itself hold `=`."""
    name, equals, sql = text.partition("=")
    return name.strip() if equals else "", sql.strip()


def show_pair(pair: tuple[str, object]) -> str:
    """A treatment or a weight, as its option takes it."""
    return f"{pair[0]}={str(pair[1]).removesuffix('.0')}"


def parse_separator(text: str) -> str:
    """The character that a name such as `tab` stands for, or else the text."""
    return SEPARATOR_NAMES.get(text.lower(), text)


def show_separator(separator: str) -> str:
    """The separator as it can be typed."""
    return "tab" if separator == "\t" else separator
