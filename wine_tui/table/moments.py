"""Cells of text as dates and times.

A cell is cut into its day and its time of day, and each different day is parsed once. So one
column may mix 2024-01-31 with 31 Jan 2024 9:30, and all that has to be decided for the column is
the order in 01/02/2024. That is never guessed: some cell must show it, or the stored reading.
"""

import re
from collections.abc import Iterable
from datetime import date, datetime
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl

from wine_tui.arrays import Values
from wine_tui.errors import DataError
from wine_tui.sampling import spread_rows
from wine_tui.table.reading import DateFormat
from wine_tui.table.units import DAY_SECONDS
from wine_tui.table.words import distinct

CHECKED_CELLS = 20_000
"""As many as there are days in half a century."""
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:letters]: number
    for number, name in enumerate(_MONTHS.split(), 1)
    for letters in range(3, 10)
}
DATE = (
    r"^\s*(?:[0-9]{1,4}[-/.年] ?[0-9]{1,2}[-/.月] ?[0-9]{1,4}(?:$|[ T,日])"
    r"|[0-9]{1,2}:[0-9]{2}|[0-9]{4}-[0-9]{2}$"
    r"|(?i:(?:[a-z]{3,9},? )?(?:[0-9]{1,2}(?:st|nd|rd|th|\.)?[-/ ]?)?"
    rf"(?:{'|'.join(_MONTH_NUMBERS)})[-/., ]*[0-9]{{1,4}}(?:st|nd|rd|th)?\b))"
)
"""How a date or a time of day starts. Both `re` and polars read it."""
_FILLERS = re.compile(
    r"(?<=\d)(?:st|nd|rd|th)\b|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|\bat\b|[年月日]"
)
_FROM_THE_CLOCK = r"(?:^|[T ,]+)[0-9]{1,2}:[0-9]{2}.*"
_CLOCK = (
    r"(?i)^[T ,]*(?<h>\d{1,2}):(?<m>[0-5]\d)(?::(?<s>[0-6]\d)(?:[.,](?<fraction>\d+))?)?"
    r"\s*(?:(?<half>[ap])\.?m\.?)?\s*(?:[a-z]{1,5})?\s*(?:(?<zone>[-+]\d\d?):?(?<zone_m>\d\d)?)?"
    r"\s*(?:[a-z]{3,5})?$"
)
_ISO = ("%Y-%m-%d", "%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M:%S%.fZ")
_YEAR_1000 = datetime(1000, 1, 1)
_ORDERS: tuple[DateFormat, ...] = ("unambiguous", "dmy", "mdy", "ymd")


class Moments(NamedTuple):
    """A column's dates or times of day; null where it has none."""

    local: pl.Series
    """As the cells have them, without their zones: a Datetime, or a Time."""
    utc: pl.Series
    """The same where no cell has a zone."""


def date_format_of(text: pl.Series) -> DateFormat | None:
    """How the cells are written; None if they do not show it, or none of them is a date."""
    few = text.drop_nulls()
    few = few.gather(spread_rows(len(few)))
    if _as_iso(few) is not None:
        return "unambiguous"
    days = _cut(few)[0]
    if (days == "").arg_true().len() > days.str.contains(r"\D\d").arg_true().len():
        return "time"
    return _order(distinct(days)[0]) or _order(distinct(_cut(text)[0])[0])


def parsed(name: str, text: pl.Series, written: DateFormat | None) -> Moments:
    """The cells as moments. One that is no date is null; an order that is in doubt is an error."""
    if (iso := _as_iso(text)) is not None:
        return Moments(iso, iso)
    spellings, places = distinct(text) if _repeats(text) else ([], None)
    cells = text if places is None else pl.Series([*spellings, None], dtype=pl.String)
    days, clocks = _cut(cells)
    time, zone = _microseconds(clocks)
    if written == "time":
        only_clock = ((days == "") & (clocks != "")).fill_null(value=False).to_numpy()
        nanoseconds = np.where(only_clock, time % (DAY_SECONDS * 1e6) * 1000, np.nan)
        local = utc = _whole(nanoseconds).cast(pl.Time)
    else:
        start = _whole(_day_numbers(name, days, written)) * (DAY_SECONDS * 10**6)
        local = (start + _whole(time)).cast(pl.Datetime("us"))
        utc = (start + _whole(time - zone)).cast(pl.Datetime("us"))
    if places is None:
        return Moments(local, utc)
    return Moments(local.gather(places), utc.gather(places))


def seem_all_dates(name: str, text: pl.Series, written: DateFormat | None) -> bool:
    """Whether no cell is unreadable. Of very many different ones, most are only matched."""
    cells = text.unique() if _repeats(text) else text
    few = cells.gather(spread_rows(len(cells), CHECKED_CELLS))
    is_read = parsed(name, few, written).local.null_count() == few.null_count()
    return is_read and cells.str.contains(DATE).all()


