"""What a cluster is said to be, and that the heat map says the same."""

import re

import numpy as np
import polars as pl
import pytest

from tests.helpers import clustered, csv_of
from wine_tui.describing import portrait
from wine_tui.describing.amounts import find_amounts
from wine_tui.describing.description import Description
from wine_tui.describing.heat_map import most_telling
from wine_tui.describing.naming import short_names
from wine_tui.describing.rules import Rule
from wine_tui.describing.words import varied

HALVES = np.arange(400) % 2


def noise(seed, width=1.0):
    return np.random.default_rng(seed).normal(0, width, len(HALVES))


def described(k=2, options=None, **columns):
    return clustered(csv_of(**columns), k=k, **{"scale": "standard", **(options or {})}).clusters


def test_columns_that_repeat_each_other_give_way_to_one_that_says_something_else():
    size = 4 * HALVES + noise(0)
    clusters = described(
        **{name: size + noise(seed, 0.1) for seed, name in enumerate(["apps", "offers", "new"], 1)},
        fees=2 * HALVES + noise(4),
        staff=2 * HALVES + noise(5),
    )
    for description in clusters.descriptions:
        named = [trait.split()[1] for trait in description.traits]
        assert named[0] in ("apps", "offers", "new") and set(named[1:]) == {"fees", "staff"}


@pytest.mark.parametrize("seed", range(5))
def test_a_description_never_contradicts_the_heat_map(seed):
    rng = np.random.default_rng(seed)
    columns = {
        f"c{at}": rng.lognormal(0, at / 2 + 0.1, 200) * rng.choice([-1, 1]) for at in range(6)
    }
    clusters = clustered(csv_of(**columns), k=3 + seed).clusters
    lines = {line.name: line for line in clusters.heat_map}
    claims = [
        (cluster, word, lines[name])
        for cluster, text in enumerate(clusters.phrases)
        for word, name in re.findall(r"(low|mid|high) (c\d)", text)
    ]
    assert len(claims) >= clusters.k
    for cluster, word, line in claims:
        assert line.side(cluster) == {"low": -1, "mid": 0, "high": 1}[word]
        own, overall = (
            float(each.replace(",", "")) for each in (line.cells[cluster], line.overall)
        )
        assert word == "mid" or (own > overall) == (word == "high")


def test_a_skewed_column_shows_medians_and_the_others_means():
    skewed, even = np.exp(7 + 2 * HALVES + noise(0)).round(), 50 + 9 * HALVES + noise(1)
    mostly_zero = np.where(noise(2) > 0.8, np.exp(noise(3)), 0)
    clusters = described(skewed=skewed, even=even, mostly_zero=mostly_zero)
    lines = {line.name: line for line in clusters.heat_map}
    assert [lines[name].statistic for name in ("skewed", "even", "mostly_zero")] == [
        "median",
        "mean",
        "mean",
    ]
    for cluster in range(2):
        rows = clusters.fit.labels == cluster
        assert lines["skewed"].cells[cluster] == f"{np.median(skewed[rows]):,.0f}"
        assert lines["even"].cells[cluster] == f"{even[rows].mean():.1f}"
    assert clusters.heat_map[0].name == "even"


def test_ratings_are_low_or_high_and_flags_are_shares():
    rating = (2 + 2 * HALVES + noise(0, 0.7)).round().clip(1, 5)
    left = (np.arange(400) % 8 < 4) & (HALVES == 1)
    clusters = described(
        x=20 * HALVES + noise(1), y=20 * HALVES + noise(2), rating=rating, left=left.astype(int),
        options={"columns": ["x", "rating", "left"], "weight": {"x": 20}},
    )  # fmt: skip
    leavers = clusters.fit.labels[1]
    assert {"high rating", "50% left"} < set(clusters.descriptions[leavers].traits)
    assert {"low rating", "0% left"} < set(clusters.descriptions[1 - leavers].traits)


def test_a_value_that_few_of_a_cluster_have_does_not_describe_it():
    x = 20 * (np.arange(400) < 40) + noise(0)
    city = np.where(np.arange(400) < 4, "Oslo", np.where(HALVES, "Rome", "Bern"))
    clusters = described(x=x, city=city, options={"weight": {"x": 50}})
    assert clusters.phrases[1] == "high x"


def test_a_cluster_that_is_most_of_the_rows_is_told_from_the_rest():
    clusters = described(
        x=30 * (np.arange(400) < 60) + noise(0), y=noise(1), options={"scale": "none"}
    )
    assert clusters.phrases == ["low x", "high x"]
    assert [[line.side(0), line.side(1)] for line in clusters.heat_map] == [[-1, 1], [0, 0]]


def test_of_two_clusters_on_one_side_the_farther_is_very_so():
    x = np.array([0, 0, 0, 0, 0, 0, 20, 40])[np.arange(400) % 8] + noise(0)
    assert sorted(described(k=3, x=x).phrases) == ["high x", "low x", "very high x"]


