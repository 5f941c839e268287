"""What readers are told about a file. It is apart from `Source`, which calls the readers."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from wine_tui.table.reading import Reading, Readings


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

    def readings_of(self, names: Sequence[str]) -> list[Reading]:
        """For each of a file's columns, its reading so far, with what `na` adds to it."""
        undecided, own = Reading(missing=self.na), set(names)
        if not self.readings:
            return [undecided] * len(names)
        others = {_key(name): each for name, each in self.readings.items() if name not in own}
        found = [self.readings.get(name) or others.get(_key(name), undecided) for name in names]
        return [
            replace(each, missing=tuple(dict.fromkeys(each.missing + self.na))) for each in found
        ]

    def asked_for(self, names: Sequence[str]) -> set[int]:
        """The places of those of a file's columns that `only` names; all, if it names none."""
        keys = set(map(_key, self.only))
        return {at for at, name in enumerate(names) if not keys or _key(name) in keys}


def _key(name: str) -> str:
    return name.lstrip("#%/ ").strip().casefold()
