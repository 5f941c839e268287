"""Where a table comes from, and the three ways to load it: whole, in brief, or in batches."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from wine_tui.files import load
from wine_tui.files.load import Keep
from wine_tui.files.options import ReadOptions
from wine_tui.progress import Progress, silent
from wine_tui.table.reading import Readings
from wine_tui.table.table import Table


@dataclass(frozen=True, kw_only=True)
class Source(ReadOptions):
    """Files or a data frame, with the options for reading them."""

    @property
    def stem(self) -> str:
        """What to call files that are saved from it."""
        name = Path(self.paths[0]).name if self.paths and self.paths[0] != "-" else ""
        return Path(name.removesuffix(".gz")).stem or "data"

    def with_readings(self, readings: Readings) -> Self:
        """The same source, with those columns read so."""
        return replace(self, readings={**self.readings, **readings})

    def load(self, progress: Progress = silent, keep: Keep | None = None) -> Table:
        """All rows; or a sample, if one was asked for or they do not fit in memory.

        `keep` says which rows of a batch may be in a sample.
        """
        return load.read_whole(self, progress, keep)

    def preview(self, progress: Progress = silent, keep: Keep | None = None) -> Table:
        """All rows if they are one batch, and otherwise a sample, as `load` takes it."""
        return load.read_preview(self, progress, keep)

    def tables(self, only: Iterable[str] = ()) -> Iterator[Table]:
        """All rows, a batch at a time, each read as the first was. `only` names the columns."""
        return load.read_batches(replace(self, only=tuple(only)))
