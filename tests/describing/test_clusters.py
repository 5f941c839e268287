"""The facts about clusters: centres, profiles, phrases, rules, words and unusual rows."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import silhouette_samples

from tests.helpers import clustered, csv_of, groups
from wine_tui.features.selection import Scale
from wine_tui.report import sentences
from wine_tui.table.conditions import rows_where


def customers(seed=0, rows=300):
    rng = np.random.default_rng(seed)
    loyal = np.arange(rows) % 3 == 0
    spend = rng.lognormal(np.where(loyal, 6, 3), 0.5).round(2)
    spend[rng.integers(rows, size=5)] = np.nan
    return csv_of(
        **{"name": [f"customer {row}" for row in range(rows)], "spend €": spend},
        months=np.where(loyal, rng.integers(30, 70, rows), rng.integers(1, 20, rows)),
        contract=np.where(
            loyal ^ (rng.random(rows) < 0.1), "two-year", rng.choice(["monthly", "it's free"], rows)
        ),
        app=(loyal ^ (rng.random(rows) < 0.1)).astype(int),
        churn=np.where(rng.random(rows) < np.where(loyal, 0.1, 0.4), "Yes", "No"),
    )


@pytest.mark.parametrize("scale", Scale)
def test_centres_are_plain_means_under_every_scaling(scale):
    result = clustered(customers(), k=3, scale=scale)
    frame = pl.read_csv("data.csv").with_columns(cluster=result.fit.labels)
    means = frame.group_by("cluster").agg(pl.col("spend €", "months", "app").mean()).sort("cluster")
    for name in ("spend €", "months", "app"):
        assert result.clusters.centres[name] == pytest.approx(means[name].to_list())
    spend = next(
        each for each in result.clusters.portrait.clustered if each.column.name == "spend €"
    )
    assert spend.means == pytest.approx(means["spend €"].to_list())
    assert spend.histograms.sum() == frame["spend €"].count()


def test_a_category_and_a_0_1_column_read_as_shares_and_the_label_as_a_range():
    clusters = clustered(
        customers(), k=2, label="churn", columns=["contract", "app", "months"]
    ).clusters
    frame = pl.read_csv("data.csv").filter(clusters.fit.labels == 1)
    for trait in (
        f"contract = two-year ({(frame['contract'] == 'two-year').mean():.0%})",
        f"{frame['app'].mean():.0%} app",
        "high months",
    ):
        assert trait in clusters.phrases[1]
    assert clusters.centres["contract"][1] == "two-year"
    assert sentences.label_range(clusters).startswith(f"{(frame['churn'] == 'Yes').mean():.0%} to ")
    assert {each.column.name for each in clusters.profiles(1)} == {
        "spend €",
        "months",
        "contract",
        "app",
        "churn",
    }


@pytest.mark.parametrize("k", [5, 30])
def test_no_two_clusters_get_the_same_description(k):
    clusters = clustered(csv_of(x=np.random.default_rng(0).random(400)), k=k).clusters
    assert len(set(clusters.phrases)) == k


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.integers(2, 7))
def test_a_rule_selects_exactly_the_rows_that_its_figures_claim(seed, k):
    result = clustered(customers(seed), k=k)
    for cluster, rule in enumerate(result.clusters.rules):
        selected, inside = (
            rows_where(result.features.table, rule.where),
            result.fit.labels == cluster,
        )
        caught = np.count_nonzero(selected & inside)
        assert (rule.precision, rule.recall) == (caught / selected.sum(), caught / inside.sum())
        assert rule.where.count(" and ") < 3 and rule.precision * rule.recall > 0.3


def test_a_rule_on_ordered_answers_lists_the_words_on_one_side():
    scale = np.array(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"])
    rng = np.random.default_rng(0)
    answers = {name: scale[np.arange(200) % 2 * 3 + rng.integers(2, size=200)] for name in "abc"}
    result = clustered(csv_of(**answers), k=2)
    assert {rule.where[1:] for rule in result.clusters.rules} == {
        " in ('Strongly disagree', 'Disagree')",
        " in ('Agree', 'Strongly agree')",
    }
    for cluster, rule in enumerate(result.clusters.rules):
        assert (
            rows_where(result.features.table, rule.where) == (result.fit.labels == cluster)
        ).all()


def test_a_rule_has_round_thresholds_and_no_needless_condition():
    points, _ = groups([(300, 0), (900, 0)])
    rules = clustered(
        csv_of(area=points[:, 0] * [1], noise=points[:, 1]), k=2, scale="none"
    ).clusters.rules
    assert sorted(rule.where for rule in rules) == ["area <= 600", "area > 600"]


def test_spread_silhouette_and_typical_rows():
    points, _ = groups([(0, 0), (9, 0), (0, 9)])
    clusters = clustered(csv_of(x=points[:, 0], y=points[:, 1]), k=3, scale="none").clusters
    silhouettes = silhouette_samples(points, clusters.fit.labels)
    for cluster, centroid in enumerate(clusters.fit.centroids):
        rows = np.flatnonzero(clusters.fit.labels == cluster)
        distances = np.linalg.norm(points[rows] - centroid, axis=1)
        assert clusters.spreads[cluster] == pytest.approx(np.sqrt(np.mean(distances**2)))
        assert clusters.silhouettes[cluster] == pytest.approx(silhouettes[rows].mean(), abs=1e-6)
        assert clusters.typical[cluster].tolist() == rows[distances.argsort()[:3]].tolist()


def test_a_real_group_comes_back_and_a_cut_does_not():
    points, _ = groups([(0, 0, 0, 0)] * 3 + [(30, 0, 0, 0)])
    clusters = clustered(
        csv_of(**dict(zip("abcd", points.T, strict=True))), k=4, scale="none"
    ).clusters
    real = clusters.fit.labels[-1]
    assert clusters.stabilities[real] > 0.85 > np.delete(clusters.stabilities, real).max()


def test_a_far_row_is_unusual_even_in_a_cluster_of_its_own():
    points = np.vstack([groups([(0, 0), (9, 0)], 20)[0], [[500, 500]]])
    path = csv_of(host=[f"web-{row}" for row in range(41)], x=points[:, 0], y=points[:, 1])
    clusters = clustered(path, k=3, scale="none").clusters
    assert (clusters.fit.sizes[2], clusters.most_unusual(5).tolist()) == (1, [40])
    assert sentences.member_names(clusters, 2) == ["web-40 (row 41)"]


def test_a_rare_yes_is_not_enough_to_be_unusual():
    points, _ = groups([(0, 0), (9, 9)], 300)
    points[7] = 60, -60
    promoted = (np.arange(600) % 50 == 7).astype(int)
    path = csv_of(x=points[:, 0], y=points[:, 1], promoted=promoted)
    clusters = clustered(path, k=2, init="rows:1,600", weight={"promoted": 4}).clusters
    assert (clusters.distances.remoteness > clusters.fences.max())[promoted == 1].all()
    assert np.flatnonzero(clusters.unusual & (promoted == 1)).tolist() == [7]


def test_vectors_are_described_by_their_words():
    rng = np.random.default_rng(0)
    topics = [["refund", "invoice", "charge"], ["login", "password", "locked"]]
    texts = [
        f"please help the {' '.join(rng.choice(topics[row % 2], 2))} {row}" for row in range(80)
    ]
    vectors = np.eye(8)[np.arange(80) % 2] + rng.normal(0, 0.1, (80, 8))
    pl.DataFrame({"text": texts, "v": vectors}).write_parquet("d.parquet")
    assert [set(each.split(", ")) for each in clustered("d.parquet").clusters.phrases] == list(
        map(set, topics)
    )


@pytest.mark.parametrize(("column", "has_words"), [("Name", False), ("comment", True)])
def test_long_names_are_not_mined_for_words(column, has_words):
    points, truth = groups([(0, 0), (9, 9)])
    texts = [f"{('Smith', 'Jones')[group]}, Mr. Alfred {row}" for row, group in enumerate(truth)]
    found = clustered(csv_of(x=points[:, 0], y=points[:, 1], **{column: texts}), k=2)
    assert any(found.clusters.words) == has_words
