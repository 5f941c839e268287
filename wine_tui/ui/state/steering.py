"""The keys that change the settings, and so start a run."""

from dataclasses import replace

from wine_tui.analysis.sweep import KRange
from wine_tui.demos import Demo
from wine_tui.engine import Start
from wine_tui.features.selection import Selection
from wine_tui.limits import MOST_CLUSTERS
from wine_tui.model.settings import Settings
from wine_tui.ui.state.jobs import Host
from wine_tui.ui.state.runner import Runner


class Steering:
    def __init__(self, host: Host, runner: Runner) -> None:
        self._host = host
        self._runner = runner

    @property
    def _wanted(self) -> Settings:
        return self._runner.wanted

    def recluster(self) -> None:
        self._runner.start(replace(self._wanted, seed=self._wanted.seed + 1))

    def regenerate(self) -> None:
        source = self._wanted.source
        if not isinstance(source, Demo):
            self._host.tell("g makes new demo data, so the file stays. o opens the demo.")
            return
        source = replace(source, data_seed=source.data_seed + 1)
        self._runner.start(replace(self._wanted, source=source))

    def next_start(self) -> None:
        init = dict(zip(Start, [*Start][1:], strict=False)).get(self._wanted.init, Start.AUTO)
        self._runner.start(replace(self._wanted, init=init))

    def change_k(self, by: int) -> None:
        """During a sweep, from its best K so far."""
        k, run = self._wanted.k, self._runner.run
        if isinstance(k, KRange):
            k = run.sweep.best.k if run and run.sweep and not self._runner.waiting else k.low
        if not 1 <= k + by <= MOST_CLUSTERS:
            self._host.tell(f"K goes from 1 to {MOST_CLUSTERS:,}.", bad=True)
            return
        self.set_k(k + by)

    def set_k(self, k: int | KRange) -> None:
        self._runner.start(replace(self._wanted, k=k, chosen_from=None))

    def select(self, selection: Selection) -> None:
        """A K that a sweep chose is chosen again."""
        k = self._wanted.chosen_from or self._wanted.k
        self._runner.start(replace(self._wanted, selection=selection, k=k))

    def open(self, settings: Settings) -> None:
        self._runner.start(replace(settings, threads=self._wanted.threads), reload=True)
