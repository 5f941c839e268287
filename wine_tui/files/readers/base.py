"""What every reader does. Sampling, folders and saving know no more of a format than this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from wine_tui.errors import DataError
from wine_tui.files.input import InputFile
from wine_tui.files.options import ReadOptions
from wine_tui.table.table import Table

if TYPE_CHECKING:
    from wine_tui.files.cells.cells import Cells


class NoRows(DataError):
    """The error for a file without rows. Among several files, such a one is passed over."""


class Batch(NamedTuple):
    """Some rows of a file, not yet parsed. Both functions give the same rows."""

    for_reading: "Callable[[], Cells]"
    """In whatever types are quickest to make columns of."""
    for_saving: "Callable[[], Cells]"
    """Every cell as it was typed or stored."""


class Reader(ABC):
    """Reads the files of one format."""

    @abstractmethod
    def recognises(self, head: bytes) -> bool:
        """Whether a file that starts with these bytes is of this format."""

    @abstractmethod
    def batches(self, file: InputFile, options: ReadOptions, size: int) -> Iterator[Batch]:
        """The file's rows in order. Where the format allows, a batch takes at most `size` bytes."""

    def table(self, file: InputFile, options: ReadOptions, room: float) -> Table | None:
        """A quicker way to the whole table than its batches, if there is one and it fits."""
        return None
