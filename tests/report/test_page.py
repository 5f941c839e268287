"""The page that --report writes."""

import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest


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
    assert all(rule["where"] in page.text for rule in stored["rules"])
    assert "Whale (row 151)" in page.text.partition("Unusual rows")[2]
    assert "Tried K from 2" in page.text and "-k 3 --seed 0" in page.text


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
    assert "has drifted" in page.text and "Before" in page.text and "(no rows)" in page.text
    assert page.tags.count("article") == 2 and "new.csv --apply" in page.text


def test_a_refit_says_how_far_each_cluster_moved(report, command, write):
    write(command(write(customers()), "-k", 3, "--json")[1], "result.json")
    page = report(write(customers(seed=1), "new.csv"), "--init", "result.json")
    assert page.text.count("of its spread") == 3


def test_embedded_texts_are_told_by_their_words(report, write):
    topics = ["the parcel came late again", "my invoice shows a wrong charge"]
    rows = (f'{topics[n % 2]} {n},"[{n % 2}, {1 - n % 2}, 0.0{n}]"' for n in range(40))
    page = report(write("\n".join(["text,vector", *rows])), "-k", 2)
    assert ("class", "word") in page.attributes and topics[1] in page.text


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
    assert "The 50 largest clusters" in page.text and "50 more columns" in page.text
    assert len(page.source) < 1_000_000
