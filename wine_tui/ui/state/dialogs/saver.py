"""Saving in a worker, with progress and a way to cancel.

Writing millions of rows takes a while, and a failure must not cost the result on screen.
"""

from wine_tui.errors import Stopped, explain
from wine_tui.model.result import Result
from wine_tui.report.targets import Target
from wine_tui.ui.state.jobs import Host, Job, JobQueue


class Saver:
    """Writes one target at a time."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._job: Job[list[str]] | None = None

    @property
    def waiting(self) -> str:
        """What the save is doing; empty if there is none."""
        return (self._job.note or "Saving") if self._job else ""

    def save(self, result: Result, target: Target) -> None:
        """Begins to write, and tells the user how it ended."""
        job = self._job = JobQueue().start(lambda job: target.write(result, job.progress))

        async def work() -> None:
            try:
                notes = await job.result(self._host.changed)
                self._host.tell(". ".join([f"Saved {target.path}", *notes]))
            except Stopped:
                self._host.tell("Saving was cancelled; nothing was written.")
            except Exception as error:  # whatever it was, the result on screen is still good
                self._host.tell(explain(error), bad=True)
            self._job = None
            self._host.changed()

        self._host.spawn("save", work)
        self._host.changed()

    def cancel(self) -> None:
        """Stops the save, which leaves no file."""
        if self._job:
            self._job.cancel()
