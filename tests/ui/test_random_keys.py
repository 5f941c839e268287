"""Seeded random keys and resizes end in a screen that a fresh run agrees with."""

import random
import re

import pytest
from textual import events

from tests.driving import started
from wine_tui.command.repeating import command_of
from wine_tui.model.result import Ending
from wine_tui.ui.plot.viewpoint import Viewpoint
from wine_tui.ui.state.browsing.listing import OwnColumn
from wine_tui.ui.state.dialogs import start_trials

KEYS = [
    *"rgKiipxyedcftoszhjklbmanyDRSuvw0123456789",
    *["slash", "greater_than_sign", "less_than_sign", "enter", "enter"],
    *["plus", "minus", "space", "left_square_bracket", "right_square_bracket", "comma"],
    *["full_stop", "pagedown", "home", "end", "enter"],
    *["question_mark", "tab", "shift+tab", "up", "down", "left", "right", "pageup"],
    *["escape"] * 8,
]
SIZES = [(80, 24), (120, 36), (79, 23), (40, 12), (12, 5), (1, 1), (200, 30)]
KEYS_EACH = 130


DATA = {
    "demo": None,
    "odd names": "名前,[bold]価格[/],a[/b],\x1b[2J,🍷\n"
    + "\n".join(
        f"店{n % 4}[/x],{n * 7 % 13},{n * 5 % 11}.5,{n % 3 or 'NA'}e-9,{n % 5}"
        for n in range(1, 40)
    ),
}


def comparable(screen):
    """Without the time, and the captions, which remember how K and the best run came about."""
    heading, *panels, _, status, keys = screen.splitlines()
    figures = re.sub(r" · [\d.]+ m?s$", "", status) if "inertia" in status else ""
    return [heading, *panels, figures, keys]


@pytest.mark.parametrize("name", DATA)
async def test_random_keys(name, write, monkeypatch):
    monkeypatch.setattr(start_trials, "SEEDS", 3)
    rng = random.Random(name)
    async with started(write(DATA[name]) if DATA[name] else "--points 100") as user:
        app = user.app
        for _ in range(KEYS_EACH):
            key = rng.choice(KEYS)
            app.post_message(events.Key(key, key if len(key) == 1 else None))
            if rng.random() < 0.03:
                await user.pilot.resize_terminal(*rng.choice(SIZES))
            if rng.random() < 0.2:  # the rest arrive in bursts, as over a slow link
                await user.pilot.pause(0)
        await user.settle()
        await user.pilot.resize_terminal(100, 30)
        await user.press(*["escape"] * 5)
        if user.run.result.ending is Ending.STOPPED:  # which its settings do not decide
            await user.press("i", "escape", "r", "escape")
        assert app.return_code is None and app.screen is app.main
        command = command_of(user.run.result)
        assert user.run.settings == user.session.runner.wanted

        screen = await as_at_the_start(user)
    async with started(command.removeprefix("wine-tui"), size=(100, 30)) as fresh:
        assert await as_at_the_start(fresh) == screen


async def as_at_the_start(user):
    """The screen with no focus, rows in order and cursors at home; no new run is started."""
    explorer = user.session.explorer
    explorer.find("")
    user.session.camera.show(Viewpoint(kind=user.run.data.kinds[0]))
    for sort in (explorer.sort, explorer.sort_centroids):
        sort(OwnColumn.DISTANCE)
        sort(OwnColumn.CLUSTER)
    user.app.clear_notifications()
    for _ in range(3):
        await user.press("tab", "home")
        if user.app.focused.id != "projection":
            user.app.focused.action_move(0, -1000)
    while user.app.focused.id != "assignments":
        await user.press("tab")
    return comparable(await user.press(*["z"] * ("Centroids" not in user.screen())))
