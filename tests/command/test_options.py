"""The table of options: parsing, the repeat command, and starts."""

import shlex
from dataclasses import replace

import numpy as np
import pytest

from tests.helpers import csv_of, settings
from wine_tui.command.options import OPTIONS, Outputs
from wine_tui.command.parsing import parse
from wine_tui.command.repeating import repeat_command
from wine_tui.features.selection import Selection
from wine_tui.model import pipeline

COMMANDS = [
    "--demo rings --points 5 --data-seed 2 -k 3..9 --init random --max-iter 7",
    """"my file's.csv" b.csv --columns '"a,b",c d' --label=-x --na=-1 --na ? """
    "--no-header --exclude z",
    "d.csv --separator tab --decimal , --skip 0 --missing drop --scale log --sheet 2 "
    "--encoding cp1252",
    """d.csv --treat a=b=log --treat c=date --weight c=0.5 --where "x <> 'a'" """
    """--names ',Two,"a,b"' --seed 4""",
    "d.csv --init rows:1,4,7 --sample 100",
    "d.csv --init r.json",
    """d.csv --by shop,day --add "big=sum(x >= 1.0)" --add 'y=x * 2.0' --title 'Our shops'""",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_printed_command_gives_the_same_settings(command):
    parsed = parse(shlex.split(command))[0]
    assert parse(shlex.split(repeat_command(parsed))[1:])[0] == parsed


def test_those_commands_cover_every_option_that_decides_a_result():
    used = {
        word.split("=")[0].replace("--no-", "--")
        for command in COMMANDS
        for word in shlex.split(command)
    }
    assert {each.flag for each in OPTIONS if each.holder is not Outputs} - used == {"--threads"}


def test_a_start_by_hand_begins_at_those_rows(command):
    path, steps = csv_of(x=[2, 2, 8, 5, 7, 6, 1, 4], y=[10, 5, 4, 8, 5, 4, 2, 9]), []
    result = pipeline.run(settings(path, scale="none", init="rows:1,4,7"), report=steps.append)
    assert steps[0].centroids.tolist() == [[2, 10], [5, 8], [1, 2]]
    assert steps[1].centroids.tolist() == [[2, 10], [6, 6], [1.5, 3.5]]
    assert result.fit.labels.tolist() == [0, 2, 1, 0, 1, 1, 2, 0]
    assert "there is no row 9" in command(path, "--init", "rows:1,9")[2]


def test_a_stopped_sweep_keeps_its_best_centroids():
    chosen, events = parse(["--points", "100", "-k", "auto"])[0], []
    prepared = pipeline.prepare(pipeline.load_table(chosen), chosen)
    result = pipeline.find_clusters(prepared, events.append, enough=lambda: len(events) > 8)
    assert result.ending.name == "STOPPED" and list(result.fit.sizes) == [100] * 8


def test_the_command_for_a_data_frame_asks_for_a_file():
    assert repeat_command(settings(np.eye(3), k=2)) == "wine-tui FILE -k 2 --seed 0"


def test_the_command_for_a_refit_leaves_out_what_the_result_brings():
    refit = replace(settings("d.csv", init="r.json"), selection=Selection(by=("id",)))
    assert repeat_command(refit) == "wine-tui d.csv -k auto --seed 0 --init r.json"
