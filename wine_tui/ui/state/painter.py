"""Draws the newest scene on a thread. Scenes that arrive meanwhile replace each other."""

from collections.abc import Callable

from wine_tui.ui.look import Look
from wine_tui.ui.plot.scatter import Picture, paint
from wine_tui.ui.plot.scene import Scene
from wine_tui.ui.state.explorer import Explorer
from wine_tui.ui.state.jobs import Host, Job, JobQueue
from wine_tui.ui.state.run import Run


class Painter:
    def __init__(self, host: Host, show: Callable[[Picture], None]) -> None:
        self.picture: Picture | None = None
        self._host, self._show = host, show
        self._queue = JobQueue()
        self._wanted: Scene | None = None
        self._busy = False

    def request(
        self,
        run: Run,
        explorer: Explorer,
        highlighted: int | None,
        look: Look,
        size: tuple[int, int],
    ) -> None:
        steps, arrangement = run.timeline.so_far(), explorer.arrangement
        scene = Scene(
            features=run.features,
            cloud=arrangement.cloud or run.cloud,
            k=run.k,
            steps=tuple(steps if run.is_textbook else steps[-1:]),
            lesson=str(run.settings.init) if run.is_textbook else None,
            view=explorer.view,
            row=explorer.row,
            highlighted=highlighted if arrangement.cluster is None else None,
            focused=arrangement.cluster,
            look=look,
            width=size[0],
            height=size[1],
        )
        if self._wanted and self._wanted.features is not scene.features:
            self.picture = None  # its rows are those of other data
        if scene != self._wanted and min(size) > 1:
            self._wanted = scene
            if not self._busy:
                self._busy = True
                self._host.spawn("paint", self._work)

    async def _work(self) -> None:
        drawn = None
        while (scene := self._wanted) is not drawn and scene is not None:
            drawn = scene
            picture = await self._start(scene).result()
            if self._wanted and self._wanted.features is scene.features:
                self.picture = picture
                self._show(picture)
        self._busy = False

    def _start(self, scene: Scene) -> Job[Picture]:
        return self._queue.start(lambda _: paint(scene))
