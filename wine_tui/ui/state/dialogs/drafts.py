"""The edits of the Columns screen that make another table, and undoing any edit.

`--by` and `--add` change which columns there are, so the file is read again at once. Then the new
columns can be chosen before anything is clustered, and a bad expression is refused while it can
still be mended. The table goes on to the run, which need not read it a second time.
"""

from contextlib import suppress
from dataclasses import replace

from wine_tui.command.values import parse_addition, parse_columns
from wine_tui.errors import DataError
from wine_tui.features.selection import Selection
from wine_tui.model import pipeline
from wine_tui.model.loading import selection_for
from wine_tui.model.settings import Settings
from wine_tui.progress import Progress
from wine_tui.table.table import Table
from wine_tui.ui.state.dialogs.selection_draft import SelectionDraft
from wine_tui.ui.state.dialogs.shortest_selection import plan_for
from wine_tui.ui.state.runs.run import Run


class Drafts:
    """Every draft since the screen was opened. A refused edit raises, and adds none."""

    def __init__(self, run: Run) -> None:
        self._source = run.settings.source
        self._drafts = [SelectionDraft.of(run.features, run.settings.selection)]

    @property
    def current(self) -> SelectionDraft:
        """The draft on screen."""
        return self._drafts[-1]

    @property
    def is_edited(self) -> bool:
        """Whether there is an edit to undo."""
        return len(self._drafts) > 1

    def add(self, draft: SelectionDraft) -> None:
        """Makes this draft the current one."""
        self._drafts.append(draft)

    def undo(self) -> None:
        """Goes back to the draft before."""
        if not self.is_edited:
            raise DataError("There is nothing to undo.")
        self._drafts.pop()

    def outcome(self) -> tuple[Selection, Table | None]:
        """What to cluster, and its table unless a later edit means that it must be read again."""
        draft = self.current
        if not draft.used:
            raise DataError("Choose at least one column.")
        whole = draft.whole_selection
        loaded, wanted = self._settings(draft.loaded_for), self._settings(whole)
        alike = pipeline.loads_alike(loaded, wanted, draft.table)
        return whole, draft.table if alike else None

    def grouped(self, typed: str, progress: Progress) -> SelectionDraft:
        """The draft with a row for each value of these columns; for none, with the file's rows.

        The columns are other ones now, so what was chosen about the old ones is dropped.
        """
        old = self.current.whole_selection
        by = parse_columns(typed) if typed else ()
        if by == old.by:
            return self.current
        selection = Selection(
            by=by, add=old.add, where=old.where, scale=old.scale, missing=old.missing
        )
        table = pipeline.load_table(self._settings(selection), progress)
        left = selection_for(table, selection)
        return SelectionDraft(table, left, plan_for(table, left), loaded_for=selection)

    def extended(self, typed: str, progress: Progress) -> SelectionDraft:
        """The draft with the column `name=SQL`, in use if it can be. A name alone removes it."""
        draft = self.current
        old = draft.whole_selection
        additions = dict(old.add)
        name = typed.removesuffix("=").strip()
        if name in additions:
            del additions[name]
        else:
            name, additions[name] = parse_addition(typed)
        selection = replace(
            old,
            add=tuple(additions.items()),
            treat=tuple(pair for pair in old.treat if pair[0] != name),
            weight=tuple(pair for pair in old.weight if pair[0] != name),
        )
        draft = draft.on(pipeline.load_table(self._settings(selection), progress), selection)
        if name in additions and name not in draft.used:
            with suppress(DataError):  # as for text, which is then listed but not clustered
                return draft.with_use_toggled(draft.table.find(name))
        return draft

    def _settings(self, selection: Selection) -> Settings:
        return Settings(source=self._source, selection=selection)
