"""Durations as people write them, for formats and cells that hold only text."""

import polars as pl

_DIGITS = {"ms": 3, "us": 6, "ns": 9}


def clock_text(durations: pl.Series) -> pl.Series:
    """Hours, minutes and seconds, such as `36:00:00` or `-0:10:07.8`."""
    digits = _DIGITS[getattr(durations.dtype, "time_unit", "us")]
    ticks = pl.lit(durations.to_physical())
    seconds = ticks.abs() // 10**digits
    fraction = (ticks.abs() % 10**digits).cast(pl.String).str.zfill(digits)
    text = pl.format(
        "{}{}:{}:{}{}",
        pl.when(ticks < 0).then(pl.lit("-")).otherwise(pl.lit("")),
        seconds // 3600,
        (seconds // 60 % 60).cast(pl.String).str.zfill(2),
        (seconds % 60).cast(pl.String).str.zfill(2),
        ("." + fraction).str.strip_chars_end("0").str.strip_suffix("."),
    )
    return pl.select(text).to_series().alias(durations.name)
