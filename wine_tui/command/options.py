"""The one table of options.

Parsing, `--help`, the repeat command and Python's keywords all read it, so they cannot disagree.
What values an option may have is said by `Settings`, not here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from wine_tui.command import values
from wine_tui.demos import DATA_SETS, Demo
from wine_tui.features.selection import Missing, Scale, Selection
from wine_tui.files.source import Source
from wine_tui.model.settings import Settings
from wine_tui.wording import comma_separated


@dataclass(frozen=True, kw_only=True)
class Outputs:
    """What a command does with its result."""

    no_ui: bool = False
    json: bool = False
    output: str | None = None
    distances: bool = False
    centroids: str | None = None
    report: str | None = None
    apply: str | None = None
    force: bool = False
    ascii: bool = False

    @property
    def skip_the_app(self) -> bool:
        """Whether anything is asked for that is printed or written, so that no app is opened."""
        paths = (self.output, self.centroids, self.report, self.apply)
        return self.no_ui or self.json or any(path is not None for path in paths)


class Form(Enum):
    """How an option takes its value."""

    VALUE = auto()
    LIST = auto()
    """Its value is a list, and each use adds to it."""
    REPEATED = auto()
    """Each use adds one item to a list."""
    FLAG = auto()
    SWITCH = auto()
    """--name or --no-name."""


@dataclass(frozen=True)
class Option:
    """One option: its names, its help, the field that it sets, and how its text is read."""

    flags: str
    """Parted by spaces. The last gives its name."""
    holder: type
    """The dataclass that has its field."""
    metavar: str
    help: str
    parse: Callable[[str], Any] = str
    show: Callable[[Any], str] = str
    form: Form = Form.VALUE
    field_name: str = ""
    """If it differs from the option's name."""
    fits: bool = False
    """Whether it shapes the fit, so that it makes no sense with `--apply`."""

    @property
    def flag(self) -> str:
        """Its long name, such as `--max-iter`."""
        return self.flags.split()[-1]

    @property
    def keyword(self) -> str:
        """Its name in Python, such as `max_iter`."""
        return self.flag.lstrip("-").replace("-", "_")

    @property
    def field(self) -> str:
        """The name of its field in `holder`."""
        return self.field_name or self.keyword


def _flag(flags: str, help: str) -> Option:
    return Option(flags, Outputs, "", help, form=Form.FLAG)


_WHOLE = values.parse_whole
_COLUMN_LIST: dict[str, Any] = {
    "parse": values.parse_columns,
    "show": comma_separated,
    "form": Form.LIST,
    "fits": True,
}
_PAIRS: dict[str, Any] = {"show": values.show_pair, "form": Form.REPEATED, "fits": True}

# fmt: off
OPTION_GROUPS = {
    "clustering": (
        Option("-k", Settings, "N", "clusters: N, auto or LOW..HIGH (auto for a file)",
               parse=values.parse_any_k, show=values.show_k, fits=True),
        Option("--seed", Settings, "N", "seed of the start (0)", parse=_WHOLE, fits=True),
        Option("--init", Settings, "START",
               "auto (search for the best), k-means++, random, rows:1,4,7 or RESULT.json",
               parse=values.parse_init, fits=True),
        Option("--max-iter", Settings, "N", "most iterations over all rows (100)",
               parse=_WHOLE, fits=True),
        Option("--names", Settings, "A,B", "names for clusters 1, 2, ...",
               parse=values.parse_names, show=comma_separated, form=Form.LIST),
        Option("--threads", Settings, "N", "threads (the cores that this process may use)",
               parse=_WHOLE),
    ),
    "demos (without FILE)": (
        Option("--demo", Demo, "NAME", f"{', '.join(DATA_SETS)} (balls)", field_name="name"),
        Option("--points", Demo, "N", "points in each group (1000 in a ball)", parse=_WHOLE),
        Option("--data-seed", Demo, "N", "seed of the points (0)", parse=_WHOLE),
    ),
    "columns and rows (without a header, columns are c1, c2, ...)": (
        Option("--columns", Selection, "A,B", "cluster only these; patterns such as 'e*' work",
               **_COLUMN_LIST),
        Option("--exclude", Selection, "A,B", "leave these out", **_COLUMN_LIST),
        Option("--label", Selection, "A", "compare the clusters with this column"),
        Option("--scale", Selection, "HOW",
               "auto (what suits each column), standard, none, log or unit",
               parse=values.member_of(Scale), fits=True),
        Option("--missing", Selection, "HOW", "mean (fill missing values) or drop (their rows)",
               parse=values.member_of(Missing), fits=True),
        Option("--treat", Selection, "A=HOW", "treat a column as number, log, category or date",
               parse=values.parse_treatment, **_PAIRS),
        Option("--weight", Selection, "A=2", "count a column more or less",
               parse=values.parse_weight, **_PAIRS),
        Option("--where", Selection, "SQL",
               "only these rows, as in \"spend > 0 and city <> 'Rome'\""),
        Option("--by", Selection, "A,B", "cluster one row for each value, such as each customer",
               **_COLUMN_LIST),
        Option("--add", Selection, "NAME=SQL",
               "add a column, as in \"margin=price - cost\"; with --by, \"spent=sum(price)\"",
               parse=values.parse_addition, show="=".join, form=Form.REPEATED, fits=True),
        Option("--sample", Source, "N", "fit on N rows from all over the table, and label them all",
               parse=_WHOLE, fits=True),
    ),
    "reading (worked out from the file)": (
        Option("--na", Source, "TEXT", "one more spelling of a missing value", form=Form.REPEATED),
        Option("--separator", Source, "CHAR", "one character, tab or space",
               parse=values.parse_separator, show=values.show_separator),
        Option("--decimal", Source, "MARK", "the decimal mark: . or ,"),
        Option("--header", Source, "", "whether the first row is names", form=Form.SWITCH),
        Option("--skip", Source, "N", "lines above the table", parse=_WHOLE),
        Option("--sheet", Source, "NAME", "a workbook's sheet, by name or number"),
        Option("--encoding", Source, "NAME", "such as cp1252 or utf-16 (UTF-8)"),
    ),
    "output (any of the first six skips the app)": (
        _flag("--no-ui", "print a summary"),
        _flag("--json", "print the result as JSON"),
        Option("-o --output", Outputs, "FILE",
               "write every row with its cluster: .csv .tsv .xlsx .parquet .jsonl .npy, or -"),
        Option("--centroids", Outputs, "FILE", "write the centroids, in the same formats"),
        Option("--report", Outputs, "FILE.html", "write one page to hand on"),
        Option("--apply", Outputs, "RESULT.json",
               "give the rows the clusters of an earlier --json"),
        Option("--title", Settings, "TEXT", "the report's heading"),
        _flag("--distances", "with -o: add each row's distance, and whether it is unusual"),
        _flag("--force", "replace files that exist"),
        _flag("--ascii", "draw with ASCII only"),
    ),
}
# fmt: on
OPTIONS = tuple(option for group in OPTION_GROUPS.values() for option in group)
