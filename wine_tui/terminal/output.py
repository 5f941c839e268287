"""What the terminal can do, and writing to it."""

import os
import sys
from contextlib import suppress
from typing import TextIO

from wine_tui.terminal import unix

# One character for one, so that a screen keeps its shape.
_STAND_INS = {
    "-": "·─━═–—−╌╍▔",
    "|": "│┃║▏▕▎▊▌▐╎╏▋▍▉",
    "+": "╭╮╰╯┌┐└┘├┤┬┴┼┏┓┗┛╔╗╚╝✚",
    "x": "×✕⭘",
    "_": "▁▂",
    ".": "…▃░",
    ":": "▄▒",
    "=": "▅▆▓",
    "#": "▇█■",
    "*": "●◆★•◉",
    "^": "↑▲▀",
    "v": "↓▼",
    ">": "→▶❯⏎",
    "<": "←◀",
    "o": "°○",
    "~": "≈±",
    "!": "≠",
    "/": "╱↗↙",
    "\\": "╲↖↘",
    '"': "“”",
    " ": "\xa0",
}
_TO_ASCII = {ord(sign): plain for plain, signs in _STAND_INS.items() for sign in signs}


def to_ascii(text: str) -> str:
    """The text with a plain stand-in for each sign, and `?` for any other character."""
    return text if text.isascii() else text.translate(_TO_ASCII).encode("ascii", "replace").decode()


def takes_utf8(stream: TextIO) -> bool:
    """Whether the locale says that the stream can show UTF-8.

    Python writes UTF-8 in the C locale too, where the terminal may well not take it.
    """
    locale = os.environ.get("LC_ALL") or os.environ.get("LANG")
    asks_for_ascii = locale in ("C", "POSIX") and sys.flags.utf8_mode
    return (stream.encoding or "").lower().replace("-", "") == "utf8" and not asks_for_ascii


def say(text: str, stream: TextIO) -> None:
    """Writes at once, in ASCII if the stream cannot take more."""
    stream.write(text if takes_utf8(stream) else to_ascii(text))
    stream.flush()


def drop_misleading_variables() -> None:
    """Removes the environment variables that would spoil the screen.

    Libraries take an empty NO_COLOR for a set one, and an old COLUMNS over the real width.
    """
    if os.environ.get("NO_COLOR") == "":
        del os.environ["NO_COLOR"]
    with suppress(OSError):
        if all(os.get_terminal_size(1)):
            os.environ.pop("COLUMNS", None)
            os.environ.pop("LINES", None)


def claim_for_app() -> bool:
    """Whether there is a terminal to draw on and take keys from.

    Piped data stays in `sys.stdin`, and descriptor 0, which Textual reads, becomes the terminal.
    """
    if os.environ.get("TERM") == "dumb" or not (sys.stdout.isatty() and sys.stderr.isatty()):
        return False
    if os.isatty(0):
        return True
    keyboard = unix.open_keyboard()
    if keyboard is None:
        return False
    sys.stdin = os.fdopen(os.dup(0))
    os.dup2(keyboard, 0)
    os.close(keyboard)
    return True
