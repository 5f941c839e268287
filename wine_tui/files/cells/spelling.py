"""How people write numbers, missing values and dates. Both `re` and polars read these patterns."""

import re
from collections.abc import Iterable

MISSING_WORDS = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "null", "none", "nil", "nd", "n.d.", "missing"}
    | {"?", "-", "--", "---", "–", "—", ".", "..", "...", "<na>", "\\n", "nat", "undefined"}
    | {"inf", "-inf", "+inf", "infinity", "-infinity", "#n/a", "#na", "#n/a n/a", "#div/0!"}
    | {"#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#nv", "#wert!"}
)

_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫฿]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|kr\.?|zł|Kč)"
DECORATION = rf"""^'|^="|"$|\s*(?:{_CURRENCY}|%)$|[\u200b\u200e\u200f\ufeff]"""
"""Signs around a number that do not change it."""
PRICE = rf"^([-+(]?)\s*{_CURRENCY}\s*"
"""A currency before the number, perhaps after its sign."""
NO_MONEY = rf"^{_CURRENCY}\s*-$|^-\s*{_CURRENCY}$"
"""Zero in a spreadsheet's accounting format."""
MINUS = "[−–‒‐‑]"
WIDE, NARROW = "０１２３４５６７８９．，－＋％", "0123456789.,-+%"
NEGATIVE = r"^\(\s*(.+?)\s*\)$|^([0-9.,]+)-$|^-\s+(.+)$"
"""An accountant's (5), a trailing minus, or a minus set apart."""
GROUPING = "[ \u00a0\u202f\u2009'’_]"
_EXPONENT = r"(?:[eEdD][+-]?[0-9]+)?"


def number_pattern(decimal: str) -> str:
    point, other = (r"\.", ",") if decimal == "." else (",", r"\.")
    groups = rf"(?:{other}[0-9]{{2,3}})*{other}[0-9]{{3}}|(?:{GROUPING}[0-9]{{3}})+"
    grouped = rf"[1-9][0-9]{{0,2}}(?:{groups})"
    return rf"^[+-]?(?:(?:[0-9]+|{grouped})(?:{point}[0-9]*)?|{point}[0-9]+){_EXPONENT}$"


AMBIGUOUS = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
"""A number with either decimal mark, and a thousand times larger with one of them."""
CODE = r"^(?:0[0-9]+|\+[0-9]{8,})$"
DATE = (
    r"^(?:[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}|[0-9]{1,2}:[0-9]{2}|[0-9]{4}-[0-9]{2}$"
    r"|(?i:(?:[0-9]{1,2}[- ])?"
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-. ]+[0-9]))"
)

_NUMBER = re.compile(f"{number_pattern('.')}|{number_pattern(',')}")
_NARROWED = str.maketrans(WIDE, NARROW)
_PLAIN = re.compile(rf"-?[0-9]+(?:\.[0-9]+)?{_EXPONENT}")


def is_number(cell: str) -> bool:
    """Under either decimal mark."""
    if _PLAIN.fullmatch(cell) or re.match(NO_MONEY, cell.strip()):
        return True
    bare = re.sub(MINUS, "-", re.sub(DECORATION, "", cell.translate(_NARROWED).strip()))
    bare = re.sub(NEGATIVE, r"-\1\2\3", re.sub(PRICE, r"\1", bare))
    return bool(_NUMBER.match(bare)) and not bare.endswith(",")


def is_missing(cell: str, also: Iterable[str] = ()) -> bool:
    return cell.strip().lower() in MISSING_WORDS or cell.strip() in also


def is_comment(cell: str) -> bool:
    return cell.lstrip().startswith(("#", "//", ";;;", "%")) and not is_missing(cell)


def missing_numbers(spellings: Iterable[str]) -> list[float]:
    """`--na -200` also means -200.0 and -200,0."""
    plain = (spelling.replace(",", ".") for spelling in spellings)
    return [float(spelling) for spelling in plain if re.fullmatch(r"-?\d+(\.\d+)?", spelling)]
