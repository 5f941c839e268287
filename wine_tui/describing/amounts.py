"""Each cluster's share of the totals that matter, such as revenue or orders.

Money and counts add up to something that people know. Ages, prices and rates do not, and their
values look no different. So a column counts if it was made as a sum or a count, or if its unit or
its name says that it is one; in doubt, no total is shown.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from wine_tui.arrays import Values
from wine_tui.describing.naming import words_of_name
from wine_tui.describing.portrait import Portrait
from wine_tui.describing.profiles import NumberProfile
from wine_tui.features.selection import Selection
from wine_tui.table.columns import NumberColumn
from wine_tui.table.units import CURRENCY_SIGNS, is_money

MOST_AMOUNTS = 3
_MONEY = frozenset(
    "amount assets charges cost costs eur gbp monetary payments profit profits purchases revenue "
    "revenues sales spend spending spent turnover usd".split()
) | set(CURRENCY_SIGNS)
_COUNTS = frozenset(
    "bytes clicks count downloads employees frequency orders pop population qty quantity requests "
    "sessions tickets transactions units views visits".split()
)
_RATES = frozenset(
    "% age average avg capita days fee frequency growth index last limit log margin max mean "
    "median min pct per percent price rank rate rating ratio salary score share unit".split()
)
_INNERMOST_BRACKETS = re.compile(r"\([^()]*\)")


@dataclass(frozen=True, eq=False, kw_only=True)
class Amount:
    """One column, added up."""

    name: str
    total: float
    shares: Values
    """Of the total, for each cluster. One is negative where refunds outweigh sales."""
    profile: NumberProfile


def find_amounts(portrait: Portrait, selection: Selection) -> list[Amount]:
    """The few columns whose total means something, money first. They need not be clustered."""
    added = dict(selection.add)
    found = []
    for profile in [*portrait.clustered, *portrait.others, portrait.label]:
        if isinstance(profile, NumberProfile) and _adds_up(profile.column, added, selection):
            (sums,), _ = portrait.sums.of([profile.column])
            if (total := float(sums.sum())) > 0:
                name = profile.column.name
                found.append(Amount(name=name, total=total, shares=sums / total, profile=profile))
    return sorted(found, key=lambda each: not _is_money(each.profile.column))[:MOST_AMOUNTS]


def _adds_up(column: NumberColumn, added: Mapping[str, str], selection: Selection) -> bool:
    if selection.by:  # a group's other numbers are means
        return _is_sum_or_count(added.get(column.name, ""))
    words = set(words_of_name(column.name))
    if column.is_whole and words & _COUNTS:
        # Whole numbers under "frequency" are orders, and fractions a rate. Few values are a rating.
        return not words & _RATES - _COUNTS and not _could_be_a_rating(column)
    return _is_money(column) and not words & _RATES and not _could_be_a_rating(column)


def _is_money(column: NumberColumn) -> bool:
    return is_money(column.unit) or not _MONEY.isdisjoint(words_of_name(column.name))


def _could_be_a_rating(column: NumberColumn) -> bool:
    return not column.unit and column.extent[1] <= 10


def _is_sum_or_count(sql: str) -> bool:
    """Such as `sum(a * b)`, `count(distinct id)` or `round(sum(a) - sum(b), 2)`; not a ratio."""
    sql = re.sub(r"(?is)^\s*round\s*\((.*?)(?:,\s*\d+\s*)?\)\s*$", r"\1", sql)
    while _INNERMOST_BRACKETS.search(sql):
        sql = _INNERMOST_BRACKETS.sub("", sql)
    return all(term.strip().casefold() in ("sum", "count") for term in re.split("[-+]", sql))
