from playwright.sync_api import expect

from services.batches.desk import Desk, written
from support.chromium import browser
from support.daemon import eventually
from support.studio import faults_in_every_look, studio
from support.workflow_page import press, tab


def offer(page, text):
    file = {"name": "trips.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label("Sheet", exact=True).set_input_files(file)
    press(page, "Continue")


def test_a_sheet_is_checked_approved_stopped_resumed_and_downloaded(daemon, tmp_path):
    desk = Desk()
    sheet = "City;Note\nRome;first\nAtlantis;\n007;last\n"
    try:
        desk.demonstrate(daemon, tmp_path / "profile", signing_in=False)
        desk.reset()
        with browser() as chromium, studio(chromium, daemon, "/workflows/Book") as page:
            tab(page, "Batches")
            press(page, "Run a sheet")
            page.get_by_text("Options").click()
            offer(page, "City;Note\n;first\n")
            expect(page.get_by_role("alert")).to_contain_text("Row 2, column A")
            assert faults_in_every_look(page) == []
            offer(page, sheet)
            expect(page.get_by_role("table")).to_contain_text("CitycityRomeNoteNot used")
            assert faults_in_every_look(page) == []

            desk.hold("POST", after=0)
            press(page, "Approve and run 3 rows")
            eventually(desk.held.is_set)
            with page.expect_request("**/cancel"):
                press(page, "Stop")
            daemon.call("status")
            desk.release()
            press(page, "Resume 2 rows")
            panel = page.get_by_role("tabpanel")
            expect(panel.get_by_role("status")).to_have_text("3 rows: 2 succeeded, 1 failed")
            expect(panel.get_by_role("list", name="Rows")).to_contain_text("no such city")
            page.reload()
            expect(panel.get_by_role("list", name="Rows")).to_contain_text("no such city")
            assert faults_in_every_look(page) == []
            with page.expect_download() as saved:
                press(page, "Download as CSV")
            rows = written(saved.value.path())
            assert [row["status"] for row in rows] == ["succeeded", "failed", "succeeded"]

            press(page, "All batches")
            press(page, "Run a sheet")
            offer(page, sheet)
            press(page, "Show that batch")
            expect(page.get_by_role("dialog")).to_be_hidden()
            expect(panel).to_contain_text("Partly done")
    finally:
        desk.release()
        desk.servers.close()
    assert desk.cities == ["Rome", "007"]
    assert not list((daemon.home / "uploads").iterdir())
