"""`--where`: SQL conditions on a table's columns, read and written."""

import re
from itertools import product
from typing import TYPE_CHECKING

from wine_tui.arrays import Mask
from wine_tui.errors import DataError
from wine_tui.table.columns import YesNoColumn
from wine_tui.table.table import Table

if TYPE_CHECKING:
    import polars as pl

_QUOTED = re.compile(r"""(?<![\w&])'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`""")
_BEYOND_THE_TABLE = re.compile(
    r"""(?i)\bselect\b|\(\s*(?:from|with|table|values)\b|\bread_\w+\s*\(|--|/\*|[$\\;#{'"`]"""
)
"""Subqueries can open files. Comments and other ways of quoting could hide one."""
_DATE = re.compile(r"(?i)(?:\b(?:date|timestamp) )?'(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(:\d\d)?)?'")
_KEYWORDS = frozenset(
    "all and any array as between by case cast ceil convert cube current_date current_time "
    "current_timestamp current_user current_catalog date datetime distinct else end exists "
    "extract false floor from group grouping in interval is lambda like limit localtime "
    "localtimestamp map match not null or order overlay position prior rollup select "
    "session_user some struct substring table then time timestamp trim true user values when "
    "where with".split()
)


def rows_where(table: Table, condition: str) -> Mask:
    import polars as pl

    if _BEYOND_THE_TABLE.search(_QUOTED.sub(" ", condition)):
        raise DataError(
            "the condition may only compare this table's columns, with every quote closed, "
            "as in: spend > 0 and region <> 'north'"
        )
    errors = []
    # polars takes '2024-01-31' for text, and a yes/no column is text here. Try them both ways.
    for text, booleans in product((condition, _DATE.sub(_as_timestamp, condition)), (False, True)):
        try:
            chosen = _evaluated(table, pl.sql_expr(text), booleans=booleans)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            errors.append(f"cannot use the condition: {str(error).splitlines()[0]}")
            continue
        if chosen.dtype == pl.Boolean and len(chosen) == table.rows:
            return chosen.fill_null(value=False).to_numpy()
        errors.append("the condition must be true or false for each row, as in: spend > 0")
    raise DataError(errors[0])


def _evaluated(table: Table, expression: "pl.Expr", *, booleans: bool) -> "pl.Series":
    import polars as pl

    columns = {"": pl.repeat(None, table.rows, eager=True)}  # so that a constant fills every row
    for name in expression.meta.root_names():
        column = table.find(name)
        as_boolean = booleans and isinstance(column, YesNoColumn)
        columns[name] = (
            column.as_numbers().as_series().cast(bool) if as_boolean else column.as_series()
        )
    return pl.DataFrame(columns).with_columns(expression.alias("")).get_column("")


def _as_timestamp(found: re.Match[str]) -> str:
    day, time = found[1], found[2] or "00:00"
    return f"timestamp '{day} {time}{found[3] or ':00'}'"


def can_be_named(name: str) -> bool:
    """polars reads these two as patterns."""
    return name != "*" and not (name.startswith("^") and name.endswith("$"))


def sql_name(name: str) -> str:
    plain = re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) and name.lower() not in _KEYWORDS
    return name if plain else '"{}"'.format(name.replace('"', '""'))


def sql_text(text: str) -> str:
    return "'{}'".format(text.replace("'", "''"))
