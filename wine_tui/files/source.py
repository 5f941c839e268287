"""Where the table comes from, and what is taken from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

SCALES = ("standard", "none", "log", "unit")
MISSING = ("drop", "mean")

Progress: TypeAlias = Callable[[str], None]
"""Told what is being done, between pieces of work. It cancels the work by raising."""


@dataclass(frozen=True)
class Source:
    """A field left at None is worked out from the file."""

    path: str | None = None
    """None for the demo, "-" for standard input."""
    points: int = 1000
    data_seed: int = 0
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip: int | None = None
    sheet: str | None = None
    encoding: str | None = None
    na: tuple[str, ...] = ()
    earlier_decimal: str = ""
    """That of the file that an applied result came from, for cells that leave it open."""


@dataclass(frozen=True)
class Selection:
    columns: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    label: str | None = None
    scale: str | None = None
    missing: str = "drop"
