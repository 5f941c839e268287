"""How much memory is left, so that data is sampled or refused before the process is killed."""

import re
from collections.abc import Iterator
from pathlib import Path

from wine_tui.errors import DataError

BYTES_PER_ROW = 40
SYSTEM = Path("/")
# A control group's folder, limit and statistic of what it holds, in version 2 and version 1.
_VERSION_2 = ("sys/fs/cgroup", ("memory.max", "memory.high"), r"(?m)^anon (\d+)")
_VERSION_1 = ("sys/fs/cgroup/memory", ("memory.limit_in_bytes",), r"(?m)^total_rss (\d+)")
THREADS_ADDRESS_SPACE = 700e6
"""What the threads of polars and BLAS go on to reserve, which counts under `ulimit -v`."""


def require(needed: float) -> None:
    free = available()
    if needed > free:
        raise DataError(
            f"this data needs at least {needed / 1e9:,.1f} GB of memory, and "
            f"{max(free, 0) / 1e9:,.1f} GB is free; use fewer rows or columns, or a larger machine"
        )


def require_table(rows: int, columns: int, *, bytes_per_number: int) -> None:
    if rows * columns > 1e6:
        require(rows * (columns * bytes_per_number + BYTES_PER_ROW))


def available() -> float:
    """Bytes that this process can still take; infinite where the system does not say."""
    machine = _number(SYSTEM / "proc/meminfo", r"MemAvailable:\s+(\d+)") * 1024
    return min(machine, *_left_by_ulimit(), *_left_by_control_groups())


def _left_by_ulimit() -> Iterator[float]:
    for limit, use in (("address space", "VmSize"), ("data size", "VmData")):
        used = _number(SYSTEM / "proc/self/status", rf"{use}:\s+(\d+)", default=0) * 1024
        left = _number(SYSTEM / "proc/self/limits", rf"Max {limit}\s+(\d+)") - used
        yield max(left - THREADS_ADDRESS_SPACE, left / 2)


def _left_by_control_groups() -> Iterator[float]:
    """Under this process's own group, as Slurm and systemd set it, and every group above."""
    for line in _text(SYSTEM / "proc/self/cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        mount, limits, in_use = _VERSION_1 if controllers else _VERSION_2
        own = Path(group.lstrip("/"))
        for folder in (SYSTEM / mount / each for each in (own, *own.parents)):
            used = _number(folder / "memory.stat", in_use, default=0)
            yield from (_number(folder / limit, r"(\d+)") - used for limit in limits)


def _number(path: Path, pattern: str, default: float = float("inf")) -> float:
    found = re.search(pattern, _text(path))
    return float(found[1]) if found else default


def _text(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""
