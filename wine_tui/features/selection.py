"""What the user asks to have clustered, and what is then done with each column."""

from dataclasses import dataclass
from enum import StrEnum

from msgspec import Struct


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


class Input(Struct, kw_only=True, frozen=True, omit_defaults=True):
    """One clustered column, and how it is read."""

    name: str
    treatment: Treatment
    reason: str = ""
    """Why it is treated so, in a few words."""
    weight: float = 1.0
    """How many columns it counts as."""
    copies: int = 1
    """How many clustered columns say the same, itself included. They share one weight."""
    as_is: bool = False
    """The user chose the treatment, so far values are not drawn in."""
    unit: str | None = None
    """None where the unit was not recorded, as in format 1."""
    gap_codes: tuple[float, ...] = ()
    """Values such as -9999 that stand for a gap."""

    @property
    def stretch(self) -> float:
        """What its coordinates are multiplied by. Distances are squared, hence the root."""
        return float((self.weight / self.copies) ** 0.5)
