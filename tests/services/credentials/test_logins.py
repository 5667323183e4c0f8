"""A site that was demonstrated already signed in, through a second host that signs people in."""

import secrets
import shutil
import subprocess
import threading
import time

import pytest
from aiohttp import web

from support.capturing import Servers
from support.chromium import paired_chromium
from support.daemon import ALLOYD, eventually, free_port

APP, PORTAL = "app.localhost", "portal.localhost"
SIGN_IN = """<h1>Sign in</h1><form method=post><label>User <input name=user autofocus></label>
<label>Password <input type=password></label><button>Sign in</button></form>"""
REPORT = """<h1>Report</h1><p id=line></p><script>
line.textContent = `Balance for {user} on desk ${{localStorage.desk}} {echo}`</script>"""


class Office:
    def __init__(self):
        self.port = free_port()
        self.sessions, self.passes, self.issued = {}, {}, []
        self.rotates = self.echoes = False
        self.asked, self.reported = threading.Event(), threading.Event()
        app = web.Application()
        app.router.add_route("*", "/{path:.*}", self._answer)
        self.servers = Servers()
        self.servers.serve(app, self.port)

    def url(self, host=APP, path="/"):
        return f"http://{host}:{self.port}{path}"

    def sign_in(self, page, user):
        page.goto(self.url(PORTAL, "/?again"))
        page.get_by_label("User").fill(user)
        page.get_by_role("button").click()
        page.get_by_text(f"Balance for {user}").wait_for()

    def _issue(self, response, table, user):
        # Neither shape nor name is one that redaction knows.
        self.issued.append(f"plum-orchard-{len(self.issued)}-{secrets.randbelow(999)}x")
        table[self.issued[-1]] = user
        response.set_cookie("visit", self.issued[-1], httponly=True)
        return response

    async def _answer(self, request):
        cookie = request.cookies.get("visit")
        if request.path == "/favicon.ico":
            return web.Response(status=204)
        if request.host.startswith(PORTAL):
            user = (await request.post()).get("user")
            if not user and (cookie not in self.passes or "again" in request.query):
                self.asked.set()
                return _page(SIGN_IN)
            back = _to(self.url(path=f"/enter/{user or self.passes[cookie]}"))
            return self._issue(back, self.passes, user) if user else back
        if request.path.startswith("/enter/"):
            enter = _page("<script>localStorage.desk = 'Nine'; location.replace('/')</script>")
            return self._issue(enter, self.sessions, request.path.rpartition("/")[2])
        if cookie not in self.sessions:
            return _to(self.url(PORTAL))
        page = _page(REPORT.format(user=self.sessions[cookie], echo=cookie * self.echoes))
        self.reported.set()
        return self._issue(page, self.sessions, self.sessions.pop(cookie)) if self.rotates else page


def _page(html):
    return web.Response(text=f"<!doctype html>{html}", content_type="text/html")


def _to(url):
    return web.Response(status=303, headers={"Location": url})


@pytest.fixture(scope="module")
def shown(shared_daemon, tmp_path_factory):
    office, client = Office(), shared_daemon.client
    with paired_chromium(
        shared_daemon.home / "extension",
        tmp_path_factory.mktemp("profile"),
        lambda: client.get("/status")["extension_connected"],
    ) as context:
        page = context.pages[0]
        office.sign_in(page, "Ann")
        page.goto("about:blank")
        client.post("/recording/start", {"name": "Report"})
        page.goto(office.url())
        page.locator("#line").click(click_count=3, position={"x": 20, "y": 8})
        client.post("/recording/stop")
        yield office, page
    office.servers.close()


@pytest.fixture
def office(shown, shared_daemon):
    office, page = shown
    office.rotates = office.echoes = False
    office.sign_in(page, "Ann")
    yield office
    for login in shared_daemon.client.get("/logins"):
        shared_daemon.client.post("/logins/revoke", {"host": login["host"]})


def run(daemon):
    started = daemon.client.post("/workflows/Report/runs")
    return list(daemon.client.stream(f"/runs/{started['id']}/events"))[-1]["event"]


