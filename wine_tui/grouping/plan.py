"""Which columns a grouped table gets, decided on the first batch and used for every other.

An expression of `--add` is worked out at one of three times. One that aggregates, such as
`sum(price)`, is worked out for each group. One that names a column which only groups have, such as
`revenue / rows`, comes after that. Any other comes first, for each of the file's rows, and is then
summed up as the file's own columns are.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import polars as pl

from wine_tui.errors import DataError
from wine_tui.grouping.added import explained, with_added_columns
from wine_tui.grouping.identities import identities
from wine_tui.grouping.recipe import Recipe, Summary
from wine_tui.grouping.summaries import SummedUp, summary_name, summary_of
from wine_tui.table.sql import compiled, has_window, names_in, spans_rows
from wine_tui.table.table import Table, unique_names


@dataclass(frozen=True, eq=False, kw_only=True)
class GroupPlan:
    """The steps from a batch of rows to the columns of the groups."""

    recipe: Recipe
    first: Table
    """The rows that it was decided on, with the columns of `for_rows`."""
    keys: list[str]
    count: str
    """The name of the column that counts a group's rows."""
    summaries: dict[str, Summary]
    summed_up: list[SummedUp]
    for_rows: dict[str, str]
    aggregates: dict[str, pl.Expr]
    for_groups: dict[str, str]

    @property
    def key_slots(self) -> list[str]:
        """The keys' names among the rows that wait, which no column of a table can have."""
        return [f"\t{key}" for key in self.keys]

    def rows(self, batch: Table) -> pl.DataFrame:
        """What grouping needs of a batch that has the columns of `for_rows` already."""
        keys = [identities(batch.find(key)) for key in self.keys]
        columns = dict(zip(self.key_slots, keys, strict=True))
        for name, sql in self.recipe.add:
            if name in self.aggregates:
                with explained(name):
                    columns |= compiled(batch, sql).frame.drop("").to_dict()
        return pl.DataFrame(columns | {each.slot: each.values(batch) for each in self.summed_up})

    def expressions(self, *, but: Collection[SummedUp] = ()) -> list[pl.Expr]:
        """All that is worked out for a group."""
        return [
            pl.len().alias(self.count),
            *(each.aggregate() for each in self.summed_up if each not in but),
            *(expression.alias(name) for name, expression in self.aggregates.items()),
        ]


def plan_groups(table: Table, recipe: Recipe) -> GroupPlan:
    """Works out how each column and each `--add` is grouped.

    Refuses an unknown column or a bad expression, before the rest of the file is read.
    """
    for_rows: dict[str, str] = {}
    for_groups: dict[str, str] = {}
    aggregates: dict[str, pl.Expr] = {}
    for name, sql in recipe.add:
        with explained(name):
            later = _folded([*aggregates, *for_groups]) | _only_groups_have(table)
            in_table = _folded(column.name for column in table.columns)
            named = _folded(names_in(sql))
            _check_stays_in_its_group(sql, named & (later - in_table))
            if spans_rows(sql):
                aggregates[name] = _aggregate(table, sql)
                continue
        if named & later:
            for_groups[name] = sql
        else:
            table, for_rows[name] = with_added_columns(table, [(name, sql)]), sql

    keys = list(dict.fromkeys(table.find(key).name for key in recipe.by))
    computed = _folded([*aggregates, *for_groups])
    if clash := next((key for key in keys if key.casefold() in computed), None):
        raise DataError(f"cannot add {clash}: it is a column of --by; choose another name")
    _check_condition(recipe.where, table, computed)
    decided = {name.casefold(): summary for name, summary in recipe.summaries.items()}
    summaries = {
        column.name: decided.get(column.name.casefold()) or summary_of(table, column)
        for column in table.columns
        if column.name not in keys
    }
    summed_up = [
        SummedUp.of(table.find(column), summary)
        for column, summary in summaries.items()
        if summary is not Summary.NONE and summary_name(column, summary).casefold() not in computed
    ]
    # The user's own names stay, and one of ours that is taken gets a number.
    own = [*keys, *computed, *(each.name for each in summed_up if each.name == each.column)]
    summed_up = [
        each if each.name == each.column else replace(each, name=_unused(each.name, own))
        for each in summed_up
    ]
    return GroupPlan(
        recipe=recipe,
        first=table,
        keys=keys,
        count=_unused("rows", own),
        summaries=summaries,
        summed_up=summed_up,
        for_rows=for_rows,
        aggregates=aggregates,
        for_groups=for_groups,
    )


def _check_stays_in_its_group(sql: str, of_groups: set[str]) -> None:
    """A group's value may depend only on its own rows, or `--apply` would give it another."""
    if has_window(sql):
        raise DataError("a group's value may depend only on its own rows, so leave out OVER (...)")
    if of_groups and spans_rows(sql):
        raise DataError(
            f"it sums up rows, but {min(of_groups)} belongs to a whole group; add the sum first, "
            'as in --add "total=sum(price)" --add "mean=total / rows"'
        )


def _aggregate(table: Table, sql: str) -> pl.Expr:
    found = compiled(table, sql)
    few = found.frame.head(100).with_columns(pl.lit(0).alias("\tkey"))
    if few.group_by("\tkey").agg(found.expression.alias("\t")).dtypes[-1].is_nested():
        raise DataError("it must give one value for each group, as sum(price * quantity) does")
    return found.expression


def _check_condition(where: str | None, table: Table, computed: set[str]) -> None:
    later = (computed | _only_groups_have(table)) - _folded(each.name for each in table.columns)
    if where and (spans_rows(where) or _folded(names_in(where, "condition")) & later):
        raise DataError(
            "the condition chooses among the file's rows, one by one, before they are grouped; "
            "to choose among groups, save them with -o, and use --where on that file"
        )


def _only_groups_have(table: Table) -> set[str]:
    own = _folded(column.name for column in table.columns)
    return {"rows", *(summary_name(name, summary) for name in own for summary in Summary)} - own


def _folded(names: Iterable[str]) -> set[str]:
    return {name.casefold() for name in names}


def _unused(name: str, taken: list[str]) -> str:
    return unique_names([*taken, name])[-1]
