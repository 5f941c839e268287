"""Keys that arrive together, as over a slow link, act as if they were typed one by one.

Textual sends each key to whatever has the focus when it arrives. Left alone, the `12` of `K12`
would go to the main screen, because the dialog that `K` opens is not there yet.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

NEED_FINISHED_WORK = frozenset("enter d s c e slash n R q".split())
"""Someone who typed these slowly would have seen the result of the keys before them."""
KEY_WAIT_SECONDS = 2.0
"""The most seconds that a key waits for work, or for one widget."""
SAME_PACKET = 0.01
POLL = 0.01


class KeysInTurn:
    """Holds back each key until the one before has had its effect."""

    def __init__(self, app: App[None], is_busy: Callable[[], bool]) -> None:
        self._app, self._is_busy = app, is_busy
        self._waiting: deque[events.Event] = deque()
        self._current: events.Event | None = None
        """The key that is having its turn."""

    def holds_back(self, event: events.Event) -> bool:
        """Whether the event must wait. If so, it is posted again when its turn has come."""
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            return False
        if self._current is None:
            self._current = event
            self._app.run_worker(self._take_turns, group="keys")  # type: ignore[arg-type]
        elif event is not self._current:
            self._waiting.append(event)
        return event is not self._current

    async def _take_turns(self) -> None:
        await self._settle()
        while self._waiting and self._current:
            event = self._waiting.popleft()
            if isinstance(event, events.Key) and event.key in NEED_FINISHED_WORK:
                if event.time - self._current.time < SAME_PACKET:
                    await self._let_work_finish()
            self._current = event
            self._app.post_message(event)
            await self._settle()
        self._current = None

    async def _let_work_finish(self) -> None:
        deadline = time.monotonic() + KEY_WAIT_SECONDS
        if self._is_busy():
            while self._is_busy() and time.monotonic() < deadline:
                await asyncio.sleep(POLL)
            await self._settle()

    async def _settle(self) -> None:
        """Follows the key up from the focus, then what it set off, until the focus stays."""
        await _catch_up(self._app)
        route: list[MessagePump] = []
        while route != (route := self._route()):
            for node in [*route, *route]:
                await _catch_up(node)

    def _route(self) -> list[MessagePump]:
        """A dialog's answer goes to the screen below it, so every screen is on the way."""
        screens = self._app.screen_stack
        focused = screens[-1].focused if screens else None
        widgets = focused.ancestors_with_self[:-2] if focused else []
        return [*widgets, *reversed(screens), self._app]


async def _catch_up(node: MessagePump) -> None:
    """Returns once the node has handled the messages that it has now."""
    done = asyncio.Event()
    if node.call_later(done.set):
        with suppress(TimeoutError):
            async with asyncio.timeout(KEY_WAIT_SECONDS):
                await done.wait()
