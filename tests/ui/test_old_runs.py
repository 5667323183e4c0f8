import asyncio
import time
from contextlib import closing

from playwright.sync_api import expect

from alloyd.services.feed import Feed
from alloyd.services.workflows.repository import Revision, Workflows
from alloyd.store.store import Store
from support.chromium import browser
from support.daemon import PASSPHRASE
from support.history import DAY, add_run
from support.scheduling import report
from support.studio import faults_in_every_look, studio


async def with_old_runs(home):
    with closing(Store.open(home, PASSPHRASE)) as store:
        saved = await Workflows(store, Feed()).create(Revision(report(), "Recorded"))
        return [await add_run(store, saved, time.time() - age * DAY) for age in (900, 200, 20)]


def test_old_runs_go_only_once_the_user_agrees_and_an_outcome_still_opens(stopped_daemon):
    daemon = stopped_daemon
    _, middle, _ = asyncio.run(with_old_runs(daemon.home))
    daemon.start()

    def condensed():
        return [each["condensed"] for each in daemon.client.get("/runs")]

    assert "0.1.0 are kept whole" in daemon.call("retention").stdout
    assert daemon.call("retention", "--outcomes", "3000", check=False).returncode == 3
    assert condensed() == [False, False, False]
    with browser() as chromium, studio(chromium, daemon, "/settings") as page:
        page.get_by_role("button", name="Apply to them too").click()
        assert faults_in_every_look(page) == []
        page.get_by_role("button", name="Forget what is older").click()
        expect(page.get_by_text("kept whole until")).to_have_count(0)
        assert condensed() == [False, True]
        workflow = daemon.client.get(f"/runs/{middle}")["workflow_id"]
        page.evaluate(f"location.hash = '#/workflows/{workflow}?run={middle}'")
        expect(page.get_by_text("Only the outcome of this run")).to_be_visible()
        assert faults_in_every_look(page) == []
    runs = daemon.json("retention", "--runs", "7", "--yes")["runs"]
    assert runs == {"detail_days": 7, "outcome_days": 730, "spares_old_runs": False}
    assert condensed() == [True, True]
