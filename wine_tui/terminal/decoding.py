"""From the bytes that a terminal sends to the text that keys are parsed from."""

import codecs
import re

_ESCAPE_BEFORE_A_KEY = re.compile(r"\x1b(?=[^\[O])")
_ESCAPE_KEY = "\x1b[27u"
"""As the kitty keyboard protocol spells it, which cannot be the start of anything else."""
_NO_KEY = "\x1b[I"
"""Says that the terminal has the focus. It ends the parser's wait for what follows an Esc."""
_WORD_KEYS = ("\x1bb", "\x1bf", "\x1b\x7f")
"""Alt with left, right and backspace. The app has no other use for Alt."""


class KeyDecoder:
    """Drops bytes that are no UTF-8, and keeps Esc apart from a key that arrives with it."""

    def __init__(self) -> None:
        self._utf8 = codecs.getincrementaldecoder("utf-8")(errors="ignore")
        self._after_escape = False

    def decode(self, packet: bytes, *, final: bool = False) -> str:
        """The text of one read from the terminal, which may end within a character."""
        text = self._utf8.decode(packet, final)
        if not text:
            return text
        apart = _NO_KEY if self._after_escape and text[0] not in "[O" else ""
        self._after_escape = text.endswith("\x1b")
        return apart + (text if text in _WORD_KEYS else _ESCAPE_BEFORE_A_KEY.sub(_ESCAPE_KEY, text))
