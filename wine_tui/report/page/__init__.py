"""A result as one page to hand on. It has no script, and fetches nothing.

Its reader has never heard of k-means. So the page opens with the overview, speaks of segments and
customers rather than clusters and rows, and keeps the method for the end. Each module here works
out one part, and the templates only lay the parts out.
"""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from wine_tui import __version__
from wine_tui.model.result import Result
from wine_tui.report import sentences
from wine_tui.report.comparisons import Histogram
from wine_tui.report.page import charts, details, heat, method, other_k
from wine_tui.report.page.nouns import nouns_of
from wine_tui.report.page.overview import overview_of
from wine_tui.wording import amount, counted, percent, shortened, visible


def page(result: Result) -> str:
    """The whole page, as HTML."""
    nouns = nouns_of(result)
    overview = overview_of(result, nouns)
    return _template().render(
        result=result,
        nouns=nouns,
        overview=overview,
        heat=heat.heat_table(result),
        cards=details.cards(result, overview.segments),
        plot=charts.scatter(result.clusters),
        unusual=details.unusual_rows(result),
        tree=other_k.tree_table(result, nouns),
        method=method.method_of(result),
    )


def _shown(value: object) -> object:
    """Jinja escapes the markup in users' text; this spells out what would hide or reorder it."""
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _breakable(text: str) -> Markup:
    """The text for a narrow cell: a column's name may break after an underscore."""
    return Markup("_<wbr>").join(visible(text).split("_"))


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("wine_tui.report"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(sentences=sentences, bars=charts.bars, version=__version__)
    environment.filters.update(amount=amount, counted=counted, shortened=shortened, percent=percent)
    environment.filters["breakable"] = _breakable
    environment.tests["histogram"] = lambda each: isinstance(each, Histogram)
    return environment.get_template("page.html")
