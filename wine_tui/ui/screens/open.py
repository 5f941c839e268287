"""The dialog that opens files, a folder or a demo.

A folder may be huge or on a slow disk, so it is listed on a thread.
"""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from wine_tui.files.folders import find_inputs
from wine_tui.model.settings import Settings
from wine_tui.ui.screens.base import Question
from wine_tui.ui.state.dialogs import paths
from wine_tui.ui.state.jobs import JobQueue
from wine_tui.wording import some, visible

LISTED = 12


class Open(Question[Settings]):
    """The dialog that asks for a file.

    Its answer is the settings that the typed paths and options give.
    """

    HEADING = "Open"
    KEYS: ClassVar = [("Tab", "Complete"), ("Enter", "Open"), ("Esc", "Cancel")]
    BINDINGS: ClassVar[list[BindingType]] = [Binding("tab", "complete")]

    def __init__(self) -> None:
        super().__init__("files or a folder, and any options; nothing for the demo")
        self._matches = Static(id="matches", markup=False)
        self._queue = JobQueue()

    def contents(self) -> ComposeResult:
        """The line, above the names that could follow."""
        yield self.line
        yield self._matches

    def on_mount(self) -> None:
        """Lists the current folder."""
        self.on_input_changed()

    def on_input_changed(self) -> None:
        """Lists the names that could follow the text."""
        self.run_worker(self._list, exclusive=True)  # type: ignore[arg-type]

    async def action_complete(self) -> None:
        """Adds as much as all of those names have in common."""
        typed = self.line.value
        self.line.value = await self._queue.start(lambda _: paths.completed(typed)).result()
        self.line.action_end()

    def understand(self, text: str) -> Settings:
        """The settings, if the files exist."""
        settings = paths.settings_to_open(text)
        find_inputs(settings.source.paths)  # a wrong name can be mended here
        return settings

    async def _list(self) -> None:
        typed = self.line.value
        _, names = await self._queue.start(lambda _: paths.completions(typed)).result()
        self._matches.update(visible(some(names, LISTED)))
