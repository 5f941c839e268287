"""The main screen: runs, replay, tables and the plot."""

import asyncio
import re
import threading
from collections import Counter

import numpy as np
import pytest

from tests.driving import started
from wine_tui import kmeans
from wine_tui.demos.balls import balls
from wine_tui.engine import fitting as engine
from wine_tui.engine.steps import Phase
from wine_tui.model import pipeline
from wine_tui.ui.state import runner, timeline

NEVER = 1e6
"""A pace at which a replay stays on its first step."""


@pytest.fixture
def slow_engine(monkeypatch):
    """Seed 0 reaches its second iteration, and then works until it is told to stop."""
    real = engine.steps

    def steps(points, k, init, seed, max_iter, threads, should_stop):
        for step in real(points, k, init, seed, max_iter, threads, should_stop):
            yield step
            while seed == 0 and step.iteration == 2 and not should_stop():
                threading.Event().wait(0.005)

    monkeypatch.setattr(engine, "steps", steps)
    monkeypatch.setattr(runner, "TOO_FAST", 0)


async def shown_live(user):
    """Awaits the redraw that shows the slow engine's last step."""
    reached, changed = asyncio.Event(), user.app.changed

    def watch():
        changed()
        if user.run and (step := user.run.timeline.current) and step.iteration == 2:
            reached.set()

    user.app.changed = watch
    await reached.wait()
    await user.settle(but=["run"])
    return user.screen()


async def test_the_demo_shows_everything_at_80_by_24():
    async with started() as user:
        screen = user.screen()
        for words in (
            "Projection",
            "Centroids",
            "Assignments",
            "K=8",
            "seed 0",
            "Converged",
            "q Quit",
        ):
            assert words in screen
        assert [row[-1] for row in user.table("centroids")] == ["1000"] * 8
        assert user.table("assignments")[0][:2] == ["1", "● 1"]
        assert "-0.00" not in screen
        dots = Counter(colour for glyph, colour in user.plot() if "⠀" < glyph <= "⣿")
        assert len(dots) == 8 and min(dots.values()) > 20
        numbers = {glyph: colour for glyph, colour in user.plot() if glyph.isdigit()}
        grid = user.app.screen.query_one("#centroids")
        in_table = {str(n + 1): grid.get_row_at(n)[0].spans[0].style.color.name for n in range(8)}
        assert numbers == in_table


@pytest.mark.parametrize(
    ("keys", "heading", "options"),
    [
        ("r", "seed 1 · data seed 0", {"seed": 1}),
        ("g", "seed 0 · data seed 1", {"data": 1}),
        ("+", "K=9", {"k": 9}),
        ("=", "K=9", {"k": 9}),
        ("-", "K=7", {"k": 7}),
        ("K 1 2 enter", "K=12", {"k": 12}),
        ("i", "k-means++", {"init": "k-means++"}),
        ("i i", "random", {"init": "random"}),
        ("i i i", "auto", {}),
    ],
)
async def test_a_key_starts_the_run_that_the_heading_names(keys, heading, options):
    async with started() as user:
        assert heading in (await user.press(*keys.split())).splitlines()[0]
        expected = kmeans(balls(1000, options.pop("data", 0)), **{"k": 8, **options})
        assert (user.run.result.labels == expected.labels).all()


async def test_an_impossible_k_keeps_the_last_result():
    async with started("--points 1") as user:
        before = user.run
        assert "more than the 8 rows" in await user.press("+")
        assert user.run is before
        assert "K=7" in await user.press("-")
        await user.press("K")
        assert "whole number" in await user.type("lots")
        assert "K goes from 1" in await user.press(*["escape", "K", "1", "enter", "-"])


async def test_a_fast_run_is_replayed_and_escape_ends_the_replay():
    async with started(pace=NEVER, but=["play"]) as user:
        assert re.search(r"Replay 1/\d+ .* \d+ ms", user.screen())
        assert "Converged" in await user.press("escape")


