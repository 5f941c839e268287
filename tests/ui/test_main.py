"""The main screen: runs, replay, tables and the plot."""

import asyncio
import re
from collections import Counter

import numpy as np
import pytest
from textual import events

from tests.driving import started
from wine_tui import kmeans
from wine_tui.command.repeating import command_of
from wine_tui.demos.balls import balls
from wine_tui.model import pipeline
from wine_tui.ui.commands import COMMANDS, KEY_GROUPS

SHOPS = "name,region,weight,basket\n" + "\n".join(
    f"shop {n},{['north', 'south'][n % 2]},{100 + 400 * (n % 2) + n % 10}kg,{n % 7 + 20 * (n % 2)}"
    for n in range(40)
)
NEVER = 1e6
"""A pace at which a replay stays on its first step."""


async def test_the_demo_shows_everything_at_80_by_24():
    async with started() as user:
        screen = user.screen()
        for words in (
            "Projection",
            "Centroids",
            "Assignments",
            "K=8 clusters",
            "inertia (squared distances)",
            "Converged",
            "q Quit",
            "[/] Step",
            "found the 8 balls",
            "Try next",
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


async def test_each_key_starts_the_run_that_the_heading_names():
    async with started("--points 100") as user:
        for keys, heading, k, init, seed, data_seed in [
            ("r", "K=8 clusters · seed 1", 8, "auto", 1, 0),
            ("+ =", "K=10", 10, "auto", 1, 0),
            ("-", "K=9", 9, "auto", 1, 0),
            ("K 1 2 enter i", "K=12 · k-means++ start", 12, "k-means++", 1, 0),
            ("i g", "random start · seed 1 · data seed 1", 12, "random", 1, 1),
        ]:
            assert heading in (await user.press(*keys.split())).splitlines()[0]
            expected = kmeans(balls(100, data_seed), k, init, seed)
            assert (user.run.result.fit.labels == expected.labels).all()
        await user.press("K")
        assert "whole number" in await user.type("lots")


async def test_a_fast_run_is_replayed_and_escape_ends_the_replay():
    async with started(pace=NEVER, but=["play"]) as user:
        assert re.search(r"Replay 1/\d+ .* \d+ ms", user.screen())
        assert "Each dot is a row" in user.screen() and "looks for 8 groups" in user.screen()
        assert "Assign: each row joined" in await user.press("]")
        assert "Move: each centroid" in await user.press("]")
        assert "Converged" in await user.press("escape")


async def test_stepping_shows_that_step_in_the_plot_and_both_tables():
    async with started("--init random") as user:
        end = user.plot(), user.table("centroids"), user.table("assignments")
        assert "Paused 1/" in await user.press("space", "r")
        assert len(user.table("centroids")) == 1 and user.table("assignments")[0][1] == "–"
        assert "Assign: each row joined" in await user.press(*"]" * 8)
        first = user.run.timeline.current.centroids
        nearest = np.linalg.norm(balls(1000, 0)[:5, None] - first, axis=2).argmin(axis=1)
        assert [row[1] for row in user.table("assignments")] == [f"● {n + 1}" for n in nearest]
        assert user.table("centroids")[0][1] == f"{first[0, 0]:.2f}"
        assigned = user.plot()
        assert "Move: each centroid" in await user.press("]")
        assert "changed to a nearer" in await user.press("]")
        assert "×" in dict(user.plot())
        await user.press("[", "[")
        assert user.plot() == assigned != end[0]
        assert "Converged" in await user.press("space")


async def test_kmeans_plus_plus_shades_rows_by_their_chance():
    async with started("--init k-means++") as user:
        assert "the likelier" in await user.press("space", "r")
        assert len({colour for glyph, colour in user.plot() if "⠀" < glyph <= "⣿"}) == 4
        assert "Chance to be next: low ●●●● high" in user.screen()
        shades = {colour for glyph, colour in user.plot() if "⠀" < glyph <= "⣿"}
        assert {colour for glyph, colour in user.plot() if glyph == "●"} == shades
        assert "Chance" not in await user.press(*"]" * 7)


async def test_the_first_screen_names_nothing_that_it_does_not_explain():
    async with started(pace=NEVER, but=["play"]) as user:
        for _ in user.run.timeline.steps:
            screen = user.screen().replace("inertia (squared distances)", "")
            assert not re.search("inertia|Settling|searched|auto|seed|scaled", screen)
            await user.press("]")


async def test_a_column_is_never_drawn_in_the_clusters_colours():
    async with started() as user:

        def colours():
            return {colour for glyph, colour in user.plot() if "⠀" < glyph <= "⣿"}

        of_clusters = colours()
        for keys, count in (("v", 8), ("right right right v", 4)):
            await user.press(*keys.split())
            assert len(colours()) == count and not colours() & of_clusters
        badge = user.app.screen.query_one("#centroids").get_row_at(0)[0]
        assert badge.spans[0].style.color.name not in of_clusters | colours()


async def test_a_failing_worker_ends_the_app_with_status_1(monkeypatch):
    async with started() as user:
        monkeypatch.setattr(pipeline, "find_clusters", lambda *_, **__: 1 / 0)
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
        for key, axes in (("p", ["Y", "X"]), ("x", ["Y", "Z"]), ("y", ["X", "Z"])):
            assert re.findall("[↑→] ([XYZ]) ", await user.press(key)) == axes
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
            ("pagedown", 7),
            ("end", 8000),
            ("pageup up", 7994),
            ("home", 1),
        ]:
            await user.press(*keys.split())
            assert cursor()[0] == str(index)
        await user.press(*["l", "right"] * 3)
        assert cursor()[-2:] == [f"{balls(1000, 0)[0, 2]:.2f}", "ball 1"]
        assert "Distance" in await user.press("h", "left", "left", "left")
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
        assert user.run.result.fit.labels[user.session.explorer.point] == 7
        assert user.plot()[line * width + column - 3][0] == "✚"
        await user.pilot.click("#assignments", offset=(3, 3))
        await user.settle()
        assert user.table("assignments")[1][0] == str(user.session.explorer.point + 1)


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
        assert len(panels()) == 3 and len(user.table("assignments")[0]) == 7


