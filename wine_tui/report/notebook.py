"""A result's segments as tables for Python: polars frames, and HTML for a notebook.

They are made from the model and its findings alone, so a loaded or unpickled result shows the same
as a fresh one. Clusters count from 0 here, as Python's labels do.
"""

from collections.abc import Iterable, Sequence
from html import escape

import polars as pl

from wine_tui.arrays import Labels
from wine_tui.model.findings import Findings, StoredRule
from wine_tui.model.model import Model
from wine_tui.progress import silent
from wine_tui.report import records, sentences
from wine_tui.table.table import Table
from wine_tui.wording import percent, visible

# A notebook may typeset what stands between two dollar signs, as in "$5 to $9".
_NO_FORMULAS = "tex2jax_ignore mathjax_ignore"


def segments(model: Model, findings: Findings) -> pl.DataFrame:
    """A row for each cluster: cluster, name, size, description, rule, and a struct `centroid`."""
    blank = [None] * model.k
    names = [name or None for name in model.names] + blank
    centroids = [
        pl.Series(name, cells, strict=False)
        for name, cells in zip(model.space.names, zip(*model.centres, strict=True), strict=True)
    ]
    rules = findings.rules or [StoredRule()] * model.k
    return pl.DataFrame(
        [
            pl.Series("cluster", range(model.k), pl.Int32),
            pl.Series("name", names[: model.k], pl.String),
            pl.Series("size", model.sizes, pl.Int64),
            pl.Series("description", findings.descriptions or blank, pl.String),
            pl.Series("rule", [rule.where for rule in rules], pl.String),
            pl.DataFrame(centroids).to_struct("centroid"),
        ]
    )


def groups(table: Table, labels: Labels) -> pl.DataFrame:
    """The rows of a grouped table, with a column `cluster` that is -1 for a group left out."""
    parts, _ = records.with_columns(records.of_table(table, silent), [pl.Series("cluster", labels)])
    return pl.concat(
        pl.DataFrame(dict(zip(part.header, part.columns, strict=True))) for part in parts
    )


def html(model: Model, findings: Findings, notes: Sequence[str]) -> str:
    """The verdict, a table of the segments, and the notes. Users' text is escaped."""
    total = sum(model.sizes)
    columns = {
        "cluster": [str(cluster) for cluster in range(model.k)],
        "name": [*model.names, *[""] * (model.k - len(model.names))],
        "size": [f"{size:,}" for size in model.sizes],
        "share": [percent(size / total) for size in model.sizes],
        "description": findings.descriptions or [],
    }
    shown = {title: cells for title, cells in columns.items() if any(cells)}
    head = _row("th", shown, shown)
    body = "".join(_row("td", shown, cells) for cells in zip(*shown.values(), strict=True))
    verdict = findings.verdict and sentences.verdict_in_plain_words(findings.verdict, model.k)
    return "".join(
        [
            f'<div class="{_NO_FORMULAS}">',
            f"<p>{_text(verdict)}</p>" if verdict else "",
            f"<table><thead>{head}</thead><tbody>{body}</tbody></table>",
            *(f"<div><small>{_text(note)}.</small></div>" for note in notes),
            "</div>",
        ]
    )


def _row(tag: str, titles: Iterable[str], cells: Iterable[str]) -> str:
    sides = ("left" if title in ("name", "description") else "right" for title in titles)
    tagged = (
        f'<{tag} style="text-align: {side}">{_text(cell)}</{tag}>'
        for side, cell in zip(sides, cells, strict=True)
    )
    return f"<tr>{''.join(tagged)}</tr>"


def _text(text: str) -> str:
    return escape(visible(text))
