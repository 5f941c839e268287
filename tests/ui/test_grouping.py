"""Making one row for each customer, and new columns, on the Columns screen."""

import shlex

import pytest

from tests.driving import started
from tests.ui.sessions import opened
from wine_tui.command.repeating import command_of
from wine_tui.errors import DataError
from wine_tui.model import pipeline
from wine_tui.progress import silent
from wine_tui.ui.state.dialogs.drafts import Drafts


@pytest.fixture
def orders(write):
    rows = [
        f"{1000 + n % 20},{1 + n % 3 + 9 * (n % 2)},{2 + n % 7}.5,2024-01-{1 + n % 28:02}"
        for n in range(200)
    ]
    return write("\n".join(["customer_id,quantity,price,day", *rows]))


async def test_from_order_lines_to_customers(orders, monkeypatch, result):
    async with started(f"{orders} -k 2") as user:
        assert "only 20 different customer_id" in user.screen()
        assert "20 groups" in await user.press("c", "g", "enter")
        await user.press("n")
        assert "no column 'prize'" in await user.type("spent=sum(quantity * prize)")
        assert "New column" in user.screen()
        await user.type("spent=sum(quantity * price)")
        assert user.table("columns")[-1][:2] == ["[x]", "spent"]
        with monkeypatch.context() as patch:
            patch.delattr(pipeline, "load_table")  # the table that the screen has made is used
            assert "by customer_id · 20 " in await user.press("enter")
    again = result(*shlex.split(command_of(user.run.result))[1:])
    assert again["inertia"] == user.run.result.fit.inertia and again["by"] == ["customer_id"]


async def test_undo_goes_back_through_every_edit(orders):
    async with started(f"{orders} -k 2") as user:
        await user.press("c")
        at_first, run = user.table("columns"), user.run
        await user.press("g", "enter", "end", "space", "u", "u")
        assert user.table("columns") == at_first
        assert "nothing to undo" in await user.press("u")
        await user.press("enter")
        assert user.run is run


async def test_an_added_column_is_changed_or_removed_and_other_choices_stay(orders):
    drafts = Drafts((await opened(f"{orders} -k 2 --columns price --weight price=2")).session.run)
    for typed, added, used in [
        ("total=price + 1", {"total": "price + 1"}, {"price", "total"}),
        ("total=price * quantity", {"total": "price * quantity"}, {"price", "total"}),
        ("total", {}, {"price"}),
    ]:
        drafts.add(drafts.extended(typed, silent))
        selection, table = drafts.outcome()
        assert (dict(selection.add), drafts.current.used) == (added, used)
        assert selection.weight[0] == ("price", 2) and table is drafts.current.table


async def test_under_by_a_condition_is_kept_and_makes_other_groups(orders):
    host = await opened(f"{orders} -k 2 --by customer_id --treat day=date")
    host.session.steering.set_condition("customer_id < 1012")
    drafts = Drafts(run := await host.settle())
    assert run.features.table.rows == 12
    drafts.add(drafts.current.with_use_toggled(run.features.table.find("price")))
    selection, table = drafts.outcome()
    assert (selection.where, selection.treat) == ("customer_id < 1012", (("day", "date"),))
    assert table is run.features.table
    drafts.add(drafts.current.with_next_treatment(table.find("quantity")))
    drafts.add(drafts.current.with_next_treatment(table.find("quantity")))
    assert drafts.outcome()[1] is None
    assert drafts.grouped("", silent).table.rows == 200
    with pytest.raises(DataError, match="no column 'costumer'"):
        drafts.grouped("costumer", silent)
