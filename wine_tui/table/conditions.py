"""`--where`: the rows that meet an SQL condition, and how names and texts are written in one."""

import re

from wine_tui.arrays import Mask
from wine_tui.errors import DataError
from wine_tui.table.sql import can_be_named as can_be_named
from wine_tui.table.sql import evaluate, spans_rows
from wine_tui.table.table import Table

_KEYWORDS = frozenset(
    "all and any array as between by case cast ceil convert cube current_date current_time "
    "current_timestamp current_user current_catalog date datetime distinct else end exists "
    "extract false floor from group grouping in interval is lambda like limit localtime "
    "localtimestamp map match not null or order overlay position prior rollup select "
    "session_user some struct substring table then time timestamp trim true user values when "
    "where with".split()
)


def rows_where(table: Table, condition: str) -> Mask:
    """Which rows meet the condition. A row with a missing value in it does not."""
    import polars as pl

    if table.is_part and spans_rows(condition):
        raise DataError(
            f"the condition computes over all rows, but {table.name} is read a part at a time; "
            "write the number in its place, as in x > 12.5"
        )
    chosen = evaluate(table, condition, "condition")
    if chosen.dtype != pl.Boolean or len(chosen) != table.rows:
        raise DataError("the condition must be true or false for each row, as in: spend > 0")
    return chosen.fill_null(value=False).to_numpy()


def sql_name(name: str) -> str:
    """A column's name as a condition has it: in double quotes, unless it is one plain word."""
    plain = re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) and name.lower() not in _KEYWORDS
    return name if plain else '"{}"'.format(name.replace('"', '""'))


def sql_text(text: str) -> str:
    """A value in single quotes."""
    return "'{}'".format(text.replace("'", "''"))
