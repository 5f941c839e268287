"""The summary, and the sentences and numbers in it."""

import numpy as np
import polars as pl
import pytest

from tests.helpers import clustered, csv_of, groups
from wine_tui.choosing.verdict import Verdict
from wine_tui.report import sentences
from wine_tui.report.summary import summary
from wine_tui.wording import listing, percent, separated


def wide(k):
    values = np.random.default_rng(0).normal(size=(20 * k, 30))
    values[:, 22] += 30 * (np.arange(20 * k) % k)
    return csv_of(**{f"column_{at}": column for at, column in enumerate(values.T)})


@pytest.mark.parametrize("k", [3, 14])
def test_a_wide_table_is_compared_in_one_table_from_the_column_that_differs_most(k):
    text = summary(clustered(wide(k), k=k, scale="none"))
    (table,) = (part for part in text.split("\n\n") if "All rows" in part)
    assert table[table.index("column_") :].startswith("column_22")
    assert len(table.splitlines()) <= 20 and max(map(len, text.splitlines())) <= 80
    assert "▲" in table and "--centroids FILE writes 30 columns" in table


def test_long_names_give_way_to_the_columns():
    names = [f"Segment number {each}" for each in range(5)]
    assert summary(clustered(wide(5), k=5, scale="none", names=names)).count("\ncolumn_") == 16


def test_the_verdict_is_given_with_a_given_k():
    points, _ = groups([(0, 0), (20, 0), (0, 20)])
    text = summary(clustered(csv_of(x=points[:, 0], y=points[:, 1]), k=3))
    assert text.splitlines()[1] == "K=3: separate groups, with clear gaps between them."


def test_each_verdict_has_its_own_line_that_fits_a_terminal():
    lines = {sentences.verdict_line(verdict, 200) for verdict in Verdict}
    assert len(lines) == len(Verdict) and max(map(len, lines)) <= 78
    assert not sentences.is_warning(Verdict.WEAK, 1)


def test_typical_texts_show_at_any_k():
    topics = np.arange(140) % 35
    texts = [f"topic{topic} with detail{row} more{row}" for row, topic in enumerate(topics)]
    vectors = np.eye(35)[topics] + np.random.default_rng(0).normal(0, 0.01, (140, 35))
    pl.DataFrame({"text": texts, "v": vectors}).write_parquet("d.parquet")
    assert summary(clustered("d.parquet", k=35)).count("typical: topic") == 70


def test_a_label_called_rule_does_not_hide_the_rules():
    points, truth = groups([(0,), (20,)])
    path = csv_of(size=points[:, 0], rule=np.array(["strict", "loose"])[truth])
    text = summary(clustered(path, k=2, label="rule"))
    assert "  rule: size <= 10" in text and "  label rule: strict 100%" in text


def test_each_cluster_says_its_share_of_the_money():
    revenue = np.tile([1000, 1010, 9000, 9090], 20)
    text = summary(clustered(csv_of(revenue=revenue), k=2))
    assert "holds: 90% of revenue" in text and "9,045▲" in text


@pytest.mark.parametrize(("values", "could"), [(2, False), (3, True), (4, True), (5, False)])
def test_an_index_of_agreement_needs_about_as_many_values_as_clusters(values, could):
    path = csv_of(x=np.arange(60) ** 1.1, kind=[f"k{row % values}" for row in range(60)])
    assert sentences.label_could_match(clustered(path, k=3, label="kind").clusters) == could


def test_numbers_read_alike_everywhere():
    shares = 0, 0.001, 0.284, 0.999, 1
    assert [*map(percent, shares)] == ["0%", "<1%", "28%", ">99%", "100%"]
    assert [percent(0.0001, 1), percent(0.001, 1), percent(0.9999, 1)] == [
        "<0.1%",
        "0.1%",
        ">99.9%",
    ]
    numbers = "-$12500.5001", "999", "00123", "0.12345"
    assert [*map(separated, numbers)] == ["-$12,500.5001", "999", "00123", "0.12345"]
    assert [listing([*"abc"[:count]]) for count in range(4)] == ["", "a", "a and b", "a, b and c"]


def test_years_have_no_separator():
    text = summary(clustered(csv_of(year=np.tile([1990, 1992, 2020, 2022], 10)), k=2))
    assert "2021" in text and "2,021" not in text


def test_numbered_classes_are_no_measurement(command, write):
    rows = [f"{n % 3 * 10 + n / 99},{n % 3 + 1}" for n in range(30)]
    text = command(write("\n".join(["x,class", *rows])), "-k", 3)[1]
    assert "Guessing class from the cluster is right for 100%" in text
