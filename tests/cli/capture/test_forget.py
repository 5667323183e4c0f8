import asyncio
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime

import psutil
import pytest

from alloyd.domain.actions import Action
from alloyd.domain.capture.events import Captured
from alloyd.store.store import Store
from support.actions import enter, go, save, shown
from support.capturing import Servers, Site
from support.daemon import PASSPHRASE, entry, eventually, free_port

DAY = 24 * 3600


@pytest.fixture
def daemon(daemon):
    daemon.client.post("/capture", {"on": True})
    return daemon


def sealed(daemon):
    """Each wrapped key, label and secret that the store holds."""
    with closing(sqlite3.connect(daemon.home / "store" / "keys.db")) as keys:
        rows = [*keys.execute("SELECT * FROM streams"), *keys.execute("SELECT * FROM vault")]
    return {cell for row in rows for cell in row if isinstance(cell, bytes)}


def test_a_site_goes_with_its_workflows_runs_and_secrets_leaving_no_trace(daemon):
    daemon.record("Kept", "shop.example", "Tokyo")
    others = sealed(daemon)
    daemon.record("Checkup", "www.physio.example", "Reykjavik")
    daemon.client.post("/workflows/Checkup/runs", {"values": {"City": "Valparaiso"}})
    daemon.call("secret", "set", "Checkup", "Password", stdin="plum-Orchard-41")
    doomed = sealed(daemon) - others
    asked = daemon.call("forget", "--site", "physio.example", check=False)
    assert (asked.returncode, "“Checkup”" in asked.stderr, "1 run" in asked.stderr) == (3, 1, 1)
    assert "Valparaiso" in daemon.events()

    assert daemon.json("forget", "--site", "physio.example", "--yes")["workflows"] == ["Checkup"]
    assert daemon.json("status")["needs_you"] == []
    daemon.kill()
    files = daemon.on_disk()
    assert doomed
    assert not [cell for cell in doomed if cell in files]
    daemon.start()
    for word in "physio", "Checkup", "Reykjavik", "Valparaiso":
        assert word not in daemon.events()
        assert word.encode() not in files
    assert [each["name"] for each in daemon.json("list")] == ["Kept"]
    assert daemon.json("runs") == []
    daemon.call("verify")


def test_a_workflow_outlives_its_capture_and_is_forgotten_by_name(daemon):
    daemon.record("Trip", "shop.example", "Tokyo")
    daemon.report(entry("shop.example", "Lima"))
    status, screen = daemon.on_terminal("forget", "--last", "15", answers={"Forget it?": "n"})
    assert (status, "Nothing was changed" in screen, "Lima" in daemon.events()) == (1, True, True)
    daemon.call("forget", "--last", "15", "--yes")
    assert "Lima" not in daemon.events()
    assert daemon.json("show", "Trip")["parameters"][0]["default"] == "Tokyo"

    daemon.record("Other", "shop.example", "Quito")
    daemon.call("forget", "--workflow", "other", "--yes")
    assert "Quito" not in daemon.events()
    assert [each["name"] for each in daemon.json("list")] == ["Trip"]


def test_a_range_an_age_and_retention_each_take_only_their_own(stopped_daemon):
    # What happened before a daemon started is taken on the extension's word.
    daemon, now = stopped_daemon, time.time()
    daemon.start()
    ages = {"Accra": 6, "Bergen": 4, "Cusco": 2, "Dakar": 0.5}
    daemon.report(*(entry("shop.example", city, at=now - age * DAY) for city, age in ages.items()))

    def left():
        return [city for city in ages if city in daemon.events()]

    since, until = (datetime.fromtimestamp(now - age * DAY, UTC).isoformat() for age in (4.5, 3.5))
    daemon.call("forget", "--since", since, "--until", until, "--yes")
    assert left() == ["Accra", "Cusco", "Dakar"]
    daemon.call("forget", "--older-than", "5", "--yes")
    assert left() == ["Cusco", "Dakar"]
    assert daemon.json("retention")["days"] == 30
    assert daemon.call("retention", "1", check=False).returncode == 3
    assert left() == ["Cusco", "Dakar"]
    assert daemon.json("retention", "1", "--yes")["days"] == 1
    assert left() == ["Dakar"]

    for words, cause in {
        (): "Say what to forget",
        ("--site", "shop.example", "--last", "5"): "Say what to forget",
        ("--since", until, "--until", since): "swap them",
        ("--since", "yesterday"): "such as",
        ("--site", ""): "not a host",
    }.items():
        assert cause in daemon.refusal("forget", *words, "--yes", status=2)
    assert left() == ["Dakar"]


