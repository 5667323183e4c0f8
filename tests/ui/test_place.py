"""The studio keeps the user's place: in the address, in the focus, and in what it points to."""

import re

from playwright.sync_api import expect

from support import workflow_page as stage
from support.studio import PANEL, faults_in_every_look, studio
from support.workflow_page import bring, card, cards, choose, press, step, steps, tab, trip

chromium = stage.chromium

IS_UNCOVERED = """() => {
  const { x, y, width, height } = document.activeElement.getBoundingClientRect();
  const at = (down) => document.elementFromPoint(x + width / 5, y + height * down);
  return [0.1, 0.9].every((down) => document.activeElement.contains(at(down)));
}"""


def open_tab(page):
    return page.get_by_role("tab", selected=True)


def test_a_version_survives_reload_and_back_and_shows_its_steps(chromium, shared_daemon):
    with trip(chromium, shared_daemon, "Kept", size=PANEL) as page:
        for city in ("Rome", "Oslo"):
            edit = {"op": "change_step", "step": "Flights-2", "value": [city]}
            shared_daemon.client.post("/workflows/Kept/edits", {"edits": [edit]})
        tab(page, "History")
        versions = page.get_by_role("list", name="Versions").get_by_role("button")
        expect(versions).to_contain_text(["Oslo", "Rome"])
        is_whole = "(it) => it.scrollWidth <= it.clientWidth"
        assert versions.first.locator(".grow > *").first.evaluate(is_whole)
        versions.nth(1).click()
        page.reload()
        expect(page.get_by_text("2 of 3")).to_be_visible()
        card(page, "Flights").click()
        expect(steps(page)).to_contain_text(["flights.localhost", "Rome", "May"])
        assert faults_in_every_look(page) == []

        tab(page, "Batches")
        page.go_back()
        expect(page.get_by_text("2 of 3")).to_be_visible()
        page.get_by_role("slider", name="Version").press("Home")
        expect(page).to_have_url(re.compile("version=1"))
        page.go_back()
        expect(page.get_by_text("3 of 3")).to_be_visible()
        page.go_back()
        expect(open_tab(page)).to_have_text("Edit")
        page.evaluate("location.hash += '?tab=nothing&version=x'")
        expect(cards(page)).to_have_count(4)


def test_tab_reaches_no_node_behind_the_sheet(chromium, shared_daemon):
    with trip(chromium, shared_daemon, "Narrow", size=PANEL | {"height": 600}) as page:
        page.emulate_media(reduced_motion="no-preference")
        page.evaluate("location.hash += '?tab=history&guided=1'")
        expect(page.get_by_role("region", name="What next")).to_be_visible()
        page.get_by_role("button", name="Try it").focus()
        reached = []
        while len(reached) < 4:
            page.keyboard.press("Tab")
            if node := page.evaluate("document.activeElement.dataset.node"):
                page.wait_for_function(IS_UNCOVERED, timeout=5000)
                reached.append(node)
        assert reached == [*stage.CITIES, "summary"]


def test_a_toast_ends_with_its_page(chromium, shared_daemon):
    with trip(chromium, shared_daemon, "Toasted") as page:
        page.get_by_role("navigation").get_by_role("link", name="Workflows").click()
        choose(page, "Actions for Toasted", "Duplicate")
        expect(page.locator(".toast")).to_be_visible()
        page.keyboard.press("4")
        expect(page.get_by_role("heading", level=1)).to_have_text("Settings")
        assert page.locator(".toast").count() == 0


def test_the_banner_leads_to_the_question_and_goes_once_it_is_declined(chromium, shared_daemon):
    client = shared_daemon.client
    url = client.get("/status")["practice_url"]
    opening = [step("open", "navigate", url, f"{url}/sign-in")]
    bring(shared_daemon, "Asking", [{"id": "open", "name": "Open", "steps": opening}])
    client.post("/workflows/Asking/runs", {"waits": True, "rehearse": True})
    with studio(chromium, shared_daemon, "/settings", PANEL) as page:
        banner = page.get_by_role("link", name="A run of Asking needs you.")
        question = page.get_by_role("form", name="The run needs you")
        banner.click()
        expect(question).to_be_visible()
        expect(banner).to_be_hidden()
        page.reload()
        expect(question).to_be_visible()
        page.evaluate("location.hash = '/attention'")
        expect(page).to_have_url(re.compile("run="))
        press(page, "Decline")
        outcome = page.get_by_role("tabpanel").get_by_role("status")
        expect(outcome).to_have_text("Rehearsal: needs you")
        expect(page.get_by_role("tabpanel")).to_be_focused()

        press(page, "All runs")
        expect(page.get_by_role("list", name="Runs")).to_contain_text("Rehearsal: needs you")
        page.go_back()
        expect(outcome).to_be_visible()
        page.get_by_role("navigation").get_by_role("link", name="Workflows").click()
        expect(page.get_by_role("list", name="Workflows")).to_contain_text("Rehearsal: needs you")
        assert "rehearsal, needs you" in shared_daemon.call("runs", "Asking").stdout
        assert client.get("/status")["needs_you"] == []
        expect(banner).to_be_hidden()
