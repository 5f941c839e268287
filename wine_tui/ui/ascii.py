"""One filter that keeps the whole screen to ASCII.

Borders, bars and users' text come from many places. Replacing glyphs on their way to the terminal
spares each of them a second set of characters.
"""

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

from wine_tui.terminal.output import to_ascii


class AsciiOnly(LineFilter):
    """Replaces each other glyph with a stand-in of the same width."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        """One line's segments in ASCII."""
        return [
            each if each.text.isascii() else each._replace(text=_plain(each.text))
            for each in segments
        ]


def _plain(text: str) -> str:
    """As wide as it was, so that columns stay in line."""
    plain = "".join(to_ascii(glyph) * cell_len(glyph) for glyph in text)
    return plain[: cell_len(text)].ljust(cell_len(text))
