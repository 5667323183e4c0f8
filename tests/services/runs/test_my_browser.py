"""The user's own browser through the daemon: naming it, choosing it, and waiting for it."""

import asyncio
import time

import pytest
from aiohttp import web

from alloyd.browser.errors import CaptchaError, SignedOutError
from alloyd.browser.my_browser import address
from alloyd.browser.my_browser.pool import MyBrowserPool, UnavailableError
from alloyd.domain.runs import RunFinished
from alloyd.errors import NeedsYouError, UsageError
from alloyd.remedies import Message
from alloyd.services.runs.my_browser import with_browser_advice
from alloyd.services.schedules.options import ScheduleRequest
from support.actions import button
from support.capturing import Servers
from support.daemon import entry, eventually, free_port
from support.scheduling import Rig
from support.stage import Office, field, form
from support.users_browser import UsersBrowser


@pytest.mark.parametrize(
    "given", ["", "firefox", "127.0.0.1:1", "http://", "http://a:b", "ftp://a"]
)
def test_an_address_that_names_no_browser_is_refused(given):
    with pytest.raises(UsageError, match="chrome, msedge"):
        address.checked(given)


def test_an_address_is_shown_without_its_token():
    assert address.shown("wss://me:token@far.test:3/token?token") == "wss://far.test:3"


@pytest.mark.parametrize(
    ("system", "end"),
    [("linux", "google-chrome"), ("darwin", "Google/Chrome"), ("win32", "Google/Chrome/User Data")],
)
def test_each_system_has_its_own_data_folder(monkeypatch, system, end):
    address.data_folder("chrome")
    monkeypatch.setattr(address.sys, "platform", system)
    assert address.data_folder("chrome").as_posix().endswith(end)


@pytest.mark.parametrize("stop", [SignedOutError("a.test"), CaptchaError()])
def test_a_sign_in_or_bot_check_offers_the_users_browser_unless_it_was_that(stop):
    end = RunFinished(status="needs_you", reason=Message(f"Click: {stop} (step 1).", stop))
    offered, there = (with_browser_advice(end, mine) for mine in (False, True))
    assert {each.code for each in offered.remedies} == {end.remedies[0].code, "use_my_browser"}
    assert [each.code for each in there.remedies] == ["pass_in_my_browser"]
    assert "alloyd" not in there.reason


class Doorman:
    """A browser's debugging socket as its own switch serves it: it asks, and has no other page."""

    def __init__(self):
        self.port, self.asked, self.allows, self.answered = free_port(), 0, True, asyncio.Event()
        self.answered.set()
        app = web.Application()
        app.router.add_get("/devtools/browser{rest:.*}", self._ask)
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)

    async def open(self):
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()

    async def close(self):
        await self._runner.cleanup()

    async def _ask(self, request):
        self.asked += 1
        await self.answered.wait()
        if not self.allows:
            raise web.HTTPForbidden
        await (socket := web.WebSocketResponse()).prepare(request)
        await socket.receive()
        return socket


@pytest.fixture
async def doorman():
    yield (made := Doorman())
    await made.close()


async def test_chrome_is_found_by_its_port_file_and_asks_only_once(doorman, tmp_path, monkeypatch):
    monkeypatch.setattr(address, "data_folder", lambda _: tmp_path)
    pool = MyBrowserPool("chrome")
    with pytest.raises(UnavailableError, match="cannot reach your Chrome"):
        await pool.connect()
    await doorman.open()
    (tmp_path / "DevToolsActivePort").write_text(f"{doorman.port}\n/devtools/browser/abc")
    doorman.answered.clear()
    for _ in range(2):
        with pytest.raises(UnavailableError, match="choose Allow"):
            await pool.connect(0.1)
    doorman.allows = False
    doorman.answered.set()
    for _ in range(2):
        with pytest.raises(UnavailableError, match="was not let into"):
            await pool.connect(by_hand=False)
    assert doorman.asked == 1
    doorman.allows = True
    assert await pool.connect() is await pool.connect()
    assert doorman.asked == 2
    await pool.close()


@pytest.fixture
async def rig(tmp_path, monkeypatch, doorman):
    rig = Rig(tmp_path / "home", monkeypatch)
    await rig.start()
    rig.set("2031-03-04T08:00")
    await rig.add("every day at 9")
    await rig.services.my_browser.use(f"http://127.0.0.1:{doorman.port}")
    yield rig
    await rig.stop()


async def choose(rig, on):
    await rig.services.my_browser.choose(rig.schedule.workflow_id, on)


async def approve(rig, approved=True):
    request = ScheduleRequest(when="every day at 9", zone="UTC", approved=approved)
    await rig.schedules.edit(rig.schedule, request)


async def was_in_my_browser(rig):
    return (await rig.services.runs.log.read(rig.schedule.outcomes[-1].run))[0].event.my_browser


