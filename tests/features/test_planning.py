"""Which columns are clustered, how, and what is said of the others."""

import numpy as np
import polars as pl
import pytest

from tests.helpers import csv_of, features, table
from wine_tui.engine import Workers
from wine_tui.errors import DataError
from wine_tui.features.content_sample import sample_by_content
from wine_tui.features.relations import relate, taking_turns

RNG = np.random.default_rng
ROWS = 60


@pytest.fixture
def two():
    return dict(zip("ab", RNG(0).normal(size=(2, ROWS)), strict=True))


def treatments(path, **options):
    return {each.name: each.treatment.value for each in features(path, **options).space.inputs}


@pytest.mark.parametrize(
    ("name", "values", "auto", "textbook"),
    [
        ("order_date", 20240101 + np.arange(ROWS) % 28, "date", "number"),
        ("day", [f"2024-01-{day % 28 + 1:02}" for day in range(ROWS)], "date", "date"),
        ("zip", np.array([10115, 80331, 50667] * 20), "category", "number"),
    ],
)
def test_a_date_or_code_that_is_named_is_treated_as_one(two, name, values, auto, textbook):
    path = csv_of(**two, **{name: values})
    assert name not in treatments(path)
    assert treatments(path, columns=["a", name])[name] == auto
    assert treatments(path, columns=["a", name], scale="standard")[name] == textbook


@pytest.mark.parametrize(
    ("name", "width", "numbers", "is_clustered"),
    [
        ("size", 2, "ab", False),
        ("size", 4, "ab", False),
        ("size", 5, "ab", True),
        ("vec", 2, "ab", True),
        ("size", 2, "a", True),
    ],
)
def test_a_short_list_does_not_outrank_a_table_of_numbers(two, name, width, numbers, is_clustered):
    lists = RNG(1).normal(size=(ROWS, width)).tolist()
    pl.DataFrame({**{each: two[each] for each in numbers}, name: lists}).write_parquet("t.parquet")
    found = features("t.parquet")
    reasons = {"a short list"} if not is_clustered else {"describes the clusters"}
    assert (name in found.space.names, set(found.left_out.values())) == (is_clustered, reasons)
    assert features("t.parquet", exclude=[name]).space.names == list(numbers)


@pytest.mark.parametrize(("blanks", "kept"), [(20, True), (21, False)])
def test_a_textbook_scaling_leaves_out_words_and_a_column_a_third_empty(two, blanks, kept):
    sparse = np.where(np.arange(ROWS) < blanks, np.nan, two["a"] + 1)
    path = csv_of(**two, sparse=sparse, member=["yes", "no"] * 30, plan=list("xyz" * 20))
    reasons = features(path, scale="standard").left_out
    assert (reasons["member"], reasons["plan"]) == ("yes/no", "text")
    assert ("sparse" not in reasons) == kept


@pytest.mark.parametrize(
    ("options", "label"),
    [
        ({}, "Class"),
        ({"label": "a"}, "a"),
        ({"exclude": ["Class"]}, None),
        ({"columns": ["a", "Class"]}, None),
        ({"scale": "standard"}, None),
    ],
)
def test_the_label(two, options, label):
    found = features(csv_of(**two, Class=list("xyz" * 20)), **options)
    assert (found.label and found.label.name) == label


@pytest.mark.parametrize(
    ("added", "left_out"),
    [
        (["distance"], []),
        (["cluster", "distance"], ["cluster"]),
        (["distance", "cluster", "unusual"], ["cluster", "unusual"]),
        (["cluster", "distance", "unusual"], ["cluster", "distance", "unusual"]),
        (["cluster_2"], []),
        (["cluster", "cluster_2"], ["cluster", "cluster_2"]),
    ],
)
def test_only_what_saving_added_is_taken_for_an_earlier_grouping(two, added, left_out):
    more = dict(zip(added, RNG(1).normal(size=(len(added), ROWS)), strict=True))
    assert list(features(csv_of(**two, **more)).left_out) == left_out


