"""What counts as few, enough and many, wherever a table is prepared or K is chosen."""

import numpy as np

from wine_tui.arrays import Counts, Mask

ENOUGH_ROWS = 20
"""To tell anything of a table, or of one cluster in a sample."""
ROWS_PER_CLUSTER = 5
"""The fewest that make a cluster, rather than a few outliers."""
PROBED_ROWS = 1000
"""For work that grows with the square of the rows, or that is done many times over."""
RARE = 0.01
"""A smaller share of the rows than this is outliers, and a larger one a group."""
FEW_CLUSTERS = 8
"""As many segments as anyone would use, where the data does not ask for more."""
MANY_COLUMNS = 150
"""Beyond this columns are taken one by one, since their relations cost their square."""


def outlying(sizes: Counts) -> Mask:
    """Clusters that are a few outliers rather than a part of the data."""
    few = sizes <= max(RARE * sizes.sum(), ROWS_PER_CLUSTER)
    return np.asarray(few & (ROWS_PER_CLUSTER * sizes < sizes.mean()))
