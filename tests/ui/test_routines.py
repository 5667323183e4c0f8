import time

from playwright.sync_api import expect

from alloyd.tray import orders
from alloyd.tray.view import fetch_state
from support.actions import click, enter, go, link, save, shown
from support.chromium import browser
from support.studio import faults_in_every_look, studio

DAY = 24 * 3600
NEWS = "https://news.example"


def report(daemon, ago, *actions):
    start = time.time() - ago
    dated = (a.but(id=f"{a.id}.{ago}", at=start + a.at, title="Page") for a in shown(*actions))
    daemon.report(*(each.model_dump(mode="json") for each in dated))


def test_suggestions_are_settled_and_a_stretch_becomes_a_workflow(daemon):
    daemon.client.post("/capture", {"on": True})
    for days in (1, 2, 3):
        report(daemon, days * DAY, go("/new"), enter("Company", f"Mill {days}"), save())
        report(daemon, days * DAY - 600, go("/stock"), click("Export", download="stock.csv"))
    reading = [go(NEWS, tab=2), click(link("Tides"), tab=2)]
    report(daemon, 60, go("/notes"), enter("Title", "Plan"), *reading, enter("Text", "Go"), save())

    with browser() as chromium, studio(chromium, daemon, "/activity") as page:
        cards = page.get_by_role("list", name="Suggestions").get_by_role("listitem")
        dialog, preview = page.get_by_role("dialog"), page.get_by_role("region", name="Preview")
        expect(cards.first).to_contain_text("Done 3 times")
        expect(page.get_by_role("img", name="2 suggestions")).to_be_visible()
        assert fetch_state(daemon.client).suggestions == 2
        cards.last.get_by_role("button", name="Dismiss").click()
        dialog.get_by_role("button", name="Dismiss for good").click()
        expect(cards).to_have_count(1)

        cards.get_by_role("button", name="Preview").click()
        expect(dialog).to_contain_text("Mill 1")
        assert faults_in_every_look(page) == []
        dialog.get_by_label("Name").fill("Add a mill")
        dialog.get_by_label("Then set it to run every").check()
        dialog.get_by_role("button", name="Make the workflow").click()
        expect(dialog.get_by_role("list", name="Next times")).to_be_visible()
        dialog.get_by_role("button", name="Cancel").click()
        expect(page.get_by_role("heading", name="Add a mill")).to_be_visible()

        page.get_by_role("link", name="Activity").click()
        page.get_by_role("link", name="Make a workflow").click()
        expect(preview).to_contain_text("Tides")
        page.get_by_role("checkbox", name="news.example").uncheck()
        page.get_by_role("button", name="Begin at: Entered “Go”").click()
        page.get_by_role("button", name="Begin at: Entered “Plan”").click()
        expect(preview).to_contain_text("Plan")
        expect(preview).not_to_contain_text("Tides")
        assert faults_in_every_look(page) == []
        page.get_by_role("button", name="End at: Entered “Go”").click()
        page.get_by_role("button", name="Make", exact=True).click()
        dialog.get_by_role("textbox").fill("Draft a note")
        dialog.get_by_role("button", name="Make the workflow").click()
        expect(page.get_by_role("heading", name="Draft a note")).to_be_visible()

    made = daemon.client.get("/workflows/Draft%20a%20note")
    assert (made["sites"], made["commits"]) == (["https://shop.example"], False)
    assert "is made" in orders.Hindsight().perform(daemon.client)
    assert daemon.client.get("/workflows")[-1]["commits"]
