"""Starting, replacing, stopping and returning to runs, and the names that pass between them."""

import threading

import numpy as np
import pytest

from tests.ui.sessions import Host, opened
from wine_tui import engine, kmeans
from wine_tui.choosing.sweep import KRange
from wine_tui.command.repeating import command_of
from wine_tui.demos.balls import balls
from wine_tui.engine import Phase, Start
from wine_tui.model.result import Ending
from wine_tui.model.settings import StartRows
from wine_tui.ui.state.runs import player, runner, timeline
from wine_tui.ui.state.runs.runner import Clustering, Idle, Preparing
from wine_tui.ui.state.wording import captions, narration

TINY = "name,x,y\nA1,2,10\nA2,2,5\nA3,8,4\nB1,5,8\nB2,7,5\nB3,6,4\nC1,1,2\nC2,4,9\n"


@pytest.fixture
async def live(monkeypatch, tmp_path):
    """A host whose run has reached its second iteration, and works until it is told to stop."""
    real, points = engine.fit, balls(100, 0)
    np.save(tmp_path / "balls.npy", points)

    def fit(points, k, workers, *, report, seed, **options):
        def slowly(step):
            report(step)
            while seed == 0 and step.iteration == 2:
                workers.check()
                threading.Event().wait(0.002)

        return real(points, k, workers, report=slowly, seed=seed, **options)

    monkeypatch.setattr(engine, "fit", fit)
    monkeypatch.setattr(runner, "TOO_FAST", 0)
    monkeypatch.setattr(runner.work, "QUIET_RIVAL_WORK", 0)
    host = Host("balls.npy -k 20 --init random")
    await host.until(lambda: host.session.step and host.session.step.iteration == 2)
    return host


async def test_escape_stops_a_live_run_with_all_rows_assigned(live):
    assert isinstance(live.session.runner.state, Clustering)
    assert live.session.result() is None and "no result yet" in live.messages[-1]
    live.session.escape()
    result = (await live.settle()).result
    distances = np.linalg.norm(balls(100, 0)[:, None] - result.fit.centroids, axis=2)
    assert result.ending is Ending.STOPPED and (result.fit.labels == distances.argmin(1)).all()
    assert live.session.runner.state == Idle() and not live.session.runner.history.runs


async def test_a_superseded_run_never_ends(live):
    old = live.session.run
    live.session.steering.recluster()
    new = await live.settle()
    assert old.result is None
    assert new.result.fit.inertia == kmeans(balls(100, 0), 20, "random", 1).inertia


async def test_a_refused_k_leaves_the_run_going(live):
    session, going = live.session, live.session.run
    session.steering.set_k(999)
    assert isinstance(session.runner.state, Preparing)
    await live.until(lambda: live.messages)
    assert "more than the 800 rows" in live.messages[0] and session.runner.state.run is going
    session.escape()
    assert await live.settle() is going and going.result.k == 20


async def test_the_heading_has_each_new_k_before_any_worker_has_run():
    host = await opened("--points 20")
    for k in (9, 10, 11):
        host.session.steering.change_k(1)
        assert f"K={k} " in narration.heading(host.session, 70)
    assert (await host.settle()).result.k == 11


async def test_history_takes_the_final_numbers_and_keeps_its_colours():
    *earlier, last = (await opened()).session.run.timeline.steps
    assert sorted(last.ids) != list(last.ids)
    assert all(list(step.ids) == list(last.ids) for step in earlier)
    assert np.abs(earlier[-1].centroids - last.centroids).max() < 0.1


async def test_a_long_history_is_thinned(monkeypatch):
    monkeypatch.setattr(timeline, "HISTORY_BYTES", 10 * 8 * 3 * 8)
    run = (await opened("--init random --seed 5")).session.run
    assert len(run.timeline.steps) <= 10 and run.timeline.steps[0].phase is Phase.PICK
    assert run.is_at_result


