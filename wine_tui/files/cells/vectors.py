"""Lists of numbers as a column of vectors.

Embeddings are most of their file, so they are copied once at most.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from wine_tui.arrays import Points
from wine_tui.files.cells.cells import text_of
from wine_tui.table.reading import Reading
from wine_tui.table.vector_column import VectorColumn


def vector_column(
    name: str, cells: pl.Series, reading: Reading, *, may_be_tags: bool
) -> VectorColumn | None:
    """The column of lists as vectors; None for tags: whole numbers, and of any length."""
    if isinstance(cells.dtype, pl.List | pl.Array):
        has_fractions = cells.dtype.inner.is_float()
    else:
        has_fractions = text_of(cells).drop_nulls().head(20).str.contains(r"[.eE]").any()
        cells = _lists(text_of(cells))
    found = _from_lists(name, cells, may_be_tags=may_be_tags and not has_fractions)
    return found and replace(found, reading=reading)


def _lists(cells: pl.Series) -> pl.Series:
    """From cells such as [0.1, 0.2], or [0.1 0.2] as NumPy prints them."""
    inner = cells.str.strip_chars("[]() \t\r\n")
    if inner.drop_nulls().head(20).str.contains(",", literal=True).any():
        parts = inner.str.replace_all(" ", "", literal=True).str.split(",")
    else:
        parts = inner.str.extract_all(r"[^\s;]+")
    return _without_words(parts.cast(pl.List(pl.Float32), strict=False))


def _from_lists(name: str, lists: pl.Series, *, may_be_tags: bool) -> VectorColumn | None:
    if isinstance(lists.dtype, pl.Array):
        length, present = lists.dtype.size, lists.is_not_null().to_numpy()
    else:
        lengths = lists.list.len().fill_null(0).to_numpy()
        present = lengths > 0
        found, counts = np.unique(lengths[present], return_counts=True)
        length = int(found[counts.argmax()]) if len(found) else 0
        if may_be_tags and (length < 2 or counts.max() < 0.9 * counts.sum()):
            return None
        if not length:
            return VectorColumn(name, np.full((len(lists), 1), np.nan, np.float32))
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
    if broken.any():  # as an empty text's is, once it is scaled to length 1
        vectors = vectors if vectors.flags.writeable else vectors.copy()
        vectors[broken] = np.nan
    return VectorColumn(name, vectors)


def _without_words(lists: pl.Series) -> pl.Series:
    """A cell without any number, such as NA, is missing."""
    numbers = lists.list.drop_nulls().list.len()
    return pl.select(pl.when(numbers > 0).then(lists)).to_series()


def _as_array(lists: pl.Series, length: int) -> Points:
    return lists.explode().to_numpy().reshape(-1, length) if len(lists) else np.empty((0, length))


def _unusable(name: str, rows: int, why: str) -> VectorColumn:
    doubt = f"{why}; mend that row, or leave the column out with --exclude"
    return VectorColumn(name, np.zeros((rows, 1), np.float32), doubt)
