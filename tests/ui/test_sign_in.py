import json
from http.client import HTTPConnection

import pytest
from playwright.sync_api import expect

from alloyd.services import sign_in
from alloyd.web.studio import STUDIO, extension_origin
from support.capturing import Servers, Site
from support.chromium import paired_chromium
from support.studio import PANEL, address, build, serious_faults


def ask(daemon, method, path, body=None, token=""):
    connection = HTTPConnection("127.0.0.1", daemon.port)
    try:
        connection.request(method, path, body, {"Authorization": f"Bearer {token}"})
        answer = connection.getresponse()
        return answer.status, answer.read(), answer.headers
    finally:
        connection.close()


def test_a_ticket_works_once_and_is_no_token(shared_daemon):
    ticket = address(shared_daemon).split("#ticket=")[1].split("&")[0]
    assert ask(shared_daemon, "GET", "/api/v1/status", token=ticket)[0] == 401
    status, body, headers = ask(shared_daemon, "POST", f"{STUDIO}sign-in", ticket)
    assert (status, headers["Set-Cookie"]) == (200, None)
    assert ask(shared_daemon, "GET", "/api/v1/status", token=json.loads(body)["token"])[0] == 200
    for spent in (ticket, "", b"\xff"):
        assert ask(shared_daemon, "POST", f"{STUDIO}sign-in", spent)[0] == 401


def test_a_ticket_that_waited_too_long_is_refused(monkeypatch):
    door = sign_in.SignIn()
    ticket = door.ticket()
    monkeypatch.setattr(sign_in, "TICKET_SECONDS", -1)
    assert door.redeem(ticket) is None


def test_the_extensions_token_opens_neither_the_log_nor_the_studio(shared_daemon):
    doors = [
        ("GET", "/api/v1/events"),
        ("POST", "/api/v1/studio/ticket"),
        ("POST", f"{STUDIO}panel"),
    ]
    for method, path in doors:
        assert ask(shared_daemon, method, path, token=shared_daemon.extension_token)[0] == 401


def test_only_the_studios_own_files_are_served_and_under_a_strict_policy(shared_daemon):
    build()
    status, _, headers = ask(shared_daemon, "GET", STUDIO)
    policy = headers["Content-Security-Policy"]
    assert status == 200
    assert policy.startswith("default-src 'none'")
    assert policy.endswith(f"frame-ancestors {extension_origin()}")
    assert "unsafe" not in policy
    assert ask(shared_daemon, "GET", f"{STUDIO}..%2Fapp.py")[0] == 404


@pytest.fixture
def paired(daemon, tmp_path):
    build()

    def connected():
        return daemon.client.get("/status")["extension_connected"]

    with paired_chromium(daemon.home / "extension", tmp_path / "profile", connected) as context:
        yield context


def test_the_panel_signs_in_by_itself_and_again_after_a_restart(daemon, paired):
    panel = paired.new_page()
    panel.set_viewport_size(PANEL)
    panel.goto(f"{extension_origin()}/panel.html")
    studio = panel.frame_locator("iframe")
    expect(studio.get_by_text("Your browser is connected")).to_be_visible()
    assert serious_faults(panel.frames[1]) == []

    with paired.expect_page() as opened:
        studio.get_by_role("link", name="Open in a tab").click()
    tab = opened.value
    tab.get_by_role("button", name="Record on the practice site").click()
    with paired.expect_page() as practice:
        tab.get_by_role("button", name="Start recording").click()
    expect(practice.value.get_by_label("Username")).to_be_visible()
    assert daemon.client.post("/recording/cancel")["name"] == "Add a customer"

    studio.get_by_role("link", name="Settings").click()
    daemon.stop()
    expect(studio.get_by_text("Alloy is not running")).to_be_visible()
    daemon.start()
    expect(studio.get_by_role("switch", name="Always-on capture")).to_be_visible()


def test_a_page_cannot_frame_the_studio_nor_its_content_script_read_the_key(daemon, paired):
    def content_script_worlds(page):
        session, worlds = paired.new_cdp_session(page), []
        session.on("Runtime.executionContextCreated", lambda made: worlds.append(made["context"]))
        session.send("Runtime.enable")
        return session, [each["id"] for each in worlds if each["origin"] == extension_origin()]

    servers = Servers()
    try:
        site = Site(servers)
        site.pages["/"] = f'<iframe src="{address(daemon)}"></iframe>'
        page = paired.new_page()
        page.goto(site.url())
        assert page.frames[1].url.startswith("chrome-error:")
        session, worlds = content_script_worlds(page)
        attempt = "fetch(chrome.runtime.getURL('panel.json')).then(() => 'read', () => 'refused')"
        order = {"expression": attempt, "contextId": worlds[0], "awaitPromise": True}
        assert session.send("Runtime.evaluate", order)["result"]["value"] == "refused"
    finally:
        servers.close()

    tab = paired.new_page()
    tab.goto(address(daemon))
    expect(tab.get_by_role("heading", name="Workflows")).to_be_visible()
    assert content_script_worlds(tab)[1] == []