def test_a_run_is_signed_in_only_between_sharing_and_revoking(shared_daemon, office):
    daemon = shared_daemon
    before = daemon.json("run", "Report")
    assert (before["status"], "login share" in before["reason"]) == ("needs_you", True)
    assert PORTAL in daemon.call("login", "share", APP).stderr
    (listed,) = daemon.json("login", "list")
    assert (listed["host"], listed["chain"], listed["workflows"]) == (APP, [], ["Report"])
    assert "Balance for Ann on desk Nine" in run(daemon)["result"]
    daemon.call("login", "revoke", APP)
    assert run(daemon)["status"] == "needs_you"
    assert "login list" in daemon.refusal("login", "revoke", APP)


def test_the_chain_signs_a_run_in_again_once_the_user_has_agreed(shared_daemon, office):
    shared_daemon.client.post("/logins/share", {"host": APP})
    office.sessions.clear()
    assert run(shared_daemon)["status"] == "needs_you"
    status, screen = shared_daemon.on_terminal("login", "share", APP, answers={"there too?": "y"})
    assert (status, shared_daemon.client.get("/logins")[0]["chain"]) == (0, [PORTAL]), screen
    assert "Balance for Ann" in run(shared_daemon)["result"]


def test_a_login_follows_the_browser_and_what_runs_renew(shared_daemon, office, shown):
    shared_daemon.client.post("/logins/share", {"host": APP})
    office.sign_in(shown[1], "Bob")
    office.rotates = office.echoes = True
    for _ in range(2):
        assert "Balance for Bob" in run(shared_daemon)["result"]
    seen = shared_daemon.events() + str(shared_daemon.client.get("/logins"))
    stored = seen.encode() + shared_daemon.on_disk()
    assert not [token for token in office.issued if token.encode() in stored]


def test_forgetting_a_host_of_the_chain_destroys_the_login(shared_daemon, office):
    shared_daemon.client.post("/logins/share", {"host": APP, "chain": [PORTAL]})
    assert shared_daemon.client.post("/forget", {"site": PORTAL})["logins"] == [APP]
    assert shared_daemon.client.get("/logins") == []


def test_sharing_nothing_is_refused(shared_daemon, office):
    assert "no sign-in" in shared_daemon.refusal("login", "share", "other.localhost", status=3)
    assert "not a host" in shared_daemon.refusal("login", "share", "a b", status=2)


def test_with_no_browser_and_no_desktop_the_user_is_told_why(stopped_daemon):
    stopped_daemon.env |= {"DISPLAY": "", "WAYLAND_DISPLAY": ""}
    stopped_daemon.start()
    assert "no desktop" in stopped_daemon.refusal("login", "open", APP)
    assert "login open" in stopped_daemon.refusal("login", "share", APP, status=3)


@pytest.fixture
def display():
    if not all(map(shutil.which, ("Xvfb", "xdotool"))):
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1000x600x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        yield f":{screen.stdout.readline().strip()}"
        screen.terminate()


def test_a_sign_in_made_in_alloys_window_outlasts_a_restart(display, stopped_daemon, office):
    daemon = stopped_daemon
    daemon.env |= {"DISPLAY": display}
    daemon.start()
    daemon.client.post("/recording/start", {"name": "Report"})
    arrive = {"id": "a", "at": time.time(), "kind": "navigate", "tab": 1}
    arrive |= {"url": office.url(), "value": office.url()}
    daemon.report(arrive)
    daemon.client.post("/recording/stop")
    office.asked.clear()
    office.reported.clear()

    def press(*keys):
        subprocess.run(
            ["xdotool", "mousemove", "400", "400", "key", *keys], env=daemon.env, check=True
        )

    def until(done, *keys):
        eventually(lambda: done() or press(*keys))

    command = subprocess.Popen([ALLOYD, "login", "open", APP], env=daemon.env)
    eventually(lambda: office.asked.is_set() or command.poll() is not None)
    until(lambda: office.reported.wait(1), "z", "Return")
    # Pressed again and again, it also closes the tab in which Playwright would read storage.
    time.sleep(2)
    until(lambda: time.sleep(0.2) or command.poll() is not None, "ctrl+w")
    assert command.returncode == 0
    daemon.stop()
    daemon.start()
    (listed,) = daemon.client.get("/logins")
    assert (listed["source"], listed["chain"]) == ("window", [PORTAL])
    office.passes.clear()
    assert "on desk Nine" in run(daemon)["result"]
