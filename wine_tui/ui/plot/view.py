"""Which way the plot looks at the data."""

from dataclasses import dataclass, replace
from enum import StrEnum

TURN_DEGREES = 15


class Kind(StrEnum):
    SEPARATION = "best separation"
    PRINCIPAL = "principal components"
    COLUMNS = "columns"


@dataclass(frozen=True)
class View:
    kind: Kind = Kind.SEPARATION
    across: int = 0
    up: int = 1
    degrees: int = 0

    def next_kind(self) -> "View":
        kinds = list(Kind)
        return replace(self, kind=kinds[(kinds.index(self.kind) + 1) % len(kinds)], degrees=0)

    def next_column(self, axis: str, columns: int) -> "View":
        """The first press only switches to plain columns. With two columns, they swap."""
        if self.kind is not Kind.COLUMNS or columns == 1:
            return replace(self, kind=Kind.COLUMNS, degrees=0)
        moving, other = (self.across, self.up) if axis == "x" else (self.up, self.across)
        if columns == 2:
            moving, other = other, moving
        else:
            moving = (moving + 1 + ((moving + 1) % columns == other)) % columns
        return View(Kind.COLUMNS, *((moving, other) if axis == "x" else (other, moving)))

    def turned(self, steps: int) -> "View":
        return replace(self, degrees=(self.degrees + steps * TURN_DEGREES + 180) % 360 - 180)
