"""What k-means is, and the list of keys.

It fits one screen of 80×24, so that nothing has to be scrolled for.
"""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from wine_tui.ui.commands import KEY_GROUPS
from wine_tui.ui.screens.base import Closable
from wine_tui.ui.widgets.bars import Bar, KeyBar, with_keys

INTRODUCTION = """\
`k-means` sorts rows into `K` groups of similar rows, called `clusters`.
A `centroid` is a cluster's centre. Each row joins its nearest centroid, then
each centroid moves to the mean of its rows, until nothing changes.
`Inertia` sums each row's squared distance to its centroid: lower is better.
The `start` is the first guess at the centroids. The `seed` fixes its luck."""
HELP_KEYS = [("Esc", "Close"), ("q", "Quit"), ("↑↓←→ hjkl PgUp PgDn Home End", "Move in a panel")]


class Help(Closable[None]):
    """The introduction above the keys, which are in two columns where there is room."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,f1", "close")]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (76, "-wide")]  # noqa: RUF012

    def compose(self) -> ComposeResult:
        """The title, the text and the keys that close it."""
        yield Bar("Help", classes="title")
        groups = list(KEY_GROUPS)
        with VerticalScroll():
            yield Static(Content.assemble(*with_keys(INTRODUCTION, "bold")), id="introduction")
            with Container(id="groups"):
                for half in (groups[:2], groups[2:]):
                    yield Static(Content("\n").join(map(_group, half)))
        yield KeyBar(HELP_KEYS)


def _group(name: str) -> Content:
    lines = [
        Content.assemble((f"{line.keys:>6}", "bold $text-accent"), f"  {line.does}")
        for line in KEY_GROUPS[name]
        if line.keys
    ]
    return Content("\n").join([Content.styled(f"{'':8}{name}", "bold $text-primary"), *lines])
