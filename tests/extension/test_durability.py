"""A real daemon that dies, a worker that sleeps and a browser that closes: each action once."""

import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from aiohttp import web

from support.capturing import Servers, Site
from support.chromium import paired_chromium, until

KILLS = 4
COUNTER = """<button onclick="this.textContent = 'Press ' + ++window.presses">Press 0</button>
    <script>window.presses = 0</script>"""


@pytest.fixture
def servers():
    with closing(Servers()) as running:
        yield running


@pytest.fixture
def browser(daemon, tmp_path):
    folder = Path(daemon.call("extension").stdout.strip())
    daemon.call("capture", "on")
    return lambda: paired_chromium(folder, tmp_path / "profile", lambda: connected(daemon))


@pytest.fixture
def counter(servers):
    site = Site(servers)
    site.pages["/"] = COUNTER
    return site.url()


def connected(daemon):
    return daemon.client.get("/status")["extension_connected"]


def open_page(daemon, chromium, url):
    page = chromium.new_page()
    page.goto(url)
    daemon.call("capture", "on")
    return page


def stored_clicks(daemon, page):
    """Turning capture off returns once the outbox is empty."""
    until(page, lambda: connected(daemon))
    daemon.call("capture", "off")
    events = [json.loads(line) for line in daemon.call("events", "--json").stdout.splitlines()]
    actions = [action for event in events for action in event["event"].get("actions", ())]
    clicks = sorted((a for a in actions if a["kind"] == "click"), key=lambda a: a["at"])
    return [click["target"]["name"] for click in clicks]


def presses(count):
    return [f"Press {n}" for n in range(count)]


def saved_on_disk(chromium):
    return chromium.service_workers[-1].evaluate("chrome.storage.local.get().then(Object.values)")


def tooltip(chromium):
    return chromium.service_workers[-1].evaluate("chrome.action.getTitle({})")


def test_killing_the_daemon_at_random_moments_loses_and_doubles_nothing(daemon, browser, counter):
    def kill_and_restart():
        moments = random.Random(7)
        for _ in range(KILLS):
            while not connected(daemon) and not over.wait(0.01):
                pass
            over.wait(moments.uniform(0, 0.4))
            daemon.kill()
            daemon.start()

    over = threading.Event()
    with browser() as chromium, ThreadPoolExecutor(1) as pool:
        page = open_page(daemon, chromium, counter)
        killing = pool.submit(kill_and_restart)
        try:
            while not killing.done():
                page.click("button")
        finally:
            over.set()
        killing.result()
        assert stored_clicks(daemon, page) == presses(page.evaluate("presses"))
    assert daemon.json("verify")["ok"]


def test_the_outbox_outlasts_the_worker_and_the_browser(daemon, browser, counter):
    with browser() as chromium:
        page = open_page(daemon, chromium, counter)
        page.click("button")
        daemon.kill()
        until(page, lambda: tooltip(chromium).startswith("Alloy is not running"))
        page.click("button")
        until(page, lambda: "Press 1" in str(saved_on_disk(chromium)))

        devtools, statuses = chromium.new_cdp_session(page), []
        devtools.on(
            "ServiceWorker.workerVersionUpdated",
            lambda update: statuses.extend(v["runningStatus"] for v in update["versions"]),
        )
        devtools.send("ServiceWorker.enable")
        devtools.send("ServiceWorker.stopAllWorkers")
        until(page, lambda: "stopped" in statuses)
        page.click("button")
        until(page, lambda: statuses[-1] == "running")
        until(page, lambda: "Press 2" in str(saved_on_disk(chromium)))
    daemon.start()
    with browser() as chromium:
        assert stored_clicks(daemon, chromium.pages[0]) == presses(3)
        until(chromium.pages[0], lambda: not saved_on_disk(chromium))


def test_with_the_daemon_away_the_outbox_is_bounded_redacted_and_given_to_no_stranger(
    daemon, browser, counter, servers
):
    asked = []

    async def stranger(request):
        asked.append(request.headers.get("Upgrade"))
        return web.Response(status=204, headers={"Alloy-Proof": "0" * 64})

    with browser() as chromium:
        page = open_page(daemon, chromium, counter)
        daemon.kill()
        app = web.Application()
        app.router.add_get("/{path:.*}", stranger)
        servers.serve(app, daemon.port)
        until(page, lambda: len(asked) > 1)
        chromium.service_workers[0].evaluate(
            """async () => {
                const [{id}] = await chrome.tabs.query({url: "http://*/*"});
                const func = () => {
                    const value = "4111111111111111 " + "blah ".repeat(20000);
                    const actions = Array.from({length: 50}, (_, n) =>
                        ({id: `${n}`, at: Date.now() / 1000, kind: "select", value}));
                    return chrome.runtime.sendMessage({type: "actions", actions});
                };
                await chrome.scripting.executeScript({target: {tabId: id}, func});
            }"""
        )
        saved = saved_on_disk(chromium)
    assert sum(entry["bytes"] for entry in saved) <= 4 * 1024 * 1024
    assert {entry["id"] for entry in saved} & {"0", "49"} == {"49"}
    assert "4111111111111111" not in str(saved)
    assert set(asked) == {None}


def test_the_extensions_token_opens_no_other_route(daemon):
    token = json.loads((daemon.home / "extension" / "pairing.json").read_text())["token"]
    address = f"http://127.0.0.1:{daemon.port}/api/v1/events"
    with pytest.raises(HTTPError, match="401"):
        urlopen(Request(address, headers={"Authorization": f"Bearer {token}"}))
