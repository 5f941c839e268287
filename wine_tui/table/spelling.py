"""How people write numbers and missing values.

`spelled` is the one parser of numbers. It says where a cell's digits are rather than what they
are worth, so one answer serves every cell of the same shape, and polars does the rest.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from wine_tui.table.units import CURRENCY_SIGNS, UNITS

MISSING_WORDS = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "null", "<na>", "\\n", "nat", "undefined"}
    | {"?", "-", "--", "---", "–", "—", ".", "..", "...", ":", "#n/a", "#na", "#n/a n/a"}
    | {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#nv"}
    | {"#wert!"}
)
"""Missing in any column, in any letter case."""
NO_NUMBER_WORDS = MISSING_WORDS | {
    *("none", "nil", "nd", "n.d.", "missing", "unknown", "don't know", "not applicable"),
    *("refused", "inf", "-inf", "+inf", "infinity", "-infinity"),
}
"""Missing among numbers. Among categories, "none" is a value like any other."""
YES = frozenset({"yes", "y", "true", "t"})
NO = frozenset({"no", "n", "false", "f"})

UNIT_WORDS = frozenset(
    {*UNITS, "%", "°", "°C", "°F", "lb", "lbs", "oz", "mi", "ft", "in", "m²", "mph", "km/h", "m/s"}
    | {"W", "kW", "kWh", "V", "mV", "Hz", "kHz", "MHz", "GHz", "rpm", "px", "ppm", "Mbps", "Gbps"}
)
"""Other words are units only where every number of a column has the same."""
UNUSUAL_FORMS, ASCII_FORMS = "０１２３４５６７８９．，－＋％−–‒‐‑", "0123456789.,-+%-----"
GROUPING = " \u00a0\u202f\u2009'’_"
"""What parts thousands, besides the two marks."""
LONGEST_NUMBER = 80

# Both `re` and polars read these.
AMBIGUOUS = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
"""A number with either decimal mark, and a thousand times larger with one of them."""
CODE = r"^(?:0[0-9]+|\+[0-9]{8,})$"
LETTERED = r"^\s*[A-Za-z].*\d\s*$|\d[A-Za-z]{1,2}\s*$"
"""A cell such as C536379 or 85123A."""
_SEVERAL_NUMBERS = r"\s*[-+.0-9][-+.0-9eE]*[\s,;]+[-+.0-9][-+.0-9eE\s,;]*"
VECTOR = rf"^(?:\[{_SEVERAL_NUMBERS}\]|\({_SEVERAL_NUMBERS}\))$"
"""The brackets must match, since (18, 35] is an interval."""

_CURRENCY = rf"(?:[A-Z]{{0,2}}\$|[{CURRENCY_SIGNS}]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|kr\.?|zł|Kč)"
_BLANK = r"[\s\u200b\u200e\u200f\ufeff]*+"
_EXPONENT = r"(?:[eE][+-]?[0-9]+|[dD][+-][0-9]+)?"
# The long patterns are compiled on first use, since a demo or an array never needs them.
_NUMBER = rf"""(?x){_BLANK}(?:'|=")?(?P<bound>[<>]=?|[≤≥~])?{_BLANK}
    (?:{_CURRENCY}{_BLANK})?(?P<sign>[-+(])?{_BLANK}(?:{_CURRENCY}{_BLANK})?
    (?P<digits>[0-9.,](?:[0-9.,]|[{GROUPING}](?=[0-9]))*+{_EXPONENT})
    (?:(?P<space>\s)?(?P<unit>[A-Za-zµμ%°][A-Za-z%°/²³]{{0,11}}))??
    (?:{_BLANK}{_CURRENCY})?(?P<end>[-+]|\s*\))?(?:{_BLANK}{_CURRENCY})?
    (?P<remark>\ \([^()]*\))?"?{_BLANK}"""
_NO_MONEY = rf"\s*(?:{_CURRENCY}\s*-|-\s*{_CURRENCY})\s*"
"""Zero in a spreadsheet's accounting format."""
_CLOCK = re.compile(
    r"\s*-?(?:(?P<d>\d+)(?:-|\ days?,?\ ))?(?:(?P<h>\d+):)?(?P<min>\d+):(?P<s>\d\d(?:\.\d+)?)\s*",
    re.ASCII,
)
_DURATION = re.compile(
    r"\s*-?(?:(?P<yr>\d+)y ?)?(?:(?P<d>\d+)d ?)?(?:(?P<h>\d+)h ?)?(?:(?P<min>\d+)m(?:in)? ?)?"
    r"(?:(?P<s>\d+(?:\.\d+)?)s)?\s*",
    re.ASCII,
)
_FLAG = re.compile(r"[bdefpsu]{1,3}|[cinrvz]")
"""As statistical offices mark a figure: provisional, estimated, a break in the series."""
_TO_ASCII = str.maketrans(UNUSUAL_FORMS, ASCII_FORMS)
_PLAIN = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


def number_pattern(decimal: str) -> str:
    """A regular expression for a bare number with that decimal mark, perhaps in groups."""
    point, other = (r"\.", ",") if decimal == "." else (",", r"\.")
    groups = rf"(?:{other}[0-9]{{2,3}})*{other}[0-9]{{3}}|(?:[{GROUPING}][0-9]{{3}})+"
    grouped = rf"[1-9][0-9]{{0,2}}(?:{groups})"
    return rf"^[+-]?(?:(?:[0-9]+|{grouped})(?:{point}[0-9]*)?|{point}[0-9]+){_EXPONENT}$"


_WITH_MARK = {mark: number_pattern(mark) for mark in ".,"}


class Digits(NamedTuple):
    """Some digits of a cell, by their place in it, and what they are multiplied by."""

    start: int
    length: int
    factor: float


class Spelled(NamedTuple):
    """A cell that is a number: the sum of its parts, in its unit."""

    parts: tuple[Digits, ...]
    unit: str = ""
    currency: str = ""
    marks: str = ""
    """Which of `.` and `,` it holds."""
    decimal: str = ""
    """The mark that it proves or, if it is ambiguous, the one that it holds."""
    is_ambiguous: bool = False
    is_bound: bool = False
    """Open-ended, as <0.5 and 3+ are."""
    has_remark: bool = False
    has_flag: bool = False
    """Whether its unit could as well be a flag, as in `2.3 e`."""


def spelled(cell: str) -> Spelled | None:
    """How the cell spells a number; None if it does not. Only a leading 0 matters of its digits."""
    if len(cell.strip()) > LONGEST_NUMBER:
        return None
    cell = cell.translate(_TO_ASCII)
    currency = next((sign for sign in CURRENCY_SIGNS if sign in cell), "")
    found = re.fullmatch(_NUMBER, cell)
    if not found:
        return Spelled((), currency=currency) if re.fullmatch(_NO_MONEY, cell) else _duration(cell)
    digits, sign, end = found["digits"], found["sign"], (found["end"] or "").strip()
    fitting = "".join(mark for mark in ".," if re.match(_WITH_MARK[mark], digits))
    if not fitting or digits.endswith(",") or (sign == "(") != (end == ")") or sign == end == "-":
        return None
    marks = "".join(mark for mark in ".," if mark in digits)
    is_negative = sign in ("-", "(") or end == "-"
    return Spelled(
        (Digits(found.start("digits"), len(digits), -1 if is_negative else 1),),
        unit=found["unit"] or "",
        currency=currency,
        marks=marks,
        decimal=fitting if len(fitting) == 1 else marks,
        is_ambiguous=bool(marks) and len(fitting) == 2,
        is_bound=bool(found["bound"]) or end == "+",
        has_remark=bool(found["remark"]),
        has_flag=bool(found["space"] and _FLAG.fullmatch(found["unit"])),
    )


def _duration(cell: str) -> Spelled | None:
    """0:30:33 and 1h30m are in seconds. An age such as 5d13h is in its last unit."""
    found = _CLOCK.fullmatch(cell) or _DURATION.fullmatch(cell)
    units = [unit for unit, digits in found.groupdict().items() if digits] if found else []
    if not found or not units:
        return None
    unit = units[-1] if units[0] in ("yr", "d") else "s"
    sign = -1 if cell.lstrip().startswith("-") else 1
    parts = (
        Digits(found.start(each), len(found[each]), sign * UNITS[each].size / UNITS[unit].size)
        for each in units
    )
    return Spelled(tuple(parts), unit)


def unit_of(cell: str) -> str | None:
    """The word after a cell's number, which may be empty; None if the cell is no exact number."""
    if _PLAIN.fullmatch(cell):
        return ""
    found = spelled(cell)
    if found is None or found.is_bound:
        return None
    return "" if found.has_flag else found.unit


def is_number(cell: str) -> bool:
    """Whether the cell is a number under either decimal mark, with or without a known unit."""
    unit = unit_of(cell)
    return unit == "" or unit in UNIT_WORDS


def is_missing(cell: str, also: Iterable[str] = ()) -> bool:
    """Whether the cell says that there is no number."""
    return cell.strip().lower() in NO_NUMBER_WORDS or cell.strip() in also


def is_comment(cell: str) -> bool:
    """Whether a line that starts with this cell could be a comment."""
    return cell.lstrip().startswith(("#", "//", ";;;", "%")) and not is_missing(cell)


def missing_numbers(spellings: Iterable[str]) -> list[float]:
    """Those of the spellings that are numbers: `--na -200` also means -200.0 and -200,0."""
    numbers = []
    for spelling in spellings:
        with suppress(ValueError):
            numbers.append(float(spelling.replace(",", ".")))
    return numbers
