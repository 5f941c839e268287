"""What readers are told about a file. It is apart from `Source`, which calls the readers."""

from dataclasses import dataclass, field

from wine_tui.table.reading import Readings


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Where a table is, and how to read it. A field left at None is worked out from the file."""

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
    readings: Readings = field(default_factory=dict, hash=False)
    """These columns are read so, and the others are decided from their cells."""
    only: tuple[str, ...] = ()
    """If any are named, the other columns need not be read."""
    earlier_decimal: str = ""
