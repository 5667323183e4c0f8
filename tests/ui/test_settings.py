from playwright.sync_api import expect

from alloyd.practice.shop import PASSWORD, USERNAME
from support.chromium import browser, paired_chromium
from support.studio import faults_in_every_look, studio


def test_each_setting_reaches_the_daemon_and_a_refusal_keeps_what_was_typed(daemon):
    def add(label, text):
        page.get_by_label(label, exact=True).fill(text)
        page.keyboard.press("Enter")

    daemon.record("Book a trip", "travel.example", "Tokyo")
    with browser() as chromium, studio(chromium, daemon, "/settings") as page:
        page.get_by_role("switch", name="Always-on capture").click()
        page.get_by_role("button", name="Pause").click()
        page.get_by_role("menuitem", name="For an hour").click()
        expect(page.get_by_text("Paused until")).to_be_visible()

        add("Never capture", "https://Clinic.example/visits")
        expect(page.get_by_role("button", name="Remove clinic.example")).to_be_visible()
        page.get_by_role("button", name="Remove wise.com").click()
        add("Mask text that matches", "CASE-(")
        expect(page.get_by_role("alert")).to_contain_text("not a regular expression")
        expect(page.get_by_label("Mask text that matches", exact=True)).to_have_value("CASE-(")
        assert faults_in_every_look(page) == []
        add("Mask text that matches", r"CASE-\d{6}")
        expect(page.get_by_role("button", name="Remove CASE")).to_be_visible()

        for kept in ("Keep capture", "Keep outcomes"):
            page.get_by_label(kept).select_option("7 days")
            page.get_by_role("button", name="Forget what is older").click()
            expect(page.get_by_label(kept)).to_have_value("7")
        expect(page.get_by_label("Keep the steps")).to_have_value("7")
        chosen = daemon.client.get("/preferences")
        consent = chosen["consent"]
        assert (chosen["retention_days"], consent["on"]) == (7, True)
        assert consent["patterns"] == [r"CASE-\d{6}"]
        assert {"clinic.example", "wise.com"} & set(consent["excluded"]) == {"clinic.example"}

        secrets = page.get_by_role("region", name="Secrets")
        secrets.get_by_role("button", name="Set").click()
        add("Value", "plum-orchard-41")
        expect(secrets.get_by_text("Stored", exact=True)).to_be_visible()
        assert "plum-orchard" not in page.content()
        secrets.get_by_role("button", name="Remove").click()
        page.get_by_role("dialog").get_by_role("button", name="Remove").click()
        expect(secrets.get_by_text("Not set")).to_be_visible()

        add("Share the login for", "not a host")
        expect(page.get_by_role("alert")).to_contain_text("is not a host")


def test_a_login_is_shared_from_the_browser_and_revoked(daemon, tmp_path):
    def connected():
        return daemon.client.get("/status")["extension_connected"]

    practice = daemon.client.get("/status")["practice_url"]
    with paired_chromium(daemon.home / "extension", tmp_path / "profile", connected) as context:
        shop = context.new_page()
        shop.goto(f"{practice}/sign-in")
        shop.get_by_label("Username").fill(USERNAME)
        shop.get_by_label("Password").fill(PASSWORD)
        shop.get_by_role("button", name="Sign in").click()
        expect(shop.get_by_role("link", name="Add customer")).to_be_visible()
        with studio(context, daemon, "/settings") as page:
            page.get_by_label("Share the login for").fill(practice)
            page.keyboard.press("Enter")
            page.get_by_role("dialog").get_by_role("button", name="Share").click()
            revoke = page.get_by_role("button", name="Revoke")
            expect(revoke).to_be_visible()
            assert len(daemon.client.get("/logins")) == 1
            revoke.click()
            expect(revoke).to_have_count(0)
            assert daemon.client.get("/logins") == []
