"""How much memory is left, so that data is sampled or refused before the process is killed."""

from wine_tui import machine
from wine_tui.errors import DataError
from wine_tui.wording import byte_size

BYTES_PER_ROW = 40
LIBRARIES = 400e6
"""The address space that polars and its threads go on to take, which counts under `ulimit -v`."""


def available() -> float:
    """Bytes that this process can still take; infinite where the system does not say."""
    return min(machine.free_memory(), _under_ulimit())


def require(needed: float) -> None:
    """Refuses work that needs more bytes than are left, and names the limit that is in the way."""
    free = available()
    if needed > free:
        remedy = "raise the ulimit" if needed <= machine.free_memory() else "a larger machine"
        raise DataError(
            f"this data needs at least {byte_size(needed)} of memory, and {byte_size(free)} is "
            f"free; use fewer rows or columns, or {remedy}"
        )


def require_table(rows: int, columns: int, *, bytes_per_number: int) -> None:
    """Refuses an array of that shape if it would not fit. A small one is not checked."""
    if rows * columns > 1e6:
        require(rows * (columns * bytes_per_number + BYTES_PER_ROW))


def _under_ulimit() -> float:
    left = machine.free_address_space()
    return max(left - LIBRARIES, left / 2)
