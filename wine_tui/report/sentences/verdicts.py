"""Sentences on K: what the user has, how K was chosen, and which other K deserve a look.

Most tables have no natural groups, and their segments are useful all the same. So the verdict says
what the clusters are, and only a weak split is a warning.
"""

from collections import Counter

from wine_tui.choosing.sweep import Choice
from wine_tui.choosing.verdict import Verdict
from wine_tui.describing.tree import Split, Tree
from wine_tui.model.result import Result
from wine_tui.wording import fixed, listing, percent

NAMED_SPLITS = 3
_LINES = {
    Verdict.SEPARATE: "separate groups, with clear gaps between them.",
    Verdict.STABLE: "stable segments, though their borders are not gaps.",
    Verdict.WEAK: "a weak split. Other rows would give other clusters.",
    Verdict.TOO_FEW_ROWS: "too few rows to tell whether these clusters are real.",
}
_IN_PLAIN_WORDS = {
    Verdict.SEPARATE: "These are separate groups: few {rows} lie between one and the next.",
    Verdict.STABLE: (
        "These {noun}s are stable: much the same ones are found in a random half of the {rows}. "
        "They shade into each other, so some {rows} would fit a neighbouring {noun} as well."
    ),
    Verdict.WEAK: (
        "This is a weak split: with other {rows} of the same kind, the {noun}s would come out "
        "differently. Take them as an overview, not as natural groups."
    ),
    Verdict.TOO_FEW_ROWS: "There are too few {rows} to tell whether these {noun}s are real.",
}


def verdict_line(found: Verdict, k: int) -> str:
    """The verdict in one line that fits 80 columns."""
    return f"K={k}: {_LINES[found] if k > 1 else 'all rows are in one cluster.'}"


def verdict_in_plain_words(
    found: Verdict, k: int, rows: str = "rows", noun: str = "segment"
) -> str:
    """The verdict for a reader who has never heard of K."""
    sentence = _IN_PLAIN_WORDS[found] if k > 1 else "All {rows} are in one {noun}."
    return sentence.format(rows=rows, noun=noun)


def is_warning(found: Verdict, k: int) -> bool:
    """Whether the verdict is shown as a warning."""
    return found is Verdict.WEAK and k > 1


def verdict(choice: Choice) -> str:
    """The verdict line of a sweep's best K."""
    return verdict_line(choice.verdict, choice.best.k)


def other_choices(choice: Choice, named: int | None = None) -> str:
    """The other K that score well, but for one that is `named` already; empty if none do."""
    if choice.at_top:
        return "That is the top of the range: try a wider -k LOW..HIGH."
    others = listing([f"K={k}" for k in choice.other_k if k != named])
    return f"Also worth a look: {others}." if others else ""


def finer_choice(result: Result) -> str:
    """The next finer K that is stable, and what it splits; empty if there is none."""
    choice = result.choice
    if choice is None or choice.finer_k is None or choice.finer_k <= result.k:
        return ""
    splits = Tree(choice, result.features, result.clusters).splits(result.k, choice.finer_k)
    return f"Finer and stable: K={choice.finer_k} splits {what_splits(splits, 'cluster')}."


def what_splits(splits: list[Split], noun: str) -> str:
    """Such as "cluster 1 by income"; where only words tell the parts apart, by those."""
    if len(splits) > NAMED_SPLITS:
        return f"{len(splits)} of the {noun}s"
    return listing([f"{noun} {each.parent + 1} {_how(each)}" for each in splits])


def how_k_was_chosen(choice: Choice) -> str:
    """The range that was tried, and the scores of the best K."""
    best, sample = choice.best, choice.sample_size
    tried = f"Tried K from {choice.scores[0].k} to {choice.scores[-1].k}"
    tried += f" on a sample of {sample:,} rows." if sample else "."
    if best.silhouette is None or best.stability is None:
        return tried
    scores = f"silhouette {fixed(best.silhouette, 2)} and stability {fixed(best.stability, 2)}"
    return f"{tried} K={best.k} has {scores}."


def stability_word(overlap: float) -> str:
    """In a word, how well one cluster is found again in half of the rows."""
    return "solid" if overlap >= 0.85 else "fair" if overlap >= 0.6 else "shaky"


def stability_with_figure(overlap: float) -> str:
    """The `stability_word` with its figure, such as "solid 93%"."""
    return f"{stability_word(overlap)} {percent(overlap)}"


def _how(split: Split) -> str:
    if split.column:
        return f"by {split.column}"
    words = [each.text.split(", ") for each in split.parts]
    uses = Counter(word for own in words for word in own)
    firsts = [min(own, key=uses.__getitem__) for own in words]  # one that the others lack
    return f"into {listing([f'“{first}”' for first in firsts])}"
