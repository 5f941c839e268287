"""Starting, replacing, stopping and returning to runs, and the names that pass between them."""

import threading
from dataclasses import replace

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
from wine_tui.ui.state.wording import captions
from wine_tui.ui.state.wording.heading import heading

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
    assert live.session.runner.clustering is live.session.run
    assert live.session.result() is None and "no result yet" in live.messages[-1]
    live.session.escape()
    result = (await live.settle()).result
    distances = np.linalg.norm(balls(100, 0)[:, None] - result.fit.centroids, axis=2)
    assert result.ending is Ending.STOPPED and (result.fit.labels == distances.argmin(1)).all()
    assert not live.session.runner.busy and not live.session.runner.history.runs


async def test_a_superseded_run_never_ends(live):
    old = live.session.run
    live.session.steering.recluster()
    new = await live.settle()
    assert old.result is None
    assert new.result.fit.inertia == kmeans(balls(100, 0), 20, "random", 1).inertia


async def test_a_refused_k_leaves_the_run_going(live):
    session, going = live.session, live.session.run
    session.steering.set_k(999)
    assert session.runner.preparing.settings.k == 999
    await live.until(lambda: live.messages)
    assert "more than the 800 rows" in live.messages[0] and session.runner.clustering is going
    session.escape()
    assert await live.settle() is going and going.result.k == 20


async def test_the_heading_has_each_new_k_before_any_worker_has_run():
    host = await opened("--points 20")
    for k in (9, 10, 11):
        host.session.steering.change_k(1)
        assert f"K={k} " in heading(host.session, 70)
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
    for past in (history.best_like(history.runs[0]), history.runs[0]):
        host.session.steering.return_to(past)
        assert (await host.settle()).result.fit.inertia == past.inertia
    assert len(history.runs) == 2
    host.session.steering.regenerate()
    await host.settle()
    assert all(each.settings.source.data_seed for each in host.session.runner.history.runs)


async def test_names_follow_their_rows_to_other_numbers():
    host = await opened("--demo blobs --names First,,Third")
    steering, places = host.session.steering, set()
    first, third = (np.argmax(host.session.run.result.fit.labels == each) for each in (0, 2))
    for change in (steering.next_start, steering.recluster, steering.recluster):
        change()
        result = (await host.settle()).result
        clusters = result.fit.labels[[first, third]]
        assert [*map(result.settings.name_of, clusters)] == ["First", "Third"]
        assert "--names" in host.session.last_command
        places.add(clusters[0])
    assert len(places) > 1 and not host.messages
    steering.regenerate()
    assert not (await host.settle()).names
    assert host.messages == ["The clusters' names were dropped, because the data changed."]


@pytest.fixture
async def named(write):
    """`a` parts the rows into 60, 30 and 10, and `b` into odd and even. The 10 have a name."""
    rows = [f"{(n >= 60) * 50 + (n >= 90) * 20 + n % 3},{n % 2 * 50 + n % 5}" for n in range(100)]
    path = write("\n".join(["a,b", *rows]))
    return await opened(f"{path} -k 3 --scale none --columns a --names ,,Few")


async def selection_as_fitted(host, **changes):
    host.session.steering.select(replace(host.session.runner.wanted.selection, **changes))
    return await host.settle()


async def test_names_and_runs_survive_a_change_of_columns_or_rows(named):
    run = await selection_as_fitted(named, columns=("a", "c"), add=(("c", "a * 2"),))
    assert run.names == ("", "", "Few")
    run = await selection_as_fitted(named, where="a > 1 and (a < 50 or a > 51)")
    assert run.result.settings.name_of(run.result.fit.labels[-1]) == "Few"
    history = named.session.runner.history
    assert len(history.runs) == len(history.verdicts) == 3 and not named.messages
    assert all(history.best_like(each) is each for each in history.runs)


@pytest.mark.parametrize("change", ["merged", "scattered"])
async def test_a_name_waits_while_no_cluster_is_made_of_its_rows(named, change):
    if change == "merged":
        named.session.steering.change_k(-1)
    else:
        await selection_as_fitted(named, columns=("b",), where="a > 60")
    assert not (await named.settle()).names
    assert named.messages == ["No cluster is now made of the rows named Few."]
    named.session.steering.return_to(named.session.runner.history.runs[0])
    assert (await named.settle()).names == ("", "", "Few")


async def test_a_name_that_was_replaced_or_taken_away_does_not_return(named):
    for names in (("", "Some", "Rare"), ("", "Some")):
        named.session.runner.rename(names)
        named.session.steering.recluster()
        assert (await named.settle()).names == names


async def test_names_do_not_pass_from_rows_to_groups_with_the_same_numbers(write):
    rows = [f"{n},{n // 30 * 50 + n % 3}" for n in range(60)]
    host = await opened(f"{write(chr(10).join(['id,a', *rows]))} -k 2 --names One,Two")
    assert not (await selection_as_fitted(host, by=("id",), columns=("a",))).names


async def test_opening_a_file_again_forgets_its_runs_and_names(named):
    named.session.steering.open(replace(named.session.runner.wanted, k=2, names=()))
    assert not (await named.settle()).names and len(named.session.runner.history.runs) == 1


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
