"""What the user asks to have clustered."""

from dataclasses import dataclass
from enum import StrEnum


class Scale(StrEnum):
    AUTO = "auto"
    STANDARD = "standard"
    NONE = "none"
    LOG = "log"
    UNIT = "unit"


class Missing(StrEnum):
    MEAN = "mean"
    DROP = "drop"


class Treatment(StrEnum):
    NUMBER = "number"
    LOG = "log"
    CATEGORY = "category"
    DATE = "date"
    PLACE = "place"
    VECTOR = "vector"


CHOOSABLE = (Treatment.NUMBER, Treatment.LOG, Treatment.CATEGORY, Treatment.DATE)
"""The treatments that `--treat` takes. The others follow from the data."""


@dataclass(frozen=True, kw_only=True)
class Selection:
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
