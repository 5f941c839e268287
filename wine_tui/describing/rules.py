"""A rule of at most three conditions for each cluster, in the file's own units.

Every candidate condition is a row of bits over a sample, so trying them all is one AND and one
count. A beam search looks for the best F1 score, and the rule found is then counted on all rows.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wine_tui.arrays import Counts, Indices, Mask, Matrix, Values
from wine_tui.describing.members import Members
from wine_tui.describing.rule_conditions import Condition
from wine_tui.sampling import cluster_members, spread_rows
from wine_tui.table.columns import CategoryColumn, Column, NumberColumn
from wine_tui.table.conditions import can_be_named

CONDITIONS = 3
BEAM = 2
RULE_ROWS = 4000
CUTS = 40
MOST_RULE_VALUES = 30
MOST_RULE_COLUMNS = 24
MOST_COLUMNS_IN_ALL = 60
"""In a wide table each cluster has other best columns, and each column costs a sort."""
WORTH_A_CONDITION = 0.002
"""The least gain in F1 for which a rule grows longer."""
DIGIT_COST = 0.001
"""The F1 that a threshold may lose for each digit that it saves."""
SEARCH_WORK = 3e8
"""Words of bits to count, for all clusters together. Beyond it fewer columns are tried."""


@dataclass(frozen=True)
class Rule:
    """A condition in SQL that selects about the rows of one cluster."""

    where: str
    precision: float
    """The share of the rows that it selects which are in the cluster."""
    recall: float
    """The share of the cluster that it selects."""


class _Candidates(NamedTuple):
    """The conditions on one column."""

    conditions: list[Condition]
    bits: Matrix
    costs: Values


def find_rules(columns: Sequence[Sequence[Column]], members: Members) -> list[Rule | None]:
    """Each cluster's rule, or None. `columns` has the columns to try for each, the best first."""
    labels, sizes, features = members.labels, members.sizes, members.features
    k = len(sizes)
    even = spread_rows(len(labels), RULE_ROWS)
    rare = np.bincount(labels[even], minlength=k) < np.minimum(sizes, 20)
    points = np.concatenate([even, cluster_members(labels, sizes, rare, 20)])
    rows, sampled = features.table_rows(points), labels[points]
    is_even = np.arange(len(points)) < len(even)
    most = min(max(int(SEARCH_WORK / (k * 20 * 2 * CUTS * len(points) / 64)), 4), MOST_RULE_COLUMNS)
    if len(columns[0]) > MOST_COLUMNS_IN_ALL:
        most = min(most, max(MOST_COLUMNS_IN_ALL // k, 2 * CONDITIONS))
    candidates: dict[str, _Candidates] = {}

    def rule_for(cluster: int) -> Rule | None:
        usable = [each for each in columns[cluster] if can_be_named(each.name)][:most]
        for column in usable:
            if column.name not in candidates:
                candidates[column.name] = _candidates(column, rows, rows[is_even])
        conditions = [each for column in usable for each in candidates[column.name].conditions]
        if not conditions or not sizes[cluster]:
            return None
        inside, outside = sampled == cluster, is_even & (sampled != cluster)
        search = _Search(
            np.vstack([candidates[column.name].bits for column in usable]),
            inside,
            outside,
            costs=np.concatenate([candidates[column.name].costs for column in usable]),
            others_per_member=(len(labels) - sizes[cluster]) / sizes[cluster],
        )
        chosen = [conditions[place] for place in search.best()]
        return _counted(chosen, members, cluster)

    return [rule_for(cluster) for cluster in range(k)]


def _counted(conditions: list[Condition], members: Members, cluster: int) -> Rule:
    """The rule with its figures on all rows. Masks are smaller than values to take rows from."""
    first, *others = (each.holds(_values(each.column, slice(None))) for each in conditions)
    for mask in others:
        first &= mask
    selected = members.take(first)
    caught = int(np.count_nonzero(selected & (members.labels == cluster)))
    return Rule(
        " and ".join(map(str, conditions)),
        caught / max(int(np.count_nonzero(selected)), 1),
        caught / int(members.sizes[cluster]),
    )


class _Search:
    def __init__(
        self,
        conditions: Matrix,
        inside: Mask,
        outside: Mask,
        *,
        costs: Values,
        others_per_member: float,
    ) -> None:
        self._conditions, self._costs = conditions, costs
        self._inside, self._outside = _bits(np.array([inside, outside]))
        self._members = int(inside.sum())
        self._scores: dict[frozenset[int], Values] = {}
        self._outsider_weight = others_per_member / max(int(outside.sum()), 1)

    def best(self) -> list[int]:
        """The places of the best rule's conditions."""
        beam: list[tuple[int, ...]] = [()]
        best: tuple[int, ...] = (0,)
        best_score = -1.0
        for _ in range(CONDITIONS):
            grown = {}
            for rule in beam:
                scores = self._scores_with(rule)
                for place in _peaks(scores):
                    if place not in rule:
                        grown[tuple(sorted((*rule, place)))] = float(scores[place])
            beam = sorted(grown, key=lambda rule: -grown[rule])[:BEAM]
            if beam:
                rule, score = self._improved(beam[0], grown[beam[0]])
                if score > best_score + WORTH_A_CONDITION:
                    best, best_score = rule, score
        return sorted(best)

    def _improved(self, rule: tuple[int, ...], score: float) -> tuple[tuple[int, ...], float]:
        """Each condition was chosen before the later ones were known, so choose it again."""
        for _ in range(2 * len(rule) if len(rule) > 1 else 0):
            scores = self._scores_with(rule[1:])
            better = scores.max() > score + 1e-9
            rule = (*rule[1:], int(scores.argmax()) if better else rule[0])
            score = max(score, float(scores.max()))
        return tuple(dict.fromkeys(rule)), score

    def _scores_with(self, rule: tuple[int, ...]) -> Values:
        """The F1 score of the rule with each condition added, less the cost of its digits."""
        if (key := frozenset(rule)) not in self._scores:
            recall = self._selected(rule, self._inside) / self._members
            strays = self._selected(rule, self._outside) * self._outsider_weight
            costs = self._costs + self._costs[list(key)].sum()
            self._scores[key] = 2 * recall / (1 + recall + strays) - costs
        return self._scores[key]

    def _selected(self, rule: tuple[int, ...], rows: Values) -> Counts:
        """For each condition, how many of these rows meet both it and the rule."""
        for place in rule:
            rows = rows & self._conditions[place]
        return np.asarray(np.bitwise_count(self._conditions & rows).sum(axis=1, dtype=np.uint32))


def _values(column: NumberColumn | CategoryColumn, rows: Indices | slice) -> Values:
    return column.codes[rows] if isinstance(column, CategoryColumn) else column.floats(rows)


def _peaks(scores: Values) -> list[int]:
    """The best few that beat their neighbours, which are nearly the same condition."""
    padded = np.concatenate([[-1], scores, [-1]])
    peaks = np.flatnonzero((scores > padded[:-2]) & (scores >= padded[2:]))
    return [int(each) for each in peaks[np.argsort(-scores[peaks], kind="stable")[:BEAM]]]


def _bits(masks: Matrix) -> Matrix:
    """Each row of true and false as a row of 64-bit words."""
    packed = np.packbits(masks, axis=1)
    words = np.zeros((len(masks), -(-masks.shape[1] // 64)), np.uint64)
    words.view(np.uint8)[:, : packed.shape[1]] = packed
    return words


def _candidates(column: Column, rows: Indices, even_rows: Indices) -> _Candidates:
    """The conditions that `even_rows` suggest, with their bits over `rows`."""
    equal: list[float] = []
    cuts: list[float] = []
    if isinstance(column, CategoryColumn):
        counts = np.bincount(column.codes[even_rows] + 1, minlength=1)[1:]
        equal = [code for code in np.argsort(-counts)[:MOST_RULE_VALUES].tolist() if counts[code]]
    elif isinstance(column, NumberColumn):
        sample = np.asarray(column.values[even_rows], np.float64)
        sample = np.sort(sample[np.isfinite(sample)])
        equal = np.unique(sample).tolist() if column.is_small_code else []
        cuts = _cuts(sample) if len(equal) != 2 else []
    else:
        return _Candidates([], _bits(np.empty((0, len(rows)), bool)), np.empty(0))
    values = _values(column, rows)
    is_category = isinstance(column, CategoryColumn)
    present = _bits((values >= 0 if is_category else np.isfinite(values))[None])
    same, below = (
        _bits(compare(values, np.array(marks, values.dtype)[:, None]))
        for compare, marks in ((np.equal, equal), (np.less_equal, cuts))
    )
    parts = [("=", equal, same), (">", cuts, present & ~below), ("<=", cuts, below)]
    if is_category and len(equal) > 2:
        parts.append(("<>", equal, present & ~same))
    found = [Condition(column, operator, mark) for operator, marks, _ in parts for mark in marks]
    bits = np.vstack([bits for _, _, bits in parts])
    return _Candidates(found, bits, DIGIT_COST * np.array([each.digits for each in found]))


def _cuts(values: Values) -> list[float]:
    """Round numbers between the sorted values: at even ranks, and in the widest valleys."""
    steps = np.flatnonzero(np.diff(values))
    if len(steps) > CUTS:
        slack = len(values) // (4 * CUTS)
        even = np.arange(1, CUTS) * len(values) // CUTS
        widest = steps[np.argsort(values[steps] - values[steps + 1])[: CUTS // 4]]
        even = steps[steps.searchsorted(even).clip(max=len(steps) - 1)]
        lows = np.concatenate([values[np.maximum(even - slack, 0)], values[widest]])
        highs = np.concatenate(
            [values[np.minimum(even + slack + 1, len(values) - 1)], values[widest + 1]]
        )
    else:
        lows, highs = values[steps], values[steps + 1]
    # Wider intervals give rounder numbers.
    lows, highs = np.sort(lows), np.sort(highs)
    pairs = [*zip(lows, highs, strict=True), *zip(lows[::2], highs[3::2], strict=False)]
    return sorted({_roundest(low, high) for low, high in pairs})


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits from `low` up to `high`, and nearest their middle."""
    if low <= 0 < high:
        return 0.0
    digits = -math.ceil(math.log10(max(abs(low), abs(high))))
    for decimals in range(digits, digits + 15):
        for candidate in (round(float(low + high) / 2, decimals), round(float(low), decimals)):
            if low <= candidate < high:
                return candidate
    return float(f"{low:.15g}")
