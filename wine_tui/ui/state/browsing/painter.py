"""Draws the newest scene on a thread. Scenes that arrive meanwhile replace each other.

Keys may come faster than pictures can be drawn, and only the last one's picture matters.
"""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from wine_tui.projecting.cloud import Cloud
from wine_tui.ui.plot.detail import rows_in_view
from wine_tui.ui.plot.scatter import Picture, paint
from wine_tui.ui.plot.scene import Scene
from wine_tui.ui.state.jobs import Host, Job, JobQueue

DETAIL_DELAY = 0.08
"""Seconds. While a key is held, no pass over all rows begins."""


class Painter:
    """Draws a zoomed view at once from the sample, and again when more rows have been found."""

    def __init__(self, host: Host, show: Callable[[Picture], None]) -> None:
        self.picture: Picture | None = None
        self._host, self._show = host, show
        self._painting, self._searching = JobQueue(), JobQueue()
        self._wanted: Scene | None = None
        self._busy = False
        self._detail: Cloud | None = None
        self._detail_for: object = None

    def request(self, scene: Scene) -> None:
        """Has the scene drawn, unless it is the one that was asked for last."""
        before = self._wanted
        if before and before.data is not scene.data:
            self.picture = None  # its rows are those of other data
        if before and _subject(before) != _subject(scene):
            self._detail = self._detail_for = None
        scene = replace(scene, detail=self._detail if scene.view.viewport.zoom > 1 else None)
        if scene != before and min(scene.width, scene.height) > 1:
            self._wanted = scene
            if not self._busy:
                self._busy = True
                self._host.spawn("paint", self._paint)

    async def _paint(self) -> None:
        drawn = None
        while (scene := self._wanted) is not drawn and scene is not None:
            drawn = scene
            picture = await self._start(scene).result()
            if self._wanted and self._wanted.data is scene.data:
                self.picture = picture
                self._show(picture)
        self._busy = False
        if (last := self.picture) and last.lacks_detail:
            box = last.layout.frame.box
            if (area := (*box.centre, *box.span)) != self._detail_for:
                self._detail_for = area
                self._host.spawn("detail", lambda: self._find_detail(last))

    def _start(self, scene: Scene) -> Job[Picture]:
        return self._painting.start(lambda _: paint(scene))

    async def _find_detail(self, picture: Picture) -> None:
        await asyncio.sleep(DETAIL_DELAY)
        scene, box = picture.scene, picture.layout.frame.box
        job = self._searching.start(
            lambda job: rows_in_view(scene, box, picture.room, job.progress)
        )
        detail = await job.result()
        if self._wanted and _subject(self._wanted) == _subject(scene):
            self._detail = detail
            self.request(self._wanted)


def _subject(scene: Scene) -> object:
    """Rows that were found for one picture serve in another only while this stays the same."""
    view = scene.view
    return scene.data, scene.cloud, view.kind, view.across, view.up, view.degrees
