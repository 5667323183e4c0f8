import threading
from dataclasses import replace

from playwright.sync_api import expect

from alloyd.exchange.files import exported
from support.model import called
from support.studio import studio

from .calls import click, finish
from .test_agent_nodes import FLIGHTS, task

TABLE = "| Flight | Price |\n| --- | --- |\n| Heron 12 | $310 |\n| Swift 7 | $120 |"


def test_actions_show_as_they_happen_and_a_table_is_drawn(stage, server, daemon, tmp_path):
    task(stage, "List the flights")
    stage.serve({"/": "<a href=/all>Timetable</a>", "/all": FLIGHTS})
    (tmp_path / "task.json").write_text(exported(stage.workflow))
    daemon.call("import", str(tmp_path / "task.json"))
    daemon.client.post("/model", {"model": "scripted", "url": server.url})
    seen = threading.Event()
    server.plays(click("Timetable"), replace(called(finish(flights=TABLE)), after=seen))
    daemon.client.post("/workflows/Task/runs", {"approved": True})
    with studio(stage._chromium, daemon, "/workflows/Task") as page:
        page.get_by_role("tab", name="Runs").click()
        page.get_by_role("tabpanel").get_by_text("Running").first.click()
        expect(page.get_by_role("tabpanel")).to_contain_text("Click “Timetable”")
        seen.set()
        expect(page.get_by_role("row", name="Swift 7 $120")).to_have_count(2)
        expect(page.locator(".wf-node").first).to_contain_text("Flights: 2 rows")
        expect(page.get_by_role("main")).not_to_contain_text("|")
