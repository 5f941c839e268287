"""How long work tells its caller what it is doing, and is cancelled."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str], None]
"""Told what is being done, between pieces of work. It cancels the work by raising `Stopped`."""


def silent(_: str) -> None:
    """The `Progress` of a caller that does not want to know."""
