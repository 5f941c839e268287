"""The page that --report writes."""

import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

from wine_tui.choosing.verdict import Verdict
from wine_tui.model.result import Result
from wine_tui.report import sentences


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.source = Path(path).read_text(encoding="utf-8")
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(re.sub(r"(?s)<style>.*?</style>", "", self.source))
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def report(command):
    def run(*words, status=0):
        found, _, errors = command(*words, "--report", "page.html", "--force")
        assert found == status, errors
        return Page("page.html")

    return run


def customers(groups=(0, 1, 2), seed=0):
    rng = np.random.default_rng(seed)
    lines = ["name,plan,churn,spend,visits"]
    for n in range(150):
        group = groups[n % len(groups)]
        spend, visits = rng.normal([100 + 200 * group, 20 + 30 * (group == 1)], [8, 2])
        plan, churn = ["basic", "plus", "pro"][group], "no" if group else "yes"
        lines.append(f"person {seed}-{n},{plan},{churn},{spend:.2f},{visits:.1f}")
    return "\n".join(lines)


def test_the_page_says_what_the_summary_and_the_result_say(report, result, write):
    options = write(customers() + "\nWhale,pro,no,90000,20"), "--label", "churn"
    page, stored = report(*options, "--names", "Light,Keen"), result(*options)
    assert page.tags.count("article") == 3
    for words in ("separate groups", "0% to 100% churn", "Keen", "Typical rows"):
        assert words in page.text
    assert all(text in page.text for text in stored["descriptions"])
    assert all(rule["where"] in page.text for rule in stored["rules"])
    unusual = page.text.partition("Unusual rows")[2]
    assert "1 row is unlike" in unusual and "Whale (row 151)" in unusual
    assert "Tried K from 2" in page.text and "-k 3 --seed 0" in page.text


def order_lines():
    """Twenty of sixty customers order ten times, for 100 each; the others twice, for 25."""
    rng = np.random.default_rng(0)
    lines = [
        f"C{customer:03},{price + rng.integers(-1, 2) * (customer > 0)},{20 + customer % 7}"
        for customer in range(60)
        for price in ([100] * 10 if customer < 20 else [25] * 2)
    ]
    return "\n".join(["CustomerID,price,age", *lines])


def test_the_page_opens_with_each_segments_share_of_the_totals(report, write):
    options = "--by", "CustomerID", "--add", "revenue=sum(price)", "--columns", "revenue,rows"
    page = report(write(order_lines()), *options, "-k", 2, "--names", "Small,Big")
    top, _, rest = page.text.partition("How the segments differ")
    assert "60 customers in 2 segments" in top
    assert "Big: 33% of the customers, and 91% of the revenue." in top
    assert "9% of revenue" in top and "of age" not in top and "of price" not in top
    assert re.search(r"revenue 2[12],\d{3}", top) and "k-means" not in top
    assert "Each segment" in rest


def test_the_title_is_the_heading(report, write):
    page = report(write(customers()), "-k", 3, "--title", "Spring <review>")
    assert "<h1>Spring &lt;review&gt;</h1>" in page.source and "150 rows from" in page.text


@pytest.mark.parametrize(("rows", "listed"), [(500, True), (501, False)])
def test_every_member_of_a_small_table_is_named(report, write, rows, listed):
    names = [f"Land {number}." for number in range(rows)]
    lines = (f"{name},{n % 2 * 9 + n % 11 / 10}" for n, name in enumerate(names))
    page = report(write("\n".join(["country,x", *lines])), "-k", 2)
    assert all(name in page.text for name in names) == listed
    assert f"{rows} countries in 2 segments" in page.text


def test_rows_that_share_a_customer_are_not_called_customers(report, write):
    assert "280 rows in 2 segments" in report(write(order_lines()), "-k", 2).text


@pytest.mark.parametrize("verdict", Verdict)
def test_only_a_weak_split_is_a_warning(report, write, monkeypatch, verdict):
    monkeypatch.setattr(Result, "verdict", verdict)
    page = report(write(customers()), "-k", 3)
    assert (("class", "warning") in page.attributes) == (verdict is Verdict.WEAK)
    assert sentences.verdict_in_plain_words(verdict, 3) in page.text


def test_the_label_leads_as_a_range_and_its_index_is_left_to_the_method(report, write):
    page = report(write(customers()), "-k", 3, "--label", "churn")
    body, _, method = page.text.partition("Method")
    assert "0% to 100% churn across the segments (33% overall)" in body
    assert "Rand" in method and "Rand" not in body


