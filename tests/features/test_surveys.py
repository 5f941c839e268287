"""Survey exports as they are, and numbers that stand for a missing value."""

import numpy as np
import polars as pl
import pytest

from tests.helpers import csv_of, features, groups, same_grouping
from wine_tui import cluster, load

RNG = np.random.default_rng
TRUTH = np.arange(210) % 3
FRUITS = np.array("apple pear plum fig lime kiwi date melon mango".split())
TICKED = (np.arange(9) // 3 == TRUTH[:, None]) ^ (
    np.arange(9) == RNG(0).integers(18, size=(210, 1))
)
RATINGS = np.where(np.arange(6) // 2 == TRUTH[:, None], 4, 1) + RNG(0).integers(2, size=(210, 6))
RATINGS[:12] = np.where(np.eye(12, 6), 3, RATINGS[:12])


def applies_alike(found, path):
    found.save("result.json")
    few = pl.read_csv(path, infer_schema=False).head(2)
    few.write_csv("few.csv")
    return load("result.json").predict("few.csv").tolist() == found.labels[:2].tolist()


@pytest.mark.parametrize("tick", [None, "1", "x"])
def test_a_tick_or_a_blank_is_yes_or_no(tick):
    columns = {
        f"likes {fruit}": [(tick or fruit) if each else None for each in ticked]
        for fruit, ticked in zip(FRUITS.tolist(), TICKED.T, strict=True)
    }
    found = cluster(path := csv_of(person=[f"p{row}" for row in range(210)], **columns))
    assert found.k == 3 and same_grouping(found.labels, TRUTH) and applies_alike(found, path)


@pytest.mark.parametrize("between", [";", ", ", "|"])
def test_several_answers_in_a_cell_are_a_yes_or_no_each(between):
    cells = [between.join(FRUITS[ticked]) for ticked in TICKED]
    found = cluster(path := csv_of(age=RNG(1).integers(20, 70, 210), likes=cells))
    assert found.k == 3 and same_grouping(found.labels, TRUTH) and applies_alike(found, path)
    spread = features(path).described["likes: fig"]
    assert (spread.codes == 1).tolist() == TICKED[:, 3].tolist()


def test_a_town_and_its_country_are_not_several_answers():
    places = ["Paris, France", "Lyon, France", "Rome, Italy", "Luxembourg, Luxembourg"]
    found = features(csv_of(x=np.arange(200) % 4 * 1.5, place=np.resize(places, 200)))
    assert found.space.inputs[1].treatment == "category"


@pytest.mark.parametrize(
    "scale",
    [
        "Strongly disagree/Disagree/Neither agree nor disagree/Agree/Strongly agree",
        "Disagree strongly/Somewhat disagree/Neutral/Somewhat agree/Agree strongly",
        "Very dissatisfied/Dissatisfied/Neutral/Satisfied/Very satisfied",
        "Not at all important/Slightly important/Moderately important/Very important/"
        "Extremely important",
        "Never/Rarely/Sometimes/Often/Always",
        "Never/Monthly/Weekly/Several times a week/Daily",
        "Not at all (1)/Hardly (2)/So-so (3)/Quite (4)/Very much so (5)",
        "1 - Strongly against/2 - Against/3 - Open/4 - For/5 - Strongly for",
        "Poor/Fair/Good/Very good/Excellent",
    ],
)
def test_the_usual_ordered_words_have_their_order(scale):
    cells = np.array(scale.split("/"), object)[RATINGS - 1]
    cells[20, 0] = "Don't know"
    found = features(csv_of(**{f"q{at}": column.tolist() for at, column in enumerate(cells.T)}))
    numbers = np.column_stack([column.values for column in found.columns.values()])
    assert np.argwhere(numbers != RATINGS).tolist() == [[20, 0]] and np.isnan(numbers[20, 0])


def test_an_ordered_word_that_was_not_fitted_lies_between_its_neighbours():
    words = np.array(["Never", "Rarely", "Rarely", "Often", "Always"])
    found = cluster(pl.DataFrame(words[RATINGS - 1]))
    rows = pl.DataFrame(np.repeat([["Rarely"], ["Sometimes"], ["Often"]], 6, axis=1))
    low, middle, high = found.points(rows).sum(axis=1)
    assert low < middle < high


@pytest.mark.parametrize(
    "words",
    [["Good", "Evil", "Neutral"], ["Agree", "Disagree"], ["1 - North", "2 - South", "3 - West"]],
)
def test_other_words_stay_categories(words):
    found = features(csv_of(x=TRUTH * 1.5, word=np.array(words)[TRUTH % len(words)]), columns="*")
    assert found.space.inputs[1].treatment == "category"


@pytest.mark.parametrize("names", [["zone_a", "zone_b", "zone_c"], ["north", "south", "east"]])
def test_dummies_count_as_their_category_does(names):
    points, truth = groups([(0, 0), (9, 0), (9, 9)], 70)
    zones = np.where(RNG(0).random(210) < 0.5, truth, 0)
    numbers = {"x": points[:, 0], "y": points[:, 1]}
    dummies = {name: (zones == at).astype(int) for at, name in enumerate(names)}
    spread = features(csv_of(**numbers, **dummies)).points[:, 2:]
    whole = features(csv_of(**numbers, zone=np.array(names)[zones])).points[:, :3]
    assert spread.var(axis=0) == pytest.approx(
        whole.var(axis=0)[np.argsort(np.argsort(names))], rel=0.01
    )
    noise = {name: (np.arange(210) % 3 == at).astype(int) for at, name in enumerate(names)}
    assert list(features(csv_of(**numbers, **noise)).left_out) == names


def with_codes(values, codes, *, same_rows=False):
    values, rng = np.array(values, float), RNG(0)
    hit = rng.random((len(values), 1) if same_rows else values.shape) < 0.1
    return np.where(hit, rng.choice(codes, hit.shape), values)


AMOUNTS = RNG(0).uniform(10, 60, (210, 3)).round(1)


@pytest.mark.parametrize(
    ("table", "codes"),
    [
        (with_codes(RATINGS, [8, 9]), [8, 9]),
        (with_codes(RATINGS + 2, [9]), [9]),
        (with_codes(RATINGS, [-1, -2]), [-2, -1]),
        (with_codes(RATINGS, [98, 99]), [98, 99]),
        (with_codes(AMOUNTS, [-200], same_rows=True), [-200]),
        (with_codes(AMOUNTS[:, :1], [-9999]), [-9999]),
        (with_codes(AMOUNTS[:, :1] - 30, [-999]), [-999]),
        (with_codes(AMOUNTS[:, :1], [99999]), [99999]),
        (with_codes(AMOUNTS[:, :2], [999]), []),
        (with_codes(AMOUNTS[:, :1] * 100, [9999]), []),
        (with_codes(AMOUNTS, [999], same_rows=True), []),
        (with_codes(AMOUNTS, [-18]), []),
        (with_codes(RATINGS + 2, [8]), []),
        (with_codes(RATINGS - 1, [-1]), [-1]),
        (with_codes(RATINGS, [9], same_rows=True), [9]),
        (with_codes(AMOUNTS, [999]), [999]),
        (RATINGS - 3, []),
        (RNG(0).choice([-9, -1, 0, 1, 9], (210, 6)), []),
        (with_codes(AMOUNTS / 20, [9]), []),
        (RNG(0).choice([9, 19, 29, 99], (210, 4)), []),
        (RNG(0).choice([0, 2, 4, 8], (210, 5)), []),
        (np.minimum(RATINGS - 2, 2), []),
        (with_codes(RATINGS[:, :3] - [0, 1, 1], [8]), []),
        (RNG(0).choice([-3, -2, -1, 1, 2, 3], (210, 6)), []),
        (np.hstack([with_codes(RATINGS[:, :3], [9]), RNG(0).integers(10, size=(210, 9))]), []),
    ],
)
def test_only_an_unmistakable_or_shared_code_is_missing(table, codes):
    found = features(pl.DataFrame(table), columns="*", k=2)
    assert sorted(found.space.inputs[0].missing_codes) == codes
    assert found.columns["column_0"].missing == np.isin(table[:, 0], codes).sum()


@pytest.mark.parametrize("typical", [0.3, 8])
def test_the_largest_of_many_skewed_counts_are_no_codes(typical):
    rng = RNG(0)
    counts = rng.poisson(typical * rng.lognormal(size=1500) * rng.lognormal(size=(60, 1500)))
    found = features(pl.DataFrame(counts))
    assert not found.advice and not any(each.missing_codes for each in found.space.inputs)


def test_a_value_that_may_be_a_code_is_kept_and_pointed_out():
    rng = RNG(0)
    frozen = np.arange(240) % 3 == 0
    path = csv_of(degrees=np.where(frozen, -20, rng.integers(2, 8, 240)), uses=rng.normal(size=240))
    assert same_grouping(cluster(path).labels, frozen)
    assert features(path).advice == (
        "Kept -20 in degrees, far from the other values; "
        "if it means missing in every column, add --na=-20",
    )


def test_a_column_that_is_mostly_a_code_stays_out_and_treat_keeps_its_values():
    path = csv_of(x=AMOUNTS[:, 0], y=np.where(TRUTH, -9999, AMOUNTS[:, 1]))
    assert features(path).left_out == {"y": "more than half is -9999"}
    assert features(path, treat={"y": "number"}).columns["y"].missing == 0


def test_a_high_value_that_may_be_a_code_is_pointed_out():
    (advice,) = features(
        csv_of(rating=[1, 2, 3, 4, 5] * 20 + [99] * 3, x=np.arange(103) / 7)
    ).advice
    assert advice.startswith("Kept 99 in rating")