async def test_an_ascii_screen_is_all_ascii(write):
    async with started(write("größe,名前\n1,é\n5,ü\n9,x\n") + " --ascii") as user:
        for keys in (
            "p b v greater_than_sign",
            "i R",
            "escape slash",
            "escape w",
            "escape",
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
        assert "\\x1b[31m" in await user.press("v")
        await user.press("tab", "enter")
        assert (await user.type("[red]`x`")).count("1 [red]`x`") >= 3


async def test_help_fits_and_the_palette_has_every_action():
    async with started("--points 10 -k 2 --seed 4") as user:
        screen = await user.press("?")
        assert all(
            line.does in screen for group in KEY_GROUPS.values() for line in group if line.keys
        )
        assert all(word in screen for word in ("k-means sorts", "centroid", "Inertia", "seed"))
        assert "Centroids" in await user.press("escape")
        assert len(list(user.app.get_system_commands(user.app.screen))) == len(COMMANDS) - 1
        await user.palette("copy the command")
        assert user.app.clipboard == command_of(user.run.result) == user.session.last_command
        await user.palette("copy the centroids")
        assert user.app.clipboard.startswith("cluster\tX\tY\tZ\tsize")


async def test_choosing_k():
    async with started("-k 3 --points 100") as user:
        screen = await user.press("e")
        assert "Elbow" in screen and "K=8: separate groups" in screen
        assert re.search(r"★ +8 +[\d.]+ +0\.\d+ +(1\.00|0\.9\d)", screen)
        assert "K=9" in (await user.press("down", "enter")).splitlines()[0]


async def test_finding_a_row_seeing_it_and_narrowing_the_rows(write):
    async with started(write(SHOPS, "shops.csv") + " -k 2") as user:
        assert "Left out name (text)" in user.screen()
        assert user.table("centroids")[0][3:5] == ["north", "104kg"]
        await user.press("/")
        assert "1/11 'SHOP 2'" in await user.type("SHOP 2")
        assert "2/11" in await user.press("n")
        assert "shop 20" in await user.press("enter") and user.app.screen is not user.app.main
        await user.press("escape", "w")
        assert "no column 'wieght'" in await user.type("wieght > 200")
        assert "wieght > 200" in await user.press("w")
        assert "shops.csv · 20 rows" in await user.type("weight > 200")
        await user.press("w")
        assert "shops.csv · 40 rows" in await user.type("")


async def test_a_far_row_is_marked_and_sorts_first_though_it_is_a_cluster_of_its_own(write):
    rows = [f"{n % 10},{n // 10 + 30 * (n % 2)}" for n in range(100)]
    async with started(write("\n".join(["a,b", *rows, "5000,5"])) + " -k 3 --scale none") as user:
        screen = await user.press("right", "right", "t")
        assert "1 unusual (!)" in screen and "1 far row at the edge" in screen
        assert user.table("assignments")[0][:2] == ["101", "● 3"]
        assert user.table("assignments")[0][2].startswith("!")


async def test_a_sample_says_so(write):
    async with started(write(SHOPS) + " -k 2 --sample 20") as user:
        assert "sample of 20 of 40" in user.screen().splitlines()[0]


async def test_the_mouse_picks_starts_and_zooms_and_arrows_pan():
    async with started("--demo rings --init random") as user:
        assert "Pick start 1 of 2" in await user.press("i")
        for offset in ((10, 9), (34, 9)):
            await user.pilot.click("#projection", offset=offset)
            await user.settle()
        west, east = user.run.features.points[np.array(user.run.settings.init.numbers) - 1]
        assert west[0] < -4 and east[0] > 4 and "start by hand" in user.screen()
        user.app.post_message(events.MouseScrollUp(None, 20, 9, 0, 0, 0, False, False, False))
        await user.settle()
        assert "Projection ×2" in user.screen() and "Pan" in user.screen()
        before = user.plot()
        await user.press("right", "up")
        assert user.plot() != before
        await user.press("left", "down")
        assert user.plot() == before
