"""Noticing that a table's rows are order lines, where the user may want customers.

Clustering the lines is no error, so this only suggests `--by`. Most tables have no identifier that
repeats, and a small random sample shows that without a pass over a large table.
"""

import math
import shlex

import numpy as np

from wine_tui.grouping.recipe import GroupedTable
from wine_tui.sampling import random_rows
from wine_tui.table.columns import Column
from wine_tui.table.roles import Role
from wine_tui.table.table import Table
from wine_tui.wording import comma_separated, listing

MOST_OFFERED = 3
FEWEST_GROUPS = 10
"""Fewer are not worth clustering."""


def grouping_hint(table: Table) -> str:
    """One line, without a full stop, on the identifiers that repeat throughout; or nothing."""
    if isinstance(table, GroupedTable):
        return ""
    identifiers = [column for column in table.columns if table.role(column) is Role.IDENTIFIER]
    counts = {column.name: _groups(column, table.rows) for column in identifiers}
    names = sorted(filter(counts.get, counts), key=counts.__getitem__)[:MOST_OFFERED]
    if not names:
        return ""
    values = listing([f"{counts[name]:,} different {name}" for name in names])
    options = " or ".join(f"--by {shlex.quote(comma_separated([name]))}" for name in names)
    rows = f"{table.rows:,} {'sampled ' if table.sampled else ''}rows"
    return f"The {rows} have only {values}; to cluster one row for each, use {options}"


def _groups(column: Column, rows: int) -> int:
    """How many values it has, if each has two rows or more on average; otherwise 0."""
    from wine_tui.grouping.identities import identities  # and with it polars

    # If values come in pairs, a sample of this size holds 50 pairs.
    few = column.cells(np.sort(random_rows((rows, 1), 10 * math.isqrt(rows), seed=0)))
    if len(set(few)) == len(few):
        return 0
    sizes = identities(column).drop_nulls().unique_counts().to_numpy()
    # The commonest is set aside, since it may stand for "none", as 0 or "guest" do.
    repeats = len(sizes) >= FEWEST_GROUPS and sizes.sum() - sizes.max() >= 2 * (len(sizes) - 1)
    return len(sizes) if repeats else 0
