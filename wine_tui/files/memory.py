"""Refusing data that cannot fit, before the system starts to swap or kills the process."""

import re
from pathlib import Path

from wine_tui.errors import DataError

BYTES_PER_NUMBER = 20
"""As read, as scaled, and as the engine's float32 copy."""
BYTES_PER_ROW = 40
# Each pair is a control group's limit and its statistics, in version 2 and version 1.
_CONTROL_GROUPS = (
    ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory.stat"),
    ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "/sys/fs/cgroup/memory/memory.stat"),
)


def require(needed: float) -> None:
    free = available()
    if needed > free:
        raise DataError(
            f"this data needs at least {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB "
            "is free; use fewer rows or columns, or a larger machine"
        )


def require_table(rows: int, columns: int, bytes_per_number: int = BYTES_PER_NUMBER) -> None:
    require(rows * (columns * bytes_per_number + BYTES_PER_ROW))


def available() -> float:
    """Bytes that this process can still take; infinite where the system does not say."""
    limits = [_number("/proc/meminfo", r"MemAvailable:\s+(\d+)") * 1024]
    for limit, statistics in _CONTROL_GROUPS:
        used = _number(statistics, r"(?m)^(?:anon|total_rss) (\d+)", default=0)
        limits.append(_number(limit, r"(\d+)") - used)
    return min(limits)


def _number(path: str, pattern: str, default: float = float("inf")) -> float:
    try:
        found = re.search(pattern, Path(path).read_text())
    except OSError:
        return default
    return float(found[1]) if found else default
