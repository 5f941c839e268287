"""The three things that can be saved, for the app and the command line alike."""

from dataclasses import dataclass
from enum import StrEnum

from wine_tui.files.source import Progress
from wine_tui.files.writers import destination
from wine_tui.model import stored
from wine_tui.model.result import Result


class Kind(StrEnum):
    ROWS = "rows"
    CENTROIDS = "centroids"
    RESULT = "result"


@dataclass(frozen=True)
class Target:
    kind: Kind
    path: str
    force: bool = False

    def check(self, *inputs: str | None) -> None:
        formats = (".json",) if self.kind is Kind.RESULT else destination.TABLE_FORMATS
        destination.check(self.path, formats, inputs, self.force)

    def write(self, result: Result, progress: Progress) -> list[str]:
        """Returns notes for the user."""
        if self.kind is Kind.RESULT:
            with destination.writing(self.path, self.force) as file:
                file.write(stored.to_json(result).encode())
            return []
        from wine_tui.files.writers import tables as save

        features, where = result.features, (self.path, self.force, progress)
        if self.kind is Kind.ROWS:
            return save.save_rows(features, result.labels, *where)
        return save.save_centroids(features, result.centroids, result.sizes, *where)
