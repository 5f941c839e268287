"""The words that set each cluster's texts apart."""

import math
import re
from collections import Counter

import numpy as np

from wine_tui.arrays import Counts, Labels
from wine_tui.features.features import Features
from wine_tui.sampling import cluster_members
from wine_tui.table.columns import Column

TEXTS = 20_000
"""Read in all, shared out among the clusters."""
TEXTS_PER_CLUSTER = 300
LONGEST_TEXT = 1000
WORDS = 5
LIFT = 1.5
"""A word must be in this many times as large a share of the cluster's texts as of the others'."""
_WORD = re.compile(r"[^\W\d_][\w'’-]+")
_FILLERS = frozenset(
    "about after all also an and any are as at be been but by can could did do does for from "
    "had has have he her his how if in into is it its me my no not of on or our she so than "
    "that the their them then there they this to too up very was we were what when which who "
    "why will with would you your".split()
)


def distinctive_words(
    column: Column, features: Features, labels: Labels, sizes: Counts
) -> list[list[str]]:
    k = len(sizes)
    each = min(max(TEXTS // k, 20), TEXTS_PER_CLUSTER)
    points = cluster_members(labels, sizes, np.ones(k, bool), each)
    counts: list[Counter[str]] = [Counter() for _ in range(k)]
    for cluster, text in zip(
        labels[points], column.cells(features.table_rows(points)), strict=True
    ):
        counts[cluster].update(set(_WORD.findall(text[:LONGEST_TEXT].lower())) - _FILLERS)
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
