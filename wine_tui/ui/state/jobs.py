"""Work on threads that the event loop awaits, and that quitting never waits for.

Python joins the threads of its own pools at exit, and a pass in polars or a sort cannot be
interrupted. So jobs run on daemon threads, and are asked to stop whenever they report progress.
"""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, Generic, Protocol, TypeVar

from wine_tui.errors import Stopped

TICK = 0.1
"""Seconds between looks at a job. Repainting on every step would halve the engine's speed."""

T = TypeVar("T")


class Host(Protocol):
    """What the state needs of the app."""

    def spawn(self, group: str, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Run `work` as an async worker, cancelling any other of its group."""

    def changed(self) -> None:
        """Have the screen brought up to date."""

    def tell(self, message: str, *, bad: bool = False) -> None:
        """Show the user a notice."""

    def give_up(self, error: Exception) -> None:
        """End the app, because of this error."""


class Job(Generic[T]):
    """One piece of work, which is given the job so that it can report and be cancelled."""

    def __init__(self, work: Callable[["Job[T]"], T]) -> None:
        self.note = ""
        self._work = [work]
        """Taken out when it runs, so that a finished job holds no data."""
        self._future: Future[T] = Future()
        self._cancelled = False

    def cancel(self) -> None:
        """Asks the work to stop."""
        self._cancelled = True

    def cancelled(self) -> bool:
        """Whether it has been asked to stop."""
        return self._cancelled

    def progress(self, note: str) -> None:
        """Notes what the work is doing. It raises `Stopped` if the job is cancelled."""
        if self._cancelled:
            raise Stopped
        self.note = note

    def run(self) -> None:
        """Does the work on the calling thread, and keeps its result or its error."""
        work = self._work.pop()
        try:
            self.progress(self.note)
            self._future.set_result(work(self))
        except Stopped:
            # A fresh one: the traceback would keep the run's arrays alive.
            self._future.set_exception(Stopped())
        except BaseException as error:  # a panic in polars is not an Exception
            self._future.set_exception(
                error if isinstance(error, Exception) else RuntimeError(error)
            )

    async def result(self, tick: Callable[[], None] = lambda: None, *, shared: bool = False) -> T:
        """Waits, calling `tick` meanwhile. Cancelling that cancels the job, unless `shared`."""
        waiting = asyncio.wrap_future(self._future)
        waiting.add_done_callback(lambda done: done.exception())  # abandoned errors are not logged
        try:
            while not (await asyncio.wait([waiting], timeout=TICK))[0]:
                tick()
        except asyncio.CancelledError:
            if not shared:
                self.cancel()
            raise
        return waiting.result()


class JobQueue:
    """One job at a time, in order, on a thread that lasts only while there is work."""

    def __init__(self) -> None:
        self._queue: deque[Job[Any]] = deque()
        self._lock = threading.Lock()

    def start(self, work: Callable[[Job[T]], T]) -> Job[T]:
        """Adds the work to the queue."""
        job = Job(work)
        with self._lock:
            self._queue.append(job)
            if len(self._queue) == 1:
                threading.Thread(target=self._drain, daemon=True).start()
        return job

    async def call(self, work: Callable[[], T]) -> T:
        """What the work returns, for work that has no progress to report."""
        return await self.start(lambda _: work()).result()

    def _drain(self) -> None:
        while True:
            self._queue[0].run()
            with self._lock:
                self._queue.popleft()
                if not self._queue:
                    return