def test_a_short_heat_map_keeps_what_descriptions_name_and_then_one_line_a_column():
    plan = np.array(["a", "b", "c", "d"])[np.arange(400) % 4]
    lines = described(
        k=4, plan=plan, x=noise(0), y=noise(1), options={"weight": {"plan": 9}}
    ).heat_map
    assert [line.column for line in lines][:4] == ["plan"] * 4
    assert [line.name for line in most_telling(lines, ["plan = c (9%)"], 1)] == ["plan = c"]
    assert {line.name for line in most_telling(lines, ["low y"], 3)} == {"plan = a", "x", "y"}


def test_there_are_no_shares_of_a_profit_that_some_cluster_eats_into():
    assert not find_amounts(described(profit=np.where(HALVES, 90, -30) + noise(0)).portrait)


def test_a_cluster_between_two_others_is_mid():
    x = 9 * (np.arange(400) % 3) + noise(0)
    assert sorted(described(k=3, x=x).phrases) == ["high x", "low x", "mid x"]


def test_of_a_wide_table_only_the_columns_that_differ_are_described(monkeypatch):
    monkeypatch.setattr(portrait, "MOST_NUMBERS", 5)
    values = np.random.default_rng(0).normal(size=(90, 60))
    values[:30, 17] += 9
    values[30:60, 42] += 9
    values[:, 3] *= 4  # wide, but alike in all clusters
    values[5, 42] = np.nan
    path = csv_of(**{f"g{at}": column for at, column in enumerate(values.T)})
    clusters = clustered(path, k=3, init="rows:1,31,61", scale="none").clusters
    assert len(clusters.heat_map) == 5
    assert {line.name for line in clusters.heat_map[:2]} == {"g17", "g42"}
    for at in (0, 42, 59):
        means = [np.nanmean(values[clusters.fit.labels == each, at]) for each in range(3)]
        assert clusters.centres[f"g{at}"] == pytest.approx(means)


@pytest.mark.parametrize(
    ("precision", "recall", "share", "shows"),
    [(0.6, 0.6, 0.5, True), (0.4, 1, 0.5, False), (1, 0.4, 0.5, False), (1, 1, 1, False)],
)
def test_a_rule_shows_unless_it_would_mislead(precision, recall, share, shows):
    rule = Rule("x > 1", precision, recall)
    found = Description(size=9, share=share, traits=[], words=[], rule=rule, typical=np.arange(1))
    assert found.shown_rule is (rule if shows else None)


def test_typical_texts_differ_from_each_other():
    texts = ["reset password", "Reset password!", "", "reset my password now", "account locked"]
    assert varied([*texts, "cannot log in", "lost code"], 3) == [0, 4, 5]
    texts = np.where(np.arange(40) < 30, "reset my password", "account is locked")
    vectors = np.column_stack([np.ones(40), np.arange(40) // 30 / 10]).astype(np.float32)
    pl.DataFrame({"text": texts, "v": vectors}).write_parquet("d.parquet")
    assert clustered("d.parquet", k=1).clusters.descriptions[0].typical.tolist() == [0, 30]


def test_a_question_that_columns_repeat_is_left_out_of_descriptions():
    grid = ["How far do you agree? [Price]", "How far do you agree? [Staff]"]
    others = ["How old are you, about? [years]", "size [cm]", "size [kg]"]
    assert short_names(grid + others) == {grid[0]: "Price", grid[1]: "Staff"}
    assert short_names([*grid, "Price"]) == {grid[1]: "Staff"}
    clusters = described(**{grid[0]: 9 * HALVES + noise(0), grid[1]: noise(1)})
    assert sorted(clusters.phrases) == ["high Price", "low Price"]


@pytest.mark.parametrize(
    ("name", "cell", "adds_up"),
    [
        ("TotalRevenue", "{}.5", True),
        ("basket", "${}", True),
        ("orders", "{}", True),
        ("orders", "{}.5", False),
        ("age", "{}", False),
        ("revenue_per_visit", "{}.5", False),
        ("price", "${}", False),
        ("cost", "0.{}", False),
        ("profit", "-{}", False),
    ],
)
def test_money_and_counts_add_up_but_not_ages_or_rates(name, cell, adds_up):
    cells = [cell.format(30 * (1 + 2 * half) + at % 4 // 2) for at, half in enumerate(HALVES)]
    found = find_amounts(described(**{name: cells, "x": 20 * HALVES + noise(0)}).portrait)
    assert [each.name for each in found] == [name] * adds_up
    assert all(sorted(each.shares) == pytest.approx([0.25, 0.75], abs=0.01) for each in found)


def test_a_cluster_between_others_is_called_so_rather_than_by_a_slight_lean():
    thirds = np.arange(400) % 3
    clusters = described(
        x=20 * thirds + noise(0), y=noise(1) - 20 * thirds, z=noise(2) + 0.6 * (thirds == 1),
        k=3, options={"weight": {"x": 9}},
    )  # fmt: skip
    assert set(clusters.descriptions[clusters.fit.labels[1]].traits[:2]) == {"mid x", "mid y"}
