"""Numbers and users' text, as they are shown to people.

Every number that people read is formatted here, so that one figure looks the same in the app, the
summary and the page.
"""

import csv
import io
import math
import re
from collections.abc import Sequence

# Control characters, line separators, and the marks that reorder or hide text.
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """The text with anything that a terminal would obey spelled out, as in `\\x1b`."""
    return _INVISIBLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def shortened(text: str, longest: int) -> str:
    """The text, cut with an ellipsis if it has more than `longest` characters."""
    return text if len(text) <= longest else text[: max(longest - 1, 0)].rstrip() + "…"


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(names: Sequence[str], most: int = 3) -> str:
    """The first few names, as in "a, b, c and 4 more"."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def amount(value: float, digits: int = 4) -> str:
    """A number with at least `digits` significant digits, in plain notation where that is short."""
    if value and not 1e-3 <= abs(value) < 1e10:
        return f"{value:.{digits - 1}e}"
    decimals = max(digits - 1 - math.floor(math.log10(abs(value))), 0) if value else 0
    text = f"{value:z,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def percent(share: float, decimals: int = 0) -> str:
    """A share, such as "28%". Some is never 0% but "<1%", and less than all is ">99%"."""
    least = 10.0**-decimals / 100
    if 0 < share <= least / 2:
        return f"<{least:.{decimals}%}"
    if 1 - least / 2 <= share < 1:
        return f">{1 - least:.{decimals}%}"
    return f"{share:z.{decimals}%}"


def separated(text: str) -> str:
    """A number that is text already, such as "$12500.50", with thousands separators."""
    return re.sub(r"^(\D*)([1-9]\d{3,})", lambda found: f"{found[1]}{int(found[2]):,}", text)


def listing(names: Sequence[str]) -> str:
    """The names as in a sentence: "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def duration(seconds: float) -> str:
    """A time, such as "40 ms" or "1.2 s"."""
    return f"{max(seconds * 1000, 1):.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def decimals_for(low: float, high: float) -> int | None:
    """Enough decimals for three digits of a range; None where that takes an exponent."""
    reach = max(abs(low), abs(high))
    span = high - low or reach or 1
    if not (span > 1e-7 and reach < 1e15):
        return None
    return max(2 - math.floor(math.log10(span)), 0)


def fixed(value: float, decimals: int | None) -> str:
    """A number with that many decimals, or an exponent for None. Never "-0.00"; empty for NaN."""
    if not math.isfinite(value):
        return ""
    return f"{value:z.3e}" if decimals is None else f"{value:z.{decimals}f}"


def comma_separated(names: Sequence[str]) -> str:
    """Names as an option takes a list of them: parted by commas, and quoted as in CSV."""
    csv.writer(line := io.StringIO(), lineterminator="").writerow(names)
    return line.getvalue()


def byte_size(count: float) -> str:
    """A number of bytes, such as "600 MB" or "1.5 GB"."""
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{max(count, 0) / 1e6:,.0f} MB"
