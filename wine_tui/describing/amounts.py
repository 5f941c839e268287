"""Each cluster's share of the totals that matter, such as revenue or orders.

Money and counts add up to something that people know. Ages, prices and rates do not, and their
values look no different. So a column counts if `--by` made it as a sum or a count, or if its unit
or its name says that it is one. In doubt, no total is shown.
"""

from dataclasses import dataclass

from wine_tui.arrays import Values
from wine_tui.describing.naming import words_of_name
from wine_tui.describing.portrait import Portrait
from wine_tui.describing.profiles import NumberProfile
from wine_tui.grouping.recipe import GroupedTable, Summary
from wine_tui.table.columns import NumberColumn
from wine_tui.table.units import CURRENCY_SIGNS, is_money, with_unit
from wine_tui.wording import amount

MOST_AMOUNTS = 3
MOST_LOSS = 0.02
"""A few refunds do no harm, but beside large losses a share of the profit can exceed 100%."""
HIGHEST_RATING = 10
"""A survey's "cost" from 1 to 10 is an opinion, and PURCHASES_FREQUENCY up to 1 a rate."""
_MONEY = frozenset(
    "amount assets charges cost costs eur expenditure expenses fare gbp monetary payments profit "
    "profits purchases revenue revenues sales spend spending spent turnover usd".split()
) | set(CURRENCY_SIGNS)
_COUNTS = frozenset(
    "bytes clicks count downloads employees frequency orders pop population qty quantity requests "
    "sessions tickets transactions units views visits".split()
)
_RATES = frozenset(
    "% age average avg capita days fee growth index last limit log margin max mean "
    "median min pct per percent price rank rate rating ratio salary score share unit".split()
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Amount:
    """One column, added up."""

    name: str
    total: float
    shares: Values
    """Of the total, for each cluster. One is negative where refunds outweigh sales."""
    profile: NumberProfile

    @property
    def total_shown(self) -> str:
        """The total as people read it, with its unit."""
        return with_unit(amount(self.total), self.profile.column.unit)


def find_amounts(portrait: Portrait) -> list[Amount]:
    """The few columns whose total means something, money first. They need not be clustered."""
    table = portrait.members.features.table
    profiles = [*portrait.clustered, *portrait.others, portrait.label]
    numbers = [each for each in profiles if isinstance(each, NumberProfile)]
    if isinstance(table, GroupedTable):
        numbers = [each for each in numbers if each.column.name in table.totals]
        # Grouping makes counts that nobody asked for. They serve only for want of others.
        asked = [
            each
            for each in numbers
            if each in portrait.clustered
            or table.made_from[each.column.name][0] is Summary.COMPUTED
        ]
        numbers = asked or numbers
    else:
        numbers = [each for each in numbers if _adds_up(each.column)]
    by_sums: dict[bytes, Amount] = {}  # so that one count under two names is shown once
    for profile in sorted(numbers, key=lambda each: not _is_money(each.column)):
        (sums,), _ = portrait.sums.of([profile.column])
        if (total := float(sums.sum())) > 0 and sums[sums < 0].sum() >= -MOST_LOSS * total:
            found = Amount(name=profile.name, total=total, shares=sums / total, profile=profile)
            by_sums.setdefault(sums.tobytes(), found)
    return list(by_sums.values())[:MOST_AMOUNTS]


def _adds_up(column: NumberColumn) -> bool:
    words = set(words_of_name(column.name))
    if words & _RATES or (not column.unit and column.extent[1] <= HIGHEST_RATING):
        return False
    return _is_money(column) or (column.is_whole and bool(words & _COUNTS))


def _is_money(column: NumberColumn) -> bool:
    return is_money(column.unit) or not _MONEY.isdisjoint(words_of_name(column.name))
