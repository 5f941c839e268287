"""Parquet columns that polars holds but cannot show or compute with, as ordinary ones.

Left alone, a month would be the number 600, a UUID would be bytes, and a time with an offset or
a database's date "infinity" would end in a panic.
"""

import json
from datetime import date, timedelta

import numpy as np
import polars as pl

_PERIOD_UNITS = {"Y": "Y", "A": "Y", "M": "M", "D": "D", "h": "h", "min": "m", "s": "s"}
_TICKS_A_DAY = {"ms": 86_400_000, "us": 86_400_000_000, "ns": 86_400_000_000_000}
_FIRST_DAY, _LAST_DAY = ((day - date(1970, 1, 1)).days for day in (date.min, date.max))


def in_ordinary_type(column: pl.Series, *, is_uuid: bool, saving: bool) -> pl.Series:
    """The column in an ordinary type. For `saving`, that is text where no other loses nothing."""
    dtype = column.dtype
    if isinstance(dtype, pl.BaseExtension):
        column = column.ext.storage()
        if dtype.ext_name() == "pandas.period":
            return _periods(column, json.loads(dtype.ext_metadata() or "{}").get("freq", ""))
    if is_uuid:
        digits = column.bin.encode("hex")
        return digits.str.replace("(.{8})(.{4})(.{4})(.{4})", "${1}-${2}-${3}-${4}-")
    if dtype in (pl.Date, pl.Datetime):
        return _moments(column, saving=saving)
    return column


def _periods(counts: pl.Series, frequency: str) -> pl.Series:
    """pandas counts periods from 1970, as NumPy does its dates."""
    kind = frequency.partition("-")[0]
    if kind in _PERIOD_UNITS:
        moments = counts.fill_null(0).to_numpy().astype(f"datetime64[{_PERIOD_UNITS[kind]}]")
        return pl.Series(counts.name, np.datetime_as_string(moments)).set(counts.is_null(), None)
    if kind == "Q":
        return (1970 + counts // 4).cast(pl.String) + "Q" + (counts % 4 + 1).cast(pl.String)
    if kind == "W":  # by its last day. Week 1 ends between 4 and 10 January 1970
        last_day = "MON TUE WED THU FRI SAT SUN".split().index(frequency[2:] or "SUN")
        return (7 * counts - 4 + (last_day + 1) % 7).cast(pl.Date).cast(pl.String)
    return (f"period ({frequency}) " + counts.cast(pl.String)).alias(counts.name)


def _moments(column: pl.Series, *, saving: bool) -> pl.Series:
    """Times with an offset become the clock's times; years past 9999 become missing."""
    dtype, ticks, offset = column.dtype, column.to_physical(), ""
    a_day = _TICKS_A_DAY[dtype.time_unit] if isinstance(dtype, pl.Datetime) else 1
    endless = ~(ticks // a_day).is_between(_FIRST_DAY, _LAST_DAY)
    if isinstance(dtype, pl.Datetime) and (dtype.time_zone or "").startswith(("+", "-")):
        offset = dtype.time_zone or ""
        ahead = timedelta(hours=int(offset[:3]), minutes=int(offset[0] + (offset[3:][-2:] or "0")))
        column = ticks.set(endless, None).cast(pl.Datetime(dtype.time_unit)) + ahead
    elif endless.any():
        column = ticks.set(endless, None).cast(dtype)
    else:
        return column
    if not saving:
        return column
    text = column.cast(pl.String) + offset
    return text.set(endless & (ticks > 0), "infinity").set(endless & (ticks < 0), "-infinity")
