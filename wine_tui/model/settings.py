"""Everything that decides a result."""

from dataclasses import dataclass, field, replace
from typing import TypeAlias

from wine_tui.choosing.sweep import KRange
from wine_tui.demos import Demo
from wine_tui.engine import Start
from wine_tui.features.selection import Selection
from wine_tui.files.source import Source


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

    @property
    def k_range(self) -> KRange:
        return self.k if isinstance(self.k, KRange) else self.chosen_from or KRange()

    def having_chosen(self, k: int) -> "Settings":
        return replace(self, k=k, chosen_from=self.k) if isinstance(self.k, KRange) else self

    def name_of(self, cluster: int) -> str:
        return self.names[cluster] if cluster < len(self.names) else ""


def default_k(source: Source | Demo) -> int | KRange:
    return source.data_set.k if isinstance(source, Demo) else KRange()