def test_a_recording_that_loses_a_part_is_discarded(daemon):
    daemon.call("record", "start", "Trip")
    daemon.report(entry("shop.example", "Tokyo"))
    assert daemon.json("forget", "--site", "other.example", "--yes")["recording"] is None
    assert daemon.json("forget", "--last", "15", "--yes")["recording"] == "Trip"
    assert daemon.json("status")["recording"] is None


def test_capture_over_thirty_days_old_goes_unasked(stopped_daemon):
    async def plant(store):
        for city, age in ("Accra", 31), ("Bergen", 29):
            action = Action(**entry("shop.example", city, at=time.time() - age * DAY))
            stream = await store.create("capture", {"site": "shop.example"}, created=action.at)
            await store.append(stream.id, Captured(actions=(action,)))

    with closing(Store.open(stopped_daemon.home, PASSPHRASE)) as store:
        asyncio.run(plant(store))
    stopped_daemon.start()
    eventually(lambda: "Accra" not in stopped_daemon.events())
    assert "Bergen" in stopped_daemon.events()


def test_the_question_names_each_batch_and_schedule(daemon, tmp_path):
    daemon.record("Trip", f"shop.localhost:{free_port()}", "Tokyo")
    daemon.call("secret", "set", "Trip", "Password", stdin="plum-Orchard-41")
    daemon.call("schedule", "add", "Trip", "every day at 9:00", "--yes")
    (tmp_path / "cities.csv").write_text("City\nLima\n")
    daemon.call("batch", "start", "Trip", str(tmp_path / "cities.csv"), "--yes", check=False)
    for words in ("forget", "--site", "shop.localhost"), ("delete", "Trip"):
        question = daemon.call(*words, check=False).stderr
        assert "the batch “cities.csv” for “Trip”" in question
        assert "the schedule “every day at 9:00” for “Trip”" in question


def test_a_run_goes_with_a_site_that_it_was_redirected_to(daemon):
    with closing(Servers()) as servers:
        site = Site(servers)
        url = site.url(f"/?to={site.url('/', 'www.physio.localhost')}")
        daemon.client.post("/recording/start", {"name": "Trip"})
        daemon.report(entry("", url, kind="navigate", url=url, target=None))
        daemon.client.post("/recording/stop")
        daemon.call("run", "Trip", "--yes", check=False)
    children = psutil.Process(daemon.process.pid).children(recursive=True)
    assert children
    assert not [each for each in children if PASSPHRASE in each.environ().values()]
    lost = daemon.client.post("/forget", {"site": "physio.localhost"})
    assert (lost["runs"], lost["workflows"], daemon.json("runs")) == (1, [], [])
    assert "PictureTaken" not in daemon.events()
    daemon.call("verify")


def test_a_site_goes_with_the_hashes_of_its_routines(stopped_daemon):
    daemon, now = stopped_daemon, time.time()
    daemon.start()
    for days in 1, 2, 3:
        task = shown(go("/new"), enter("Company", f"Mill {days}"), save())
        dated = [each.but(id=f"{each.id}.{days}", at=now - days * DAY + each.at) for each in task]
        daemon.report(*(each.model_dump(mode="json") for each in dated))
    daemon.call("suggestions", "dismiss", daemon.json("suggestions")[0]["id"])
    for site, is_left in ("other.example", True), ("shop.example", False):
        daemon.client.post("/forget", {"site": site})
        assert ("RoutineSettled" in daemon.events()) is is_left
