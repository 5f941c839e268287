"""One choice for the whole table: how its numbers are seen.

The blend of scores and ranks suits most tables. Whitening finds long, thin groups, but turns one
cloud into a ball, whose cuts are arbitrary. Ranks spread a dense group and close the valleys
around a small one. So those two are changed only where that shows separate groups.
"""

from collections.abc import Mapping, Sequence
from enum import StrEnum

import numpy as np
from msgspec.structs import replace

from wine_tui.engine import Workers
from wine_tui.features.encoders.base import Encoder, Training
from wine_tui.features.encoders.evened import EvenedNumbers
from wine_tui.features.encoders.evening import RATIOS_FROM, STORED_DECIMALS, fit_evened
from wine_tui.features.inputs import Input
from wine_tui.features.judging import judged_rows
from wine_tui.features.whitening import local_whitening
from wine_tui.structure.sizes import ENOUGH_ROWS, FEW_CLUSTERS, MANY_COLUMNS, PROBED_ROWS
from wine_tui.structure.trials import Trials


class View(StrEnum):
    """How the numbers are seen. docs/auto.md says when each is kept."""

    WHITENED = "whitened"
    BLEND = "blend"
    UNRANKED = "unranked"


LEAST_UNRANKED = 3
"""Two real groups show with ranks too. Two that need their absence are a pile and a tail."""


def best_view(groups: Mapping[View, int], lead: int) -> View:
    """The view with the most separate groups, or else the blend. Unranked needs `lead` more."""
    whitened, blend, unranked = (groups.get(view, 0) for view in View)
    if unranked >= max(whitened + lead, blend + lead, LEAST_UNRANKED):
        return View.UNRANKED
    return View.WHITENED if whitened >= max(blend, 1) else View.BLEND


def evened_in_best_view(
    inputs: Sequence[Input], training: Training, others: Sequence[Encoder], workers: Workers
) -> EvenedNumbers:
    """The encoder of the numbers. `others` are those of the other columns."""
    blend = fit_evened(inputs, training, ranked=True)
    columns, rows = training.columns, training.sample[:PROBED_ROWS]
    if len(inputs) > MANY_COLUMNS or len(rows) < ENOUGH_ROWS:
        return blend

    groups: dict[View, int] = {}

    def count_groups(view: View, encoder: EvenedNumbers, least: int = 1) -> None:
        judged = judged_rows([*others, encoder], columns, rows)
        groups[view] = Trials(judged.points, judged.blurred, workers).separate_groups(least)

    # Each view is asked only whether it can still be the best.
    encoders = {View.BLEND: blend}
    if whitened := _whitened(blend, inputs, training, others):
        encoders[View.WHITENED] = whitened
        count_groups(View.WHITENED, whitened)
    # Without ratios the unranked view differs little, so one more group in it is often chance.
    extents = (columns[each.name].as_numbers().extent for each in inputs)
    lead = 1 if any(0 < RATIOS_FROM**2 * low < high for low, high in extents) else 2
    to_win = max(groups.get(View.WHITENED, 0) + lead, LEAST_UNRANKED)
    if to_win <= FEW_CLUSTERS:
        unranked = fit_evened(inputs, training, ranked=False)
        encoders[View.UNRANKED] = _whitened(unranked, inputs, training, others) or unranked
        count_groups(View.UNRANKED, encoders[View.UNRANKED], to_win)
    if groups.get(View.UNRANKED):
        count_groups(View.BLEND, blend)
    return encoders[best_view(groups, lead)]


def _whitened(
    encoder: EvenedNumbers, inputs: Sequence[Input], training: Training, others: Sequence[Encoder]
) -> EvenedNumbers | None:
    columns, rows = training.columns, training.sample[:PROBED_ROWS]
    rest = [each.finish(each.measure(columns, rows)) for each in others]
    by_name = np.argsort(encoder.columns)  # so that not even rounding depends on their order
    whitening = local_whitening(
        encoder.filled(encoder.measure(columns, rows))[:, by_name],
        ranked=encoder.ranks is not None,
        shares=np.array([each.share for each in inputs])[by_name],
        others=np.hstack([np.empty((len(rows), 0)), *rest]),
    )
    if whitening is None:
        return None
    back = by_name.argsort()
    return replace(encoder, whitening=whitening[np.ix_(back, back)].round(STORED_DECIMALS).tolist())
