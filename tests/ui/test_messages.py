"""A message in the studio leads to its remedy."""

import socket

import pytest
from playwright.sync_api import expect

from alloyd.practice.shop import PASSWORD
from support.daemon import free_port
from support.studio import PANEL, faults_in_every_look, studio
from support.workflow_page import answer, bring, press, sign_in, step, tab, with_extension


@pytest.fixture(scope="module")
def context(shared_daemon, tmp_path_factory):
    with with_extension(shared_daemon, tmp_path_factory.mktemp("messages")) as opened:
        yield opened


def outcome(page):
    return page.get_by_role("tabpanel").get_by_role("status")


def test_a_wrong_stored_password_is_corrected_when_resuming(context, shared_daemon):
    client, shop = shared_daemon.client, context.new_page()
    client.post("/recording/start", {"name": "Enter"})
    sign_in(shop, client.get("/status")["practice_url"])
    client.post("/recording/stop")
    client.post("/workflows/Enter/secrets", {"parameter": "password", "value": "a wrong one"})

    with studio(context, shared_daemon, "/workflows/Enter") as page:
        tab(page, "Runs")
        press(page, "Run it now")
        answer(page, "Run")
        expect(page.get_by_role("tabpanel")).to_contain_text("; correct the password")
        assert faults_in_every_look(page) == []
        press(page, "Correct the password")
        expect(page.get_by_role("dialog").get_by_label("Password")).to_be_focused()
        assert faults_in_every_look(page) == []
        page.keyboard.type(PASSWORD)
        page.keyboard.press("Enter")
        expect(outcome(page)).to_have_text("Succeeded")
    assert shared_daemon.json("run", "Enter")["status"] == "succeeded"


def test_a_site_that_is_down_is_no_reason_to_record_again(context, shared_daemon):
    site = f"http://127.0.0.1:{free_port()}"
    steps = [step("open", "navigate", site, f"{site}/")]
    bring(shared_daemon, "Down", [{"id": "look", "name": "Look", "steps": steps}])
    run = shared_daemon.json("run", "Down", "--yes")
    with studio(context, shared_daemon, "/workflows/Down") as page:
        tab(page, "Runs")
        page.get_by_role("list", name="Runs").get_by_role("button").click()
        panel = page.get_by_role("tabpanel")
        expect(panel).to_contain_text("wait until the site is back")
        assert "record" not in panel.inner_text().lower()
        assert faults_in_every_look(page) == []
    assert [each["code"] for each in run["remedies"]] == ["wait_for_site"]


def test_a_refusal_has_a_button_to_the_setting_that_it_needs(context, shared_daemon):
    site = "http://shop.localhost"
    steps = [step("open", "navigate", site, f"{site}/")]
    nodes = [{"id": "look", "name": "Look", "steps": steps}]
    bring(shared_daemon, "Plain", nodes)
    with studio(context, shared_daemon, "/workflows/Plain", PANEL) as page:
        page.locator(".wf-adapt input").fill("also tell me a joke about it")
        page.keyboard.press("Enter")
        button = page.get_by_role("link", name="Set up the model")
        expect(button).to_be_visible()
        assert faults_in_every_look(page) == []
        page.set_viewport_size(PANEL)
        button.press("Enter")
        heading = page.get_by_role("heading", name="Model", exact=True)
        expect(heading).to_be_focused()
        expect(heading).to_be_in_viewport()


def test_an_empty_recording_says_where_to_do_the_task(context, shared_daemon):
    shared_daemon.client.post("/recording/start", {"name": "Nothing"})
    with studio(context, shared_daemon, "/recording") as page:
        press(page, "Finish")
        expect(page.get_by_text("in the browser that has Alloy's extension")).to_be_visible()
        assert faults_in_every_look(page) == []
        page.get_by_role("link", name="Connect a browser").first.click()
        assert page.url.endswith("#/start")


def test_a_test_notice_shows_that_it_waits(context, shared_daemon):
    with studio(context, shared_daemon, "/settings") as page:
        with socket.create_server(("127.0.0.1", 0)) as silent:
            address = f"http://127.0.0.1:{silent.getsockname()[1]}/"
            shared_daemon.client.post("/notices/webhook", {"address": address})
            press(page, "Send a test")
            expect(page.get_by_role("button", name="Sending…")).to_have_attribute(
                "aria-busy", "true"
            )
        expect(page.get_by_role("button", name="Send a test")).to_be_visible()
        expect(page.get_by_text("cannot be reached").first).to_be_visible()
    shared_daemon.client.post("/notices/webhook/remove")
