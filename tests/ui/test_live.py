from playwright.sync_api import expect

from support import workflow_page as stage
from support.daemon import entry
from support.studio import faults_in_every_look, studio
from support.workflow_page import answer, cards, choose, press, saved, steps, tab

chromium = stage.chromium


def test_a_pause_a_stray_tab_and_a_stray_step_are_left_out(chromium, shared_daemon):
    daemon = shared_daemon
    daemon.client.post("/recording/start", {"name": "Tidy"})
    with studio(chromium, daemon, "/recording") as page:
        expect(page.get_by_text("The extension is not connected, so")).to_be_visible()
        daemon.report(entry("trips.localhost", "Tokyo"), entry("trips.localhost", "x", "Stray"))
        daemon.report(entry("news.localhost", "football", "Topic", tab=2, title="The news"))
        expect(cards(page)).to_have_count(3)

        press(page, "Pause")
        expect(page.get_by_text("Nothing is added")).to_be_visible()
        daemon.report(entry("trips.localhost", "private", "Diary"))
        tab(page, "Tabs")
        page.get_by_role("listitem").filter(has_text="news").get_by_role("button").click()
        expect(cards(page)).to_have_count(2)
        assert faults_in_every_look(page) == []
        press(page, "Resume")
        expect(page.get_by_role("button", name="Pause")).to_be_visible()

        tab(page, "Steps")
        stray = page.get_by_role("listitem").filter(has_text="Stray").get_by_role("button")
        choose(page, stray.get_attribute("aria-label"), "Remove")
        expect(steps(page).filter(has_text="Stray")).to_have_count(0)
        daemon.report(entry("trips.localhost", "May", "Month"))
        expect(steps(page).filter(has_text="Month")).to_be_visible()
        press(page, "Finish")
        expect(page.get_by_label("Adapt this workflow")).to_be_visible()
    assert [each["default"] for each in saved(daemon, "Tidy")["parameters"]] == ["Tokyo", "May"]


def test_a_discarded_recording_leaves_no_workflow(chromium, shared_daemon):
    with studio(chromium, shared_daemon, "/recording") as page:
        expect(page.get_by_role("heading", name="Nothing is being recorded")).to_be_visible()
        shared_daemon.client.post("/recording/start", {"name": "Unwanted"})
        shared_daemon.report(entry("trips.localhost", "Tokyo"))
        press(page, "Discard the recording")
        answer(page, "Discard")
        page.wait_for_url("**/#/")
    assert shared_daemon.client.get("/status")["recording"] is None
    assert "Unwanted" not in [each["name"] for each in shared_daemon.client.get("/workflows")]
