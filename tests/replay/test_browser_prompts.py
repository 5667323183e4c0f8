"""What the browser itself asks the user for: HTTP authentication, and the local network."""

import json
import shlex
from base64 import b64encode

import pytest
from aiohttp import web

from alloyd.browser.launching.executable import for_running, for_running_unseen
from alloyd.browser.launching.launch import BrowserPool
from alloyd.exchange.files import exported, imported
from support.capturing import Servers
from support.chromium import browser
from support.daemon import entry, free_port
from support.stage import HEAD, field, form, press, type_in
from support.studio import faults_in_every_look, studio

PASSWORD = "plum:orchard-41"
SECRET = f"ann:{PASSWORD}"
TOKEN = b64encode(SECRET.encode()).decode()


class Intranet:
    """Every page asks for a password, and prints what it was given."""

    def __init__(self, servers):
        self.port, self.given = free_port(), []
        self.origin = f"http://127.0.0.1:{self.port}"
        app = web.Application()
        app.router.add_route("*", "/{path:.*}", self._answer)
        servers.serve(app, self.port)

    async def _answer(self, request):
        self.given += request.headers.getall("Authorization", [])
        if request.headers.get("Authorization") != f"Basic {TOKEN}":
            challenge = {"WWW-Authenticate": 'Basic realm="Staff"'}
            return web.Response(status=401, headers=challenge, text="Who are you?")
        page = f"<h1>Staff</h1><p id=line>Signed in with {PASSWORD} or {TOKEN}</p>{field('City')}"
        return web.Response(text=HEAD + page, content_type="text/html")


@pytest.fixture
def intranet():
    servers = Servers()
    yield Intranet(servers)
    servers.close()


# Before any test of the stage, whose Playwright then holds this thread's event loop.
def test_a_challenge_that_the_recording_never_met_is_answered_in_the_studio(
    stopped_daemon, intranet
):
    daemon = stopped_daemon
    # Unlike the headless shell, the full browser fails the navigation.
    daemon.env["ALLOY_BROWSER"] = str(for_running())
    daemon.start()
    daemon.client.post("/recording/start", {"name": "Staff"})
    daemon.report(entry(f"127.0.0.1:{intranet.port}", "Tokyo"))
    daemon.client.post("/recording/stop")
    stopped = daemon.json("run", "Staff")
    assert stopped["status"] == "needs_you"
    assert f"`alloyd secret set Staff {intranet.origin}`" in stopped["reason"]
    refusal = daemon.refusal("secret", "set", "Staff", intranet.origin, stdin="x", status=2)
    assert "user:password" in refusal

    address = f"/workflows/Staff?run={stopped['id']}"
    with browser() as chromium, studio(chromium, daemon, address) as page:
        page.get_by_role("button", name="Store the password").click()
        page.get_by_label("User name for").fill("ann")
        page.get_by_label("Password for").fill(PASSWORD)
        assert faults_in_every_look(page) == []
        page.get_by_label("Password for").press("Enter")
        page.get_by_text("They are stored").wait_for()
    assert daemon.json("resume", stopped["id"])["status"] == "succeeded"
    assert "orchard" not in daemon.events()
    assert [e["parameter"] for e in daemon.client.get("/studio/secrets")] == [intranet.origin]
    daemon.call("secret", "remove", "Staff", f"{intranet.origin}/")
    assert daemon.json("run", "Staff")["status"] == "needs_you"


def show_reading(stage, intranet):
    def task(page):
        given = {"origin": intranet.origin, "username": "ann", "password": PASSWORD}
        # As with the browser's dialog: the page is refused, and loaded again with the password.
        with page.expect_event("requestfailed"):
            page.get_by_role("link").click()
        page.wait_for_timeout(300)
        page.context.set_http_credentials(given)
        page.reload()
        page.locator("#line").click(click_count=3, position={"x": 20, "y": 8})

    return stage.show(f'<a href="{intranet.origin}/staff">Staff</a>', task)


def test_a_password_that_the_browser_asked_for_is_a_secret_of_its_origin_alone(stage, intranet):
    [secret] = show_reading(stage, intranet).parameters
    assert (secret.name, secret.kind, secret.site) == (intranet.origin, "secret", intranet.origin)

    end = stage.run(secrets={intranet.origin: SECRET})
    assert "Signed in with ••• or •••" in end.result
    told = json.dumps([each.model_dump(mode="json") for each in (end, *stage.events)])
    assert "orchard" not in told
    assert TOKEN not in told

    wrong = stage.refusal(secrets={intranet.origin: "ann:wrong"}, status="needs_you")
    assert f"{intranet.origin} refused the user name and password" in wrong

    intranet.given.clear()
    others = {f"http://localhost:{intranet.port}": SECRET, stage.site.url(""): SECRET}
    assert f"secret set Task {intranet.origin}`" in stage.refusal(
        secrets=others, status="needs_you"
    )
    assert intranet.given == []


def test_a_script_that_only_tries_whether_a_password_is_wanted_stops_no_step(stage):
    def task(page):
        type_in(page, "Memo", "Ring Monday")
        press(page, "Save")

    def challenge(_):
        return web.Response(status=401, headers={"WWW-Authenticate": 'Basic realm="desk"'})

    stage.show(form(field("Memo")), task)
    trying = form(field("Memo")) + "<script>fetch('/who', {credentials: 'omit'})</script>"
    assert stage.posted({"/": trying, "/who": challenge}) == [{"memo": "Ring Monday"}]


def test_only_a_site_that_called_the_local_network_when_shown_may_do_so(stage, tmp_path):
    servers, port = Servers(), free_port()
    printed = []

    async def printer(request):
        printed.append(await request.text())
        return web.Response(text="Printed.", headers={"Access-Control-Allow-Origin": "*"})

    app = web.Application()
    app.router.add_post("/", printer)
    servers.serve(app, port)
    send = f"fetch('http://127.0.0.1:{port}/', {{method: 'POST', body: 'label'}})"
    send += ".then((r) => r.text(), () => 'Error: no printer').then((t) => said.innerText = t)"
    pages = f'<button onclick="{send}">Print</button><p role=status id=said></p>'
    pages += form(field("Memo"))

    def show(permissions, task):
        def permitted(page):
            page.context.clear_permissions()
            page.context.grant_permissions(permissions, origin=stage.site.url(""))
            task(page)

        return stage.show(pages, permitted).browser().local_network

    public = tmp_path / "browser"
    override = f"--ip-address-space-overrides=127.0.0.1:{stage.site.port}=public"
    public.write_text(f'#!/bin/sh\nexec {shlex.quote(str(for_running_unseen()))} {override} "$@"')
    public.chmod(0o700)
    usual, stage.browsers = stage.browsers, BrowserPool(str(public))
    try:
        granted = ["local-network-access"]
        assert show(granted, lambda page: type_in(page, "Memo", "Hello")) == ()
        assert show([], lambda page: press(page, "Print")) == ()
        assert show(granted, lambda page: press(page, "Print")) == (stage.site.url(""),)
        printed.clear()
        assert stage.run().status == "succeeded"
        stage.workflow = imported(exported(stage.workflow))
        assert "local network" in stage.workflow.warnings[0]
        assert stage.run().status != "succeeded"
        assert printed == ["label"]
    finally:
        stage.do(stage.browsers.close())
        stage.browsers = usual
        servers.close()
