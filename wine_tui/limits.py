"""The stated limits. docs/data-files.md repeats them."""

MOST_CLUSTERS = 1024
MOST_COLUMNS = 50_000
LARGEST = 1e140
"""Beyond this, or within its inverse, sums of squares leave the range of float64."""
