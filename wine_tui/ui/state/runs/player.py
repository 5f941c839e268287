"""Pausing, stepping and replaying a timeline.

Most runs end long before they could be seen. So the engine is never slowed down: its steps are
kept, and played back at a pace that suits who is watching.
"""

import asyncio

import numpy as np

from wine_tui.engine import Phase
from wine_tui.ui.state.jobs import Host
from wine_tui.ui.state.runs.run import Run

REPLAY_SECONDS = 1.0
REPLAY_FRAMES = 5
LESSON_PAUSES = (0.7, 0.15)
"""Seconds on each step of a textbook run: at first, and at least."""
OPENING_PAUSES = (2.2, 1.5, 1.5, 0.7, 0.7)
"""Seconds to read the first captions of a demo. Its other steps take a second together."""
SLOW_STEPS = 8
"""After the picks. Later steps only repeat the lesson, so they speed up."""


class Player:
    """Moves a run's timeline on, unless it is paused."""

    def __init__(self, host: Host, pace: float) -> None:
        """`pace` multiplies every wait."""
        self._host = host
        self._pace = pace
        self.paused = False

    def resume(self, run: Run) -> None:
        """Unless paused: follow a run that is still going, or play a finished one to its end."""
        if not self.paused and run.result is None:
            run.timeline.follow()
        self._host.spawn("play", lambda: self._play(run))
        self._host.changed()

    def toggle(self, run: Run | None) -> None:
        """Pauses, or plays."""
        self.paused = not self.paused
        if run:
            run.timeline.go_to(run.timeline.position)
            self.resume(run)
        self._host.changed()

    def step(self, run: Run, by: int) -> None:
        """Pauses, and goes back or on by that many steps."""
        self.paused = True
        run.timeline.go_to(run.timeline.position + by)
        self.resume(run)

    def skip(self, run: Run) -> None:
        """Goes to the newest step, and stays with it."""
        self.paused = False
        run.timeline.follow()
        self.resume(run)

    async def _play(self, run: Run) -> None:
        if self.paused or run.result is None:
            return
        for seconds, position in schedule(run):
            await asyncio.sleep(seconds * self._pace)
            if self.paused or run.timeline.following:
                return
            run.timeline.go_to(position)
            self._host.changed()


def schedule(run: Run) -> list[tuple[float, int]]:
    """For each step still to be shown: the seconds to wait before it, and its position."""
    now, last = run.timeline.position, len(run.timeline.steps) - 1
    if not run.is_textbook:
        slow = list(zip(OPENING_PAUSES[now:], range(now + 1, last + 1), strict=False))
        slow = slow if run.is_opening else []
        rest = np.linspace(now + len(slow), last, REPLAY_FRAMES + 1).round().astype(int)
        frames = np.unique(rest)[1:].tolist()
        return slow + [(REPLAY_SECONDS / len(frames), position) for position in frames]
    first, least = LESSON_PAUSES
    picks = sum(step.phase is Phase.PICK for step in run.timeline.steps)
    return [
        (
            min(first, 8 * first / picks)
            if position < picks
            else max(first * 0.85 ** max(position - picks - SLOW_STEPS, 0), least),
            position,
        )
        for position in range(now + 1, last + 1)
    ]
