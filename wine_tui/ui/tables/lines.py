"""Lines of text for a pager: a heading, and a value that is wrapped beside it.

Users' text may be of any length and hold wide glyphs, so it is measured in cells of the screen.
"""

import textwrap
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from rich.cells import cell_len, chop_cells
from rich.text import Text

from wine_tui.arrays import Values
from wine_tui.wording import decimals_for, fixed, visible

PagerLine: TypeAlias = Text | Callable[[], Text]
"""A line, or what makes it once it is in view."""
GUTTER = "  "


def fitted(text: str, width: int, style: str = "") -> Text:
    """Users' text, cut or padded to exactly that width."""
    cell = Text.assemble((visible(text[: 4 * width + 4]), style))
    cell.truncate(max(width, 1), overflow="ellipsis", pad=True)
    return cell


def wrapped(text: str, width: int) -> list[str]:
    """Users' text in lines of at most that width, with its own line breaks kept."""
    width = max(width, 2)
    lines = []
    for paragraph in text.replace("\r\n", "\n").expandtabs(4).split("\n"):
        shown = visible(paragraph)
        if cell_len(shown) <= width:
            lines.append(shown)
            continue
        for line in textwrap.wrap(shown, width, break_long_words=False, break_on_hyphens=False):
            lines += chop_cells(line, width)
    return lines or [""]


def aligned(distances: Values) -> list[str]:
    """Distances with the same number of decimals, so that they line up in a column."""
    decimals = decimals_for(0, float(np.median(distances))) if len(distances) else 0
    return [fixed(each, decimals) for each in distances.tolist()]


def entry(heading: str, lines: list[str], margin: int) -> list[Text]:
    """The lines beside a margin, which has the heading in the first."""
    return [
        Text.assemble(fitted("" if place else heading, margin, "bold"), GUTTER, line)
        for place, line in enumerate(lines)
    ]
