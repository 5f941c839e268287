"""Driving the app with a Pilot, and reading its screen."""

import asyncio
import html
import re
import shlex
from collections import defaultdict
from contextlib import asynccontextmanager

from textual import events

from wine_tui.command.parsing import parse
from wine_tui.ui.app import WineApp

CELL_WIDTH = 12.2
"""In an exported screenshot."""


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.session = pilot, pilot.app, pilot.app.session

    @property
    def run(self):
        return self.session.run

    async def settle(self, but=()):
        """Awaits every worker, other than those of the groups in `but`."""
        for _ in range(2):  # a redraw can start a worker, and a worker a redraw
            await self.pilot.pause()
            while busy := [worker for worker in self.app.workers if worker.group not in but]:
                await asyncio.gather(*(worker.wait() for worker in busy), return_exceptions=True)
                await self.pilot.pause()

    async def press(self, *keys, but=()):
        """Returns the screen."""
        for key in keys:
            await self.pilot.press(key)
            await self.settle(but)
        return self.screen()

    async def burst(self, *keys):
        """All at once, as over a slow link. It is also much quicker than pressing each."""
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await self.settle()

    async def type(self, text, then="enter"):
        await self.burst("ctrl+u", *text)
        return await self.press(then)

    async def palette(self, words):
        await self.press("ctrl+p")
        await self.burst(*words)
        return await self.press("enter")

    def screen(self):
        lines = defaultdict(str)
        pieces = r'<text [^>]*?x="([\d.]+)" y="([\d.]+)" textLength[^>]*>([^<]*)</text>'
        for x, y, text in re.findall(pieces, self.app.export_screenshot()):
            lines[y] = lines[y].ljust(round(float(x) / CELL_WIDTH)) + html.unescape(text).strip(
                "\n"
            )
        return "\n".join(line.replace("\xa0", " ").rstrip() for line in lines.values())

    def table(self, name):
        grid = self.app.screen.query_one(f"#{name}")
        return [
            [str(cell).strip() for cell in grid.get_row_at(row)] for row in range(grid.row_count)
        ]

    def plot(self):
        """The projection's glyphs, each with its colour."""
        panel = self.app.main.query_one("#projection")
        return [
            (glyph, segment.style.color.name if segment.style.color else None)
            for y in range(panel.size.height)
            for segment in panel.render_line(y)
            for glyph in segment.text
        ]


@asynccontextmanager
async def started(command="", size=(80, 24), pace=0, but=()):
    settings, options = parse(shlex.split(command))
    app = WineApp(settings, ascii_only=options.ascii, pace=pace)
    async with app.run_test(size=size, notifications=True) as pilot:
        user = User(pilot)
        await user.settle(but)
        yield user
