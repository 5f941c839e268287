"""One-line widgets.

They are brought up to date on every redraw, so they must cost nothing when nothing has changed.
"""

from collections.abc import Sequence

from rich.text import Text
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from wine_tui.ui.look import cut_to


class Bar(Static):
    """A line of text that sends nothing to the terminal unless it has changed."""

    def show(self, *parts: str | tuple[str, str]) -> None:
        """Shows these parts: each is a text, or a text and its style."""
        content = Content.assemble(*parts)
        if not (isinstance(self.content, Content) and self.content.is_same(content)):
            self.update(content, layout=False)


class KeyBar(Static):
    """A line of as many keys as fit. The first few give way last, and the last two never."""

    def __init__(self, keys: Sequence[tuple[str, str]]) -> None:
        super().__init__()
        self._keys = keys

    def show(self, keys: Sequence[tuple[str, str]]) -> None:
        """Shows these keys, each with its label."""
        if keys != self._keys:
            self._keys = keys
            self.refresh()

    def render(self) -> Content:
        """The keys that fit the width."""
        keys = list(self._keys)
        while (
            len(keys) > 2 and sum(len(key + label) + 3 for key, label in keys) - 2 > self.size.width
        ):
            del keys[-3]
        parts = (Content.assemble((key, "bold $text-accent"), f" {label}") for key, label in keys)
        return Content("  ").join(parts)


def with_keys(text: str, style: str = "bold $text-accent") -> list[str | tuple[str, str]]:
    """The text in parts, with the style on words in backquotes. Not for users' text."""
    return [(part, style) if at % 2 else part for at, part in enumerate(text.split("`"))]


def with_tip(
    text: str, tip: str, width: int, *, after: bool = False
) -> list[str | tuple[str, str]]:
    """Users' text, cut to leave room for a tip `with_keys`. `after` if other text comes first."""
    tip = f"  {tip}" if tip and (text or after) else tip
    return [cut_to(text, width - len(tip.replace("`", ""))), *with_keys(tip)]


def set_titles(panel: Widget, title: str, subtitle: str | None = None) -> None:
    """Sets a panel's titles as plain text, and only on a change, which redraws the panel."""
    for name, text in (("border_title", title), ("border_subtitle", subtitle)):
        if text is not None and (getattr(panel, name) or "") != Content(text).markup:
            setattr(panel, name, Text(text))
