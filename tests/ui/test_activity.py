import time

from playwright.sync_api import expect

from alloyd.services.capture.activity import PAGE_ACTIONS
from support.chromium import browser
from support.daemon import entry
from support.studio import faults_in_every_look, studio

MARKUP = "<img src=x onerror=alert(1)>"


def test_capture_is_browsed_searched_and_forgotten_piece_by_piece(daemon):
    now = time.time()
    daemon.record("Write a letter", "mail.example", "Lima")
    daemon.client.post("/capture", {"on": True})
    daemon.report(
        entry("shop.example", "Quito", at=now - 7200),
        *(entry("shop.example", f"Town {n}", at=now - 3600) for n in range(PAGE_ACTIONS)),
        entry("mail.example", "Bergen", at=now - 3600),
        entry("news.example", MARKUP),
    )
    with browser() as chromium, studio(chromium, daemon, "/activity") as page:
        visits = page.get_by_role("article")
        expect(visits.filter(has_text="Bergen")).to_be_visible()
        expect(page.get_by_text("Quito")).to_have_count(0)
        expect(visits.first).to_contain_text(f"Entered “{MARKUP}” in “City”")
        assert faults_in_every_look(page) == []
        page.get_by_role("button", name="Show earlier").click()
        expect(visits.last).to_contain_text("Quito")

        page.get_by_role("searchbox").fill("TOWN 19")
        expect(visits).to_have_count(1)
        page.get_by_role("button", name="Actions for shop.example").click()
        page.get_by_role("menuitem", name="Forget these minutes").click()
        page.get_by_role("dialog").get_by_role("button", name="Forget").click()
        expect(page.get_by_text("Nothing matches")).to_be_visible()
        log = daemon.events()
        assert [word in log for word in ("Town", "Quito", "Bergen")] == [False, True, True]

        page.get_by_role("searchbox").clear()
        expect(page.get_by_text("Quito")).to_be_visible()
        page.get_by_role("button", name="Actions for mail.example").first.click()
        page.get_by_role("menuitem", name="Forget this site").click()
        expect(page.get_by_role("dialog")).to_contain_text("the workflow “Write a letter”")
        page.get_by_role("dialog").get_by_role("button", name="Forget").click()
        expect(visits).to_have_count(2)

        page.get_by_role("button", name="Forget", exact=True).click()
        page.get_by_role("menuitem", name="All activity").click()
        page.get_by_role("dialog").get_by_role("button", name="Forget").click()
        expect(page.get_by_text("Nothing is captured")).to_be_visible()
        assert "Quito" not in daemon.events()
