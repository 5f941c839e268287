"""Editing the selection: what the screen shows is what its command gives."""

import random
import shlex
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from wine_tui.command.parsing import parse
from wine_tui.command.repeating import repeat_command
from wine_tui.errors import DataError
from wine_tui.model import pipeline
from wine_tui.ui.state.dialogs.selection_draft import SelectionDraft


@pytest.fixture(autouse=True)
def mixed(write):
    rng = np.random.default_rng(0)
    lines = ["name,class,kind,coin,a,b,c,d,spend,day"]
    for n in range(120):
        numbers = ",".join(f"{x:.2f}" for x in rng.normal(10 + n % 2 * 9, 1, 4))
        coin, spend = rng.choice(["heads", "tails", "edge"]), rng.lognormal(3, 1.5)
        lines.append(
            f"shop {n},k{n % 2},{['big', 'small'][n % 2]},{coin},{numbers},{spend:.2f},"
            f"2024-03-{n % 28 + 1:02}"
        )
    write("\n".join(lines))


def opened(options=""):
    settings, _ = parse(["data.csv", "-k", "2", *shlex.split(options)])
    features = pipeline.prepare(pipeline.load_table(settings), settings).features
    return SelectionDraft.of(features, settings.selection)


def options_of(choice):
    settings = replace(parse(["data.csv", "-k", "2"])[0], selection=choice.selection)
    return repeat_command(settings).partition("--seed 0")[2].strip()


def toggled(choice, *names):
    for name in names:
        choice = choice.with_use_toggled(choice.table.find(name))
    return choice


def test_the_selection_is_in_the_fewest_words():
    choice = opened()
    assert options_of(toggled(choice, "a")) == "--exclude a"
    assert options_of(toggled(choice, "a", "a")) == ""
    assert options_of(toggled(choice, "day")) == "--weight day=1"
    assert options_of(toggled(choice.with_all_toggled(), "b", "a")) == "--columns a,b"
    assert options_of(choice.with_all_toggled().with_all_toggled()) == ""
    assert options_of(choice.with_label_toggled(choice.table.find("class"))) == "--exclude class"


def test_a_condition_and_a_pattern_are_kept():
    choice = opened("--columns '[a-d]' --where 'a > 9'")
    choice = choice.with_next_weight(choice.table.find("b"), 1).with_next_missing()
    assert choice.selection.columns == ("[a-d]",) and choice.selection.where == "a > 9"
    assert choice.selection.weight == (("b", 2),) and choice.selection.missing == "drop"


def test_treatments_and_scalings_come_round_again():
    choice, seen = opened(), []
    for _ in range(3):
        choice = choice.with_next_treatment(choice.table.find("spend"))
        seen.append(options_of(choice))
    assert seen == ["--treat spend=log", "--treat spend=category", ""]
    scales = [(choice := choice.with_next_scale()).plan.scale for _ in range(5)]
    assert scales == ["none", "standard", "log", "unit", "auto"] and options_of(choice) == ""
    with pytest.raises(DataError, match="only be used as a category"):
        choice.with_next_treatment(choice.table.find("kind"))


@pytest.mark.parametrize("seed", range(3))
def test_any_edits_give_the_plan_that_was_shown(seed):
    rng, choice = random.Random(seed), opened()
    for _ in range(20):
        column = rng.choice(choice.table.columns)
        edit, *arguments = rng.choice(
            [
                *[(SelectionDraft.with_use_toggled, column)] * 3,
                (SelectionDraft.with_label_toggled, column),
                (SelectionDraft.with_next_treatment, column),
                (SelectionDraft.with_next_weight, column, rng.choice([1, -1])),
                (SelectionDraft.with_next_scale,),
                (SelectionDraft.with_all_toggled,),
            ]
        )
        with suppress(DataError):
            choice = edit(choice, *arguments)
        if choice.used:
            again = opened(options_of(choice)).plan
            assert (again.inputs, again.left_out) == (choice.plan.inputs, choice.plan.left_out)
