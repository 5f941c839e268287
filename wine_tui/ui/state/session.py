"""All of the app's state."""

from wine_tui.model.settings import Settings
from wine_tui.ui.state.explorer import Explorer
from wine_tui.ui.state.jobs import Host
from wine_tui.ui.state.player import Player
from wine_tui.ui.state.run import Run
from wine_tui.ui.state.runner import Runner
from wine_tui.ui.state.saver import Saver
from wine_tui.ui.state.steering import Steering


class Session:
    def __init__(self, host: Host, settings: Settings, pace: float) -> None:
        self.player = Player(host, pace)
        self.explorer = Explorer(host)
        self.runner = Runner(host, self.player, settings, self.explorer.follow)
        self.steering = Steering(host, self.runner)
        self.saver = Saver(host)

    @property
    def run(self) -> Run | None:
        return self.runner.run

    @property
    def waiting(self) -> str:
        return self.saver.waiting or self.runner.waiting or self.explorer.waiting

    @property
    def last_command(self) -> str:
        """What repeats the last result; empty if there has been none."""
        return self.runner.last_command

    def begin(self) -> None:
        self.runner.start(self.runner.wanted)

    def escape(self) -> None:
        """Ends whatever is going on: a save, else a run, else a replay."""
        if self.saver.waiting:
            self.saver.cancel()
        elif self.runner.busy:
            self.runner.stop()
        elif self.run:
            self.player.skip(self.run)
