"""The limits of control groups and of ulimit."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import wine_tui
from wine_tui import machine
from wine_tui.cli.libraries import fit_to_limits
from wine_tui.errors import DataError
from wine_tui.files import memory

only_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux states these limits")
GROUPS = "sys/fs/cgroup"


@pytest.fixture
def system(tmp_path, monkeypatch):
    """Makes these files all that the system has."""

    def make(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        monkeypatch.setattr(machine, "SYSTEM", tmp_path)

    return make


@pytest.mark.parametrize(
    "files",
    [
        {
            "proc/self/cgroup": "0::/jobs/7",
            f"{GROUPS}/jobs/7/memory.max": "max",
            f"{GROUPS}/jobs/memory.max": 5500,
            f"{GROUPS}/jobs/memory.stat": "anon 1000\nfile 3000\nshmem 500\nshmem_thp 9",
        },
        {
            "proc/self/cgroup": "2:cpu:/x\n3:memory:/slurm",
            f"{GROUPS}/memory/slurm/memory.limit_in_bytes": 5500,
            f"{GROUPS}/memory/slurm/memory.stat": "shmem 7\ntotal_rss 1000\ntotal_shmem 500",
        },
    ],
)
def test_a_control_groups_free_memory_is_less_what_tmpfs_holds(system, files):
    system({"proc/meminfo": "MemAvailable: 900 kB", **files})
    assert memory.available() == 4000


@only_linux
@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"a/b/cpu.max": "max 100000", "a/cpu.max": "250000 100000"}, 3),
        ({"a/b/cpu.max": "50000 100000", "a/cpu.max": "400000 100000"}, 1),
        ({"cpu/v1/cpu.cfs_quota_us": 200_000, "cpu/v1/cpu.cfs_period_us": 100_000}, 2),
        ({"cpu/v1/cpu.cfs_quota_us": -1, "cpu/v1/cpu.cfs_period_us": 100_000}, 16),
    ],
)
def test_the_tightest_quota_counts_also_for_polars(system, monkeypatch, files, cores):
    system({f"{GROUPS}/{name}": text for name, text in files.items()})
    system({"proc/self/cgroup": "0::/a/b\n4:cpu,cpuacct:/v1/job"})
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16))
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "environ", {})
    fit_to_limits(None, needs_polars=True)
    assert (machine.usable_cores(), os.environ) == (cores, {"POLARS_MAX_THREADS": str(cores)})


def test_a_ulimit_that_is_too_low_is_named(system):
    system({"proc/self/limits": "Max address space  300000000", "proc/self/status": "VmSize: 0"})
    with pytest.raises(DataError, match="ulimit on memory is 60 MB short"):
        fit_to_limits(None, needs_polars=True)
    with pytest.raises(DataError, match=r"200 MB of memory, and 150 MB .* raise the ulimit"):
        memory.require(200e6)


@only_linux
def test_a_small_file_is_clustered_and_saved_under_a_ulimit(write):
    path = write("a,b\n" + "".join(f"{row % 3 * 9 + row / 99},{row % 7}\n" for row in range(60)))
    # On two cores, since NumPy reserves address space for each core as it is imported.
    cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))
    command = f'ulimit -v 700000; exec taskset -c {cores} "$0" -m wine_tui "$1" -k 3 -o o.parquet'
    environment = {**os.environ, "PYTHONPATH": str(Path(wine_tui.__file__).parents[1])}
    subprocess.run(["sh", "-c", command, sys.executable, path], env=environment, check=True)
    assert Path("o.parquet").exists()