@pytest.mark.parametrize(
    ("text", "options", "problem"),
    [
        ("a,b\n1.5,2\n2.5,4\n", {"exclude": ["*"]}, "no column is left"),
        ("a,b\n1.5,2\n", {}, "only one row"),
        ("a,b\n1,2\n1,2\n", {}, r"only a \(constant\)"),
        ("a,b\n1.5,\n2.5,\n", {"columns": ["b"]}, "column b is empty"),
        ("a,b\n1.5,2\n2.5,4\n", {"where": "a > 9"}, "no row meets"),
        ("a,b\n1.5,\n,4\n2.5,\n,7\n", {"missing": "drop"}, "use fewer columns"),
        ("a,b\n1.5,2\n2.5,-1e200\n3.5,1\n", {}, "column b has values beyond"),
    ],
)
def test_what_cannot_be_clustered_says_why(write, text, options, problem):
    with pytest.raises(DataError, match=problem):
        features(write(text), **options)


def test_rows_are_counted_by_why_they_are_skipped(write):
    path = write("a,b\n1.5,2\n,4\n9.5,7\n2.5,1\n3.5,\n4.5,8\n")
    found = features(path, where="b is null or b <> 7", missing="drop")
    assert found.notes[0] == "Left out 1 row by --where; 2 rows with missing values"
    assert [found.point_numbered(number) for number in (1, 4, 6)] == [0, 1, 2]
    assert found.of_rows(np.array([5, 6, 7]), -1).tolist() == [5, -1, -1, 6, -1, 7]
    with pytest.raises(DataError, match="row 3 is not among"):
        found.point_numbered(3)
    assert "Filled 2 missing values" in features(path).notes
    assert "Filled 2 missing values with the mean" in features(path, scale="standard").notes


@pytest.mark.parametrize(
    ("names", "north", "east", "is_place"),
    [
        (("home_lat", "home_lng"), 50, 10, True),
        (("home_lat", "work_lng"), 50, 10, False),
        (("lat", "lon"), 150, 10, False),
        (("lat", "lon"), 50, -300, False),
    ],
)
def test_a_place_needs_matching_names_and_degrees(two, names, north, east, is_place):
    path = csv_of(**{names[0]: two["a"] + north, names[1]: two["b"] + east})
    assert set(treatments(path).values()) == {"place" if is_place else "number"}
    assert "place" not in treatments(path, treat={names[0]: "number"}).values()


def test_a_category_that_a_condition_leaves_one_value_is_constant(two):
    found = features(csv_of(**two, plan=["x", "y"] * 30), where="plan = 'x'")
    assert found.left_out == {"plan": "constant"}


def relations(**columns):
    found = table(csv_of(**columns))
    return relate(found.columns, np.arange(found.rows))


def test_twins_agree_in_ranks_and_lie_on_a_line(two):
    a, b = two.values()
    found = relations(a=a, double=2 * a + 1, cube=a**3, noisy=a + b / 4, b=b)
    assert found.twins == {"a": ["double"], "double": ["a"]}
    assert relations(a=a[:19], double=2 * a[:19]).twins == {}
    assert relations(plan=list("xyz" * 20), name=list("pqr" * 20)).twins["plan"] == ["name"]


def test_only_an_unrelated_category_or_flag_is_unrelated(two):
    a, b = two.values()
    rng = RNG(2)
    found = relations(
        a=a,
        b=b,
        sign=np.where(a > 0, "up", "down"),
        coin=rng.choice(["head", "tail"], ROWS),
        flag=rng.choice([0, 100], ROWS),
    )
    assert found.unrelated == ["coin", "flag"]


@pytest.mark.parametrize(
    ("names", "each", "are_dummies"),
    [
        (("north", "south"), 25, True),
        (("north", "south"), 3, False),
        (("area_north", "area_south"), 3, True),
        (("area_north", "wind_south"), 3, False),
    ],
)
def test_flags_that_never_meet_are_dummies_if_chance_or_names_say_so(names, each, are_dummies):
    rows = np.arange(ROWS)
    flags = (rows < each) * 1, (rows >= ROWS - each) * 1
    found = relations(**dict(zip(names, flags, strict=True)))
    assert found.dummies == pytest.approx(dict.fromkeys(names, 0.5) if are_dummies else {})


