from playwright.sync_api import expect

from alloyd.exchange.files import exported
from support.chromium import browser
from support.scheduling import report
from support.studio import faults_in_every_look, studio
from support.users_browser import UsersBrowser


def test_the_guide_connects_a_browser_and_chooses_it_for_a_workflow(daemon, tmp_path):
    (file := tmp_path / "report.json").write_text(exported(report()))
    daemon.call("import", str(file), "--name", "Report")
    users = UsersBrowser(tmp_path / "users")
    with browser() as chromium, studio(chromium, daemon, "/workflows/Report") as page:
        page.get_by_role("switch", name="Run in my browser").click()
        guide = page.get_by_role("dialog")
        expect(guide).to_contain_text("every tab, cookie and signed-in site")
        expect(guide).to_contain_text("chrome://inspect/#remote-debugging")
        guide.get_by_label("Browser").select_option("other")
        guide.get_by_label("Address").fill(users.address)
        page.keyboard.press("Enter")
        expect(guide.get_by_role("alert")).to_contain_text("cannot reach your browser")
        try:
            users.open()
            guide.get_by_role("button", name="Connect").click()
            expect(page.get_by_role("switch", name="Run in my browser")).to_be_checked()
            page.get_by_role("link", name="Settings").click()
            setting = page.get_by_role("region", name="My browser")
            expect(setting).to_contain_text(f"{users.address}, connected")
            expect(setting).to_contain_text("Report runs in it.")
            assert faults_in_every_look(page) == []
            setting.get_by_role("button", name="Disconnect").click()
            expect(setting).to_contain_text("Not set up")
            assert users.tabs()
            setting.get_by_role("button", name="Set it up").click()
            assert faults_in_every_look(page) == []
        finally:
            users.close()
