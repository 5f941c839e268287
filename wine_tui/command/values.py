"""Options' values from text and back. Bad text raises `UsageError`."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from wine_tui.choosing.sweep import KRange
from wine_tui.engine import Start
from wine_tui.errors import UsageError
from wine_tui.features.selection import CHOOSABLE, Treatment
from wine_tui.limits import MOST_CLUSTERS
from wine_tui.model.settings import Init, StartResult, StartRows

Choice = TypeVar("Choice", bound=str)
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def parse_k(text: str) -> int | KRange:
    text = text.strip()
    if text.lower() == "auto":
        return KRange()
    found = re.fullmatch(r"([0-9]{1,9})(?:\.\.([0-9]{1,9}))?", text)
    if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]):
        raise UsageError(
            f"K must be a whole number from 1, auto, or a range such as 2..30, not '{text}'"
        )
    if int(found[2] or found[1]) > MOST_CLUSTERS:
        raise UsageError(f"the limit for K is {MOST_CLUSTERS:,}; choose a smaller K")
    return KRange(int(found[1]), int(found[2])) if found[2] else int(found[1])


def show_k(k: int | KRange) -> str:
    if isinstance(k, int):
        return str(k)
    return "auto" if k.high is None else f"{k.low}..{k.high}"


def parse_init(text: str) -> Init:
    if text in list(Start):
        return Start(text)
    if text.startswith("rows:"):
        numbers = tuple(at_least(1)(part.strip()) for part in text[len("rows:") :].split(","))
        if len(set(numbers)) < len(numbers):
            raise UsageError(f"names a row twice in '{text}'")
        return StartRows(numbers)
    if "." in text or "/" in text:
        return StartResult(text)
    raise UsageError(f"must be {', '.join(Start)}, rows:1,4,7 or RESULT.json, not '{text}'")


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,30}", text) or int(text) < least:
            raise UsageError(f"must be a whole number from {least}, not '{text}'")
        return int(text)

    return whole_number


def one_of(choices: Iterable[Choice]) -> Callable[[str], Choice]:
    by_text = {str(choice): choice for choice in choices}

    def choose(text: str) -> Choice:
        if text not in by_text:
            raise UsageError(f"must be one of {' '.join(by_text)}, not '{text}'")
        return by_text[text]

    return choose


def parse_names(text: str) -> tuple[str, ...]:
    """Parted by commas, and quoted as in CSV."""
    return tuple(next(csv.reader(io.StringIO(text), skipinitialspace=True), ()))


def parse_columns(text: str) -> tuple[str, ...]:
    names = tuple(name for name in parse_names(text) if name.strip())
    if not names:
        raise UsageError("needs at least one column name")
    return names


def show_names(names: Sequence[str]) -> str:
    csv.writer(line := io.StringIO(), lineterminator="").writerow(names)
    return line.getvalue()


def parse_treatment(text: str) -> tuple[str, Treatment]:
    name, treatment = _pair(text, "age=log")
    return name, one_of(CHOOSABLE)(treatment)


def parse_weight(text: str) -> tuple[str, float]:
    name, written = _pair(text, "age=2")
    try:
        weight = float(written)
    except ValueError:
        weight = math.nan
    if not 1e-6 <= weight <= 1e6:
        raise UsageError(
            f"a weight must be a number from 0.000001 to 1000000, not '{written}'; "
            "--exclude leaves a column out"
        )
    return name, weight


def parse_addition(text: str) -> tuple[str, str]:
    """A new column's name and its SQL, which may itself hold `=`."""
    name, _, sql = (part.strip() for part in text.partition("="))
    if not name or not sql:
        raise UsageError(f"must be a name and SQL, as in \"margin=price - cost\", not '{text}'")
    return name, sql


def show_pair(pair: tuple[str, object]) -> str:
    return f"{pair[0]}={str(pair[1]).removesuffix('.0')}"


def parse_separator(text: str) -> str:
    separator = SEPARATOR_NAMES.get(text.lower(), text)
    if len(separator) != 1 or separator in '"\r\n':
        raise UsageError(f"must be one character, tab or space, not '{text}'")
    return separator


def show_separator(separator: str) -> str:
    return "tab" if separator == "\t" else separator


def parse_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise UsageError(f"unknown encoding '{name}'; try cp1252 or utf-16") from None
    return name


def _pair(text: str, example: str) -> tuple[str, str]:
    name, _, value = text.rpartition("=")
    if not name:
        raise UsageError(f"must be a column's name and a value, as in {example}, not '{text}'")
    return name, value.strip()
