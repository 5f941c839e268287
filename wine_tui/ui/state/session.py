"""All of the app's state.

Widgets hold none of it. They are drawn from the session, and keys call its parts.
"""

from wine_tui.engine import Start, Step
from wine_tui.model.result import Result
from wine_tui.model.settings import Settings
from wine_tui.ui.look import Look
from wine_tui.ui.plot.scene import Scene
from wine_tui.ui.state.browsing.camera import Camera
from wine_tui.ui.state.browsing.explorer import Explorer
from wine_tui.ui.state.dialogs.saver import Saver
from wine_tui.ui.state.jobs import Host
from wine_tui.ui.state.runs.player import Player
from wine_tui.ui.state.runs.run import Run
from wine_tui.ui.state.runs.runner import Runner
from wine_tui.ui.state.runs.steering import Steering


class Session:
    """The parts of the state, and the questions that take several of them to answer."""

    def __init__(self, host: Host, settings: Settings, pace: float) -> None:
        self._host = host
        self.player = Player(host, pace)
        self.camera = Camera(host)
        self.explorer = Explorer(host, self.camera.bring_into_view)
        self.runner = Runner(host, self.player, settings, self._follow)
        self.steering = Steering(host, self.runner)
        self.saver = Saver(host)

    @property
    def run(self) -> Run | None:
        """The run on screen; None until the first has begun."""
        return self.runner.on_screen

    @property
    def step(self) -> Step | None:
        """The step on screen; None before the first."""
        if picking := self.steering.picking:
            return picking.step
        return self.run.timeline.current if self.run else None

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the clusters on screen."""
        return self.run.names if self.run and not self.steering.picking else ()

    @property
    def waiting(self) -> str:
        """What the user is waiting for; empty if nothing."""
        return self.saver.waiting or self.runner.waiting or self.explorer.waiting

    @property
    def last_command(self) -> str:
        """The command that repeats the last result; empty if there has been none."""
        return self.runner.last_command

    def begin(self) -> None:
        """Starts the first run."""
        self.runner.start(self.runner.wanted)

    def result(self) -> Result | None:
        """The result of the wanted run. If there is none yet, the user is told."""
        if self.steering.picking:
            self._host.tell("There is no result while you pick the starts. Esc goes back.")
        elif self.run and self.run.result and not self.runner.busy:
            return self.run.result
        else:
            self._host.tell("There is no result yet. Esc stops a run and keeps its best so far.")
        return None

    def escape(self) -> None:
        """Ends whatever is going on: a save, else picking, else a run, else a replay."""
        if self.saver.waiting:
            self.saver.cancel()
        elif self.steering.picking:
            self.steering.cancel_picking()
        elif self.runner.busy:
            self.runner.stop()
        elif self.run:
            self.player.skip(self.run)

    def click(self, point: int) -> None:
        """Puts the cursor on a point, and picks it if a start is being picked."""
        self.explorer.go_to(point)
        self.steering.pick(point)

    def scene(self, run: Run, look: Look, size: tuple[int, int], highlighted: int | None) -> Scene:
        """What the plot is to show now, at that size in cells."""
        listing, step, picking = self.explorer.listing, self.step, self.steering.picking
        steps: tuple[Step, ...] = (step,) if step else ()
        if not picking and (run.is_textbook or (run.is_lesson and not run.is_at_result)):
            steps = tuple(run.timeline.so_far())
        focused = listing.query.cluster if listing.cloud else None
        return Scene(
            data=run.data,
            cloud=listing.cloud or run.cloud,
            k=run.k,
            steps=steps,
            view=self.camera.view,
            look=look,
            width=size[0],
            height=size[1],
            shows_chances=run.settings.init is Start.PLUS_PLUS and not picking,
            point=self.explorer.point,
            highlighted=highlighted if focused is None else None,
            focused=None if picking else focused,
            names=self.names,
            name_column=run.name_column,
        )

    def _follow(self, run: Run) -> None:
        self.camera.follow(run.data)
        self.explorer.follow(run)
