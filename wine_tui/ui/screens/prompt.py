"""Dialogs that ask for one line.

Each says what it wants, and shows in place why it refuses a text, so that the text can be mended.
"""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.widgets import Static

from wine_tui.choosing.sweep import KRange
from wine_tui.command.values import parse_k
from wine_tui.errors import explain
from wine_tui.progress import Progress
from wine_tui.ui.screens.base import Question
from wine_tui.ui.state.dialogs.selection_draft import SelectionDraft
from wine_tui.ui.state.jobs import JobQueue
from wine_tui.wording import visible


class AskK(Question[int | KRange]):
    """Asks for a K or a range."""

    HEADING = "Number of clusters"

    def __init__(self) -> None:
        super().__init__("such as 5, auto or 2..40")

    def understand(self, text: str) -> int | KRange:
        """The answer that the text gives."""
        return parse_k(text)


class AskText(Question[str]):
    """Asks for any text, even none."""

    def understand(self, text: str) -> str:
        """The answer that the text gives."""
        return text


class AskSearch(AskText):
    """Asks what to search for."""

    HEADING = "Find a row"

    def __init__(self) -> None:
        super().__init__("any text in it, or its number")


class AskName(AskText):
    """Asks for a cluster's name."""

    def __init__(self, cluster: int, name: str) -> None:
        super().__init__("such as Regulars; nothing for no name", name)
        self.HEADING = f"Name cluster {cluster + 1}"


class AskCondition(AskText):
    """Asks for `--where`."""

    HEADING = "Cluster only the rows where"

    def __init__(self, condition: str) -> None:
        super().__init__("spend > 0 and country <> 'Qatar'; nothing for all rows", condition)


Redraft = Callable[[str, Progress], SelectionDraft]


class AskTable(Question[SelectionDraft]):
    """Asks for something that changes the table.

    It stays open while the table is made, so that what is refused can be mended.
    """

    def __init__(self, value: str, jobs: JobQueue, make: Redraft, explanation: str) -> None:
        super().__init__(value=value)
        self._jobs, self._make = jobs, make
        self._explanation = Static(explanation, id="explanation", markup=False)

    def contents(self) -> ComposeResult:
        """The line, and what to type in it."""
        yield from (self.line, self._explanation)

    def understand(self, text: str) -> None:
        """The answer that the text gives."""

        async def make() -> None:
            job = self._jobs.start(lambda job: self._make(text, job.progress))
            try:
                self.answer(
                    await job.result(lambda: self._say(f"{job.note or 'Working'}…", "busy"))
                )
            except Exception as error:  # whatever it was, the draft before is still good
                self._say(explain(error), "")

        self.run_worker(make, exclusive=True)  # type: ignore[arg-type]

    def _say(self, text: str, style: str) -> None:
        self.problem.set_classes(style)
        self.problem.update(visible(text))


class AskGrouping(AskTable):
    """Asks for `--by`."""

    HEADING = "One row for each value of"

    def __init__(self, value: str, jobs: JobQueue, make: Redraft) -> None:
        explanation = "A column, such as a customer's number, or several with commas. "
        super().__init__(value, jobs, make, explanation + "Leave it empty for the file's own rows.")


class AskAddition(AskTable):
    """Asks for an `--add`."""

    HEADING = "New column"

    def __init__(self, value: str, jobs: JobQueue, make: Redraft, *, grouped: bool) -> None:
        example = "revenue=sum(quantity * price)" if grouped else "margin=price - cost"
        explanation = f"A name and SQL, as in {example}\nThe name alone takes an added column away."
        super().__init__(value, jobs, make, explanation)
