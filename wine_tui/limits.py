"""The stated limits, in one place so that checks and messages agree. docs/limits.md has them."""

MOST_CLUSTERS = 1024
MOST_COLUMNS = 50_000
LARGEST = 1e140
"""Beyond this, or within its inverse, sums of squares leave the range of float64."""

DEEPEST_JSON = 100
MOST_SPARSE_KEYS = 200
SPARSE_SHARE = 0.05
"""JSON objects with more keys than that, of which each has under this share, are mostly holes."""
MOST_SPARSE_CELLS = 5_000_000
"""How large a table may be that is mostly holes, from JSON or from a workbook."""

SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767
