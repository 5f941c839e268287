"""Sentences on a run: what was clustered, how it started, what it is doing and how it ended."""

from wine_tui.choosing.sample_fits import Sweep
from wine_tui.command.values import show_k
from wine_tui.demos import Demo
from wine_tui.engine import Stage, Start, Step
from wine_tui.features.features import Features
from wine_tui.features.inputs import Input
from wine_tui.features.selection import Scale, Treatment
from wine_tui.model.result import Ending, Result
from wine_tui.model.settings import Settings, StartRows
from wine_tui.wording import counted

SCALE_NAMES = {
    Scale.AUTO: "auto-scaled",
    Scale.STANDARD: "standardised",
    Scale.NONE: "unscaled",
    Scale.LOG: "log-scaled",
    Scale.UNIT: "unit rows",
}


def title_parts(features: Features, settings: Settings) -> list[str]:
    """The data's name, its shape and scaling, K, the start and the seeds."""
    table, space, source = features.table, features.space, settings.source
    rows = counted(len(features.points), "row")
    if table.sampled:
        rows = f"sample of {len(features.points):,} of {table.sampled.total:,} rows"
    only_vectors = all(each.treatment is Treatment.VECTOR for each in space.inputs)
    scale = "by direction" if only_vectors and space.scale is not Scale.NONE else None
    parts = [
        table.name,
        f"{rows} × {space.width if only_vectors else len(space.inputs):,}",
        scale or SCALE_NAMES[space.scale],
        f"K={show_k(settings.k)}",
        start_name(settings),
        f"seed {settings.seed}",
    ]
    if isinstance(source, Demo) and source.data_seed:
        parts.append(f"data seed {source.data_seed}")
    return parts


def start_name(settings: Settings) -> str:
    """Such as "auto start" or "random start": the word that `--init` takes."""
    if isinstance(settings.init, Start):
        return f"{settings.init} start"
    return "start by hand" if isinstance(settings.init, StartRows) else "earlier start"


def activity(event: Sweep | Step) -> str:
    """What a run is doing, for a line of progress."""
    if isinstance(event, Sweep):
        tried = f"tried {len(event.scores)}, up to {event.top}"
        return f"Choosing K · {tried} · best so far {event.best.k}"
    if event.stage in (Stage.ALL_ROWS, Stage.REPAIR):
        return f"{event.stage} · iteration {event.iteration}"
    return event.stage


def ending(result: Result) -> str:
    """How a run ended. The search's moves count as iterations: the user has watched them."""
    total = counted(result.fit.iterations + result.search_iterations, "iteration")
    return {
        Ending.CONVERGED: f"Converged in {total}",
        Ending.AT_THE_LIMIT: f"Hit the limit of {counted(result.fit.iterations, 'iteration')}",
        Ending.STOPPED: f"Stopped after {total}",
        Ending.APPLIED: "Applied the earlier clusters",
    }[result.ending]


def treatment(input_: Input, scale: Scale) -> str:
    """What was done with a clustered column, in a word or two."""
    if input_.treatment is Treatment.VECTOR:
        return "vector" if scale is Scale.NONE else "direction"
    return input_.treatment