async def test_stepping_shows_that_step_in_the_plot_and_both_tables():
    async with started("--init random") as user:
        end = user.plot(), user.table("centroids"), user.table("assignments")
        assert "Paused 1/" in await user.press("space", "r")
        assert len(user.table("centroids")) == 1 and user.table("assignments")[0][1] == "–"
        assert "Assign: each row joined" in await user.press(*"]" * 8)
        first = user.run.timeline.current.centroids
        nearest = np.linalg.norm(balls(1000, 0)[:6, None] - first, axis=2).argmin(axis=1)
        assert [row[1] for row in user.table("assignments")] == [f"● {n + 1}" for n in nearest]
        assert user.table("centroids")[0][1] == f"{first[0, 0]:.2f}"
        assigned = user.plot()
        assert "Move: each centroid" in await user.press("]")
        assert "•" in dict(user.plot())
        assert "changed to a nearer" in await user.press("]")
        assert "×" in dict(user.plot())
        await user.press("[", "[")
        assert user.plot() == assigned != end[0]
        assert "Converged" in await user.press("space")


async def test_kmeans_plus_plus_shades_rows_by_their_chance():
    async with started("--init k-means++") as user:
        assert "the likelier" in await user.press("space", "r")
        assert len({colour for glyph, colour in user.plot() if "⠀" < glyph <= "⣿"}) == 4


async def test_history_takes_the_final_numbers_and_keeps_its_colours():
    async with started() as user:
        *earlier, last = user.run.timeline.steps
        assert sorted(last.ids) != list(last.ids)
        for step in earlier[2:]:
            assert list(step.ids) == list(last.ids)
            assert np.abs(step.centroids - last.centroids).max() < 0.5


async def test_a_long_history_is_thinned(monkeypatch):
    monkeypatch.setattr(timeline, "HISTORY_BYTES", 10 * 8 * 3 * 8)
    async with started("--init random --seed 5") as user:
        steps = user.run.timeline.steps
        assert len(steps) <= 10 and steps[0].phase is Phase.PICK and "Converged" in user.screen()


async def test_a_long_run_is_live_and_escape_stops_it_with_all_rows_assigned(slow_engine):
    async with started("--init random", but=["run"]) as user:
        assert re.search(r"All rows · iteration 2 · inertia [\d,]+ █", await shown_live(user))
        assert "no result yet" in await user.press("d", but=["run"])
        assert "Stopped after 2 iterations" in await user.press("escape")
        result = user.run.result
        distances = np.linalg.norm(balls(1000, 0)[:, None] - result.step.centroids, axis=2)
        assert (result.labels == distances.argmin(axis=1)).all()


async def test_a_superseded_run_never_shows(slow_engine):
    async with started("--init random", but=["run"]) as user:
        await shown_live(user)
        old = user.run
        seen, changed = [], user.app.changed
        user.app.changed = lambda: (seen.append(user.run), changed())
        assert "seed 1" in await user.press("r")
        assert old.result is None and old not in seen[seen.index(user.run) :]
        assert user.run.result.inertia == kmeans(balls(1000, 0), 8, "random", 1).inertia


async def test_a_refused_k_leaves_the_run_going(slow_engine):
    async with started("--init random --points 100 -k 20", but=["run"]) as user:
        await shown_live(user)
        going = user.run
        assert "more than the 800 rows" in await user.press(*"K999", "enter", but=["run"])
        assert "Stopped" in await user.press("escape")
        assert user.run is going


async def test_a_failing_worker_ends_the_app_with_status_1(monkeypatch):
    async with started() as user:
        monkeypatch.setattr(pipeline, "cluster", lambda *_: 1 / 0)
        await user.pilot.press("r")
        await asyncio.gather(*(each.wait() for each in user.app.workers), return_exceptions=True)
    assert user.app.return_code == 1 and "ZeroDivisionError" in user.app.failure


@pytest.mark.parametrize("key", ["q", "ctrl+c"])
async def test_quitting(key):
    async with started() as user:
        await user.pilot.press(key)
        assert user.app.return_code == 0


async def test_projections_and_turning():
    async with started() as user:
        first = user.plot()
        assert "principal components" in await user.press("p")
        assert "→ X  ↑ Y" in await user.press("p")
        assert "→ Z  ↑ Y" in await user.press("x")
        assert "→ Z  ↑ X" in await user.press("y")
        assert "separation · 15°" in await user.press("p", ".")
        assert user.plot() != first
        await user.press(",")
        assert user.plot() == first


