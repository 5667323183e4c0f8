"""Runs of a workflow that the real extension recorded, judged by what the site received."""

import asyncio
import json
import signal
import subprocess
import threading
from html import escape

import pytest
from aiohttp import web

from support.capturing import Servers
from support.chromium import paired_chromium
from support.daemon import ALLOYD, Daemon, eventually, free_port

FORM = """<h1>Bookings</h1><form method=post><label>City <input name=city></label>
<button>Save booking</button></form>"""
CARD = "4539 1488 0343 6467"


class Bookings:
    """Holds back its answer to the method in `stalls` until `released`."""

    def __init__(self):
        self.port = free_port()
        self.cities = []
        self.stalls = None
        self.stalled = threading.Event()
        self.released = threading.Event()
        self.open()

    def open(self):
        app = web.Application()
        app.router.add_route("*", "/", self._answer)
        self.servers = Servers()
        self.servers.serve(app, self.port)

    async def _answer(self, request):
        html = FORM
        if request.method == "POST":
            self.cities.append((await request.post())["city"])
            html = f"<h1>Booked</h1><p role=status>Saved a trip to {escape(self.cities[-1])}</p>"
        if request.method == self.stalls:
            self.stalled.set()
            await asyncio.to_thread(self.released.wait)
        return web.Response(text=f"<!doctype html>{html}", content_type="text/html")


@pytest.fixture(scope="module")
def recorded(shared_daemon, tmp_path_factory):
    site, client = Bookings(), shared_daemon.client
    with paired_chromium(
        shared_daemon.home / "extension",
        tmp_path_factory.mktemp("profile"),
        lambda: client.get("/status")["extension_connected"],
    ) as context:
        shared_daemon.call("record", "start", "Book")
        page = context.pages[0]
        page.goto(f"http://127.0.0.1:{site.port}/")
        page.get_by_label("City").press_sequentially("Tokyo")
        page.get_by_role("button").click()
        page.get_by_role("status").click(click_count=3, position={"x": 20, "y": 8})
        shared_daemon.call("record", "stop")
    yield site
    site.servers.close()


@pytest.fixture
def site(recorded):
    recorded.cities.clear()
    recorded.stalled.clear()
    recorded.released = threading.Event()
    yield recorded
    recorded.stalls = None
    recorded.released.set()


@pytest.fixture
def daemon(shared_daemon, site) -> Daemon:
    return shared_daemon


def stalled_run(daemon, site, method):
    site.stalls = method
    command = subprocess.Popen(
        [ALLOYD, "run", "Book", "--yes", "--json"], env=daemon.env, stdout=subprocess.PIPE
    )
    eventually(lambda: site.stalled.is_set() or command.poll() is not None)
    return command


def test_a_run_shows_progress_and_prints_its_result(daemon, site):
    done = daemon.call("run", "book", "--set", "city=Paris", "--yes")
    assert site.cities == ["Paris"]
    assert "Saved a trip to Paris" in done.stdout
    assert "Click “Save booking”" in done.stderr
    assert "succeeded" in daemon.call("runs", "Book", "--limit", "1").stdout
    assert "[changes the site]" in daemon.call("show", "Book").stdout


def test_ask_changes_one_run_only(daemon, site):
    ended = daemon.json("run", "Book", "--ask", "Lima instead of Tokyo", "--yes")
    assert (ended["status"], ended["notes"], site.cities) == ("succeeded", [], ["Lima"])
    assert ended == daemon.json("runs")[0]
    assert daemon.json("show", "Book")["parameters"][0]["default"] == "Tokyo"


def test_a_change_waits_for_approval(daemon, site):
    assert "--yes" in daemon.refusal("run", "Book", status=3)
    assert daemon.json("status")["state"] == "needs_you"
    status, screen = daemon.on_terminal("run", "Book", answers={"Go ahead?": "n"})
    assert (status, "Save booking" in screen, site.cities) == (1, True, [])
    status, screen = daemon.on_terminal("run", "Book", answers={"Go ahead?": "y"})
    assert (status, site.cities) == (0, ["Tokyo"]), screen
    assert daemon.json("status")["needs_you"] == []


def test_a_card_number_reaches_the_site_but_not_the_log(daemon, site):
    daemon.call("run", "Book", "--set", f"city={CARD}", "--yes")
    assert site.cities == [CARD]
    assert CARD not in daemon.events()


def test_a_site_that_is_down_gets_a_sentence(daemon, site):
    site.servers.close()
    try:
        said = daemon.refusal("run", "Book", "--yes")
    finally:
        site.open()
    assert f"127.0.0.1:{site.port}" in said


def test_interrupting_the_command_cancels_the_run(daemon, site):
    command = stalled_run(daemon, site, "GET")
    assert daemon.json("status")["state"] == "running"
    command.send_signal(signal.SIGINT)
    assert json.loads(command.communicate()[0])["status"] == "cancelled"
    assert (command.returncode, site.cities) == (1, [])


@pytest.mark.parametrize(
    ("end", "method", "status", "cities"),
    [
        (Daemon.kill, "GET", "failed", []),
        (Daemon.kill, "POST", "unknown", ["Tokyo"]),
        (Daemon.stop, "POST", "unknown", ["Tokyo"]),
    ],
)
def test_a_run_that_is_cut_ends_honestly(daemon, site, end, method, status, cities):
    command = stalled_run(daemon, site, method)
    end(daemon)
    told = json.loads(command.communicate()[0])
    daemon.start()
    assert (told["status"], command.returncode) == ("unknown", 1)
    assert (daemon.json("runs")[0]["status"], site.cities) == (status, cities)
    daemon.call("verify")


def test_with_no_browser_a_run_says_how_to_get_one(stopped_daemon, tmp_path):
    stopped_daemon.env["ALLOY_BROWSER"] = str(tmp_path / "no-browser")
    stopped_daemon.start()
    stopped_daemon.record("Trip", "shop.localhost", "Tokyo")
    said = stopped_daemon.refusal("run", "Trip", "--set", "password=plum-Orchard-41", "--yes")
    assert "ALLOY_BROWSER" in said
    assert "plum-Orchard-41" not in stopped_daemon.events()
