"""The top line: the data and the settings, in as many words as fit.

It changes as soon as a key asks for another run, so that the key is seen to have worked. A demo's
first screen is read by people who know none of the terms, so there it leaves the defaults out.
"""

from dataclasses import replace

from rich.cells import cell_len

from wine_tui.demos import Demo
from wine_tui.engine import Start
from wine_tui.features.selection import Selection
from wine_tui.model.settings import StartRows
from wine_tui.report import sentences
from wine_tui.ui.look import cut_to
from wine_tui.ui.state.session import Session
from wine_tui.wording import visible

LEAST_NAME = 20


def heading(session: Session, width: int) -> str:
    """Names the wanted run, unless that is on other data, which is not on screen yet."""
    run, settings = session.run, session.runner.wanted
    if run is None:
        return ""
    if settings.source.stem != run.settings.source.stem:
        settings = run.settings
    if picking := session.steering.picking:
        settings = replace(settings, k=picking.k, init=StartRows(()))
    name, shape, scale, k, start, seed, *data_seed = sentences.title_parts(run.features, settings)
    name, short = visible(name), shape.replace(" rows", "")
    if settings.init is Start.AUTO:
        start = ""
    if isinstance(settings.init, StartRows):
        seed = ""
    if isinstance(settings.source, Demo) and not start:
        shape, k = f"{shape} columns", f"{k} clusters"
        scale = "" if settings.selection == Selection() else scale
        seed = seed if settings.seed else ""
    by = visible(f"by {', '.join(run.settings.selection.by)}") if run.settings.selection.by else ""
    sample = "sample" if run.features.table.sampled else ""
    for middle in ([by, shape, scale], [by, short, scale], [by, short], [short], [sample]):
        tail = "".join(f" · {part}" for part in [*middle, k, start, seed, *data_seed] if part)
        if cell_len(tail) + min(cell_len(name), LEAST_NAME) <= width:
            break
    return cut_to(name, max(width - cell_len(tail), 4)) + tail
