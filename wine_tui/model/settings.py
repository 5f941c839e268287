"""Everything that decides a result, as one value.

The app, the command and Python each make `Settings` and hand them to the same pipeline. They check
themselves as they are made, so nothing further in has to doubt them.
"""

from dataclasses import dataclass, field, replace
from typing import TypeAlias

from wine_tui.choosing.sweep import KRange
from wine_tui.demos import Demo
from wine_tui.engine import Start
from wine_tui.features.selection import Selection
from wine_tui.files.source import Source
from wine_tui.limits import MOST_CLUSTERS
from wine_tui.model.checks import BadSetting, check_fields, is_whole


@dataclass(frozen=True)
class StartRows:
    """Start from these rows, numbered as users count them."""

    numbers: tuple[int, ...]

    def __str__(self) -> str:
        return "rows:" + ",".join(map(str, self.numbers))


@dataclass(frozen=True)
class StartResult:
    """Start from the clusters of a stored result."""

    path: str

    def __str__(self) -> str:
        return self.path


Init: TypeAlias = Start | StartRows | StartResult


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What to read, what of it to cluster, and how. A bad value raises `BadSetting`."""

    source: Source | Demo = field(default_factory=Demo)
    selection: Selection = field(default_factory=Selection)
    k: int | KRange = field(default_factory=KRange)
    """With a start that is rows or a result, their number has the last word."""
    init: Init = Start.AUTO
    seed: int = 0
    max_iter: int = 100
    threads: int | None = None
    names: tuple[str, ...] = ()
    """Of the first clusters. An empty one leaves its cluster unnamed."""
    title: str | None = None
    """The report's heading."""
    chosen_from: KRange | None = field(default=None, compare=False)
    """The range that a sweep took `k` from, if one did."""

    def __post_init__(self) -> None:
        for holder in (self, self.source, self.selection):
            check_fields(holder)
        _check_start(self.init)

    @property
    def k_range(self) -> KRange:
        """The range that K is to be chosen from, or was; else the default range."""
        return self.k if isinstance(self.k, KRange) else self.chosen_from or KRange()

    def having_chosen(self, k: int) -> "Settings":
        """These settings with the K that a sweep chose. A K that was given stays."""
        return replace(self, k=k, chosen_from=self.k) if isinstance(self.k, KRange) else self

    def name_of(self, cluster: int) -> str:
        """The name of a cluster, counted from 0; empty if it has none."""
        return self.names[cluster] if cluster < len(self.names) else ""


def default_k(source: Source | Demo) -> int | KRange:
    """K where none is given: a demo's number of groups, and for a file the default range."""
    return source.data_set.k if isinstance(source, Demo) else KRange()


def _check_start(init: object) -> None:
    if not isinstance(init, Init):
        methods = ", ".join(f"'{method}'" for method in Start)
        raise BadSetting("init", f"must be {methods}, 'rows:1,4,7' or the path of a result")
    if isinstance(init, StartRows):
        if not all(is_whole(number, 1) for number in init.numbers):
            raise BadSetting("init", "must number its rows from 1")
        if len(set(init.numbers)) < len(init.numbers):
            raise BadSetting("init", "names a row twice")
        if len(init.numbers) > MOST_CLUSTERS:
            raise BadSetting("init", f"has too many rows; the limit for K is {MOST_CLUSTERS:,}")
