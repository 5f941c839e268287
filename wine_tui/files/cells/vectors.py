"""Lists of numbers as a column of vectors."""

import numpy as np
import polars as pl

from wine_tui.arrays import Points
from wine_tui.table.columns import VectorColumn


def from_text(name: str, cells: pl.Series) -> VectorColumn | None:
    """From cells such as [0.1, 0.2], or [0.1 0.2] as NumPy prints them."""
    inner = cells.str.strip_chars("[]() \t\r\n")
    if inner.head(20).str.contains(",", literal=True).any():
        parts = inner.str.replace_all(" ", "", literal=True).str.split(",")
    else:
        parts = inner.str.extract_all(r"[^\s;]+")
    has_fractions = bool(inner.head(20).str.contains(r"[.eE]").any())
    lists = parts.cast(pl.List(pl.Float32), strict=False)
    return from_lists(name, _without_words(lists), of_floats=has_fractions)


def from_lists(name: str, lists: pl.Series, *, of_floats: bool) -> VectorColumn | None:
    """None for lists that are no vectors, such as tags: whole numbers, and of any length."""
    if isinstance(lists.dtype, pl.Array):
        length, present = lists.dtype.size, lists.is_not_null().to_numpy()
    else:
        lengths = lists.list.len().fill_null(0).to_numpy()
        present = lengths > 0
        found, counts = np.unique(lengths[present], return_counts=True)
        length = int(found[counts.argmax()]) if len(found) else 0
        if not length or (not of_floats and (length < 2 or counts.max() < 0.9 * counts.sum())):
            return None
        if len(found) > 1:
            row = int((present & (lengths != length)).argmax())
            return _unusable(
                name,
                len(lists),
                f"the vector in row {row + 1:,} has {lengths[row]:,} numbers "
                f"where most have {length:,}",
            )
    if not present.all():
        lists = lists.filter(pl.Series(present))
    chunks = lists.get_chunks()
    if (
        len(chunks) == 1
        and present.all()
        and (whole := _as_array(lists, length)).dtype == np.float32
    ):
        vectors = whole  # polars' own memory
    else:
        vectors = np.empty((len(present), length), np.float32)
        vectors[~present] = np.nan
        rows, done = np.flatnonzero(present), 0
        for chunk in chunks:
            with np.errstate(over="ignore"):
                vectors[rows[done : done + len(chunk)]] = _as_array(chunk, length)
            done += len(chunk)
    with np.errstate(all="ignore"):
        broken = present & ~np.isfinite(vectors @ np.ones(length, np.float32))
    if broken.any():
        return _unusable(
            name,
            len(present),
            f"the vector in row {broken.argmax() + 1:,} has a gap, or something that is no number",
        )
    return VectorColumn(name, vectors)


def _without_words(lists: pl.Series) -> pl.Series:
    """A cell without any number, such as NA, is a gap."""
    numbers = lists.list.drop_nulls().list.len()
    if not (numbers == 0).any():
        return lists
    return pl.select(pl.when(numbers > 0).then(lists)).to_series()


def _as_array(lists: pl.Series, length: int) -> Points:
    return lists.explode().to_numpy().reshape(-1, length) if len(lists) else np.empty((0, length))


def _unusable(name: str, rows: int, why: str) -> VectorColumn:
    doubt = f"{why}; mend that row, or leave the column out with --exclude"
    return VectorColumn(name, np.zeros((rows, 1), np.float32), doubt)
