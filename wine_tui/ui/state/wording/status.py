"""The line above the keys: what the run is doing, and its figures.

Iterations and inertia matter while a run is watched. Once a file's run has ended they give way to
what its clusters are good for, and return when the user steps through the run.
"""

from typing import NamedTuple

import numpy as np

from wine_tui.engine import Stage, Step
from wine_tui.model.result import Ending, Result
from wine_tui.report import sentences
from wine_tui.ui.state.runs.run import Run
from wine_tui.ui.state.session import Session
from wine_tui.wording import amount, duration, visible

BARS = "▁▂▃▄▅▆▇█"
LONGEST_SPARKLINE = 30
STAGES = {
    Stage.SEEDING: "First guess",
    Stage.SAMPLE: "Clustering some of the rows",
    Stage.SEARCH: "Trying other places",
    Stage.LARGER_SAMPLE: "Clustering more of the rows",
    Stage.REPAIR: "Adding a far group",
}


class Status(NamedTuple):
    """The line's parts, from left to right."""

    state: str
    """A few words that stand out."""
    detail: str = ""
    tip: str = ""
    """It has keys in backquotes, and keeps its room when the detail is too long."""


def status(session: Session, width: int) -> Status:
    """What the line says now, with a sparkline that fits the width."""
    run = session.run
    if session.waiting:
        return Status(f"{session.waiting}…")
    if run is None:
        return Status("Nothing is open", tip="`o` opens a file or the demo")
    if picking := session.steering.picking:
        rows = ", ".join(map(str, picking.start.numbers))
        return Status("Start by hand", f" · picked rows {rows}" if rows else " · no row picked yet")
    if run.result is None and not session.runner.busy:
        return Status("The run failed", tip="`r` tries again")
    if (step := run.timeline.current) is None:
        return Status((sentences.activity(run.sweep) if run.sweep else "Starting") + "…")
    paused = session.player.paused
    if run.result and run.is_at_result and run.is_of_a_file and not (paused or run.is_textbook):
        if run.result.ending is not Ending.STOPPED:
            return _beyond_the_verdict(run, run.result)
    state = _state(run, step, paused=paused)
    return Status(state, _figures(run, step, width - len(state)))


def sparkline(steps: list[Step], width: int) -> str:
    """The steps' inertias as at most `width` bars."""
    values = np.array([step.inertia for step in steps if step.inertia is not None])
    if width < 2 or not len(values):
        return ""
    values = values[np.linspace(0, len(values) - 1, min(width, len(values))).round().astype(int)]
    levels = (values - values.min()) / (np.ptp(values) or 1) * (len(BARS) - 1)
    return "".join(BARS[level] for level in levels.round().astype(int))


def _beyond_the_verdict(run: Run, result: Result) -> Status:
    if result.ending is Ending.AT_THE_LIMIT:
        return Status(sentences.ending(result), " · --max-iter raises it")
    if run.described and run.described.other_k:
        return Status("", visible(run.described.other_k))
    return Status("", tip="`d` describes each cluster in full, and `e` shows other K.")


def _state(run: Run, step: Step, *, paused: bool) -> str:
    timeline, result = run.timeline, run.result
    if result and timeline.at_end:
        return f"{'Paused · ' if paused else ''}{sentences.ending(result)}"
    iteration = f"iteration {step.iteration}"
    if not (result or paused):
        return STAGES.get(step.stage, f"All rows · {iteration}")
    place = f"{'Paused' if paused else 'Replay'} {timeline.position + 1}/{len(timeline.steps)}"
    # The caption says what a step of the search does.
    return f"{place} · {iteration}" if step.stage is Stage.ALL_ROWS else place


def _figures(run: Run, step: Step, width: int) -> str:
    result = run.result
    steps = [each for each in run.timeline.so_far() if len(each.centroids) == run.k]
    # A live run is mostly caught after a move, so it shows the assignment just before.
    moves = [each.moved for each in steps[-1 if result else -2 :] if each.moved is not None]
    # A newcomer meets the word here, and the caption has the rows that moved.
    is_first_sight = not (run.is_of_a_file or run.is_textbook) and result is not None
    parts = [] if is_first_sight else [f"{moved:,} moved" for moved in moves[-1:]]
    parts += [duration(result.seconds)] if result else []
    if step.inertia is not None:
        name = "inertia (squared distances)" if is_first_sight else "inertia"
        about = "≈" if step.rows < len(run.features.points) else ""
        inertia = f"{name} {about}{amount(step.inertia)}"
        room = width - len(" · ".join(["", inertia, *parts])) - 1
        parts.insert(0, f"{inertia} {sparkline(steps, min(room, LONGEST_SPARKLINE))}".rstrip())
    return " · ".join(["", *parts])
