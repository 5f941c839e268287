"""Threads over fixed chunks of work, and the way to stop them."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache, cached_property
from typing import Any, Self, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from wine_tui.errors import Stopped
from wine_tui.machine import usable_cores

Chunk = TypeVar("Chunk")
Done = TypeVar("Done")

SHARED_WORK = 3e5
"""Roughly the nanoseconds of work that make it worth waking another thread."""


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


class _SingleThreadedBlas:
    """The limit belongs to the process: the first run in sets it and the last one out lifts it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._runs = 0
        self._limit: Any = None

    def enter(self) -> None:
        with self._lock:
            if not self._runs:
                self._limit = _blas().limit(limits=1)
            self._runs += 1

    def leave(self) -> None:
        with self._lock:
            self._runs -= 1
            if not self._runs:
                self._limit.restore_original_limits()


_SINGLE_THREADED_BLAS = _SingleThreadedBlas()


class Workers:
    """A few threads to share work among, and the means to stop it.

    Callers cut chunks by the data alone, so no result depends on the number of threads.

    Work ends with `Stopped` within one chunk of `should_stop()` returning true.
    """

    def __init__(
        self, threads: int | None = None, should_stop: Callable[[], bool] = lambda: False
    ) -> None:
        self._asked = threads
        self._should_stop = should_stop
        self._pool: ThreadPoolExecutor | None = None

    def __enter__(self) -> Self:
        _SINGLE_THREADED_BLAS.enter()
        # Freeing one large block makes glibc reuse smaller ones rather than map each afresh.
        np.empty(16 << 20, np.uint8)
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown()
        _SINGLE_THREADED_BLAS.leave()

    @cached_property
    def threads(self) -> int:
        """As many as were asked for, or else the usable cores."""
        return self._asked or usable_cores()

    def check(self) -> None:
        """Raises `Stopped` if the work is to end."""
        if self._should_stop():
            raise Stopped

    def map(self, work: Callable[[Chunk], Done], items: Sequence[Chunk]) -> list[Done]:
        """`work` on each item, in order. The calling thread takes its share."""
        outcomes: list[Any] = [None] * len(items)
        waiting = deque(enumerate(items))

        def drain() -> None:
            try:
                while True:
                    try:
                        place, item = waiting.popleft()
                    except IndexError:
                        return
                    self.check()
                    outcomes[place] = work(item)
            finally:
                waiting.clear()  # after an error or an interrupt the others stop too

        helpers = []
        if len(items) > 1 and self.threads > 1:
            self._pool = self._pool or ThreadPoolExecutor(self.threads - 1)
            helpers = [self._pool.submit(drain) for _ in range(min(self.threads, len(items)) - 1)]
        try:
            drain()
        finally:
            helpers = [helper for helper in helpers if not helper.cancel()]
            if helpers:
                wait(helpers)
        for helper in helpers:
            helper.result()
        return outcomes
