"""`--where`: SQL conditions on a table's columns, read and written."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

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
    try:
        expression = pl.sql_expr(condition)
        names = dict.fromkeys(expression.meta.root_names())
        frame = pl.DataFrame(
            {name: table.find(name).as_series() for name in names} or {"": np.empty(table.rows)}
        )
        try:
            chosen = frame.with_columns(expression.alias("")).get_column("")
        except pl.exceptions.PolarsError:
            chosen = _with_yes_no_as_booleans(table, frame).select(expression).to_series()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        cause = str(error).splitlines()[0]
        raise DataError(f"cannot use the condition: {cause}") from error
    if chosen.dtype != pl.Boolean:
        with suppress(pl.exceptions.PolarsError):
            chosen = _with_yes_no_as_booleans(table, frame).select(expression).to_series()
    if chosen.dtype != pl.Boolean or len(chosen) != table.rows:
        raise DataError("the condition must be true or false for each row, as in: spend > 0")
    return chosen.fill_null(value=False).to_numpy()


def _with_yes_no_as_booleans(table: Table, frame: "pl.DataFrame") -> "pl.DataFrame":
    """So that `active = true` and `not active` work as well as `active = 'yes'`."""
    columns = {name: table.find(name) for name in frame.columns if name}
    return frame.with_columns(
        column.as_numbers().as_series().cast(bool).alias(name)
        for name, column in columns.items()
        if isinstance(column, YesNoColumn)
    )


def can_be_named(name: str) -> bool:
    """polars reads these two as patterns."""
    return name != "*" and not (name.startswith("^") and name.endswith("$"))


def sql_name(name: str) -> str:
    plain = re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) and name.lower() not in _KEYWORDS
    return name if plain else '"{}"'.format(name.replace('"', '""'))


def sql_text(text: str) -> str:
    return "'{}'".format(text.replace("'", "''"))
