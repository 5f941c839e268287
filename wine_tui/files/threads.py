"""A second thread for reading, since files and polars let other threads run while they work."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from operator import call
from typing import TypeVar

Part = TypeVar("Part")

LONG = 100_000


def read_ahead(parts: Iterator[Part]) -> Iterator[Part]:
    """The same parts, of which none is None. A thread fetches each one before it is asked for."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, parts, None)
        while (part := coming.result()) is not None:
            coming = thread.submit(next, parts, None)
            yield part


def side_by_side(jobs: Sequence[Callable[[], Part]], rows: int) -> Iterator[Part]:
    """What each job gives. On that many rows, two may be worth running at a time."""
    if rows < LONG:
        yield from map(call, jobs)
        return
    with ThreadPoolExecutor(2) as threads:
        yield from threads.map(call, jobs)
