"""Editing through a real daemon."""

import json

import pytest

from alloyd.errors import UsageError
from support.daemon import entry


@pytest.fixture
def daemon(shared_daemon):
    return shared_daemon


def default(workflow):
    return workflow["parameters"][0]["default"]


def edit(daemon, path, op, **fields):
    return daemon.client.post(f"{path}/edits", {"edits": [{"op": op, **fields}]})


def test_adapting_shows_the_difference_and_is_undone_and_redone_across_a_restart(daemon):
    daemon.record("Trip", "shop.example", "Tokyo")
    asked = daemon.call("adapt", "Trip", "Paris instead of Tokyo", check=False)
    assert (asked.returncode, "- Tokyo\n  + Paris" in asked.stderr) == (3, True)
    assert default(daemon.json("adapt", "Trip", "Paris instead of Tokyo", "--yes")) == "Paris"
    assert "nothing" in daemon.refusal("adapt", "Trip", "Paris instead of Paris", "--yes", status=2)
    assert default(daemon.json("undo", "Trip")) == "Tokyo"
    daemon.stop()
    daemon.start()
    assert "nothing to undo" in daemon.refusal("undo", "Trip")
    assert default(daemon.json("redo", "Trip")) == "Paris"
    assert default(daemon.json("rewind", "Trip", "1")) == "Tokyo"
    authors = [each["author"] for each in daemon.json("history", "Trip")]
    assert authors == ["demonstration", *["user"] * 4]
    assert "same" in daemon.call("history", "Trip", "--compare", "1", "5").stdout
    assert daemon.client.get("/workflows/Trip/graph", version=2)["version"] == 2


def test_the_library_copies_exchanges_renames_and_deletes(daemon, tmp_path):
    daemon.record("Order", "stock.example", "Lima")
    daemon.call("secret", "set", "Order", "password", stdin="plum-Orchard-41")
    renamed = edit(daemon, "/workflows/Order", "rename_parameter", parameter="password", name="pin")
    assert renamed["secrets_set"] == ["pin"]
    (file := tmp_path / "order.json").write_text(daemon.call("export", "Order").stdout)
    assert "plum" not in file.read_text()
    assert "http://stock.example" in daemon.call("import", str(file), "--name", "Theirs").stderr
    copy = daemon.json("duplicate", "Order", "--at", "1", "--template")
    assert (copy["name"], copy["template"], copy["secrets_set"]) == ("Order 2", True, [])
    assert "exists already" in daemon.refusal("rename", "Order", "theirs", status=2)
    daemon.call("rename", "Order", "Restock")
    daemon.call("delete", "Order 2", "--yes")
    assert daemon.json("run", "Theirs")["status"] == "needs_you"
    cards = daemon.client.get("/library", search="STOCK.example")
    assert [
        (c["name"], c["imported"], c["last_run"] and c["last_run"]["status"]) for c in cards
    ] == [
        ("Restock", False, None),
        ("Theirs", True, "needs_you"),
    ]


def test_a_card_number_is_not_taken_into_a_workflow(daemon):
    daemon.record("Pay", "pay.example", "Quito")
    with pytest.raises(UsageError, match="looks like a secret"):
        edit(
            daemon, "/workflows/Pay", "set_default", parameter="city", default="4111 1111 1111 1111"
        )


def test_a_draft_grows_and_keeps_its_edits_and_pause_over_a_restart(daemon):
    client = daemon.client
    recording = client.post("/recording/start", {"name": "Live"})
    assert client.get("/recording/draft")["nodes"] == []
    feed = client.stream("/changes")
    next(feed)
    daemon.report(entry("live.example", "Rome"), entry("news.example", "Stray", tab=2))
    assert next(each for each in feed if each["topic"] == "workflow")["id"] == recording["id"]
    feed.close()
    node = client.post("/recording/drop-tab", {"tab": 2})["nodes"][0]["id"]
    edit(daemon, "/recording", "rename_node", node=node, name="Mine")
    client.post("/recording/pause")
    daemon.report(entry("live.example", "Private", "Diary"))
    daemon.stop()
    daemon.start()
    assert client.get("/recording/draft")["recording"]["paused"]
    client.post("/recording/resume")
    daemon.report(entry("live.example", "Italy", "Country"))
    saved = client.post("/recording/stop")
    assert (saved["nodes"][0]["id"], saved["nodes"][0]["name"]) == (node, "Mine")
    assert [each["default"] for each in saved["parameters"]] == ["Rome", "Italy"]
    assert "Stray" not in json.dumps(saved)
    assert [e["author"] for e in client.get("/workflows/Live/history")] == ["demonstration", "user"]


def test_recording_onto_a_workflow_keeps_it_and_what_is_edited_meanwhile(daemon):
    client = daemon.client
    daemon.record("Grow", "grow.example", "Bern")
    first = client.get("/workflows/Grow")["nodes"][0]["id"]
    client.post("/recording/start", {"name": "Grow", "more": True})
    client.post("/recording/cancel")
    daemon.call("record", "start", "Grow", "--more")
    daemon.report(entry("other.example", "Bern"))
    edit(daemon, "/workflows/Grow", "rename_node", node=first, name="Mine")
    grown = client.post("/recording/stop")
    assert (grown["nodes"][0]["name"], len(grown["nodes"]), len(grown["parameters"])) == (
        "Mine",
        3,
        2,
    )
    daemon.call("record", "start", "Grow", "--node", "2")
    daemon.report(entry("third.example", "Graz"))
    again = client.post("/recording/stop")
    assert (again["nodes"][0], again["parameters"]) == (grown["nodes"][0], grown["parameters"])
    assert again["sites"] == ["http://grow.example", "http://third.example"]
    client.post("/recording/start", {"name": "Grow", "more": True})
    client.post("/workflows/Grow/delete")
    assert client.get("/status")["recording"] is None
