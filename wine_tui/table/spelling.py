"""How people write numbers, gaps and dates. Both `re` and polars read these patterns."""

import re
from collections.abc import Iterable
from contextlib import suppress

from wine_tui.table.units import CURRENCY_SIGNS, UNITS

MISSING_WORDS = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "null", "<na>", "\\n", "nat", "undefined"}
    | {"?", "-", "--", "---", "–", "—", ".", "..", "...", "#n/a", "#na", "#n/a n/a", "#div/0!"}
    | {"#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#nv", "#wert!"}
)
"""A gap in any column."""
NO_NUMBER_WORDS = MISSING_WORDS | {
    "none",
    "nil",
    "nd",
    "n.d.",
    "missing",
    "inf",
    "-inf",
    "+inf",
    "infinity",
    "-infinity",
}
"""A gap among numbers. Among categories, "none" is a value like any other."""

CURRENCY = rf"(?:[A-Z]{{0,2}}\$|[{CURRENCY_SIGNS}]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|kr\.?|zł|Kč)"
DECORATION = rf"""^'|^="|"$|\s*{CURRENCY}$|[\u200b\u200e\u200f\ufeff]"""
"""Signs around a number that do not change it."""
PRICE = rf"^([-+(]?)\s*{CURRENCY}\s*"
"""A currency before the number, perhaps after its sign."""
NO_MONEY = rf"^{CURRENCY}\s*-$|^-\s*{CURRENCY}$"
"""Zero in a spreadsheet's accounting format."""
MINUS = "[−–‒‐‑]"
WIDE, NARROW = "０１２３４５６７８９．，－＋％", "0123456789.,-+%"
NEGATIVE = r"^\(\s*(.+?)\s*\)$|^([0-9.,]+)-$|^-\s+(.+)$"
"""An accountant's (5), a trailing minus, or a minus set apart."""
GROUPING = "[ \u00a0\u202f\u2009'’_]"
_EXPONENT = r"(?:[eEdD][+-]?[0-9]+)?"

SUFFIX = r"([0-9.])\s?([A-Za-zµμ%°][A-Za-z%°/²³]{0,11})$"
"""A number's last character, and the unit after it."""
UNIT_WORDS = frozenset(
    {*UNITS, "%", "°", "°C", "°F", "lb", "lbs", "oz", "mi", "ft", "in", "m²", "mph", "km/h", "m/s"}
    | {"W", "kW", "kWh", "V", "mV", "Hz", "kHz", "MHz", "GHz", "rpm", "px", "ppm", "Mbps", "Gbps"}
)
"""Other words are units only where every number of a column has the same."""
CLOCK = r"^(?:([0-9]+)-)?([0-9]+):([0-5][0-9](?:\.[0-9]+)?)(?::([0-5][0-9](?:\.[0-9]+)?))?$"
"""days-hours:minutes:seconds, or minutes:seconds."""
LONG_DURATION = r"^(?:([0-9]+)d ?)?(?:([0-9]+)h ?)?(?:([0-9]+)m(?:in)? ?)?(?:([0-9.]+)s)?$"
"""Such as 2d3h or 1m30.5s."""
_SEVERAL_NUMBERS = r"\s*[-+.0-9][-+.0-9eE]*[\s,;]+[-+.0-9][-+.0-9eE\s,;]*"
VECTOR = rf"^(?:\[{_SEVERAL_NUMBERS}\]|\({_SEVERAL_NUMBERS}\))$"
"""The brackets must match, since (18, 35] is an interval."""
BOUND = r"^(?:[<>]=?|[≤≥~])\s*|\+$"
"""What makes a number open-ended, as in <0.5 or 3+."""


def number_pattern(decimal: str) -> str:
    point, other = (r"\.", ",") if decimal == "." else (",", r"\.")
    groups = rf"(?:{other}[0-9]{{2,3}})*{other}[0-9]{{3}}|(?:{GROUPING}[0-9]{{3}})+"
    grouped = rf"[1-9][0-9]{{0,2}}(?:{groups})"
    return rf"^[+-]?(?:(?:[0-9]+|{grouped})(?:{point}[0-9]*)?|{point}[0-9]+){_EXPONENT}$"


AMBIGUOUS = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
"""A number with either decimal mark, and a thousand times larger with one of them."""
CODE = r"^(?:0[0-9]+|\+[0-9]{8,})$"
DATE = (
    r"^(?:[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}(?:$|[ T,])"
    r"|[0-9]{1,2}:[0-9]{2}|[0-9]{4}-[0-9]{2}$"
    r"|(?i:(?:[0-9]{1,2}[- ])?"
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-. ]+[0-9]))"
)
LONGEST_NUMBER = 80

_NUMBER = re.compile(f"{number_pattern('.')}|{number_pattern(',')}")
_NARROWED = str.maketrans(WIDE, NARROW)
_PLAIN = re.compile(rf"-?[0-9]+(?:\.[0-9]+)?{_EXPONENT}")
_DIGIT = re.compile(r"\d")


def is_number(cell: str) -> bool:
    """Under either decimal mark, and with or without a known unit."""
    unit = unit_of(cell)
    return unit == "" or unit in UNIT_WORDS


def unit_of(cell: str) -> str | None:
    """The word after a cell's number, which may be empty; None if the cell is no number."""
    cell = cell.strip()
    if _PLAIN.fullmatch(cell):
        return ""
    if len(cell) > LONGEST_NUMBER or not _DIGIT.search(cell):
        return "" if len(cell) < 9 and re.match(NO_MONEY, cell) else None
    if re.match(CLOCK, cell) or re.match(LONG_DURATION, cell):
        return "s"
    bare = re.sub(MINUS, "-", re.sub(DECORATION, "", cell.translate(_NARROWED)))
    bare = re.sub(NEGATIVE, r"-\1\2\3", re.sub(PRICE, r"\1", bare))
    unit = ""
    if suffix := re.search(SUFFIX, bare):
        bare, unit = bare[: suffix.end(1)], suffix[2]
    return unit if _NUMBER.match(bare) and not bare.endswith(",") else None


def is_missing(cell: str, also: Iterable[str] = ()) -> bool:
    return cell.strip().lower() in NO_NUMBER_WORDS or cell.strip() in also


def is_comment(cell: str) -> bool:
    return cell.lstrip().startswith(("#", "//", ";;;", "%")) and not is_missing(cell)


def missing_numbers(spellings: Iterable[str]) -> list[float]:
    """`--na -200` also means -200.0 and -200,0."""
    numbers = []
    for spelling in spellings:
        with suppress(ValueError):
            numbers.append(float(spelling.replace(",", ".")))
    return numbers
