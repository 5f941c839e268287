"""A second thread for reading, since files and polars let other threads run while they work."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from operator import call
from typing import TypeVar

Part = TypeVar("Part")


def read_ahead(parts: Iterator[Part]) -> Iterator[Part]:
    """The same parts, of which none is None. A thread fetches each one before it is asked for."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, parts, None)
        while (part := coming.result()) is not None:
            coming = thread.submit(next, parts, None)
            yield part


def side_by_side(jobs: Sequence[Callable[[], None]]) -> None:
    """Runs jobs that are mostly calls into polars, two at a time. The first error is raised."""
    with ThreadPoolExecutor(2) as threads:
        for _ in threads.map(call, jobs):
            pass
