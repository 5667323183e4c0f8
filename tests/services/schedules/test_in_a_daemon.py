"""A real daemon, command and browser, judged by what the site received."""

import asyncio
import time
from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import web

from alloyd.domain.scheduling.timetable import Timetable
from alloyd.services.schedules.alarms import Alarms
from support.actions import compiled, enter, go, request, save
from support.capturing import Servers
from support.daemon import PASSPHRASE, eventually, free_port
from support.scheduling import Rig

FORM = "<form method=post><label>Day <input name=day></label><button>Save</button></form>"


@pytest.fixture
def site():
    async def answer(asked):
        if asked.method == "POST":
            posts.append((await asked.post())["day"])
        html = "<p role=status>Saved.</p>" if asked.method == "POST" else FORM
        return web.Response(text=html, content_type="text/html")

    posts, app, servers, port = [], web.Application(), Servers(), free_port()
    app.router.add_route("*", "/", answer)
    servers.serve(app, port)
    yield f"http://127.0.0.1:{port}/", posts
    servers.close()


def test_a_daemon_stopped_over_a_due_time_and_restarted_twice_posts_once(
    stopped_daemon, site, monkeypatch
):
    daemon, (url, posts) = stopped_daemon, site
    due = datetime.now(UTC) - timedelta(hours=1)

    async def add_two_hours_ago():
        rig = Rig(daemon.home, monkeypatch)
        rig.now = time.time() - 7200
        await rig.start()
        shown = compiled(go(url), enter("Day", "24.12.2031"), save(sends=[request(url)]))
        when = f"{due.minute} {due.hour} * * *"
        await rig.add(when, shown.but(name="Report"), values={"day": "yesterday"})
        await rig.stop()

    def outcomes():
        return [each["status"] for each in daemon.client.get("/schedules/report")["outcomes"]]

    asyncio.run(add_two_hours_ago())
    del daemon.env["ALLOY_PASSPHRASE"]
    daemon.start()
    assert "locked" in daemon.refusal("schedule", "list", status=3)
    assert posts == []
    daemon.client.post("/unlock", {"passphrase": PASSPHRASE})
    eventually(outcomes)
    daemon.env["ALLOY_PASSPHRASE"] = PASSPHRASE
    for end in (daemon.kill, daemon.stop):
        end()
        daemon.start()
    # A run by hand waits for whatever the start has found to do.
    assert daemon.json("schedule", "run", "report")["status"] == "succeeded"
    eventually(lambda: len(outcomes()) > 1)
    assert outcomes() == ["succeeded"] * 2
    days = [f"{each - timedelta(1):%d.%m.%Y}" for each in (due, datetime.now(UTC))]
    assert (posts[0], len(posts)) == (days[0], 2)
    assert "(by hand)" in daemon.call("schedule", "show", "report").stdout


def test_schedules_are_previewed_added_changed_and_removed(daemon):
    asked = ("--zone", "europe/berlin", "--after", "2031-03-29T02:30", "--count", "2")
    assert daemon.json("schedule", "preview", "30 2 * * *", *asked) == [
        "2031-03-30T03:00:00+02:00",
        "2031-03-31T02:30:00+02:00",
    ]
    assert "Asia/Tokyo" in daemon.refusal(
        "schedule", "preview", "@daily", "--zone", "Tokyo", status=2
    )

    daemon.record("Trip", "travel.example", "03/04/2031")
    add = ("schedule", "add", "trip", "29 February at 8am")
    assert "no secret" in daemon.refusal(*add, "--set", "password=hunter22", status=2)
    assert "secret set" in daemon.refusal(*add, "--yes", status=3)
    daemon.call("secret", "set", "trip", "password", stdin="hunter22")
    status, screen = daemon.on_terminal(
        *add, "--set", "city=yesterday", "--yes", answers={"Which": "25/01/2031"}
    )
    assert status == 0, screen
    edited = daemon.json("schedule", "edit", "trip", "0 9 29 2 *", "--no-catch-up")
    assert edited["wish"]["dates_like"] == ["25/01/2031"]
    assert (edited["coming"][0][5:16], edited["wish"]["catch_up"]) == ("02-29T09:00", False)
    daemon.call("schedule", "pause", edited["id"][:6])
    assert "paused" in daemon.call("schedule", "list").stdout
    daemon.call("schedule", "remove", "trip", "--yes")
    assert "yesterday" not in daemon.events()


async def test_the_alarm_rings_at_each_due_time(monkeypatch):
    monkeypatch.setattr("alloyd.services.schedules.alarms.CLOCK_CHECK_SECONDS", 3600)
    rings = asyncio.Queue()
    alarms = Alarms(lambda _: rings.put_nowait(int(time.time())))
    alarms.set("id", Timetable(when="every second", lines=("* * * * * *",), zone="UTC"))
    async with asyncio.timeout(120):
        assert await rings.get() < await rings.get()
    alarms.close()


async def test_every_schedule_is_woken_only_when_the_clock_jumps(monkeypatch):
    monkeypatch.setattr("alloyd.services.schedules.alarms.CLOCK_CHECK_SECONDS", 0)
    offsets = iter([0, 0, 0.6, 3600, 3600, 3600, 3600.5, -60, -60])
    monkeypatch.setattr(
        "alloyd.services.schedules.alarms._clock_offset", lambda: next(offsets, -60)
    )
    rings = []
    alarms = Alarms(lambda *ids: rings.append(ids))
    for _ in range(30):
        await asyncio.sleep(0)
    alarms.close()
    assert rings == [(), ()]
