"""What the header, the caption and the status line say."""

import numpy as np
from rich.cells import cell_len, set_cell_size

from wine_tui.engine import Phase, Stage, Step
from wine_tui.model.result import Ending
from wine_tui.report import sentences
from wine_tui.ui.state.run import Run
from wine_tui.ui.state.session import Session
from wine_tui.wording import amount, counted, duration

BARS = "▁▂▃▄▅▆▇█"
NOTABLY_WORSE = 0.001
STAGE_CAPTIONS = {
    Stage.SEEDING: "Picked starts that are far apart, from a sample of the rows.",
    Stage.SAMPLE: "Moved each centroid to the mean of its rows in the sample.",
    Stage.SEARCH: "Found a better place for some centroids.",
    Stage.LARGER_SAMPLE: "Moved each centroid to the mean of its rows in a larger sample.",
    Stage.REPAIR: "Merged two clusters, to free a centroid for a far group of rows.",
}


def heading(run: Run, width: int) -> str:
    """K, the start and the seeds stay whole; the rest gives way."""
    name, shape, scale, *rest = sentences.title_parts(run.features, run.settings)
    short = shape.replace(" rows", "")
    for middle in ([shape, scale], [short, scale], [short], []):
        tail = " · ".join(["", *middle, *rest])
        if len(tail) + min(cell_len(name), 20) <= width:
            break
    return shortened(name, max(width - len(tail), 4)) + tail


def shortened(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, max(width - 1, 0)) + "…"


def status(session: Session, width: int) -> tuple[str, str]:
    """The state in a few words, and its figures."""
    run, paused = session.run, session.player.paused
    if session.waiting:
        return f"{session.waiting}…", ""
    if run is None:
        return "Nothing is open", " · o opens a file or the demo"
    timeline, result = run.timeline, run.result
    if result is None and not session.runner.busy:
        return "The run failed", " · r tries again"
    step = timeline.current
    if step is None:
        return (sentences.activity(run.sweep) if run.sweep else "Starting") + "…", ""
    if result and timeline.at_end:
        state, parts = "Paused · " * paused + sentences.ending(result), []
    elif result or paused:
        state = f"{'Paused' if paused else 'Replay'} {timeline.position + 1}/{len(timeline.steps)}"
        parts = [sentences.activity(step).replace(f"{Stage.ALL_ROWS} · ", "")]
    else:
        state, parts = sentences.activity(step), []
    steps = [each for each in timeline.so_far() if len(each.centroids) == run.k]
    # A live run is mostly caught after a move, so it shows the assignment just before.
    moves = [each.moved for each in steps[-1 if result else -2 :] if each.moved is not None]
    after = [f"{moved:,} moved" for moved in moves[-1:]]
    after += [duration(result.seconds)] if result else []
    if step.inertia is not None:
        inertia = f"inertia {'≈' * (step.rows < len(run.features.points))}{amount(step.inertia)}"
        room = width - len(" · ".join([state, *parts, inertia, *after])) - 1
        parts.append(f"{inertia} {sparkline(steps, min(room, 30))}".rstrip())
    return state, " · ".join(["", *parts, *after])


def sparkline(steps: list[Step], width: int) -> str:
    values = np.array([step.inertia for step in steps if step.inertia is not None])
    if width < 2 or not len(values):
        return ""
    values = values[np.linspace(0, len(values) - 1, min(width, len(values))).round().astype(int)]
    levels = (values - values.min()) / (np.ptp(values) or 1) * (len(BARS) - 1)
    return "".join(BARS[level] for level in levels.round().astype(int))


def caption(run: Run) -> str:
    """What just happened; at the end, what to make of it."""
    step, result = run.timeline.current, run.result
    if step is None:
        return "Trying each K in turn. + or - takes over." if run.k is None else ""
    if not (result and run.timeline.at_end):
        return _step_caption(run, step)
    if result.ending is Ending.STOPPED:
        return "Every row is assigned to the centroids that the run had reached."
    if not result.fit.converged:
        return "Rows were still changing cluster. --max-iter raises the limit."
    best = run.best_inertia or 0
    if run.is_textbook and result.fit.inertia > best * (1 + NOTABLY_WORSE):
        by = f"{result.fit.inertia / best - 1:.1%}" if best else "far"
        return f"Stuck in a local optimum: inertia is {by} above another run's {amount(best)}."
    if result.choice:
        return sentences.verdict(result.choice)
    return "No row changes cluster any more." + (
        " Press [ to step back." if run.is_textbook else " Press d to describe the clusters."
    )


def notes(run: Run) -> str:
    return ". ".join(run.features.notes)


def _step_caption(run: Run, step: Step) -> str:
    if step.phase is Phase.PICK and run.is_textbook:
        number = len(step.centroids)
        if run.settings.init == "random":
            return f"Picked centroid {number} of {run.k}: any row is as likely as another."
        if number == run.k:
            return f"Picked the last centroid, {number}."
        how = "at random" if number == 1 else f"of {run.k}"
        return f"Picked centroid {number} {how}. The farther a row, the likelier it is next."
    if len(step.centroids) > (run.k or 0):
        return "Added spare centroids to the worst clusters; the least useful will go."
    if step.stage in STAGE_CAPTIONS:
        return STAGE_CAPTIONS[step.stage]
    if step.phase is Phase.MOVE:
        if step.sizes is not None and not step.sizes.all():
            return "Move: a centroid had no rows, so it restarted at the farthest row."
        return "Move: each centroid went to the mean of its rows."
    if step.moved is None:
        return "Assign: each row joined its nearest centroid."
    return f"Assign: {counted(step.moved, 'row')} changed to a nearer centroid."
