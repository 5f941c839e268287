"""What the user asks to have clustered: which rows, which columns, and how each counts.

It holds only the user's own wishes, by the columns' names, so one selection serves for any table.
Whatever it leaves open is decided from the data, in `planning.py`.
"""

from dataclasses import dataclass
from enum import StrEnum


class Scale(StrEnum):
    """How numbers are brought to one scale. docs/auto.md describes each way."""

    AUTO = "auto"
    STANDARD = "standard"
    NONE = "none"
    LOG = "log"
    UNIT = "unit"


class Missing(StrEnum):
    """Whether missing values are filled in, or their rows are left out."""

    MEAN = "mean"
    DROP = "drop"


class Treatment(StrEnum):
    """What a clustered column is taken for, which decides how it becomes coordinates."""

    NUMBER = "number"
    LOG = "log"
    CATEGORY = "category"
    DATE = "date"
    PLACE = "place"
    VECTOR = "vector"
    TICK = "tick"
    ANSWERS = "answers"
    ORDERED = "ordered"


CHOOSABLE = (Treatment.NUMBER, Treatment.LOG, Treatment.CATEGORY, Treatment.DATE)
"""The treatments that `--treat` takes. The others follow from the data."""


@dataclass(frozen=True, kw_only=True)
class Selection:
    """The options on rows and columns. `Settings` checks their values."""

    columns: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    label: str | None = None
    scale: Scale | None = None
    """None for the table's own default."""
    missing: Missing = Missing.MEAN
    treat: tuple[tuple[str, Treatment], ...] = ()
    weight: tuple[tuple[str, float], ...] = ()
    where: str | None = None
    by: tuple[str, ...] = ()
    """The columns whose values make one row each."""
    add: tuple[tuple[str, str], ...] = ()
    """New columns: each one's name and its SQL."""
