import asyncio
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from support.chromium import browser
from support.scheduling import Rig, report
from support.studio import faults_in_every_look, studio


async def a_week_of_runs(home, monkeypatch):
    """Ends paused, so that the real daemon finds nothing to run."""
    days = [f"{datetime.now(UTC) - timedelta(n):%Y-%m-%d}T09:00" for n in range(8, 0, -1)]
    rig = Rig(home, monkeypatch)
    rig.set(days[0])
    await rig.start()
    await rig.add("every day at 9am", report("03/04/2031"), limits=["price below 900"])
    rig.script = ["€1.099,00", "€949,00", "post and fail", "€989,00", "€879,50"]
    await rig.at(*days[1:4], *days[6:])
    await rig.schedules.pause(rig.id)
    await rig.stop()


def test_a_schedule_is_read_made_approved_again_and_removed(stopped_daemon, monkeypatch):
    daemon = stopped_daemon
    asyncio.run(a_week_of_runs(daemon.home, monkeypatch))
    daemon.start()
    with browser() as chromium, studio(chromium, daemon, "/schedules") as page:
        page.get_by_role("list", name="Schedules").get_by_role("link").click()
        outcomes = page.get_by_role("list", name="Outcomes").get_by_role("listitem")
        expect(outcomes).to_contain_text(["€879,50", "€989,00", "2 times", "The site is down"])
        expect(page.get_by_role("img", name="Price went from €1.099,00 to €879,50")).to_be_visible()
        assert faults_in_every_look(page) == []

        page.get_by_role("link", name="Version 1").click()
        page.get_by_role("tab", name="Schedule").click()
        page.get_by_role("button", name="New schedule").click()
        form = page.get_by_role("dialog")
        form.get_by_label("When", exact=True).fill("every other Monday")
        expect(form.get_by_role("status")).to_contain_text("“other” is not understood")
        form.get_by_label("When", exact=True).fill("29 February at 8:30am")
        form.get_by_label("Time zone").fill("Asia/Tokyo")
        expect(form.get_by_role("list", name="Next times")).to_contain_text("8:30")
        form.get_by_label("Day", exact=True).fill("yesterday")
        form.get_by_role("button", name="Continue").click()
        expect(form.get_by_label("Date format")).to_be_focused()
        form.get_by_label("Date format").select_option("25/01/2031")
        assert faults_in_every_look(page) == []
        form.get_by_role("button", name="Continue").click()
        expect(form).to_contain_text("28/02/20")
        assert len(daemon.client.get("/schedules")) == 1
        form.get_by_role("button", name="Approve and save").click()
        expect(page.get_by_role("region", name="Terms")).to_contain_text("Day: yesterday")

        daemon.call("adapt", "Report", "Paris instead of Tokyo", "--yes")
        page.get_by_role("button", name="Review").click()
        expect(form.get_by_label("City")).to_have_value("Paris")
        form.get_by_role("button", name="Continue").click()
        form.get_by_role("button", name="Approve and save").click()
        expect(page.get_by_role("link", name="Version 2")).to_be_visible()

        page.get_by_role("button", name="Actions for this schedule").click()
        page.get_by_role("menuitem", name="Edit").click()
        form.get_by_label("Adapt each run").fill("Lima instead of Paris")
        form.get_by_role("button", name="Continue").click()
        expect(form.get_by_role("definition").filter(has_text="Lima")).to_be_visible()
        form.get_by_role("button", name="Approve and save").click()
        expect(page.get_by_role("region", name="Terms")).to_contain_text("Lima instead of Paris")

        page.get_by_role("navigation").get_by_role("link", name="Workflows").click()
        expect(page.get_by_role("list", name="Workflows")).to_contain_text("Next run")
        assert faults_in_every_look(page) == []
        page.get_by_role("navigation").get_by_role("link", name="Schedules").click()
        rows = page.get_by_role("list", name="Schedules").get_by_role("link")
        expect(rows).to_contain_text(["Paused", "Not run yet"])
        assert faults_in_every_look(page) == []
        rows.last.click()
        page.get_by_role("button", name="Actions for this schedule").click()
        page.get_by_role("menuitem", name="Remove").click()
        form.get_by_role("button", name="Remove").click()
        expect(rows).to_have_count(1)
