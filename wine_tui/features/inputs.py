"""A clustered column, and what is done with it. A result stores these."""

from msgspec import Struct

from wine_tui.features.selection import Treatment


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
