"""The columns that survey tools export: ticks, several answers in a cell, and ordered words.

As plain categories these would lose their meaning: a blank is no missing tick, "Bus;Tram" is near
"Bus", and "Agree" is nearer "Strongly agree" than "Disagree" is.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from wine_tui.arrays import Matrix
from wine_tui.sampling import spread_rows
from wine_tui.structure.sizes import PROBED_ROWS
from wine_tui.table.columns import CategoryColumn, Column, NumberColumn, TextColumn, YesNoColumn

NO_AND_YES = ("no", "yes")
_BETWEEN_ANSWERS = re.compile(r"\s*[;|,](?![^(]*\))\s*")

_STRENGTHS = {
    word: strength
    for strength, words in enumerate(
        (
            ("not", "not at all"),
            ("slightly", "a little", "not very", "not so"),
            ("somewhat", "fairly", "moderately", "partly", "rather", "tend to"),
            ("", "quite", "mostly"),
            ("very", "strongly", "highly"),
            ("extremely", "completely", "totally", "definitely"),
        )
    )
    for word in words
}
_GRADED = re.compile(
    rf"(?:({'|'.join(_STRENGTHS)}) )?(dis|un)?"
    r"(?:agree|satisfied|likely|important|happy|useful|helpful|interested|confident|familiar)"
    r"(?: (strongly|somewhat|slightly|completely))?"
)
_NUMBERED = re.compile(r"(\d\d?)(?:(?:\s*[-–:=.)(]\s*| )[a-z][^\d]*)?|[^\d]+ \((\d\d?)\)")
"""Such as "1 - not at all", "2" or "agree (4)"."""
_DEGREE = re.compile(r"\b(?:strongly|very|extremely|not at all|never|always|agree|poor|low)\b")
_MIDDLE = re.compile(r"neutral|undecided|neither\b.*")
_NO_ANSWER = re.compile(
    r"(?:i )?(?:don.?t|do not) know|not (?:sure|applicable)|no (?:opinion|answer)|prefer not.*"
)
_SCALES = (
    "never, almost never, very rarely, rarely, seldom, occasionally, sometimes, "
    "about half the time, often, frequently, "
    "very often, very frequently, usually, most of the time, almost always, always",
    "never, rarely, yearly, once a year, a few times a year, less than once a month, monthly, "
    "once a month, a few times a month, weekly, once a week, a few times a week, "
    "several times a week, daily, every day, several times a day",
    "terrible, very poor, very bad, poor, bad, below average, fair, average, neutral, okay, "
    "above average, good, very good, excellent",
    "not at all, none, very low, a little, slightly, low, somewhat, medium, moderate, moderately, "
    "high, a lot, very, very high, very much, extremely",
)


def as_ticks(column: Column) -> YesNoColumn:
    """Yes for a cell that holds anything, and no for a blank."""
    codes = column.present().astype(np.int8)
    return YesNoColumn(column.name, codes, NO_AND_YES, reading=column.reading)


def answers_in(cell: str) -> list[str]:
    """The answers that one cell lists."""
    return [answer for answer in _BETWEEN_ANSWERS.split(cell) if answer]


def has_several_answers(column: Column) -> bool:
    """Whether cells list a few answers in many combinations, unlike "Paris, France"."""
    if isinstance(column, TextColumn):
        cells = column.cells(spread_rows(len(column.texts), PROBED_ROWS))
    elif isinstance(column, CategoryColumn):
        cells = list(column.names[:PROBED_ROWS])
    else:
        return False
    lists = [answers_in(cell) for cell in set(cells) if cell]
    mentions = {answer for answers in lists for answer in answers}
    first = {answers[0] for answers in lists if answers}
    later = {answer for answers in lists for answer in answers[1:]}
    # Most of a question's answers can come first or later, and a country only ever comes later.
    return 3 * len(first & later) > len(mentions) > 2


def ticks_by_cell(column: CategoryColumn, answers: Sequence[str]) -> Matrix:
    """The column's values × those answers: whether the value lists the answer."""
    places = {answer: place for place, answer in enumerate(answers)}
    ticks = np.zeros((len(column.names), len(answers)), bool)
    for code, cell in enumerate(column.names):
        ticks[code, [places[each] for each in answers_in(cell) if each in places]] = True
    return ticks


def ordered_levels(columns: Sequence[CategoryColumn]) -> dict[str, tuple[str, ...]]:
    """For each column whose values are all on one usual scale: that scale's words, in order.

    Columns on one scale get the same words, so a 4 means the same in each of them.
    """
    scales = {}
    for column in columns:
        said = [word for word in map(_plain, column.names) if not _NO_ANSWER.fullmatch(word)]
        if len(said) > 1 and (scale := _scale_of(said)) is not None:
            scales[column.name] = scale, said
    by_scale: dict[int, set[str]] = {}
    for scale, said in scales.values():
        by_scale.setdefault(scale, set()).update(said)
    # Numbers also stand before the names of regions, so those need a word of degree to be a scale.
    if not any(_DEGREE.search(word) for word in by_scale.get(-1, ())):
        by_scale[-1] = set()
    return {
        name: _in_order(by_scale[scale], scale)
        for name, (scale, _) in scales.items()
        if len(by_scale[scale]) > 2
    }


def as_levels(column: CategoryColumn, levels: Sequence[str]) -> NumberColumn:
    """The column's words as 1 for the first level, and so on.

    Another word of the scale lies between its neighbours.
    """
    scale = _scale_of(levels) or 0
    known = np.unique([_position(word, scale) for word in levels])
    positions = [_position(_plain(name), scale) for name in column.names]
    by_code = np.interp([*positions, np.nan], known, np.arange(len(known)) + 1)
    return NumberColumn(column.name, by_code[column.codes], reading=column.reading)


def _in_order(words: set[str], scale: int) -> tuple[str, ...]:
    """One for each position, so that a word's place in them is its number."""
    by_position = {_position(word, scale): word for word in sorted(words)}
    return tuple(by_position[position] for position in sorted(by_position))


def _plain(word: str) -> str:
    return " ".join(word.casefold().split())


def _scale_of(words: Sequence[str]) -> int | None:
    """A place in `_SCALES`; one past them for graded words, and -1 for numbered ones."""
    for scale in reversed(range(-1, len(_SCALES) + 1)):
        if not any(np.isnan(_position(word, scale)) for word in words):
            return scale
    return None


@lru_cache
def _position(word: str, scale: int) -> float:
    """Higher for more of it; NaN for a word that is not on the scale."""
    if scale < 0:
        numbered = _NUMBERED.fullmatch(word)
        return int(numbered[1] or numbered[2]) if numbered else np.nan
    if scale < len(_SCALES):
        words = _SCALES[scale].split(", ")
        return words.index(word) if word in words else np.nan
    if graded := _GRADED.fullmatch(word):
        before, opposite, after = graded.groups()
        strength = _STRENGTHS[before or after or ""]
        is_denied = (before or "").startswith("not")
        return strength - _STRENGTHS[""] if is_denied else -strength if opposite else strength
    return 0 if _MIDDLE.fullmatch(word) else np.nan
