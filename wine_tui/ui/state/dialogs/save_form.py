"""What the Save dialog offers, and the file name that follows the choice.

The name and the choice decide each other: `x.html` can only be a report, and choosing the report
changes the ending.
"""

import os
from dataclasses import dataclass

from wine_tui.errors import UsageError
from wine_tui.files.writers.destination import format_of
from wine_tui.report.targets import FORMATS, Output, Target


@dataclass(frozen=True)
class SaveOption:
    """One of the things that can be saved."""

    kind: Output
    suffix: str
    """Of the name that is suggested."""
    text: str
    distances: bool = False

    @property
    def formats(self) -> list[str]:
        """The endings that it can have, the usual one first."""
        unsuited = (".npy", ".htm") if self.distances else (".htm",)
        return [each for each in FORMATS[self.kind] if each not in unsuited]


SAVE_OPTIONS = (
    SaveOption(Output.ROWS, "clusters", "Rows       each with its cluster"),
    SaveOption(Output.CENTROIDS, "centroids", "Centroids  in the file's units, with sizes"),
    SaveOption(
        Output.ROWS,
        "distances",
        "Distances  rows with cluster, distance, and whether unusual",
        distances=True,
    ),
    SaveOption(Output.REPORT, "report", "Report     one page to hand on"),
    SaveOption(Output.RESULT, "result", "Result     for --apply and --init on other rows"),
)


class SaveForm:
    """Holds what is chosen. The dialog holds the name."""

    def __init__(self, stem: str) -> None:
        self._stem = stem
        self._chosen = SAVE_OPTIONS[0]

    @property
    def suggested_name(self) -> str:
        """The name for the chosen option, after the data's."""
        return f"{self._stem}-{self._chosen.suffix}{self._chosen.formats[0]}"

    def chosen_for(self, name: str) -> SaveOption:
        """The chosen option, unless only another can have this name, as for x.html."""
        suited = [each for each in SAVE_OPTIONS if format_of(name.strip()) in FORMATS[each.kind]]
        return suited[0] if len(suited) == 1 else self._chosen

    def move(self, by: int, name: str) -> str:
        """Goes to another option, and returns its name. What was typed stays, if it suits."""
        stem, ending = os.path.splitext(name.strip())
        was_suggested = stem == os.path.splitext(self.suggested_name)[0]
        self._chosen = SAVE_OPTIONS[
            (SAVE_OPTIONS.index(self.chosen_for(name)) + by) % len(SAVE_OPTIONS)
        ]
        if was_suggested or not stem:
            stem = os.path.splitext(self.suggested_name)[0]
        formats = self._chosen.formats
        return stem + (ending if ending.lower() in formats else formats[0])

    def in_next_format(self, by: int, name: str) -> str:
        """The name with the next ending that the option can have, or the one before."""
        name = name.strip() or self.suggested_name
        formats = self.chosen_for(name).formats
        if format_of(name) not in formats:
            return name.rstrip(".") + formats[0]
        following = formats[(formats.index(format_of(name)) + by) % len(formats)]
        return os.path.splitext(name)[0] + following

    def target(self, name: str) -> Target:
        """What to write, and where."""
        if name in ("", "-"):
            raise UsageError("Type a file name.")
        chosen = self.chosen_for(name)
        return Target(chosen.kind, os.path.expanduser(name), distances=chosen.distances)
