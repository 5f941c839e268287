"""Where a table comes from, and how to read it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from wine_tui.progress import Progress, silent
from wine_tui.table.table import Table


@dataclass(frozen=True, kw_only=True)
class Source:
    """A field left at None is worked out from the file."""

    paths: tuple[str, ...] = ()
    """Files and folders; "-" is standard input."""
    frame: object = field(default=None, compare=False)
    """A pandas or polars data frame, in place of paths."""
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip: int | None = None
    sheet: str | None = None
    encoding: str | None = None
    na: tuple[str, ...] = ()
    sample: int | None = None
    earlier_decimal: str = ""
    """That of the file that an applied result came from, for cells that leave it open."""

    @property
    def stem(self) -> str:
        """What to call files that are saved from it."""
        name = Path(self.paths[0]).name if self.paths and self.paths[0] != "-" else ""
        return Path(name.removesuffix(".gz")).stem or "data"

    def load(self, progress: Progress = silent) -> Table:
        """All rows; or a sample, if one was asked for or they do not fit in memory."""
        from wine_tui.files import load

        return load.whole(self, progress)

    def preview(self, progress: Progress = silent) -> Table:
        """All rows if they are one batch, and otherwise a sample."""
        from wine_tui.files import load

        return load.preview(self, progress)

    def tables(self) -> Iterator[Table]:
        """All rows, a batch at a time."""
        from wine_tui.files import load

        return load.in_batches(self)
