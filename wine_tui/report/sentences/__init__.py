"""A result in plain sentences, the same on screen, in the summary and on the page.

They hold users' text as it is. Whoever shows them makes it safe for that medium.
"""

from wine_tui.report.sentences.changes import drift, movements, refit_doubts
from wine_tui.report.sentences.labels import (
    agreement_line,
    label_could_match,
    label_in,
    label_range,
)
from wine_tui.report.sentences.outcome import cautions, takeaways
from wine_tui.report.sentences.rows import (
    SMALL_CLUSTER,
    centre,
    cluster_text,
    cluster_title,
    member_names,
    oddity,
    plain_names,
    row_names,
    rule_figures,
    shares_of_amounts,
    typical_texts,
)
from wine_tui.report.sentences.runs import activity, ending, start_name, title_parts, treatment
from wine_tui.report.sentences.verdicts import (
    finer_choice,
    how_k_was_chosen,
    is_warning,
    other_choices,
    stability_with_figure,
    stability_word,
    verdict,
    verdict_in_plain_words,
    verdict_line,
    what_splits,
)

__all__ = [
    "SMALL_CLUSTER",
    "activity",
    "agreement_line",
    "cautions",
    "centre",
    "cluster_text",
    "cluster_title",
    "drift",
    "ending",
    "finer_choice",
    "how_k_was_chosen",
    "is_warning",
    "label_could_match",
    "label_in",
    "label_range",
    "member_names",
    "movements",
    "oddity",
    "other_choices",
    "plain_names",
    "refit_doubts",
    "row_names",
    "rule_figures",
    "shares_of_amounts",
    "stability_with_figure",
    "stability_word",
    "start_name",
    "takeaways",
    "title_parts",
    "treatment",
    "typical_texts",
    "verdict",
    "verdict_in_plain_words",
    "verdict_line",
    "what_splits",
]
