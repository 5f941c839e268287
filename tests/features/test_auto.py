"""What `--scale auto` does with each kind of column."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest

from tests.helpers import clustered, csv_of, features, groups, same_grouping
from wine_tui.errors import DataError

SHOPS = Path(__file__).parents[2] / "docs/shops.csv"
POINTS, TRUTH = groups([(20, 20), (30, 22), (24, 31)], 80)
X, Y = POINTS.T
RNG = np.random.default_rng


@pytest.mark.parametrize("options", [{}, {"label": "format"}])
def test_the_shops_give_their_four_formats(options):
    result = clustered(SHOPS, **options)
    assert result.choice.clear and same_grouping(result.fit.labels, pl.read_csv(SHOPS)["format"])


def test_a_table_of_nothing_but_categories():
    rng = RNG(0)
    answers = {
        f"q{at}": np.array(list("abc"))[np.where(rng.random(240) < 0.95, (TRUTH + at) % 3, 0)]
        for at in range(8)
    }
    result = clustered(csv_of(**answers))
    assert result.choice.clear and same_grouping(result.fit.labels, TRUTH)


def test_a_category_counts_the_same_however_many_values_it_has_and_rare_ones_are_pooled():
    many = np.array([f"{group}-{row % 6}" for row, group in enumerate(TRUTH)])
    many[:2] = "odd", "odder"
    found = features(csv_of(x=X, two=np.where(TRUTH, "p", "q"), many=many))
    variances = [found.points[:, span].var(axis=0).sum() for _, span in found.space.spans()]
    assert variances[0] == pytest.approx(variances[1], rel=1e-4)
    assert (
        "many = other" in found.space.coordinate_names
        and "many = odd" not in found.space.coordinate_names
    )


def test_names_unrelated_categories_and_labels_stay_out():
    path = csv_of(
        x=X,
        y=Y,
        name=[f"n{row}" for row in range(240)],
        coin=RNG(1).choice(["h", "t"], 240),
        Class=TRUTH,
    )
    assert features(path).left_out == {
        "name": "text",
        "coin": "unrelated to the other columns",
        "Class": "label",
    }
    assert features(path, where="coin = 'h'").left_out["coin"] == "constant"
    assert "coin" in features(path, weight={"coin": 1}).space.names
    assert features(path, scale="standard").space.names == ["x", "y", "Class"]


def test_a_saved_file_is_not_clustered_on_what_saving_added(command):
    command(csv_of(x=X, y=Y), "-k", 3, "--names", "a,b,c", "--distances", "-o", "saved.csv")
    found = features("saved.csv")
    assert (found.space.names, found.label.name) == (["x", "y"], "cluster")


def test_a_missing_value_pulls_a_row_nowhere_and_only_an_empty_row_is_left_out():
    points, truth = groups([(0, 0, 0), (10, 10, 10), (20, 20, 20)], 80)
    points[::8, 0] = points[::16, 1] = points[5] = np.nan
    result = clustered(
        csv_of(name=[f"n{row}" for row in range(240)], **dict(zip("abc", points.T, strict=True))),
        k=3,
    )
    assert result.features.rows_skipped == 1 and same_grouping(
        result.fit.labels, np.delete(truth, 5)
    )


def test_a_typo_takes_no_cluster_and_is_the_most_unusual_row():
    result = clustered(csv_of(x=np.where(np.arange(240) == 7, X * 1000, X), y=Y))
    assert same_grouping(np.delete(result.fit.labels, 7), np.delete(TRUTH, 7))
    assert result.clusters.most_unusual(1).tolist() == [7] and result.k == 3


@pytest.mark.parametrize("signs", [1, -1, np.resize([1, -1], 500)])
def test_giants_decide_nothing_whatever_their_sign(signs):
    rng = RNG(0)
    result = clustered(
        csv_of(sales=rng.lognormal(0, 2, 500), profit=signs * rng.lognormal(0, 2, 500)), k=3
    )
    assert result.fit.sizes.min() > 50


def test_groups_that_are_plain_in_the_raw_numbers_stay_plain():
    truth = np.repeat(range(4), [600, 120, 60, 30])
    result = clustered(csv_of(x=RNG(0).normal(truth * 10.0)))
    assert same_grouping(result.fit.labels, truth)


def test_long_thin_groups_are_not_cut_across():
    rng = RNG(0)
    size, kind = rng.normal(size=300), np.arange(300) % 2
    columns = {
        name: size * 4 + kind * shift + rng.normal(0, 0.3, 300)
        for name, shift in zip("abc", (2.5, -2.5, 0), strict=True)
    }
    assert same_grouping(clustered(csv_of(**columns), k=2).fit.labels, kind)


def test_a_column_that_repeats_another_counts_once():
    once = clustered(csv_of(celsius=X, y=Y), k=5)
    twice = clustered(csv_of(celsius=X, fahrenheit=X * 1.8 + 32, y=Y), k=5)
    assert twice.fit.inertia == pytest.approx(once.fit.inertia, rel=1e-3)
    assert twice.features.space.inputs[1].reason == "repeats celsius"


def test_a_place_is_on_the_globe():
    points, truth = groups([(-17, 180), (-10, 20)], 30)
    result = clustered(csv_of(lon=(points[:, 1] + 180) % 360 - 180, lat=points[:, 0]))
    assert same_grouping(result.fit.labels, truth)
    assert sorted(np.abs(result.clusters.centres["lon"])) == pytest.approx([20, 180], abs=0.5)


def test_a_date_is_used_when_asked_for(result):
    days = np.datetime64("2024-01-01") + TRUTH * 100 + np.arange(240) % 5
    path = csv_of(on=days.astype(str), noise=RNG(0).normal(size=240))
    assert features(path).left_out == {"on": "date"}
    found = result(path, "-k", 3, "--treat", "on=date", "--weight", "on=50")
    assert [centre[0] for centre in found["centroids"]] == [
        "2024-01-03",
        "2024-04-12",
        "2024-07-21",
    ]


def test_a_weight_counts_as_that_many_columns():
    found = features(csv_of(x=X, y=Y), scale="standard", weight={"x": 4})
    assert found.points.var(axis=0) == pytest.approx([4, 1])


def test_textbook_scalings_take_a_category_that_is_named():
    path = csv_of(x=X, kind=np.where(TRUTH, "p", "q"))
    assert features(path, scale="standard").left_out == {"kind": "text"}
    assert features(path, scale="standard", columns="x,kind").points.var(axis=0) == pytest.approx(
        [1, 1]
    )
    with pytest.raises(DataError, match="kind holds no numbers"):
        features(path, treat={"kind": "log"})


def test_debits_and_credits_take_turns_so_a_blank_is_0():
    amounts = RNG(0).normal(np.array([15, 700, 2400])[TRUTH], np.array([2, 60, 200])[TRUTH])
    path = csv_of(
        out=np.where(TRUTH < 2, amounts, np.nan), paid_in=np.where(TRUTH < 2, np.nan, amounts)
    )
    result = clustered(path)
    assert same_grouping(result.fit.labels, TRUTH)
    assert "Took a blank as 0 in out, paid_in" in result.features.notes
    assert features(path, missing="drop").left_out == {"paid_in": "more than half empty"}


def test_other_columns_that_take_turns_are_kept_but_a_blank_is_no_0():
    early = np.arange(240) % 4 == 0
    found = features(csv_of(old=np.where(early, X, np.nan), new=np.where(early, np.nan, X), y=Y))
    assert [column.missing for column in found.columns.values()] == [180, 60, 0]


@pytest.mark.parametrize(("blanks", "kept"), [(115, True), (125, False)])
def test_a_column_that_is_more_than_half_empty_stays_out(blanks, kept):
    found = features(csv_of(x=X, y=Y, z=np.where(np.arange(240) < blanks, np.nan, X + Y)))
    assert ("z" in found.space.names) is kept


def test_a_category_of_mostly_rare_values_stays_out():
    shops = [f"shop {row // 2}" if row > 90 else "online" for row in range(240)]
    assert features(csv_of(x=X, y=Y, shop=shops)).left_out == {"shop": "too many different values"}


def test_two_values_beside_noise_are_said_to_be_left_aside():
    found = features(csv_of(pack=np.resize([6, 240], 240), weight=RNG(0).normal(size=240)))
    assert found.notes[0] == "Left out pack (unrelated to the other columns)"


def test_texts_alone_get_advice_on_embedding_them():
    with pytest.raises(DataError, match="embed the texts first"):
        features(pl.DataFrame({"text": [f"my card number {row} is lost" for row in range(30)]}))
