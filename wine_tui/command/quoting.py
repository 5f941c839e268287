"""Words as a shell needs them, for commands that are shown to people to copy.

`shlex.quote` alone would print control characters raw, and makes SQL's single quotes hard to read.
"""

import shlex

from wine_tui.wording import visible


def quoted(word: str) -> str:
    """The word, quoted if it has to be. Control characters are spelled out for bash and zsh."""
    if visible(word) != word:
        characters = map(chr, word.encode(errors="surrogateescape"))
        spelled = (c if c.isascii() and c.isalnum() else f"\\x{ord(c):02x}" for c in characters)
        return f"$'{''.join(spelled)}'"
    if "'" in word and not set(word) & set('"$`\\!'):
        return f'"{word}"'  # easier to read than the escapes that shlex would write
    return shlex.quote(word)