def _repeats(text: pl.Series) -> bool:
    """Whether it pays to parse each different cell once. Neighbours show that in a sorted file."""
    few = text.slice(len(text) // 2, CHECKED_CELLS)
    return 2 * few.n_unique() < len(few)


def _as_iso(text: pl.Series) -> pl.Series | None:
    """The quick way, if every cell is written as the standard has it."""
    first = text.head(100).drop_nulls().head(1)
    for pattern in _ISO if first.str.contains(r"^\d{4}-").any() else ():
        if not first.str.to_datetime(pattern, strict=False).has_nulls():
            moments = text.str.to_datetime(pattern, time_unit="us", strict=False, cache=False)
            moments = moments.dt.replace_time_zone(None)
            # polars would take the 24 of 24-01-31 for a year.
            if moments.null_count() == text.null_count() and not (moments < _YEAR_1000).any():
                return moments
    return None


def _cut(text: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Each cell's day and its time of day. Either may be empty."""
    text = text.str.strip_chars()
    days = text.str.replace(_FROM_THE_CLOCK, "")
    return days, text.str.slice(days.str.len_chars())


def _microseconds(clocks: pl.Series) -> tuple[Values, Values]:
    """Each time since midnight, NaN if it is none, and how far its zone is ahead of UTC."""
    spellings, places = distinct(clocks)
    cells = pl.Series([*spellings, None], dtype=pl.String)
    groups = cells.str.extract_groups(_CLOCK).struct.unnest()

    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64).fill_null(0)

    hour, half = pl.col("h").cast(pl.Float64), pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p").cast(int))
    seconds = pl.when(hour <= 24).then(3600 * hour + 60 * number("m") + number("s"))
    fraction = (pl.col("fraction").fill_null("") + "000000").str.slice(0, 6).cast(pl.Float64)
    sign = pl.when(pl.col("zone").str.starts_with("-")).then(-1).otherwise(1)
    time, zone = groups.select(
        time=pl.when(cells == "").then(0).otherwise(seconds * 1e6 + fraction),
        zone=(3600 * number("zone") + 60 * sign * number("zone_m")) * 1e6,
    )
    return time.to_numpy()[places], zone.to_numpy()[places]


def _day_numbers(name: str, days: pl.Series, written: DateFormat | None) -> Values:
    """Days since 1970; NaN for a cell that is no date."""
    spellings, places = distinct(days)
    meanings = [_meanings(spelling) for spelling in spellings]
    order = written if written in _ORDERS[1:] else _order(spellings)
    if order is None and written and not any(meanings):
        order = written
    problem, example = "", next(iter(spellings), "")
    for spelling, found in zip(spellings, meanings, strict=True):
        if order is None and len(set(found.values())) > 1:
            problem, example = "could have the day or the month first", spelling
            break
        if order and order not in found and found.keys() & {"dmy", "mdy"}:
            problem, example = "have day and month in another order than the rest", spelling
            break
    if order is None and spellings and not any(meanings):
        problem = "cannot be read"
    if problem:
        raise DataError(
            f"in column {name}, dates such as '{example}' {problem}; write them as 2024-01-31"
        )
    numbers = [found.get(order or "dmy", np.nan) for found in meanings]
    return np.array([*numbers, np.nan])[places]


def _order(days: Iterable[str]) -> DateFormat | None:
    """The order that reads the most of them; None if two that differ do, or none reads any."""
    days = [day for day in days if _meanings(day)]
    read = {
        order: [found[order] for found in map(_meanings, days) if order in found]
        for order in _ORDERS
    }
    best = [order for order in _ORDERS if len(read[order]) == max(map(len, read.values())) > 0]
    if not best or best[0] == "unambiguous":
        return best[0] if best else None
    if "dmy" in best and "mdy" in best and all("." in day for day in days):
        best.remove("mdy")  # with dots, the day comes first
    # 10/01/24 is seldom 2010, unless that brings the dates closer together.
    if best[-1] == "ymd" != best[0] and np.ptp(read["ymd"]) >= np.ptp(read[best[0]]):
        best.pop()
    return best[0] if len(best) == 1 else None


@lru_cache(maxsize=1 << 16)
def _meanings(day: str) -> dict[DateFormat, int]:
    """Under each order that makes it a date, its days since 1970."""
    words = re.findall(r"[0-9]+|[^\W\d_]+", _FILLERS.sub(" ", day[:60].lower()))
    numbers = [word for word in words if word.isdecimal()]
    months = [str(_MONTH_NUMBERS.get(word, 0)) for word in words if not word.isdecimal()]
    if len(words) == 1 and numbers and len(words[0]) in (6, 8):
        numbers = [*filter(None, (words[0][:4], words[0][4:6], words[0][6:]))]
    years = [number for number in numbers if len(number) == 4]
    if len(numbers) + len(months) == 2 and len(years) == 1:  # a month stands for its first day
        numbers.remove(years[0])
        return _dates(dict.fromkeys(_ORDERS, (years[0], *numbers, *months, "1")))
    if len(months) == 1 and len(numbers) == 2:
        first, last = numbers[::-1] if numbers[0] in years else numbers
        return _dates(dict.fromkeys(_ORDERS, (last, months[0], first)))
    if months or len(numbers) != 3:
        return {}
    first, middle, last = numbers
    if first in years:
        return _dates(dict.fromkeys(_ORDERS, (first, middle, last)))
    return _dates(
        {"dmy": (last, middle, first), "mdy": (last, first, middle), "ymd": (first, middle, last)}
    )


def _dates(fields: dict[DateFormat, tuple[str, ...]]) -> dict[DateFormat, int]:
    """Of those years, months and days, the ones that exist. 69 is 1969, and 68 is 2068."""
    found = {}
    for order, (year, month, day) in fields.items():
        century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000
        try:
            if len(year) in (2, 4):
                found[order] = (date(century + int(year), int(month), int(day)) - _EPOCH).days
        except (ValueError, OverflowError):
            continue
    return found


_EPOCH = date(1970, 1, 1)


def _whole(values: Values) -> pl.Series:
    return pl.Series(values, nan_to_null=True).cast(pl.Int64)
