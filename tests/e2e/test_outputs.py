"""A real list goes to files by the command, and to an assistant through the SDK's own client."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from mcp import Client, StdioServerParameters
from openpyxl import load_workbook

from alloyd.exchange.files import exported
from support.daemon import eventually
from support.stage import field, form, press, type_in

PARTS = ["Bolt", "Nut", "Washer"]
PAGES = {
    "/": "<a href=/parts>Parts</a>" + form(field("City")),
    "/parts": "<table><tr><th>Part<th>Bay"
    + "".join(f"<tr><td>{name}<td>Bay {bay}" for bay, name in enumerate(PARTS))
    + "</table>",
}


@pytest.fixture(scope="module")
def alloy(shared_daemon, shared_stage, tmp_path_factory):
    """A daemon with "Parts", which collects a list, and "Add city", which posts a form."""

    def collect(page):
        page.get_by_role("link").click()
        page.get_by_text("Bolt").dblclick(position={"x": 8, "y": 8})

    def add(page):
        type_in(page, "City", "Tokyo")
        press(page, "Save")

    for name, task in (("Parts", collect), ("Add city", add)):
        file = tmp_path_factory.mktemp("exports") / "workflow.json"
        file.write_text(exported(shared_stage.show(PAGES, task)))
        shared_daemon.call("import", str(file), "--name", name)
    shared_daemon.call("node", "repeat", "Parts", "1")
    shared_daemon.call("run", "Parts", "--yes")
    return shared_daemon


def as_assistant(daemon, talk):
    """Runs `talk` with a client that is set up as `mcp config` says."""

    async def connected():
        server = json.loads(daemon.call("mcp", "config").stdout)["mcpServers"]["alloy"]
        async with Client(StdioServerParameters(**server)) as client:
            await talk(client)

    # In a thread, since Playwright's synchronous API holds this one's event loop.
    with ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, connected()).result()


def names(rows):
    return [next(iter(row.values())) for row in rows]


def test_the_command_saves_the_table_and_overwrites_nothing_unasked(alloy, tmp_path):
    file = tmp_path / "parts.json"
    run = alloy.json("run", "Parts", "--out", str(file))
    assert (run["files"], names(json.loads(file.read_text()))) == ([str(file)], PARTS)
    assert "exists already" in alloy.refusal("run", "Parts", "--out", str(file), status=2)
    assert ".xlsx" in alloy.refusal("run", "Parts", "--out", f"{file}.txt", status=2)
    alloy.call("files", "save", run["id"][:8], str(file), "--append")
    assert names(json.loads(file.read_text())) == PARTS * 2

    alloy.call("files", "set", "Parts", str(tmp_path / "new" / "{name} {date}.xlsx"))
    [saved] = alloy.json("run", "Parts")["files"]
    assert [row[0] for row in load_workbook(saved).active.values][1:] == PARTS
    assert alloy.json("files", "unset", "Parts") == {"save_to": None}

    added = alloy.json("schedule", "add", "Parts", "0 0 1 1 *", "--out", str(file), "--append")
    assert added["wish"]["save_to"] == {"path": str(file), "existing": "append"}
    assert alloy.json("schedule", "edit", "Parts", "--out", "")["wish"]["save_to"] is None


def test_an_assistant_runs_only_what_is_allowed_and_approves_nothing(alloy, stage):
    stage.serve(PAGES)

    async def talk(client):
        assert (await client.list_tools()).tools == []
        assert (await client.call_tool("Parts", {})).is_error
        assert alloy.call("mcp", "allow", "Parts", check=False).returncode == 3
        alloy.call("mcp", "allow", "Parts", "--yes")
        alloy.call("mcp", "allow", "Add city", "--yes")
        add, parts = (await client.list_tools()).tools
        assert (add.name, list(add.input_schema["properties"])) == ("Add_city", ["city"])
        assert (add.annotations.read_only_hint, parts.annotations.read_only_hint) == (False, True)
        assert client.server_capabilities.resources is None

        got = await client.call_tool("Parts", {})
        assert (got.is_error, names(got.structured_content["table"])) == (False, PARTS)
        assert json.loads(got.content[0].text) == got.structured_content

        held = await client.call_tool("Add_city", {"city": "Oslo"})
        assert (held.is_error, held.structured_content["status"]) == (True, "needs_you")
        assert "needs the user" in held.structured_content["reason"]
        for wrong in ({"approved": "true"}, {"city": ["Oslo"]}):
            assert (await client.call_tool("Add_city", wrong)).is_error
        assert stage.site.posts == []
        alloy.call("resume", held.structured_content["run"], "--yes")

        alloy.call("mcp", "allow", "Add city", "--approve-runs", "--yes")
        assert not (await client.call_tool("Add_city", {"city": "Rome"})).is_error
        alloy.call("mcp", "remove", "Add city")
        assert (await client.call_tool("Add_city", {"city": "Bern"})).is_error
        assert stage.site.posts == [{"city": "Oslo"}, {"city": "Rome"}]

    as_assistant(alloy, talk)


def test_a_schedule_files_and_names_what_is_new(alloy, stage, tmp_path):
    def latest_notice():
        return "".join(each["text"] for each in alloy.client.get("/notices")["notices"][:1])

    stage.serve(PAGES)
    file = tmp_path / "new.json"
    alloy.call("duplicate", "Parts", "New parts")
    alloy.call("node", "repeat", "New parts", "1", "--only-new")
    alloy.call("schedule", "add", "New parts", "0 0 1 1 *", "--out", str(file), "--append", "--yes")
    alloy.call("schedule", "run", "New parts")
    eventually(latest_notice)
    stage.serve(PAGES | {"/parts": PAGES["/parts"].replace("</table>", "<tr><td>Pin<td>Bay 9")})
    alloy.call("schedule", "run", "New parts")
    eventually(lambda: "Bolt" not in latest_notice())
    assert latest_notice() == "1 new row: “Pin · Bay 9”."
    assert names(json.loads(file.read_text())) == [*PARTS, "Pin"]
