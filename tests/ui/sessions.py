"""The app's state without the app: a host that only runs its workers."""

import asyncio
import shlex

from wine_tui.command.parsing import parse
from wine_tui.ui.look import Look
from wine_tui.ui.plot.scatter import paint
from wine_tui.ui.state.session import Session

COLOURED = Look(256, ascii=False)
PLAIN = Look(0, ascii=True)


class Host:
    def __init__(self, command, pace=0):
        self.messages = []
        self._tasks = {}
        self._changed = asyncio.Event()
        self.session = Session(self, parse(shlex.split(command))[0], pace)
        self.session.begin()

    def spawn(self, group, work):
        async def later():
            await work()

        if group in self._tasks:
            self._tasks[group].cancel()
        self._tasks[group] = asyncio.create_task(later())

    def changed(self):
        self._changed.set()

    def tell(self, message, *, bad=False):
        self.messages.append(message)

    def give_up(self, error):
        raise error

    async def until(self, condition):
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    async def settle(self):
        """Awaits every worker, and returns the run on screen."""
        while busy := [task for task in self._tasks.values() if not task.done()]:
            await asyncio.wait(busy)
        for task in self._tasks.values():
            if not task.cancelled():
                task.result()
        return self.session.run

    def scene(self, look=COLOURED, size=(40, 18)):
        return self.session.scene(self.session.run, look, size, None)

    def picture(self, look=COLOURED, size=(40, 18)):
        return paint(self.scene(look, size))


async def opened(command=""):
    host = Host(command)
    await host.settle()
    return host


def text_of(picture):
    return "\n".join("".join(part.text for part in line) for line in picture.lines)
