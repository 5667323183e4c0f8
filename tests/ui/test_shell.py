from playwright.sync_api import expect

from support.chromium import browser
from support.daemon import PASSPHRASE
from support.studio import faults_in_every_look, studio


def test_the_first_screen_says_how_to_connect_and_a_reload_stays_signed_in(shared_daemon):
    with browser() as chromium, studio(chromium, shared_daemon) as page:
        expect(page.get_by_text(str(shared_daemon.home / "extension"))).to_be_visible()
        assert page.url.endswith("/alloy-studio/#/")
        assert page.context.storage_state() == {"cookies": [], "origins": []}
        assert faults_in_every_look(page) == []

        page.keyboard.press("n")
        expect(page.get_by_label("What is the task called?")).to_be_focused()
        expect(page.get_by_role("button", name="Start recording")).to_be_disabled()
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)
        page.keyboard.press("2")
        page.reload()
        expect(page.get_by_text("Nothing is captured")).to_be_visible()

        page.evaluate("location.hash = '/no/such/%page'")
        expect(page.get_by_text("There is no such page")).to_be_visible()


def test_a_stopped_daemon_is_explained_and_a_locked_one_is_unlocked(daemon):
    daemon.stop()
    del daemon.env["ALLOY_PASSPHRASE"]
    daemon.start()
    with browser() as chromium, studio(chromium, daemon) as page:
        field = page.get_by_label("Passphrase or recovery key")
        field.fill("not the right one")
        field.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("passphrase")
        assert faults_in_every_look(page) == []
        field.fill(PASSPHRASE)
        field.press("Enter")
        expect(page.get_by_role("heading", name="Workflows")).to_be_visible()

        daemon.stop()
        expect(page.get_by_text("Alloy is not running")).to_be_visible()
        daemon.start()
        expect(page.get_by_text("Open the studio from Alloy")).to_be_visible()
