"""Fitting the native libraries to the process's limits, before they are imported.

They size themselves by the machine. polars starts a thread for every core, even under a quota of
one, and each allocator reserves address space that it never touches: over 1 GB for a small file.
That costs nothing, except under `ulimit -v`, where it ends in an abort.
"""

import ctypes
import math
import os

from wine_tui import machine
from wine_tui.errors import DataError
from wine_tui.wording import byte_size

LEAST_ADDRESS_SPACE = 360e6
"""What a small file takes beyond NumPy, most of it for polars' code."""
ADDRESS_SPACE_PER_THREAD = 250e6
"""Each thread of polars brings several others, and leaves room for the data that it works on."""
M_ARENA_MAX = -8


def fit_to_limits(threads: int | None, *, needs_polars: bool) -> None:
    """Sets the libraries' threads and allocators, or refuses if even a small file cannot fit."""
    cores, space = machine.usable_cores(), machine.free_address_space()
    if math.isfinite(space):
        if needs_polars and space < LEAST_ADDRESS_SPACE:
            raise DataError(
                f"the ulimit on memory is {byte_size(LEAST_ADDRESS_SPACE - space)} short of "
                "what reading a table takes; raise it, as with ulimit -v 1000000"
            )
        cores = max(min(cores, int(space / ADDRESS_SPACE_PER_THREAD)), 1)
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
        os.environ.setdefault("_RJEM_MALLOC_CONF", "narenas:1,background_thread:false")
        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):  # only glibc needs or has it
            mallopt(M_ARENA_MAX, 1)
    if threads:
        os.environ["POLARS_MAX_THREADS"] = str(threads)
    elif cores < (os.cpu_count() or 1):
        os.environ.setdefault("POLARS_MAX_THREADS", str(cores))