async def test_every_row_and_column_is_reachable():
    async with started() as user:

        def cursor():
            return user.table("assignments")[user.app.screen.query_one("#assignments").cursor_row]

        for keys, index in [
            ("j down", 3),
            ("k", 2),
            ("pagedown", 8),
            ("end", 8000),
            ("pageup up", 7993),
            ("home", 1),
        ]:
            await user.press(*keys.split())
            assert cursor()[0] == str(index)
        await user.press(*["l", "right"] * 3)
        assert cursor()[-1] == f"{balls(1000, 0)[0, 2]:.2f}"
        assert "Distance" in await user.press("h", "left", "left")
        await user.palette("go to")
        await user.type("4321")
        assert cursor()[:2] == ["4321", "● 5"]


async def test_sorting_and_focusing():
    async with started() as user:
        await user.press("right", "right", "t")
        farthest = [float(row[2]) for row in user.table("assignments")]
        assert farthest == sorted(farthest, reverse=True) and farthest[0] > 0.95
        await user.press("t")
        assert float(user.table("assignments")[0][2]) < 0.1
        screen = await user.press("tab", "down", "down", "f")
        assert "Assignments · cluster 3" in screen and "of 1,000" in screen
        assert {row[1] for row in user.table("assignments")} == {"● 3"}
        assert len({colour for glyph, colour in user.plot() if "⠀" < glyph <= "⣿"}) == 1
        assert "of 8,000" in await user.press("f")
        await user.press("right", "t")
        assert (
            float(user.table("centroids")[0][1]) < -0.9
            and float(user.table("centroids")[-1][1]) > 0.9
        )


async def test_the_panels_are_one_view():
    async with started() as user:
        await user.press("tab", "down")
        assert len({colour for glyph, colour in user.plot() if "⠀" < glyph <= "⣿"}) == 2
        await user.press("tab")
        width = user.app.screen.query_one("#projection").size.width
        line, column = divmod([glyph for glyph, _ in user.plot()].index("8"), width)
        await user.pilot.click("#projection", offset=(column - 3 + 1, line + 1))
        await user.settle()
        assert user.run.result.labels[user.session.explorer.row] == 7
        assert user.plot()[line * width + column - 3][0] == "✚"
        await user.pilot.click("#assignments", offset=(3, 3))
        await user.settle()
        assert user.table("assignments")[1][0] == str(user.session.explorer.row + 1)


async def test_one_panel_at_a_time_when_enlarged_or_small():
    async with started() as user:

        def panels():
            return re.findall("Projection|Centroids|Assignments", user.screen())

        await user.press("z")
        assert panels() == ["Assignments"]
        await user.press("z")
        assert len(panels()) == 3
        await user.pilot.resize_terminal(50, 15)
        for name in ("Centroids", "Projection", "Assignments"):
            await user.press("tab")
            assert panels() == [name]
        await user.pilot.resize_terminal(160, 50)
        await user.settle()
        assert len(panels()) == 3 and len(user.table("assignments")[0]) == 6


async def test_an_ascii_screen_is_all_ascii(write):
    async with started(write("größe,名前\n1,é\n5,ü\n9,x\n") + " --ascii") as user:
        for keys in (
            "p",
            "e",
            "escape d",
            "tab",
            "escape c",
            "escape ?",
            "escape s",
            "escape ctrl+p",
        ):
            assert (await user.press(*keys.split())).isascii()


@pytest.mark.parametrize("surroundings", [{"NO_COLOR": "1"}, {"COLORTERM": "", "TERM": "xterm"}])
async def test_with_few_colours_clusters_have_their_own_marks(monkeypatch, surroundings):
    for name, value in surroundings.items():
        monkeypatch.setenv(name, value)
    async with started() as user:
        marks = {row[0][0] for row in user.table("centroids")}
        assert len(marks) == 8 and marks <= dict(user.plot()).keys()


async def test_users_text_is_shown_as_typed(write):
    path = write("pH [mg],a[/b],:wine_glass:\n1,2,[bold]x\n5,9,\x1b[31m\n7,1,y\n", "[b]d.csv")
    async with started(f"'{path}' -k 2 --label :wine_glass:", size=(160, 40)) as user:
        for text in ("[b]d.csv", "pH [mg]", "a[/b]", ":wine_glass:", "[bold]x", "\\x1b[31m"):
            assert text in user.screen()
        for keys, text in (("d", "a[/b]"), ("tab tab", "[bold]x"), ("escape c", "pH [mg]")):
            assert text in await user.press(*keys.split())
