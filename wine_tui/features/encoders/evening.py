"""Fitting `EvenedNumbers` to a sample, with all columns as one block of columns × rows.

Each column gets standard scores and, if it is ranked, the heights of its ranks on top. Their sum is
then scaled to a variance of 1, and that factor is folded into what is stored.
"""

from collections.abc import Sequence

import numpy as np

from wine_tui.arrays import Mask, Matrix, Values
from wine_tui.features.curves import (
    CLIPPED_AT,
    TWO_VALUES_VARIANCE,
    UNBOUNDED,
    WIDEST,
    Ranks,
    StandardScores,
    means_and_deviations,
)
from wine_tui.features.encoders.base import Training, numbers_of
from wine_tui.features.encoders.evened import EvenedNumbers, StoredRanks, take_logarithms
from wine_tui.features.inputs import Input
from wine_tui.features.selection import Treatment
from wine_tui.structure.sizes import MANY_COLUMNS

FITTED_VALUES = 2_000_000
STORED_DECIMALS = 5
"""Of ranks and matrices."""
RATIOS_FROM = 10
"""Unranked, a positive column goes by ratios from this many times its least value."""


def fit_evened(inputs: Sequence[Input], training: Training, *, ranked: bool) -> EvenedNumbers:
    """The encoder of these numbers. Without ranks, a positive column goes by ratios."""
    names = [each.name for each in inputs]
    rows = training.sample[: FITTED_VALUES // len(names)]
    values = numbers_of(training.columns, names, rows).T
    least, most = np.array([training.columns[name].as_numbers().extent for name in names]).T
    # The few values that differ may not be in the sample.
    flat = np.fmin.reduce(values, axis=1) == np.fmax.reduce(values, axis=1)
    values[flat, 0], values[flat, -1] = least[flat], most[flat]
    two_valued = ~((values > least[:, None]) & (values < most[:, None])).any(axis=1)

    as_is = np.array([each.as_is for each in inputs])
    logged = np.array([each.treatment is Treatment.LOG for each in inputs])
    plain = np.array([each.treatment is Treatment.NUMBER for each in inputs]) & ~as_is
    log_scales = np.where(plain & (least > 0) & (not ranked), RATIOS_FROM * least, 0)
    log_scales[logged] = [_log_scale(column) for column in values[logged]]
    take_logarithms(values, log_scales)

    scores = _standard_scores(values, as_is=as_is, tight=~two_valued & ranked)
    unclipped = scores.of(values)
    block, ranks = scores.clipped(unclipped), None
    if ranked:
        ranks = _add_ranks(block, unclipped, ~(as_is | logged | two_valued))
    means, factors = _unit_variance(block, as_is=as_is, two_valued=two_valued)

    encoder = EvenedNumbers(
        columns=names,
        log_scales=log_scales.tolist(),
        centres=scores.centres[:, 0].tolist(),
        deviations=(scores.deviations[:, 0] / factors).tolist(),
        lows=(scores.lows[:, 0] * factors).tolist(),
        highs=(scores.highs[:, 0] * factors).tolist(),
        multipliers=[each.multiplier for each in inputs],
        ranks=None if ranks is None else _stored(ranks, means, factors),
        two_valued=tuple(np.flatnonzero(two_valued).tolist()),
    )
    if 1 < len(names) <= MANY_COLUMNS:
        centred = np.nan_to_num((block - means) * factors[:, None])
        encoder.correlations = (centred @ centred.T / len(rows)).round(STORED_DECIMALS).tolist()
    return encoder


def _log_scale(values: Values) -> float:
    """Below this the logarithm turns into a straight line, so that 0 is near the small values."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    return float(np.median(sizes)) / RATIOS_FROM if len(sizes) else 1.0


def _standard_scores(values: Matrix, *, as_is: Mask, tight: Mask) -> StandardScores:
    """`tight` columns are clipped closely, since their ranks will tell far values apart."""
    scores = StandardScores.fit(values)
    scores.lows[tight], scores.highs[tight] = -CLIPPED_AT, CLIPPED_AT
    scores.centres[as_is], deviations = means_and_deviations(values[as_is])
    scores.deviations[as_is] = np.where(deviations > 0, deviations, 1)
    scores.lows[as_is], scores.highs[as_is] = -UNBOUNDED, UNBOUNDED
    return scores


def _add_ranks(block: Matrix, unclipped: Matrix, which: Mask) -> Ranks:
    """Adds the standardised ranks to those columns of the block, and returns their curves."""
    ranks = Ranks.fit(unclipped)
    heights = ranks.of(unclipped)
    weights = which[:, None] / np.maximum(means_and_deviations(heights)[1], 1 / WIDEST)
    block += heights * weights.astype(np.float32)
    return Ranks(ranks.middles, ranks.reaches, ranks.heights * weights)


def _unit_variance(block: Matrix, *, as_is: Mask, two_valued: Mask) -> tuple[Matrix, Values]:
    """Each column's mean, and the factor that gives it the variance that it should have."""
    means, deviations = means_and_deviations(block)
    spans = np.nan_to_num(np.fmax.reduce(block, axis=1) - np.fmin.reduce(block, axis=1))
    deviations = np.maximum(deviations[:, 0], np.where(as_is, 0, spans / WIDEST))
    wanted = np.where(two_valued, TWO_VALUES_VARIANCE**0.5, 1)
    return means, wanted / np.where(deviations, deviations, 1)


def _stored(ranks: Ranks, means: Matrix, factors: Values) -> StoredRanks:
    return StoredRanks(
        middles=(ranks.middles[:, 0] * factors).tolist(),
        reaches=(ranks.reaches[:, 0] * factors).tolist(),
        heights=((ranks.heights - means) * factors[:, None]).round(STORED_DECIMALS).tolist(),
    )
