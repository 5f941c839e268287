"""The words that set each cluster's texts apart, and a few texts that stand for it.

Embeddings cannot be read, so their clusters are told by their texts. A word counts as far as it is
both common in the cluster and rarer elsewhere.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from wine_tui.describing.members import Members
from wine_tui.sampling import cluster_members
from wine_tui.table.columns import Column

TEXTS = 20_000
"""Read in all, shared out among the clusters."""
TEXTS_PER_CLUSTER = 300
COUNTED_CHARACTERS = 1000
WORDS = 5
LIFT = 1.5
"""A word must be in this many times as large a share of the cluster's texts as of the others'."""
ALIKE = 0.4
"""Two texts say the same if they share more than this of their words."""
_WORD = re.compile(r"[^\W\d_][\w'-]+")
_FILLERS = frozenset(
    "about after all also an and any are as at be been but by can could did do does for from "
    "had has have he her his how if in into is it its me my no not of on or our she so than "
    "that the their them then there they this to too up very was we were what when which who "
    "please why will with would you your".split()
)


def distinctive_words(column: Column, members: Members) -> list[list[str]]:
    """For each cluster, up to `WORDS` words of the column's texts, the most distinctive first."""
    k, labels, sizes = members.k, members.labels, members.sizes
    each = min(max(TEXTS // k, 20), TEXTS_PER_CLUSTER)
    points = cluster_members(labels, sizes, np.ones(k, bool), each)
    counts: list[Counter[str]] = [Counter() for _ in range(k)]
    for cluster, text in zip(labels[points], column.cells(members.table_rows(points)), strict=True):
        counts[cluster].update(_words_in(text))
    texts = np.bincount(labels[points], minlength=k).tolist()
    everywhere: Counter[str] = Counter()
    for own in counts:
        everywhere.update(own)

    def best_words(own: Counter[str], size: int) -> list[str]:
        scores = {}
        for word, count in own.items():
            share, elsewhere = (
                count / size,
                (everywhere[word] - count + 1) / (len(points) - size + 1),
            )
            if count >= min(2, size) and share >= LIFT * elsewhere:
                scores[word] = share * math.log(share / elsewhere)
        return sorted(scores, key=lambda word: (-scores[word], word))[:WORDS]

    return [best_words(own, size) for own, size in zip(counts, texts, strict=True)]


def varied(texts: Sequence[str], count: int) -> list[int]:
    """The places of up to `count` texts that differ from each other; the earliest that do."""
    chosen: dict[int, set[str]] = {}
    for place, text in enumerate(texts):
        words = _words_in(text) or {text}
        if text and all(len(words & own) <= ALIKE * len(words | own) for own in chosen.values()):
            chosen[place] = words
        if len(chosen) == count:
            break
    return list(chosen)


def _words_in(text: str) -> set[str]:
    words = _WORD.findall(text[:COUNTED_CHARACTERS].lower().replace("’", "'"))
    return {word.removesuffix("'s") for word in words} - _FILLERS