@pytest.mark.parametrize(("rows", "overlap", "turns"), [(20, 0, 2), (19, 0, 0), (30, 1, 0)])
def test_columns_take_turns_if_each_of_enough_rows_fills_just_one(two, rows, overlap, turns):
    is_first = np.arange(rows) < 9
    is_second = np.arange(rows) >= 9 - overlap
    a, b = (np.where(own, two["a"][:rows], np.nan) for own in (is_first, is_second))
    assert len(taking_turns(table(csv_of(a=a, b=b)).columns, np.arange(rows))) == turns


def test_the_sample_holds_the_same_rows_in_any_order():
    rng = RNG(0)
    frame = pl.DataFrame(
        {"plan": rng.choice(list("xyz"), 50), "size": rng.integers(9, size=50) / 2}
    ).with_columns(vector=pl.Series(rng.integers(3, size=(50, 2)) / 2))

    def sampled(rows):
        rows.write_parquet("t.parquet")
        return rows[sample_by_content(table("t.parquet").columns, None, 50, Workers())].select(
            frame.columns
        )

    assert sampled(frame).equals(sampled(frame[::-1].select(frame.columns[::-1])))


def test_a_column_of_ticks_is_not_used_if_it_is_excluded_or_the_label(two):
    ticks = ["x", None] * (ROWS // 2)
    assert treatments(csv_of(**two, seen=ticks), weight={"seen": 1})["seen"] == "tick"
    assert features(csv_of(**two, seen=ticks), exclude=["seen"]).left_out["seen"] == "constant"
    assert "cluster" not in treatments(csv_of(**two, cluster=ticks, target=ticks), label="target")


def test_a_textbook_scaling_takes_the_columns_as_they_are(two):
    coded = np.where(np.arange(ROWS) % 9, two["a"], -9999)
    assert not features(csv_of(**two, c=coded), scale="standard").space.inputs[2].missing_codes


def test_an_ordered_answer_that_is_asked_for_as_a_category_stays_one(two):
    path = csv_of(**two, q=["Disagree", "Neutral", "Agree"] * (ROWS // 3))
    assert treatments(path, weight={"q": 1})["q"] == "ordered"
    assert treatments(path, treat={"q": "category"})["q"] == "category"


def test_a_column_with_a_few_codes_for_missing_is_kept(two):
    coded = np.where(np.arange(ROWS) % 9, two["a"] ** 2, -9999)
    assert "c" in treatments(csv_of(**two, c=coded))


def test_answers_in_very_many_combinations_are_still_answers():
    rng, ways = RNG(0), np.array("bus tram car bike foot boat train taxi".split())
    cells = [";".join(rng.permutation(ways)[:3]) for _ in range(ROWS)]
    assert treatments(csv_of(a=rng.normal(size=ROWS), travel=cells))["travel"] == "answers"


def test_yes_and_no_columns_of_which_no_row_has_two_are_one_fact(two):
    area = np.arange(ROWS) % 3
    as_words = {f"area_{n}": np.where(area == n, "yes", "no") for n in range(3)}
    as_digits = {f"area_{n}": (area == n) * 1 for n in range(3)}
    shares = [
        [each.share for each in features(csv_of(a=two["a"] + 9 * area, **flags)).space.inputs]
        for flags in (as_words, as_digits)
    ]
    assert shares[0] == shares[1] and min(shares[0]) < 1


def test_a_category_can_repeat_a_number():
    flag = np.arange(ROWS) % 2
    found = features(
        csv_of(a=RNG(0).normal(size=ROWS) + 9 * flag, n=flag * 5, c=np.array(["u", "v"])[flag])
    )
    assert [each.share for each in found.space.inputs] == [1, 0.5, 0.5]
