"""What the views and dialogs have in common.

All close on Esc. None may keep a key waiting, or end the app because some fact about a good
result could not be worked out.
"""

from collections.abc import Awaitable, Callable
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from wine_tui.errors import DataError, UsageError, explain
from wine_tui.progress import Progress
from wine_tui.ui.state.jobs import JobQueue
from wine_tui.ui.widgets.bars import KeyBar
from wine_tui.wording import visible

Answer = TypeVar("Answer")


class Closable(ModalScreen[Answer | None]):
    """A screen over the main one. Esc closes it with no answer."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close"),
        Binding("q", "app.quit"),
    ]

    def action_close(self) -> None:
        """Closes with no answer."""
        self.answer(None)

    def answer(self, answer: Answer | None) -> None:
        """Closes with this answer."""
        if self.app.screen is self:  # a second key may already be on its way
            self.dismiss(answer)


class FullScreen(Closable[Answer]):
    """A view of its own, which leaves whatever reads all rows to a thread."""

    def __init__(self) -> None:
        super().__init__()
        self.jobs = JobQueue()

    async def attempt(self, work: Callable[[Progress], object]) -> bool:
        """Runs the work after any earlier work, and says if it succeeded. A failure is shown."""
        try:
            await self.jobs.start(lambda job: work(job.progress)).result()
        except Exception as error:
            self.tell(explain(error), bad=True)
            return False
        return True

    def spawn(self, group: str, work: Callable[[], Awaitable[None]]) -> None:
        """Runs the work until it ends or the view closes, cancelling any other of its group."""

        async def guarded() -> None:
            try:
                await work()
            except Exception as error:  # the result on the main screen is still good
                self.tell(explain(error), bad=True)

        self.run_worker(guarded, group=group, exclusive=True)  # type: ignore[arg-type]

    def tell(self, message: str, *, bad: bool = False) -> None:
        """Shows a notice in place of any other."""
        self.app.clear_notifications()
        self.notify(visible(message), severity="error" if bad else "information", markup=False)


class Question(Closable[Answer]):
    """A box with one line to type in. What `understand` refuses is shown under it."""

    HEADING = ""
    KEYS: ClassVar[list[tuple[str, str]]] = [("Enter", "OK"), ("Esc", "Cancel")]

    def __init__(self, placeholder: str = "", value: str = "") -> None:
        super().__init__()
        self.line = Input(value, placeholder, select_on_focus=False, compact=True)
        self.line.cursor_blink = False  # an idle screen sends nothing
        self.problem = Static(id="problem", markup=False)

    def compose(self) -> ComposeResult:
        """The box, with the contents above the problem and the keys."""
        with Vertical(id="box") as box:
            box.border_title = self.HEADING
            yield from self.contents()
            yield self.problem
            yield KeyBar(self.KEYS)

    def contents(self) -> ComposeResult:
        """The widgets in the box."""
        yield self.line

    def understand(self, text: str) -> Answer | None:
        """The answer that the text gives, or None to stay open. It raises to refuse the text."""
        raise NotImplementedError

    def on_input_changed(self) -> None:
        """Clears the problem, which was with the text before."""
        self.problem.update("")

    def on_input_submitted(self) -> None:
        """Closes with the answer, or shows why there is none."""
        try:
            if (answer := self.understand(self.line.value.strip())) is not None:
                self.answer(answer)
        except (DataError, UsageError) as error:
            self.problem.update(visible(str(error)))
