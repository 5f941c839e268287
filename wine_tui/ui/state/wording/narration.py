"""What the header and the status line say."""

from dataclasses import replace

import numpy as np
from rich.cells import cell_len, set_cell_size

from wine_tui.engine import Stage, Start, Step
from wine_tui.model.settings import StartRows
from wine_tui.report import sentences
from wine_tui.ui.state.session import Session
from wine_tui.wording import amount, duration, visible

BARS = "▁▂▃▄▅▆▇█"


def heading(session: Session, width: int) -> str:
    """It names the wanted run as soon as a key asks for it, unless that is on other data."""
    run, settings = session.run, session.runner.wanted
    if run is None:
        return ""
    if settings.source.stem != run.settings.source.stem:
        settings = run.settings
    if picking := session.steering.picking:
        settings = replace(settings, k=picking.k, init=StartRows(()))
    name, shape, scale, k, start, *seeds = sentences.title_parts(run.features, settings)
    if isinstance(settings.init, StartRows):
        seeds = seeds[1:]
    name, short = visible(name), shape.replace(" rows", "")
    least = ["sample"] if run.features.table.sampled else []
    brief = [] if settings.init is Start.AUTO else [start]
    for middle in (
        [shape, scale, k, start],
        [short, scale, k, start],
        [short, scale, k, *brief],
        [short, k, *brief],
        [*least, k, *brief],
    ):
        tail = " · ".join(["", *middle, *seeds])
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
    if picking := session.steering.picking:
        rows = ", ".join(map(str, picking.start.numbers))
        return "Start by hand", f" · picked rows {rows}" if rows else " · no row picked yet"
    timeline, result = run.timeline, run.result
    if result is None and not session.runner.busy:
        return "The run failed", " · r tries again"
    step = timeline.current
    if step is None:
        return (sentences.activity(run.sweep) if run.sweep else "Starting") + "…", ""
    if result and timeline.at_end:
        state, parts = f"{'Paused · ' if paused else ''}{sentences.ending(result)}", []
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
        about = "≈" if step.rows < len(run.features.points) else ""
        inertia = f"inertia {about}{amount(step.inertia)}"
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
