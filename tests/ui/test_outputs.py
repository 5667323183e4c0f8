from playwright.sync_api import expect

from alloyd.exchange.files import exported
from support.chromium import browser
from support.scheduling import report
from support.studio import faults_in_every_look, studio


def test_a_workflow_gets_a_folder_and_becomes_a_tool(daemon, tmp_path):
    (file := tmp_path / "report.json").write_text(exported(report()))
    daemon.call("import", str(file), "--name", "Report")
    daemon.client.post("/notices/test")
    id_ = daemon.client.get("/workflows/Report")["id"]
    with browser() as chromium, studio(chromium, daemon, f"/workflows/{id_}") as page:
        page.get_by_role("button", name="Choose where files go").click()
        page.get_by_label("Save files in").fill("prices.csv")
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("no full path")
        page.get_by_label("Save files in").fill(str(tmp_path / "prices.csv"))
        page.get_by_label("If the file exists").select_option("append")
        page.get_by_role("dialog").get_by_role("button", name="Save").click()
        expect(page.get_by_role("region", name="Files")).to_contain_text("prices.csv, appending")

        page.get_by_role("button", name="Offer it as a tool").click()
        page.get_by_label("without asking").check()
        assert faults_in_every_look(page) == []
        page.get_by_role("button", name="Allow").click()
        expect(page.get_by_text("Makes its changes without asking")).to_be_visible()
        assert [each["approved"] for each in daemon.client.get("/mcp/tools")] == [True]

        page.get_by_role("link", name="Settings").click()
        expect(page.get_by_role("region", name="Notifications")).to_contain_text("This is a test")
        page.get_by_role("button", name="Stop offering “Report”").click()
        expect(page.get_by_text("None is offered.")).to_be_visible()
