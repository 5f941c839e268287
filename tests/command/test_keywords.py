"""Python's keywords give the command's settings, and each interface's errors use its own words."""

import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from wine_tui.command.keywords import in_keywords, settings_of
from wine_tui.command.parsing import parse
from wine_tui.errors import UsageError
from wine_tui.features.selection import Missing, Scale, Selection
from wine_tui.files.source import Source
from wine_tui.model.settings import Settings


def of_command(words):
    return parse(["d.csv", *shlex.split(words)])[0]


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"k": np.int64(3), "seed": 7, "max_iter": 1}, "-k 3 --seed 7 --max-iter 1"),
        ({"k": "2..9", "label": None}, "-k 2..9"),
        ({"k": range(2, 10)}, "-k 2..9"),
        ({"k": 1024}, "-k 1024"),
        ({"k": "auto", "init": "rows:1,4"}, "--init rows:1,4 -k 2"),
        ({"init": Path("old")}, None),
        ({"columns": ["a,b", "c"], "exclude": "x, y"}, "--columns '\"a,b\",c' --exclude x,y"),
        ({"columns": pd.RangeIndex(2), "exclude": [], "label": 3}, "--columns 0,1 --label 3"),
        ({"names": [None, "Two"]}, "--names ,Two"),
        ({"treat": {"a=b": "log"}, "weight": {0: np.float32(2)}}, "--treat a=b=log --weight 0=2"),
        ({"weight": pd.Series({"a": 0.5})}, "--weight a=0.5"),
        ({"weight": ["a=2"], "treat": "b=date"}, "--weight a=2 --treat b=date"),
        ({"by": "id", "add": {"n": "sum(x = 1)"}}, "--by id --add 'n=sum(x = 1)'"),
        ({"na": -1, "sheet": 2, "header": False}, "--na=-1 --sheet 2 --no-header"),
        ({"na": ["?", 99], "separator": "tab"}, "--na ? --na 99 --separator '\t'"),
    ],
)
def test_keywords_give_what_the_options_do(keywords, words):
    settings = settings_of(Path("d.csv"), keywords)
    if words is None:
        assert settings.init.path == "old"
    else:
        assert settings == of_command(words)


def test_choices_become_their_members():
    selection = settings_of("d.csv", {"scale": "log", "missing": "drop"}).selection
    assert selection.scale is Scale.LOG and selection.missing is Missing.DROP


@pytest.mark.parametrize(
    ("keyword", "value", "words", "problem"),
    [
        ("k", None, "-k many", "must be a whole number from 1"),
        ("k", True, "-k 0", "must be a whole number from 1"),
        ("k", 2.5, "-k 3..2", "must be a whole number from 1"),
        ("k", "2..", "-k ..5", "must be a whole number from 1"),
        ("k", 1025, "-k 2..1025", "the limit for K is 1,024"),
        ("seed", -1, "--seed -1", "from 0"),
        ("max_iter", 0, "--max-iter 0", "from 1"),
        ("threads", 0, "--threads 0", "from 1"),
        ("sample", 0.1, "--sample 0", "from 1"),
        ("skip", -1, "--skip x", "from 0"),
        ("init", [[1.0]], "--init best", "'k-means++'"),
        ("init", "rows:0", "--init rows:a", "from 1"),
        ("init", "rows:2,2", "--init rows:2,2", "a row twice"),
        ("scale", True, "--scale big", "must be one of 'auto'"),
        ("missing", "zero", "--missing zero", "must be one of 'mean'"),
        ("treat", {"a": "vector"}, "--treat a=vector", "must be one of 'number'"),
        ("treat", ["a"], "--treat a", "a name and a value"),
        ("weight", {"a": -1}, "--weight a=0", "must be a number from"),
        ("weight", {"a": None}, "--weight a=nan", "must be a number from"),
        ("weight", 2, "--weight 2", "a name and a value"),
        ("add", {"a": 1}, "--add a=", "must have SQL"),
        ("add", "x + 1", "--add x", "a name and a value"),
        ("columns", [], "--columns ,", "at least one column"),
        ("exclude", [None], None, "must be text"),
        ("where", True, None, "must be text"),
        ("header", 0, None, "True or False"),
        ("separator", "ab", "--separator ab", "one character"),
        ("decimal", ".,", "--decimal x", "must be one of"),
        ("encoding", 8, "--encoding klingon", "unknown encoding"),
    ],
)
def test_a_bad_value_is_shown_as_it_was_given(keyword, value, words, problem):
    with pytest.raises(UsageError) as python:
        settings_of("d.csv", {keyword: value})
    assert str(python.value).startswith(f"{keyword}={value!r}: ") and problem in str(python.value)
    if words:
        with pytest.raises(UsageError) as command:
            of_command(words)
        assert str(command.value).startswith(f"{words}: ") and problem in str(command.value)


@pytest.mark.parametrize("earlier", ["--apply r.json", "--init r.json"])
@pytest.mark.parametrize("option", ["--by a", "--add b=a"])
def test_an_earlier_result_brings_its_own_grouping(earlier, option):
    with pytest.raises(UsageError, match=f"^{option[:4]}.* cannot be used with {earlier[:6]}"):
        of_command(f"{earlier} {option}")


@pytest.mark.parametrize("words", ["--by a", "--demo cubes", "--points 0"])
def test_a_demo_refuses_what_it_cannot_do(words):
    with pytest.raises(UsageError, match=f"^{words.split()[0]}"):
        parse(words.split())


@pytest.mark.parametrize(
    "change", [{"k": 0}, {"selection": Selection(scale="big")}, {"source": Source(skip=-1)}]
)
def test_settings_check_themselves_however_they_are_made(change):
    with pytest.raises(UsageError, match=r"^(k|scale|skip) must be"):
        replace(Settings(), **change)


@pytest.mark.parametrize(
    ("message", "rewritten"),
    [
        ("leave it out with --exclude", "leave it out with exclude="),
        ("use fewer columns, or --missing mean", "use fewer columns, or missing='mean'"),
        ("--names has 3 names; give -k 3, or fewer", "names= has 3 names; give k=3, or fewer"),
        ("set --separator or --decimal, or not", "set separator= or decimal=, or not"),
        ("name it: --decimal . or --decimal ,", "name it: decimal='.' or decimal=','"),
        ("read without it: --skip 2 --no-header", "read without it: skip=2 header=False"),
        ("try --na -9999.", "try na=-9999."),
        ("if it is missing, add --na=-18", "if it is missing, add na=-18"),
        ("try --treat 'a b=date' or --weight a=2", "try treat={'a b': 'date'} or weight={'a': 2}"),
        ("(try --by customer)", "(try by='customer')"),
        ("replace it with --force, or not", "replace it with force=True, or not"),
        ("make it with wine-tui --json", 'make it with save("result.json")'),
        ("no file a--where.csv, -k.csv or --other", "no file a--where.csv, -k.csv or --other"),
    ],
)
def test_a_remedy_is_rewritten_as_keywords(message, rewritten):
    assert in_keywords(message) == rewritten
