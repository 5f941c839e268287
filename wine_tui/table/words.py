"""Cells of text as categories, yes/no answers or names.

A column has few different values as a rule, so each is judged once, in Python, and the rows only
get a code.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from msgspec.structs import replace

from wine_tui.arrays import Indices, Labels
from wine_tui.table.reading import Kind, Reading
from wine_tui.table.spelling import MISSING_WORDS, NO, YES

FEW_CELLS = 500
"""Up to here, Python is quicker than the calls into polars."""
_NO, _YES = NO | {"0", "0.0"}, YES | {"1", "1.0"}


class Coded(NamedTuple):
    """Each row's place in `names`, or -1 if it is missing, and the reading that gave those."""

    codes: Labels
    names: tuple[str, ...]
    reading: Reading
    unread: Indices
    """The rows of a yes/no column that hold neither."""


def distinct(cells: pl.Series) -> tuple[list[str], Indices]:
    """The different cells, and each row's place among them; -1 for a null."""
    if len(cells) <= FEW_CELLS:
        seen: dict[str, int] = {}
        rows = [
            -1 if cell is None else seen.setdefault(cell, len(seen)) for cell in cells.to_list()
        ]
        return list(seen), np.array(rows, np.intp)
    cells = cells if cells.dtype == pl.Enum else cells.cast(pl.Categorical)
    spellings = cells.unique().drop_nulls()
    physical = spellings.to_physical().to_numpy()
    null = int(physical.max(initial=0)) + 1
    places = np.full(null + 1, -1, np.int32)
    places[physical] = np.arange(len(physical))
    return spellings.to_list(), places.take(
        cells.to_physical().cast(pl.UInt32).fill_null(null).to_numpy()
    )


def are_yes_and_no(values: Iterable[str]) -> bool:
    """Whether they are all answers, with both among them. 0 and 1 count only beside words."""
    words = {value.casefold() for value in values}
    return bool(words & _YES and words & _NO and words & (YES | NO)) and words <= _YES | _NO


def with_not_missing(reading: Reading, values: Iterable[str]) -> Reading:
    """Decides, if that is open, that NA is a region among codes such as EU, and - a grade by +."""
    if reading.not_missing is not None:
        return reading
    others = {value for value in values if value.lower() not in MISSING_WORDS}
    are_codes = all(re.fullmatch("[A-Z]{2,5}", value) for value in others)
    meant = ["NA"] if others and are_codes and not are_yes_and_no(others) else []
    return replace(reading, not_missing=(*meant, *(["-", "--"] if "+" in others else [])))


def coded(cells: pl.Series, reading: Reading) -> Coded:
    """The cells as categories.

    Spaces around a value do not make it another, and nor does the spelling of a yes or a no.
    """
    spellings, places = distinct(cells)
    typed = [spelling.strip() for spelling in spellings]
    reading = with_not_missing(reading, typed)
    named = {word.strip().lower() for word in reading.missing}
    meant = reading.not_missing or ()
    values = [
        ""
        if value.lower() in named or (value.lower() in MISSING_WORDS and value not in meant)
        else value
        for value in typed
    ]
    unread = np.empty(0, np.intp)
    if reading.kind is Kind.YES_NO:
        no, yes = reading.answers or (_spelling(values, NO, "no"), _spelling(values, YES, "yes"))
        reading = replace(reading, answers=(no, yes))
        answers = {"": "", **dict.fromkeys(_NO, no), **dict.fromkeys(_YES, yes)}
        if others := [at for at, value in enumerate(values) if value.casefold() not in answers]:
            unread = np.flatnonzero(np.isin(places, others))
        values = [answers.get(value.casefold(), "") for value in values]
    names = tuple(sorted(set(values) - {""}))
    code_of = {value: code for code, value in enumerate(names)}
    codes = [*(code_of.get(value, -1) for value in values), -1]
    narrow = np.array(codes, np.min_scalar_type(-len(names) - 2))
    return Coded(narrow.take(places), names, reading, unread)


def without_missing(text: pl.Series, reading: Reading) -> pl.Series:
    """The cells, with nulls for missing ones. Only the usual letter cases are tried."""
    usual = {*MISSING_WORDS, *map(str.upper, MISSING_WORDS), "NaN", "NaT", " "}
    return without(text, [*usual.difference(reading.not_missing or ()), *reading.missing])


def without(text: pl.Series, words: Iterable[str]) -> pl.Series:
    """The cells, with nulls for those that are one of these words."""
    found = text.is_in(list(words)).fill_null(value=False)
    return text.set(found, None) if found.any() else text


def _spelling(values: list[str], words: frozenset[str], otherwise: str) -> str:
    return min((value for value in values if value.casefold() in words), default=otherwise)
