"""The keys that change the settings, and so start a run.

Each builds on the newest settings, not on those on screen, so that three quick presses of `+`
raise K by three.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wine_tui.choosing.sweep import KRange
from wine_tui.demos import DATA_SETS, Demo
from wine_tui.engine import Phase, Stage, Start, Step, take_rows
from wine_tui.features.features import Features
from wine_tui.features.selection import Selection
from wine_tui.limits import MOST_CLUSTERS
from wine_tui.model.settings import Init, Settings, StartRows, default_k
from wine_tui.table.table import Table
from wine_tui.ui.state.jobs import Host
from wine_tui.ui.state.runs.history import PastRun
from wine_tui.ui.state.runs.run import Run
from wine_tui.ui.state.runs.runner import Runner
from wine_tui.wording import counted

NEXT_START: dict[Init, Start] = {Start.AUTO: Start.PLUS_PLUS, Start.PLUS_PLUS: Start.RANDOM}
"""After these comes the start by hand, and then the first again."""


@dataclass(frozen=True)
class Picking:
    """The user is choosing the rows to start from."""

    features: Features
    k: int
    points: tuple[int, ...] = ()

    @cached_property
    def step(self) -> Step | None:
        """The rows picked so far as a step to draw; None before the first."""
        if not self.points:
            return None
        everything = self.features.points
        centroids = take_rows(everything, np.array(self.points)).astype(np.float64)
        return Step(
            Stage.SEEDING, Phase.PICK, centroids, np.arange(len(centroids)), len(everything)
        )

    @property
    def start(self) -> StartRows:
        """The rows picked so far, as `--init` takes them."""
        rows = self.features.table_rows(np.array(self.points, int))
        return StartRows(tuple(self.features.table.row_numbers(rows).tolist()))


class Steering:
    """Turns keys into settings for the runner."""

    def __init__(self, host: Host, runner: Runner) -> None:
        self.picking: Picking | None = None
        self._host, self._runner = host, runner

    @property
    def _wanted(self) -> Settings:
        return self._runner.wanted

    def settled_run(self) -> Run | None:
        """The run on screen, unless other data is about to replace it."""
        run, wanted = self._runner.on_screen, self._wanted
        if run and (run.settings.source, run.settings.selection) == (
            wanted.source,
            wanted.selection,
        ):
            return run
        self._host.tell("The data is not ready yet.")
        return None

    def recluster(self) -> None:
        """Runs from the next seed. A start by hand has no seed, so the user picks again."""
        if self.picking or isinstance(self._wanted.init, StartRows):
            self._begin_picking(self._k)
        else:
            self._start(replace(self._unbound, seed=self._wanted.seed + 1))

    def regenerate(self) -> None:
        """Runs on new rows of the same demo."""
        source = self._wanted.source
        if isinstance(source, Demo):
            source = replace(source, data_seed=source.data_seed + 1)
            self._start(replace(self._wanted, source=source))
        else:
            self._host.tell("g makes new demo data, so the file stays. o opens the demo.")

    def next_demo(self) -> None:
        """Runs on the next demo, with its own K."""
        source, demos = self._wanted.source, list(DATA_SETS)
        if not isinstance(source, Demo):
            self._host.tell("D goes through the demos, so the file stays. o opens the demo.")
            return
        demo = Demo(name=demos[(demos.index(source.name) + 1) % len(demos)])
        self._start(Settings(source=demo, k=default_k(demo), threads=self._wanted.threads))

    def next_start(self) -> None:
        """Runs from the next kind of start, or begins the picking by hand."""
        init = self._wanted.init
        if init is Start.RANDOM and not self.picking:
            self._begin_picking(self._k)
        else:
            following = Start.AUTO if self.picking else NEXT_START.get(init, Start.AUTO)
            self._start(replace(self._wanted, init=following))

    def change_k(self, by: int) -> None:
        """Raises or lowers K, within its limits."""
        if 1 <= self._k + by <= MOST_CLUSTERS:
            self.set_k(self._k + by)
        else:
            self._host.tell(f"K goes from 1 to {MOST_CLUSTERS:,}.", bad=True)

    def set_k(self, k: int | KRange) -> None:
        """Runs with this K or range. A start by hand keeps its rows, and asks for any more."""
        init = self._wanted.init
        if isinstance(k, int) and self.picking:
            self._go_on_picking(replace(self.picking, k=k))
        elif isinstance(k, int) and isinstance(init, StartRows):
            self._begin_picking(k, init.numbers)
        else:
            self._start(replace(self._unbound, k=k, chosen_from=None))

    def select(self, selection: Selection, table: Table | None = None) -> None:
        """Runs on another selection, and its table if given. A chosen K is chosen again."""
        k = self._wanted.chosen_from or self._wanted.k
        self._start(replace(self._unbound, selection=selection, k=k), table=table)

    def set_condition(self, condition: str) -> None:
        """Runs on the rows that meet the condition; for an empty one, on all."""
        if (condition or None) != self._wanted.selection.where:
            self.select(replace(self._wanted.selection, where=condition or None))

    def open(self, settings: Settings) -> None:
        """Runs with these settings, and reads the file afresh."""
        self.picking = None
        self._runner.start(replace(settings, threads=self._wanted.threads), reload=True)

    def return_to(self, past: PastRun) -> None:
        """Runs a past run again, and shows only its end."""
        self._start(past.settings, replay=False)

    def replay(self, stuck: PastRun, best: PastRun) -> None:
        """Plays a stuck run from the comparison of starts, and lists the best one."""
        self._runner.history.add_if_better(best)
        self._start(stuck.settings)

    def pick(self, point: int) -> None:
        """Adds a point to the start by hand, or gives it back if it is picked already."""
        if (picking := self.picking) is None:
            return
        points = tuple(each for each in picking.points if each != point)
        if points == picking.points:
            points += (point,)
        self._go_on_picking(replace(picking, points=points))

    def cancel_picking(self) -> None:
        """Goes back to the run that was on screen."""
        self.picking = None
        self._host.changed()

    @property
    def _k(self) -> int:
        """During a sweep, its best so far."""
        k, run = self.picking.k if self.picking else self._wanted.k, self._runner.on_screen
        if isinstance(k, int):
            return k
        return run.sweep.best.k if run and run.sweep and not self._runner.waiting else k.low

    @property
    def _unbound(self) -> Settings:
        """The wanted settings, without a start that fixes K and the data."""
        wanted = self._wanted
        return wanted if isinstance(wanted.init, Start) else replace(wanted, init=Start.AUTO)

    def _begin_picking(self, k: int, numbers: tuple[int, ...] = ()) -> None:
        if run := self.settled_run():
            points = tuple(map(run.features.point_numbered, numbers))
            self._go_on_picking(Picking(run.features, k, points))

    def _go_on_picking(self, picking: Picking) -> None:
        rows = len(picking.features.points)
        if picking.k > rows:
            self._host.tell(f"There are only {counted(rows, 'row')} to pick from.", bad=True)
        elif len(picking.points) < picking.k:
            self.picking = picking
            self._host.changed()
        else:
            start = replace(picking, points=picking.points[: picking.k]).start
            self._start(replace(self._wanted, init=start, k=picking.k, chosen_from=None))

    def _start(
        self, settings: Settings, *, table: Table | None = None, replay: bool = True
    ) -> None:
        """Once names belong to a result, the runner hands them on, or says why it cannot."""
        self.picking = None
        wanted, run = self._wanted, self._runner.on_screen
        if run and run.result and run.settings is wanted:
            settings = replace(settings, names=())
        elif wanted.names and replace(settings, seed=wanted.seed, init=wanted.init) != wanted:
            self._host.tell("The clusters' names were dropped, because K or the data changed.")
            settings = replace(settings, names=())
        self._runner.start(settings, table=table, replay=replay)
