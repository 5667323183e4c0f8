import json

from playwright.sync_api import expect

from support.chromium import browser
from support.studio import faults_in_every_look, studio

MARKUP = "<b>Trip</b> 50% #1?"


def choose(page, name, item):
    page.get_by_role("button", name=f"Actions for {name}", exact=True).click()
    page.get_by_role("menuitem", name=item).click()


def test_workflows_are_found_renamed_copied_exported_imported_and_deleted(daemon, tmp_path):
    def names():
        return sorted(each["name"] for each in daemon.client.get("/workflows"))

    daemon.record("Book a trip", "travel.example", "Tokyo")
    daemon.record("Order paper", "shop.example", "Oslo")
    with browser() as chromium, studio(chromium, daemon) as page:
        cards = page.get_by_role("list", name="Workflows").get_by_role("listitem")
        expect(cards).to_have_count(2)
        expect(page.get_by_role("heading", name="Run it")).to_be_visible()
        daemon.client.post("/workflows/Order%20paper/runs")  # its password is not set
        expect(page.get_by_text("A run of Order paper needs you.")).to_be_visible()
        expect(cards.last).to_contain_text("Needs you")
        assert faults_in_every_look(page) == []

        page.keyboard.press("/")
        page.keyboard.type("travel")
        expect(cards).to_have_count(1)
        page.get_by_role("button", name="Actions for Book a trip").press("Enter")
        expect(page.get_by_role("menuitem", name="Rename")).to_be_focused()
        page.keyboard.press("Enter")
        page.get_by_label("Name", exact=True).fill("order PAPER")
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog").get_by_role("alert")).to_be_visible()
        page.get_by_label("Name", exact=True).fill(MARKUP)
        page.keyboard.press("Enter")
        expect(cards.get_by_role("link")).to_have_text(MARKUP)

        choose(page, MARKUP, "Duplicate")
        expect(cards).to_have_count(2)
        choose(page, MARKUP, "Save as a template")
        expect(page.get_by_role("button", name="Use this template")).to_be_visible()
        with page.expect_download() as download:
            choose(page, MARKUP, "Export")
        exported = tmp_path / "trip.json"
        download.value.save_as(exported)
        assert "Tokyo" in json.dumps(json.loads(exported.read_text()))

        choose(page, MARKUP, "Delete")
        page.get_by_role("dialog").get_by_role("button", name="Delete").click()
        expect(cards).to_have_count(1)
        assert MARKUP not in names()

        page.get_by_role("button", name="Import").click()
        broken = {"name": "broken.json", "mimeType": "application/json", "buffer": b"{"}
        page.get_by_label("Workflow file").set_input_files(broken)
        expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("line 1")
        page.get_by_label("Workflow file").set_input_files(exported)
        expect(page.get_by_role("region", name="Sites it visits")).to_contain_text("travel.example")
        assert faults_in_every_look(page) == []
        page.get_by_role("link", name="Keep and open").click()
        expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
        assert MARKUP in names()
