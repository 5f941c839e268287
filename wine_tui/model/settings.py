"""Everything that decides a result, and the command line that repeats it."""

import csv
import io
import shlex
from dataclasses import dataclass, field, replace

from wine_tui.analysis.sweep import KRange
from wine_tui.files.source import Selection, Source
from wine_tui.wording import visible

DEMO_K = 8


@dataclass(frozen=True)
class Settings:
    source: Source = field(default_factory=Source)
    selection: Selection = field(default_factory=Selection)
    k: int | KRange = DEMO_K
    init: str = "auto"
    seed: int = 0
    max_iter: int = 100
    threads: int | None = None
    chosen_from: KRange | None = field(default=None, compare=False)
    """The range that a sweep took `k` from, if one did."""

    @property
    def k_range(self) -> KRange:
        return self.k if isinstance(self.k, KRange) else self.chosen_from or KRange()

    def having_chosen(self, k: int) -> "Settings":
        return replace(self, k=k, chosen_from=self.k) if isinstance(self.k, KRange) else self

    def command(self) -> str:
        """Always with K and the seed; the rest only where it is not the default."""
        source, selection = self.source, self.selection
        words = ["wine-tui"]
        if source.path is not None:
            dashed = source.path.startswith("-") and source.path != "-"
            words.append("./" * dashed + source.path)
        words += ["-k", k_text(self.k), "--seed", str(self.seed)]
        if source.header is not None:
            words.append("--header" if source.header else "--no-header")
        options = [
            ("--init", self.init, Settings.init),
            ("--max-iter", self.max_iter, Settings.max_iter),
            ("--points", source.points, Source.points),
            ("--data-seed", source.data_seed, Source.data_seed),
            ("--columns", _listed(selection.columns), ""),
            ("--exclude", _listed(selection.exclude), ""),
            ("--label", selection.label, None),
            ("--scale", selection.scale, None),
            ("--missing", selection.missing, Selection.missing),
            ("--separator", "tab" if source.separator == "\t" else source.separator, None),
            ("--decimal", source.decimal, None),
            ("--skip", source.skip, None),
            ("--sheet", source.sheet, None),
            ("--encoding", source.encoding, None),
            *(("--na", spelling, None) for spelling in source.na),
        ]
        for option, value, default in options:
            if value != default:
                words += (
                    [f"{option}={value}"] if str(value).startswith("-") else [option, str(value)]
                )
        return " ".join(map(_quoted, words))


def default_k(source: Source) -> int | KRange:
    return DEMO_K if source.path is None else KRange()


def k_text(k: int | KRange) -> str:
    if isinstance(k, int):
        return str(k)
    return "auto" if k.high is None else f"{k.low}..{k.high}"


def _listed(names: tuple[str, ...]) -> str:
    csv.writer(line := io.StringIO(), lineterminator="").writerow(names)
    return line.getvalue()


def _quoted(word: str) -> str:
    """A word with control characters is spelled out, in the form that bash and zsh read."""
    if visible(word) == word:
        return shlex.quote(word)
    plain = (chr(byte) for byte in word.encode(errors="surrogateescape"))
    return (
        "$'"
        + "".join(c if c.isascii() and c.isalnum() else f"\\x{ord(c):02x}" for c in plain)
        + "'"
    )
