"""Comparing the starts over many seeds."""

import asyncio
import threading

import pytest

from tests.driving import started
from tests.ui.sessions import COLOURED, PLAIN, opened
from wine_tui import kmeans
from wine_tui.engine import Start
from wine_tui.ui.plot.descents import draw_descents
from wine_tui.ui.state.dialogs import start_trials
from wine_tui.ui.state.dialogs.start_trials import STARTS, StartTrials
from wine_tui.ui.state.runs import work
from wine_tui.ui.state.wording import captions
from wine_tui.ui.tables.starts import descents


@pytest.fixture(autouse=True)
def few_seeds(monkeypatch):
    monkeypatch.setattr(start_trials, "SEEDS", 12)


async def tried(command):
    host = await opened(command)
    trials = StartTrials(host.session.run.prepared, host.session.run.k)
    await trials.fill(lambda: None)
    return host, trials.standings


@pytest.mark.parametrize("demo", ["blobs", "rings"])
async def test_each_trial_is_the_run_of_its_seed_and_stuck_means_over_a_percent_above(demo):
    host, standings = await tried(f"--demo {demo}")
    points, k = host.session.run.features.points, host.session.run.k
    found = {
        start: [kmeans(points, k, start, seed).inertia for seed in range(12)] for start in STARTS
    }
    best = min(map(min, found.values()))
    for start, inertias in found.items():
        assert [each.inertias[-1] for each in standings.of(start)] == inertias
        stuck = sorted((each for each in inertias if each > 1.01 * best), reverse=True)
        assert [each.run.inertia for each in standings.stuck(start)] == stuck
    assert any(map(standings.stuck, STARTS))


async def test_a_replayed_run_is_called_stuck_where_no_rival_is_run(monkeypatch):
    monkeypatch.setattr(work, "QUIET_RIVAL_WORK", 0)
    host, standings = await tried("--demo blobs --init random --seed 98")
    assert "Stuck" not in captions.caption(host.session)
    worst = standings.stuck(Start.RANDOM)[0].run
    host.session.steering.replay(worst, standings.best)
    assert (await host.settle()).result.fit.inertia == worst.inertia
    assert "Stuck" in captions.caption(host.session)


@pytest.mark.parametrize("command", ["--demo blobs", "--points 1", "-k 1 --points 5"])
async def test_the_drawing_fills_its_panel_and_counts_the_runs(command):
    _, standings = await tried(command)
    for look, (width, height) in ((COLOURED, (44, 6)), (PLAIN, (78, 13)), (COLOURED, (200, 50))):
        lines = draw_descents(descents(standings, Start.RANDOM), 12, look, (width, height))
        texts = ["".join(part.text for part in line) for line in lines]
        assert len(texts) == height and {*map(len, texts[1:])} == {width}
        counts = [word.partition(" ")[0] for word in texts[-3].split("▇ ")[1:]]
        assert counts == [str(12 - len(standings.stuck(start))) for start in STARTS]


async def test_keys_work_during_a_slow_trial_which_can_be_stopped_and_taken_up_again(monkeypatch):
    real, slow, cancelled_one = work.restarted, threading.Event(), threading.Event()

    def restarted(prepared, k, start, seed, *, cancelled, report):
        while seed == 1 and not cancelled_one.is_set():
            slow.set()
            if cancelled():
                cancelled_one.set()
            cancelled_one.wait(0.002)
        return real(prepared, k, start, seed, cancelled=cancelled, report=report)

    monkeypatch.setattr(work, "restarted", restarted)
    async with started("--demo blobs") as user:
        await user.press("S", but=["trials"])
        await asyncio.to_thread(slow.wait, 60)
        assert "has got stuck" in await user.press("end", "enter", but=["trials"])
        assert "stopped at 1 of" in await user.press("space")
        assert await asyncio.to_thread(cancelled_one.wait, 60)
        await user.press("space")
        assert [row[1] for row in user.table("starts")] == ["12"] * 3
