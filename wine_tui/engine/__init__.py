"""k-means on arrays, in NumPy alone. docs/algorithm.md explains the method.

This is the engine's face: the rest of the package imports these names, and nothing behind them.
"""

from wine_tui.engine.api import KMeansResult, kmeans
from wine_tui.engine.exact.nearest import assign
from wine_tui.engine.fitting import Start, assigned, cut_short, fit, quick_fit
from wine_tui.engine.kernels.blocks import (
    BLOCK_VALUES,
    NARROW,
    blocks_of,
    squared_distances,
    squared_lengths,
    take_rows,
)
from wine_tui.engine.kernels.checks import check_k
from wine_tui.engine.kernels.distinct import count_distinct
from wine_tui.engine.kernels.rows import squared_distances_to_own
from wine_tui.engine.kernels.workers import Workers
from wine_tui.engine.steps import Fit, Phase, Stage, Step

__all__ = [
    "BLOCK_VALUES",
    "NARROW",
    "Fit",
    "KMeansResult",
    "Phase",
    "Stage",
    "Start",
    "Step",
    "Workers",
    "assign",
    "assigned",
    "blocks_of",
    "check_k",
    "count_distinct",
    "cut_short",
    "fit",
    "kmeans",
    "quick_fit",
    "squared_distances",
    "squared_distances_to_own",
    "squared_lengths",
    "take_rows",
]
