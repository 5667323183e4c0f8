import socket

import pytest
from playwright.sync_api import expect

from support.capturing import Servers, Site
from support.studio import faults_in_every_look, studio
from support.workflow_page import (
    answer,
    bring,
    card,
    choose,
    field,
    press,
    sign_in,
    step,
    tab,
    type_in,
    with_extension,
)


@pytest.fixture(scope="module")
def context(shared_daemon, tmp_path_factory):
    with with_extension(shared_daemon, tmp_path_factory.mktemp("runs")) as opened:
        yield opened


def outcome(page):
    return page.get_by_role("tabpanel").get_by_role("status")


def test_a_stopped_run_points_at_its_step_and_offers_the_way_out(context, shared_daemon):
    client, shop = shared_daemon.client, context.new_page()
    url = client.get("/status")["practice_url"]
    sign_in(shop, url)
    client.post("/recording/start", {"name": "Add"})
    shop.goto(f"{url}/customers/new")
    type_in(shop, Company="Juniper Gate Florists", Email="hello@juniper.example", City="Tokyo")
    press(shop, "Save customer")
    expect(shop.get_by_role("status")).to_be_visible()
    client.post("/recording/stop")

    with studio(context, shared_daemon, "/workflows/Add") as page:
        tab(page, "Runs")
        press(page, "Run it now")
        assert faults_in_every_look(page) == []
        answer(page, "Continue", Company="Kestrel Bay Kayaks", Email="not an address")
        expect(page.get_by_role("list", name="Changes")).to_contain_text("127.0.0.1")
        assert faults_in_every_look(page) == []
        assert client.get("/runs") == []
        press(page, "Approve and run")
        expect(outcome(page)).to_have_text("Needs you")
        expect(page.get_by_role("tabpanel")).not_to_contain_text("alloyd")
        assert faults_in_every_look(page) == []
        press(page, "Share my login")
        answer(page, "Share")
        expect(page.get_by_role("dialog")).to_be_hidden()

        press(page, "Run again")
        expect(page.get_by_role("dialog").get_by_label("Email")).to_have_value("not an address")
        answer(page, "Continue")
        press(page, "Approve and run")
        expect(outcome(page)).to_have_text("Failed")
        expect(card(page, "customer")).to_have_attribute("data-status", "failed")
        assert faults_in_every_look(page) == []
        press(page, "Resume")
        expect(page.get_by_role("dialog")).to_contain_text("The site refused it.")
        assert faults_in_every_look(page) == []
        press(page, "Cancel")
        press(page, "Show the step")
        expect(page.locator(".wf-step:focus")).to_contain_text("Save customer")
        page.get_by_role("button", name="The page after").first.click()
        picture = page.get_by_role("dialog").get_by_role("img")
        assert picture.evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 300
        press(page, "Close")

        press(page, "All runs")
        runs = page.get_by_role("list", name="Runs").get_by_role("button")
        expect(runs).to_contain_text(["Failed", "Needs you"])
        assert faults_in_every_look(page) == []


def test_an_earlier_version_is_run_watched_and_cancelled(context, shared_daemon):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        site = f"http://127.0.0.1:{silent.getsockname()[1]}"
        steps = [step("open", "navigate", site, f"{site}/")]
        bring(shared_daemon, "Slow", [{"id": "wait", "name": "Wait", "steps": steps}])
        edit = {"op": "rename_node", "node": "wait", "name": "Linger"}
        shared_daemon.client.post("/workflows/Slow/edits", {"edits": [edit]})
        with studio(context, shared_daemon, "/workflows/Slow") as page:
            tab(page, "History")
            page.get_by_role("slider", name="Version").press("Home")
            choose(page, "More for this version", "Run this version")
            answer(page, "Continue")
            expect(page.get_by_text("came from a file")).to_contain_text("127.0.0.1")
            press(page, "Approve and run")
            expect(card(page, "Wait")).to_have_attribute("data-status", "running")
            press(page, "Cancel the run")
            expect(outcome(page)).to_have_text("Cancelled")
    assert shared_daemon.client.get("/runs")[0]["version"] == 1


def test_a_chosen_file_reaches_the_site_whole(context, shared_daemon):
    servers = Servers()
    try:
        site = Site(servers)
        site.pages["/"] = """<main><label>Sheet <input type=file
            onchange="said.textContent = `${files[0].name} has ${files[0].size} bytes`"></label>
            <p id=said></p></main>"""
        origin, sheet = site.url(""), {"kind": "parameter", "name": "sheet"}
        steps = [
            step("open", "navigate", origin, site.url()),
            step("attach", "upload", origin, sheet, target=field("Sheet", "file")),
            step("read", "read", origin) | {"saves": "text"},
        ]
        nodes = [{"id": "attach", "name": "Attach", "steps": steps}]
        bring(shared_daemon, "Attach", nodes, [{"name": "sheet", "kind": "file"}])
        with studio(context, shared_daemon, "/workflows/Attach?run") as page:
            answer(page, "Continue")
            expect(page.get_by_role("alert")).to_have_text("Sheet needs a value.")
            file = {"name": "rows.csv", "mimeType": "text/csv", "buffer": b"\xff" * 700_000}
            page.get_by_role("dialog").get_by_label("Sheet").set_input_files(file)
            answer(page, "Continue")
            press(page, "Approve and run")
            result = page.get_by_role("region", name="Result")
            expect(result).to_contain_text("rows.csv has 700000 bytes")
    finally:
        servers.close()
