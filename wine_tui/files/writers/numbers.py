"""Which typed cells may be saved as numbers, in a format that tells numbers from text.

`01`, `+44` and the version `1.10` all read as numbers, and would come out as other cells. So a
column of measurements becomes numbers only if every number says all that its cell did.
"""

from decimal import Decimal

import polars as pl

SURE_DIGITS = 15
"""A float gives back any number of this many digits."""
SPACERS = " \u00a0\u202f\u2009'’"
"""What parts the thousands, besides a comma or a point."""
_WRITTEN_AS_A_CODE = r"^(?:[+-]?0[0-9]|\+[0-9]+$|[0-9]+[eE][0-9]+$)"


def exact_numbers(cells: pl.Series, read: pl.Series) -> pl.Series | None:
    """The number in each cell, or null for a word; None if the numbers would lose something.

    `read` is what the cells were read as, which shows their decimal mark.
    """
    text, numbers = _plainly_spelled(cells, read)
    text = text.set(numbers.is_null(), None)
    if (numbers != read).any() or text.str.contains(_WRITTEN_AS_A_CODE).any():
        return None
    if (numbers == numbers.round()).all():
        whole = text.cast(pl.Int64, strict=False)
        if whole.null_count() == text.null_count():
            return whole
    return numbers if _zeros_only_pad(text) and _keeps_every_digit(text, numbers) else None


def _plainly_spelled(cells: pl.Series, read: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The cells with a decimal point and no thousands separators, and their numbers."""
    numbers = _parsed(cells)
    if numbers.equals(read):
        return cells, numbers
    stripped, spellings = cells.str.strip_chars(), []
    for decimal, other in (".,", ",."):
        text = stripped.set(~stripped.str.contains(_number(decimal, other)), None)
        text = text.str.replace_all(f"[{other}]|[{SPACERS}]", "")
        text = text.str.replace(",", ".", literal=True)
        spellings.append((text, _parsed(text)))
    return max(spellings, key=lambda each: (each[1] == read).sum())


def _number(decimal: str, other: str) -> str:
    whole = f"[0-9]*|[1-9][0-9]{{0,2}}(?:[{other}{SPACERS}][0-9]{{3}})+"
    return f"^[+-]?(?:{whole})(?:[{decimal}][0-9]*)?(?:[eE][+-]?[0-9]+)?$"


def _parsed(text: pl.Series) -> pl.Series:
    numbers = text.cast(pl.Float64, strict=False)
    return numbers if numbers.is_finite().all() else numbers.set(~numbers.is_finite(), None)


def _zeros_only_pad(text: pl.Series) -> bool:
    """In 2.50 beside 3.25, or 97.00 beside 307.0, they do. In 1.10 beside 1.9 they do not."""
    if not text.filter(text.str.ends_with("0")).str.contains(r"\.[0-9]+0$").any():
        return True
    fractions = text.filter(text.str.contains(".", literal=True))
    decimals = fractions.str.len_bytes() - fractions.str.find(".", literal=True)
    if decimals.min() == decimals.max():
        return True
    return fractions.str.replace(r"^[-+0.]+|\.", "").str.len_bytes().n_unique() == 1


def _keeps_every_digit(text: pl.Series, numbers: pl.Series) -> bool:
    """Whether each long cell is its float, written to as many digits."""
    long = text.str.len_bytes() > SURE_DIGITS
    text, numbers = text.filter(long), numbers.filter(long)
    other = text != numbers.cast(pl.String)
    for cell, number in zip(text.filter(other), numbers.filter(other), strict=True):
        typed = Decimal(cell)
        if typed not in (
            Decimal(repr(number)),
            Decimal(f"{number:.{len(typed.as_tuple().digits) - 1}e}"),
        ):
            return False
    return True
