"""The tutorials work as written, and the manual matches the product."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture(autouse=True)
def docs_beside(plain_surroundings):
    shutil.copytree(ROOT / "docs", "docs")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def follow(page):
    """Runs a page's commands in a shell, and checks that they print every line that it shows."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = "set -e\n" + "".join(blocks(page, "sh"))
    done = subprocess.run(
        ["bash", "-c", script], env={**os.environ, "PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    shown = {line for block in blocks(page, "text") for line in block.splitlines()}
    assert shown and shown <= {*done.stdout.splitlines(), *done.stderr.splitlines()}


def test_segmenting_customers():
    follow("docs/customers.md")
    lines = pl.read_csv("orders.csv")
    revenue = lines.group_by("customer_id").agg(own=(pl.col("quantity") * pl.col("price")).sum())
    segments = pl.read_excel("segments.xlsx", engine="openpyxl").cast({"customer_id": pl.Int64})
    segments = segments.join(revenue, on="customer_id")
    assert len(segments) == 900
    assert segments.filter(cluster_name="Lapsed")["days_since_date"].quantile(0.05) > 100
    trade = segments.filter(cluster_name="Trade")["own"]
    shares = len(trade) / 900, trade.sum() / segments["own"].sum()
    page = Path("segments.html").read_text("utf-8")
    assert "Trade: {:.0%} of the customers, and {:.0%} of the revenue.".format(*shares) in page
    rows = pl.read_csv("churn.csv")
    assert rows.filter(account="staff")["cluster"].is_null().all() and rows["unusual"][17]


def test_the_readmes_job_is_the_tutorials():
    examples, job = blocks("README.md", "sh")[2].split("\n", 1)
    assert {f"{examples}\n", job} <= set(blocks("docs/customers.md", "sh"))


def test_finding_topics():
    follow("docs/embeddings.md")
    topics = pl.read_parquet("topics.parquet")
    for word, name in (
        ("refund", "Billing"),
        ("locked", "Login"),
        ("crash", "Crashes"),
        ("parcel", "Delivery"),
    ):
        assert set(topics.filter(pl.col("text").str.contains(word))["cluster_name"]) == {name}


def test_the_weekly_job():
    follow("docs/weekly.md")
    assert pl.read_csv("week-2-labelled.csv")["cluster_name"].unique(
        maintain_order=True
    ).to_list() == ["Web", "Database", "Batch"]
    assert json.loads(Path("servers.json").read_text())["init"] == "servers.json"


def test_every_option_is_in_the_manual(command):
    manual = (ROOT / "docs/command-line.md").read_text("utf-8")
    assert set(re.findall(r"--[a-z-]+", command("--help")[1])) == set(
        re.findall(r"--[a-z][a-z-]+", manual)
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]


def test_the_readme_lists_every_page():
    assert set(re.findall(r"docs/([\w-]+\.md)", PAGES[0].read_text("utf-8"))) == {
        page.name for page in PAGES[1:]
    }