async def test_a_schedule_changes_its_browser_only_with_approval(rig, doorman):
    await doorman.open()
    await choose(rig, True)
    await rig.at("2031-03-04T09:00")
    assert not await was_in_my_browser(rig)
    assert "keeps to Alloy's browser until you approve" in rig.told()[-1][1]
    with pytest.raises(NeedsYouError, match="in your own browser"):
        await approve(rig, approved=False)
    await approve(rig)
    await rig.at("2031-03-05T09:00")
    assert await was_in_my_browser(rig)

    await choose(rig, False)
    await rig.at("2031-03-06T09:00")
    assert (rig.outcomes()[-1], len(rig.posts)) == ("06 09:00 failed", 2)
    assert "does not run until you approve" in rig.schedule.outcomes[-1].reason


async def test_a_schedule_waits_for_a_closed_browser_and_says_so_once(rig, doorman):
    await choose(rig, True)
    await approve(rig)
    await rig.at("2031-03-04T09:00", "2031-03-04T10:00", "2031-03-05T09:30")
    [(kind, text)] = rig.told()
    assert (kind, "waits for your browser" in text, rig.posts) == ("needs_you", True, [])
    assert rig.schedules.worker(rig.schedule).browser_wait == text

    await doorman.open()
    await rig.at("2031-03-05T09:31")
    assert rig.outcomes() == ["04 09:00 missed", "05 09:00 succeeded"]
    assert rig.schedule.outcomes[0].reason == "Your browser was not available."
    assert not rig.services.notices.calls


async def test_a_tools_approval_does_not_cover_another_browser(rig):
    [saved] = rig.services.workflows.all()
    assert (await rig.services.tools.allow(saved, approve_runs=True)).approved
    await choose(rig, True)
    [tool] = await rig.services.tools.all()
    assert (tool.approved, tool.lapsed) == (False, True)


@pytest.fixture
def site():
    servers = Servers()
    yield Office(servers)
    servers.close()


def test_runs_batches_and_schedules_follow_the_choice_and_are_not_captured(daemon, site, tmp_path):
    def page(_):
        pop_up = "<script>onclick = () => { onclick = null; open('/pop-up') }</script>"
        return form(field("City", "id=City") + "<input type=hidden name=who>") + who + pop_up

    who = "<script>document.forms[0].who.value = localStorage.who</script>"
    own = "<button style='width: 99px; height: 99px'>Mine</button>"
    site.pages = {"/": page, "/own": own, "/pop-up": "<h1>Pop-up</h1>"}
    host = site.url("").removeprefix("http://")
    save = button("Save").model_dump(mode="json")
    posted = {"requests": [{"method": "POST", "url": site.url("/save"), "status": 200}]}
    posted |= {"url": site.url("/save"), "messages": [{"text": "The entry was saved."}]}
    daemon.client.post("/recording/start", {"name": "City"})
    daemon.report(
        entry(host, "Tokyo"), entry(host, None, kind="click", target=save, followed=posted)
    )
    daemon.client.post("/recording/stop")
    assert "alloyd browser use" in daemon.json("run", "City", "--my-browser", "--yes")["reason"]

    extension = daemon.home / "extension"
    users = UsersBrowser(tmp_path / "users", f"--load-extension={extension}")
    daemon.call("browser", "use", users.address)
    daemon.call("browser", "choose", "City", "mine")
    closed = daemon.json("run", "City", "--yes")
    assert (closed["status"], "cannot reach your browser" in closed["reason"]) == (
        "needs_you",
        True,
    )
    (file := tmp_path / "city.json").write_text(daemon.call("export", "City").stdout)
    daemon.call("import", str(file), "--name", "Copy")
    assert list(daemon.json("browser", "show")["workflows"].values()) == ["City"]

    users.open()
    try:
        eventually(lambda: daemon.client.get("/status")["extension_connected"])
        tab = users.open_tab(site.url("/own"))
        users.evaluate(tab, "localStorage.who = 'me'")
        daemon.call("capture", "on")
        tabs, began = users.tabs(), time.time()
        assert daemon.json("run", "City")["status"] == "needs_you"
        daemon.call("run", "City", "--yes")
        (sheet := tmp_path / "in.csv").write_text("city\nOslo\nLima\n")
        daemon.call(
            "run", "City", "--yes", "--each", str(sheet), "--out", str(tmp_path / "out.csv")
        )
        daemon.call("schedule", "add", "City", "every day at 9", "--set", "city=Rome", "--yes")
        daemon.call("schedule", "run", "City")
        cities = "Tokyo", "Oslo", "Lima", "Rome"
        assert site.posts == [{"city": city, "who": "me"} for city in cities]
        eventually(lambda: users.tabs() == tabs)

        users.click(tab, 30, 30)
        daemon.call("capture", "off")
        events = [e["event"] for e in daemon.client.stream("/events") if e["type"] == "Captured"]
        captured = [each for event in events for each in event["actions"] if each["at"] > began]
        assert {each["url"] for each in captured} == {site.url("/own")}
        assert [each["target"]["name"] for each in captured if each["kind"] == "click"] == ["Mine"]
        daemon.stop()
        assert users.tabs() == tabs
    finally:
        users.close()
