"""A loop passes the rows that earlier runs have done."""

import pytest
from aiohttp import web
from playwright.sync_api import expect

from support import workflow_page
from support.capturing import Servers
from support.lists import StockList
from support.stage import SAVED
from support.studio import faults_in_every_look, studio
from support.workflow_page import press

chromium = workflow_page.chromium


@pytest.fixture
def servers():
    servers = Servers()
    yield servers
    servers.close()


def test_a_list_is_collected_in_the_studio_and_then_only_its_new_rows(chromium, daemon, servers):
    def collected():
        return daemon.json("run", "Stock", "--yes")["outputs"]["table"].splitlines()

    stock = StockList(servers, daemon)
    daemon.call("run", "Stock", "--yes")
    with studio(chromium, daemon, "/workflows/Stock") as page:
        press(page, "Collect this list?")
        press(page, "Collect this list")
        expect(page.get_by_role("cell", name="Fir")).to_be_visible(timeout=30_000)
        press(page, "Drop Place")
        expect(page.get_by_role("button", name="Keep Place")).to_be_visible()
        page.get_by_label("Only rows that no earlier run").click()
        expect(page.get_by_role("button", name="Make every row new again")).to_be_visible()
        assert faults_in_every_look(page) == []
        assert collected() == ["Name,Price", "Ash,5", "Elm,6", "Fir,7"]
        page.get_by_role("tab", name="Runs").click()
        page.get_by_role("list", name="Runs").get_by_role("button").first.click()
        expect(page.get_by_role("columnheader")).to_have_text(["Name", "Price"])
        expect(page.get_by_text("Ash,5")).to_be_hidden()
    daemon.stop()
    daemon.start()
    daemon.call("node", "column", "Stock", "1", "price", "--as", "Cost")
    stock.rows[1:2] = [("Elm", "Dock 2", "9"), ("Oak", "Dock 3", "8")]
    assert collected() == ["Name,Cost", "Oak,8"]
    assert collected() == ["Name,Cost"]
    daemon.call("node", "repeat", "Stock", "1", "--reset")
    assert len(collected()) == 5


def test_a_changed_row_is_done_and_a_refused_one_stays_new(daemon, servers):
    def answer(fields):
        return web.Response(status=422, text="No") if fields["name"] == "Elm" else SAVED

    stock = StockList(servers, daemon, page_size=5, orders=True)
    stock.site.answer = answer
    daemon.call("node", "repeat", "Stock", "1", "--only-new")
    first = daemon.call("run", "Stock", "--yes", check=False)
    assert (first.returncode, "3 to do: “Ash”, “Elm”, “Fir”" in first.stderr) == (1, True)
    stock.site.answer = lambda _: SAVED
    daemon.call("run", "Stock", "--yes")
    assert [each["name"] for each in stock.site.posts] == ["Ash", "Elm", "Fir", "Elm"]
