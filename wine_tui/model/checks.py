"""What each setting may be.

The command, Python and the app all make `Settings`, so the values are checked there, once. A check
says what is wrong but not how the setting was written: each interface adds its own spelling, such
as `-k 0` or `k=0`.
"""

from collections.abc import Callable, Iterable
from typing import Any

from wine_tui.choosing.sweep import KRange
from wine_tui.demos import DATA_SETS
from wine_tui.errors import UsageError
from wine_tui.features.selection import CHOOSABLE, Missing, Scale
from wine_tui.limits import MOST_CLUSTERS

Check = Callable[[Any], str | None]
"""Gives what is wrong with a value, or None."""


class BadSetting(UsageError):
    """One setting's value cannot be used."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(field, problem)
        self.field, self.problem = field, problem

    def __str__(self) -> str:
        return f"{self.field} {self.problem}"


def check_fields(holder: Any) -> None:
    """Raises `BadSetting` for the first bad field of a dataclass. A default is always good."""
    for name, field in holder.__dataclass_fields__.items():
        value = getattr(holder, name)
        if name in CHECKS and value is not field.default and (problem := CHECKS[name](value)):
            raise BadSetting(name, problem)


def is_whole(value: object, least: int) -> bool:
    """Whether the value is an int from `least` up. True and False are not."""
    return type(value) is int and value >= least


def _whole(least: int) -> Check:
    return lambda value: None if is_whole(value, least) else f"must be a whole number from {least}"


def _one_of(choices: Iterable[str]) -> Check:
    known = tuple(choices)
    listed = ", ".join(f"'{choice}'" for choice in known)
    return lambda value: (
        None if isinstance(value, str) and value in known else f"must be one of {listed}"
    )


def _text(value: object) -> str | None:
    return None if isinstance(value, str) else "must be text"


def _texts(values: object) -> str | None:
    is_texts = isinstance(values, tuple) and all(isinstance(each, str) for each in values)
    return None if is_texts else "must be text, or a list of texts"


def _by_column(example: str, check: Check) -> Check:
    """For pairs of a column's name and a value that `check` judges."""

    def check_pairs(pairs: object) -> str | None:
        for pair in pairs if isinstance(pairs, tuple) else [None]:
            if not (isinstance(pair, tuple) and len(pair) == 2 and pair[0] and not _text(pair[0])):
                return f"must give a name and a value, as in {example}"
            if problem := check(pair[1]):
                return problem
        return None

    return check_pairs


def _k(k: Any) -> str | None:
    low, high = k if isinstance(k, KRange) else (k, k)
    if not is_whole(low, 1) or not (high is None or is_whole(high, low)):
        return "must be a whole number from 1, 'auto', or a range such as '2..30'"
    if (high or low) > MOST_CLUSTERS:
        return f"is too large; the limit for K is {MOST_CLUSTERS:,}"
    return None


def _weight(weight: object) -> str | None:
    if isinstance(weight, int | float) and not isinstance(weight, bool) and 1e-6 <= weight <= 1e6:
        return None
    return "must be a number from 0.000001 to 1000000; --exclude leaves a column out"


def _sql(sql: object) -> str | None:
    return None if isinstance(sql, str) and sql.strip() else "must have SQL for each new column"


def _separator(mark: object) -> str | None:
    is_one = isinstance(mark, str) and len(mark) == 1 and mark not in '"\r\n'
    return None if is_one else "must be one character, 'tab' or 'space'"


def _encoding(name: Any) -> str | None:
    try:
        "a".encode(name)
    except (LookupError, TypeError, ValueError):
        return "is an unknown encoding; try 'cp1252' or 'utf-16'"
    return None


CHECKS: dict[str, Check] = {
    "k": _k,
    "seed": _whole(0),
    "max_iter": _whole(1),
    "threads": _whole(1),
    "names": _texts,
    "title": _text,
    # The demo
    "name": _one_of(DATA_SETS),
    "points": _whole(1),
    "data_seed": _whole(0),
    # The selection
    "columns": _texts,
    "exclude": _texts,
    "label": _text,
    "scale": _one_of(Scale),
    "missing": _one_of(Missing),
    "treat": _by_column("--treat age=log", _one_of(CHOOSABLE)),
    "weight": _by_column("--weight age=2", _weight),
    "where": _text,
    "by": _texts,
    "add": _by_column('--add "margin=price - cost"', _sql),
    # The source
    "sample": _whole(1),
    "na": _texts,
    "separator": _separator,
    "decimal": _one_of(".,"),
    "header": lambda value: None if isinstance(value, bool) else "must be True or False",
    "skip": _whole(0),
    "sheet": _text,
    "encoding": _encoding,
}
