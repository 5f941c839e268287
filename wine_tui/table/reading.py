"""How a column is read, as a value.

A few rows can look like anything: `NA` alone is a missing value, `01/02/2024` has either order,
and `1,200` either mark. So this is decided once, from all along a table, and stored with the
result. Under one reading a cell has one value, whichever cells come with it.
"""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Literal, TypeAlias

from msgspec import Struct

from wine_tui.table.spelling import MISSING_WORDS


class Kind(StrEnum):
    """What a column holds."""

    NUMBER = "number"
    YES_NO = "yes/no"
    CATEGORY = "category"
    TEXT = "text"
    DATE = "date"
    VECTOR = "vector"


Suffixes: TypeAlias = Literal["units", "multiples", "codes"]
DateFormat: TypeAlias = Literal[
    "unambiguous",
    "ymd",
    "dmy",
    "mdy",
    "time",
    "digits",
    "spreadsheet",
    "unix s",
    "unix ms",
    "unix us",
    "unix ns",
]


class Reading(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The decisions about one column. A field that is None is still to be decided.

    `kind` is the table's own, which `--where` sees. Under `--treat` the fields of the other kind
    are filled in too.
    """

    kind: Kind | None = None
    missing: tuple[str, ...] = ()
    """Spellings of missing besides the usual ones, from `--na`."""
    not_missing: tuple[str, ...] | None = None
    """Usual spellings of missing that are values here, as the region NA is."""

    unit: str | None = None
    """What the numbers are converted to."""
    bare_unit: str = ""
    """That of a number which has none written: bytes, in what `ls -h` prints."""
    suffixes: Suffixes | None = None
    """What the B of 5B is: a unit, a billion, or part of a code, which is no number."""
    remarks: bool | None = None
    """Whether a remark may follow a number, as in `2.3 e` or `134 (1m ago)`."""
    decimal: Literal["", ".", ","] = ""
    """The decimal mark of the column or its file; empty if neither showed one."""
    marks: str = ""
    """Which of `.` and `,` its cells held. For these, `decimal` settles 1,200 and 1.200."""

    date_format: DateFormat | None = None
    """The order in 01/02/03, if any cell needs one; `time` for times of day; or what numbers
    count."""
    answers: tuple[str, str] | None = None
    """How no and yes are spelled."""
    by_value: bool = False
    """Whether numbers that are taken as categories go by their values, so that 1.10 is 1.1."""

    @classmethod
    def partial(
        cls,
        kind: Kind,
        *,
        unit: str | None = None,
        decimal: str = "",
        missing: Iterable[str] = (),
        categories: Iterable[str] = (),
    ) -> "Reading":
        """The reading of a column of a result in format 1 or 2, from what those stored.

        `kind` is what it was clustered as, and `categories` are the values that it had then.
        """
        names = list(categories)
        return cls(
            kind=kind if kind in (Kind.NUMBER, Kind.VECTOR) else None,
            missing=tuple(missing),
            not_missing=tuple(name for name in names if name.lower() in MISSING_WORDS) or None,
            unit=unit if kind is Kind.NUMBER else None,
            remarks=False,
            decimal="," if decimal == "," else "." if decimal else "",
            by_value=bool(names) and all(map(_is_a_value, names)),
        )


Readings: TypeAlias = Mapping[str, Reading]
"""By the column's name."""


def _is_a_value(name: str) -> bool:
    try:
        return f"{float(name):z.15g}" == name
    except ValueError:
        return False
