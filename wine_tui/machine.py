"""The cores and the memory that this process may use.

In a container or a batch job these are less than the machine has. Linux states the limits in the
process's control group and in every group above it, and the tightest one holds. The standard
library reads none of them.
"""

import math
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

SYSTEM = Path("/")


def usable_cores() -> int:
    """The cores that affinity and the quotas of control groups leave to this process."""
    cores = os.cpu_count() or 1
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
    for folder in _control_groups("cpu"):
        # Version 2 has both numbers in one file. Without a quota the first is "max", or -1.
        names = ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        if quota := re.match(r"(\d+)\s+(\d+)", "".join(_text(folder / name) for name in names)):
            cores = min(cores, math.ceil(int(quota[1]) / int(quota[2])))
    return cores


def free_memory() -> float:
    """Bytes that the machine and the control groups have left; infinite where none is stated."""
    free = _number(SYSTEM / "proc/meminfo", r"MemAvailable:\s+(\d+)") * 1024
    for folder in _control_groups("memory"):
        # Cached files give way when memory is short, but those of a tmpfs (shmem) cannot.
        held = dict(re.findall(r"(\w+) (\d+)", _text(folder / "memory.stat")))
        names = ("total_rss", "total_shmem") if "total_rss" in held else ("anon", "shmem")
        used = sum(int(held.get(name, 0)) for name in names)
        for limit in ("memory.max", "memory.high", "memory.limit_in_bytes"):
            free = min(free, _number(folder / limit, r"(\d+)") - used)
    return free


def free_address_space() -> float:
    """Bytes that `ulimit -v` and `ulimit -d` have left; infinite without those limits."""
    return min(
        _number(SYSTEM / "proc/self/limits", rf"Max {limit}\s+(\d+)")
        - _number(SYSTEM / "proc/self/status", rf"{use}:\s+(\d+)", default=0) * 1024
        for limit, use in (("address space", "VmSize"), ("data size", "VmData"))
    )


def _control_groups(controller: str) -> Iterator[Path]:
    """The folders of this process's own group and of those above it, in either version."""
    for line in _text(SYSTEM / "proc/self/cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            mount = SYSTEM / "sys/fs/cgroup" / (controller if controllers else "")
            own = Path(group.lstrip("/"))
            yield from (mount / each for each in (own, *own.parents))


def _number(path: Path, pattern: str, default: float = math.inf) -> float:
    found = re.search(pattern, _text(path))
    return float(found[1]) if found else default


def _text(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""