async def test_only_the_first_run_on_a_demo_plays_for_some_seconds():
    host = await opened()
    for key, least, most in [(None, 5, 10), ("recluster", 0.5, 1.5), ("next_demo", 5, 10)]:
        if key:
            getattr(host.session.steering, key)()
        run = await host.settle()
        run.timeline.go_to(0)
        waits, positions = zip(*player.schedule(run), strict=True)
        assert least < sum(waits) < most and positions[-1] == len(run.timeline.steps) - 1


async def test_a_start_by_hand_can_be_repeated_changed_and_left(write, result):
    host = await opened(f"{write(TINY)} -k 3 --scale none --init random")
    steering = host.session.steering
    steering.next_start()
    for point in (0, 1, 1, 3):
        steering.pick(point)
    assert "Pick start 3 of 3" in captions.caption(host.session)
    assert host.session.step.centroids.tolist() == [[2, 10], [5, 8]]
    steering.pick(6)
    run = await host.settle()
    assert run.settings.init == StartRows((1, 4, 7))
    assert result(*command_of(run.result).split()[1:])["inertia"] == run.result.fit.inertia

    steering.change_k(-1)
    assert (await host.settle()).settings.init == StartRows((1, 4))
    steering.change_k(1)
    assert steering.picking.points == (0, 3)
    steering.set_k(9)
    assert "only 8 rows" in host.messages[-1]
    host.session.escape()
    assert steering.picking is None
    steering.set_k(KRange(2, 3))
    assert (await host.settle()).settings.init is Start.AUTO


async def test_the_better_run_that_a_caption_names_can_be_returned_to():
    host = await opened("--init random --seed 5")
    history = host.session.runner.history
    assert "41.6% above" in captions.caption(host.session)
    for past in (history.best(8), history.runs[0]):
        host.session.steering.return_to(past)
        assert (await host.settle()).result.fit.inertia == past.inertia
    assert len(history.runs) == 2
    host.session.steering.regenerate()
    await host.settle()
    assert all(each.settings.source.data_seed for each in host.session.runner.history.runs)


async def test_names_follow_their_clusters_until_k_or_the_data_changes():
    host = await opened("--demo blobs --names First,,Third")
    steering, places = host.session.steering, set()
    for change in (steering.next_start, steering.recluster, steering.recluster):
        change()
        result = (await host.settle()).result
        first, third = result.fit.labels[[0, 300]]
        assert (result.settings.name_of(first), result.settings.name_of(third)) == (
            "First",
            "Third",
        )
        assert "--names" in host.session.last_command
        places.add(first)
    assert len(places) > 1 and not host.messages
    for change, cause in ((lambda: steering.change_k(-2), "K"), (steering.regenerate, "the data")):
        host.session.runner.rename(("Mine", ""))
        assert host.session.names == ("Mine",)
        change()
        assert not (await host.settle()).names
        assert f"dropped, because {cause} changed" in host.messages[-1]


@pytest.mark.parametrize(("key", "names"), [("recluster", ("One",)), ("regenerate", ())])
async def test_names_from_the_command_line_are_not_lost_in_silence_to_an_early_key(key, names):
    host = Host("--points 10 --names One")
    getattr(host.session.steering, key)()
    assert (await host.settle()).names == names and len(host.messages) == 1 - len(names)


async def test_a_refused_k_keeps_the_names():
    host = await opened("--points 1 --names One")
    host.session.steering.change_k(1)
    assert (await host.settle()).names == ("One",) and len(host.messages) == 1


async def test_a_start_from_a_result_gives_way_to_a_new_k(write, command):
    path = write(TINY)
    write(command(path, "-k", 3, "--names", "Top", "--json")[1], "result.json")
    host = await opened(f"{path} --init result.json")
    assert host.session.names[0] == "Top"
    host.session.steering.change_k(1)
    assert (await host.settle()).result.k == 4
