"""Numbers and users' text, as they are shown to people."""

import math
import re
from collections.abc import Sequence

# Control characters, line separators, and the marks that reorder or hide text.
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """The text with anything that a terminal would obey spelled out, as in `\\x1b`."""
    return _INVISIBLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: max(longest - 1, 0)].rstrip() + "…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(names: Sequence[str], most: int = 3) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def amount(value: float, digits: int = 4) -> str:
    """At least `digits` significant digits, in plain notation where that is short."""
    if value and not 1e-3 <= abs(value) < 1e10:
        return f"{value:.{digits - 1}e}"
    decimals = max(digits - 1 - math.floor(math.log10(abs(value))), 0) if value else 0
    text = f"{value:z,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def duration(seconds: float) -> str:
    return f"{max(seconds * 1000, 1):.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def decimals_for(low: float, high: float) -> int | None:
    """Enough for three digits of a column's range; None where that takes an exponent."""
    reach = max(abs(low), abs(high))
    span = high - low or reach or 1
    if not (span > 1e-7 and reach < 1e15):
        return None
    return max(2 - math.floor(math.log10(span)), 0)


def fixed(value: float, decimals: int | None) -> str:
    """Never "-0.00"."""
    if not math.isfinite(value):
        return ""
    return f"{value:z.3e}" if decimals is None else f"{value:z.{decimals}f}"