def test_the_tree_shows_other_k_also_when_k_was_given(report, write):
    page = report(write(customers()), "-k", 3, "--names", "A,B,C")
    tree = page.text.partition("With fewer or more segments")[2]
    assert re.search("2 segments ?3 segments, as above ?4 segments", tree)
    assert "67%" in tree and "B · 33%" in tree and ("rowspan", "2") in page.attributes


def test_no_folder_is_named(report, command, write):
    folder = Path("secret-client").resolve()
    folder.mkdir()
    data = write(customers(), str(folder / "data.csv"))
    stored = write(command(data, "-k", 3, "--json")[1], str(folder / "result.json"))
    for words in ([data], [data, "--apply", stored], [data, "--init", stored]):
        page = report(*words)
        assert "wine-tui data.csv" in page.text and "secret-client" not in page.source
    other = write(customers(groups=(0, 1), seed=1), str(folder / "other.csv"))
    page = report(data, other)
    assert "other.csv" in page.text and "secret-client" not in page.source
    write(customers(groups=(0,)), other)
    page = report(other, "--init", stored, status=3)
    assert "result.json cannot be trusted" in page.text and "secret-client" not in page.source


@pytest.mark.parametrize(("scale", "is_linear"), [("standard", True), ("log", False)])
def test_an_axis_that_is_not_linear_says_so(report, write, scale, is_linear):
    spend = np.random.default_rng(0).lognormal(9, 1.8, (101, 2)).round()
    page = report(
        write("a,b\n" + "\n".join(f"{a},{b}" for a, b in spend)), "-k", 2, "--scale", scale
    )
    assert ("not a linear scale" not in page.text) == is_linear
    assert "log scale" in page.text.partition("Each segment")[2]
    assert f"{np.median(spend[:, 0]):,.0f}" in page.text


def test_users_text_stays_text_and_nothing_is_fetched(report, write):
    tag = "<script src=x>&amp;</script>"
    text = customers().replace("spend", tag).replace("basic", "<b>\u202e").replace("person", tag)
    page = report(write(text, "<i>.csv"), "-k", 3, "--names", "<img src=x>")
    assert tag in page.text and "<img src=x>" in page.text and "<b>\\u202e" in page.text
    assert not {"script", "img", "b", "link"} & set(page.tags)
    assert all(value.startswith("#") for name, value in page.attributes if name in ("href", "src"))
    assert "url(" not in page.source and "@import" not in page.source


def test_applying_reports_drift_and_describes_no_empty_cluster(report, command, write):
    write(command(write(customers()), "-k", 3, "--json")[1], "result.json")
    page = report(write(customers((0, 1), seed=1), "new.csv"), "--apply", "result.json", status=3)
    assert "has drifted" in page.text and "before" in page.text and "(no rows)" in page.text
    assert page.tags.count("article") == 2 and "new.csv --apply" in page.text


def test_a_refit_says_how_far_each_cluster_moved(report, command, write):
    write(command(write(customers()), "-k", 3, "--json")[1], "result.json")
    page = report(write(customers(seed=1), "new.csv"), "--init", "result.json")
    assert page.text.count("of its spread") == 3


def test_embedded_texts_are_told_by_their_words(report, write):
    topics = ["the parcel came late again", "my invoice shows a wrong charge"]
    rows = (f'{topics[n % 2]} {n},"[{n % 2}, {1 - n % 2}, 0.0{n}]"' for n in range(40))
    page = report(write("\n".join(["text,vector", *rows])), "-k", 2)
    assert "40 texts in 2 topics" in page.text and topics[1] in page.text
    assert "charge, invoice, shows, wrong" in page.text and "a direction in" not in page.text


@pytest.mark.parametrize(
    ("text", "k"),
    [("x\n1\n2\n9\n", 2), ("x,y\n1,5\n2,7\n", 1), ("x,y,z\n1,5,0\n2,7,3\n4,4,9\n", 3)],
)
def test_the_smallest_tables_get_a_plot(report, write, text, k):
    page = report(write(text), "-k", k)
    assert page.tags.count("circle") == k and "nan" not in page.source


def test_many_columns_and_clusters_keep_the_page_small(report):
    np.save("wide.npy", np.random.default_rng(0).normal(size=(400, 200)))
    page = report("wide.npy", "-k", 120, "--init", "random")
    assert "The 50 largest segments" in page.text and "50 more columns" in page.text
    assert len(page.source) < 1_000_000
