"""The model in a real daemon: its choice, the background's work, and the record of calls."""

import json
import threading

import pytest

from support.daemon import entry, eventually
from support.model import ModelServer, called, drafting, failure, html, said, silence

KEY = "sk-test-4f9a1c7e5b2d8a30"
READY = called(("echo", {"word": "ready"}))
NAME = "Find the ‹city›"
VISITING = {
    "reading": "It goes to Rome.",
    "edits": [{"op": "set_value", "parameter": "city", "value": "Rome"}],
}


@pytest.fixture
def server():
    with ModelServer() as server:
        server.otherwise = helpful
        yield server


@pytest.fixture
def alloy(shared_daemon, server):
    shared_daemon.client.post("/model", {"model": "scripted", "url": server.url})
    return shared_daemon


helpful = drafting({"name": NAME, "purpose": "Find ‹city› on the site."})


def record(alloy, name, site="trips.example"):
    alloy.client.post("/recording/start", {"name": name})
    alloy.report(entry(site, "Tokyo"), entry(site, "Oslo", "Home"))
    return alloy.client.post("/recording/stop")


def settle(alloy):
    eventually(lambda: not alloy.client.get("/model")["refining"])


def authors(alloy, name):
    return [each["author"] for each in alloy.client.get(f"/workflows/{name}/history")]


def calls_of(alloy, id_):
    return [c for c in alloy.client.get("/model/calls", limit=1000) if c["workflow"] == id_]


def test_the_draft_comes_at_once_and_the_model_leaves_the_users_edit_alone(alloy, server):
    go_on = threading.Event()
    server.otherwise = lambda asked: said(helpful(asked), after=go_on)
    node = record(alloy, "edited")["nodes"][0]["id"]
    rename = {"op": "rename_node", "node": node, "name": "Mine"}
    alloy.client.post("/workflows/edited/edits", {"edits": [rename]})
    preview = alloy.client.post("/workflows/edited/adapt/preview", {"text": "city: Rome"})
    go_on.set()
    settle(alloy)
    adapt = {"text": "city: Rome", "base": preview["base"]}
    shown = alloy.client.post("/workflows/edited/adapt", adapt)
    assert authors(alloy, "edited") == ["demonstration", "user", "model", "user"]
    assert shown["nodes"][0]["name"] == "Mine"
    assert shown["parameters"][0]["description"] == "a place on the map"


def test_a_failing_model_leaves_the_draft_and_says_why(alloy, server):
    server.otherwise = html(502)
    record(alloy, "failing")
    settle(alloy)
    assert authors(alloy, "failing") == ["demonstration"]
    assert "failed with 502" in alloy.call("model", "calls").stdout


def test_a_draft_is_reworded_while_it_is_recorded_and_cancelling_forgets_the_calls(alloy):
    id_ = alloy.client.post("/recording/start", {"name": "live"})["id"]
    alloy.report(entry("trips.example", "Tokyo"))
    eventually(lambda: alloy.client.get("/recording/draft")["nodes"][0]["name"] == NAME)
    assert calls_of(alloy, id_)
    alloy.client.post("/recording/cancel")
    assert not calls_of(alloy, id_)


@pytest.mark.parametrize("scope", [{"site": "gone.example"}, {"workflow": "gone"}], ids=str)
def test_calls_are_forgotten_with_their_site_or_workflow(alloy, scope):
    id_ = record(alloy, "gone", "gone.example")["id"]
    settle(alloy)
    purposes = {each["call"]["purpose"] for each in calls_of(alloy, id_)}
    assert purposes == {"context", "action", "synthesizer"}
    alloy.client.post("/forget", scope)
    assert "gone.example" not in alloy.events()


def test_a_remote_model_says_what_leaves_and_is_not_chosen_unasked(alloy, server):
    done = alloy.call("model", "set", "big", "--url", "https://models.example/v1", check=False)
    assert done.returncode == 3
    assert "sent to models.example: the steps and values" in done.stderr
    assert alloy.json("model")["endpoint"]["url"] == server.url
    assert "no address" in alloy.refusal("model", "set", "m", "--url", "http://a:b@c", status=2)


def test_a_key_is_a_secret_that_goes_to_its_own_server_only(alloy, server):
    server.script(called(("echo", {})))
    alloy.call("model", "set", "scripted", "--url", server.url, "--key", stdin=KEY)
    record(alloy, "keyed")
    settle(alloy)
    assert server.asked[0].headers["authorization"] == f"Bearer {KEY}"
    assert KEY not in alloy.events() + str(alloy.client.get("/model"))
    assert KEY.encode() not in alloy.on_disk()
    with ModelServer() as other:
        alloy.client.post("/model", {"model": "scripted", "url": other.url})
        alloy.client.post("/workflows/keyed/refine")
        record(alloy, "unkeyed")
        settle(alloy)
        assert KEY not in other.asked[0].headers["authorization"]
    alloy.client.post("/model/unset")
    heard = len(server.asked)
    record(alloy, "alone")
    assert (alloy.client.get("/model")["refining"], len(server.asked)) == ([], heard)


def test_a_sentence_goes_before_the_background_and_is_read_once(stopped_daemon, server):
    alloy = stopped_daemon
    alloy.env |= server.env
    alloy.start()
    server.otherwise = silence()
    alloy.client.post("/recording/start", {"name": "trip"})
    password = entry("trips.example", "", "Password", value=None, secret="password")
    alloy.report(entry("trips.example", "Tokyo"), entry("trips.example", "Oslo", "Home"), password)
    alloy.client.post("/recording/stop")
    alloy.client.post("/workflows/trip/secrets", {"parameter": "password", "value": "opensesame"})
    eventually(lambda: len(server.asked) == 2)
    server.script(READY, VISITING)
    done = alloy.call("adapt", "trip", "we are visiting Rome, opensesame", "--yes")
    assert "It goes to Rome." in done.stderr
    assert sum("The sentence:" in each.user for each in server.asked) == 1
    assert "opensesame" not in server.heard()
    errors = [each["call"]["error"] for each in alloy.client.get("/model/calls")]
    assert "Stopped before the answer came." in errors
    assert "ALLOY_MODEL" in alloy.refusal("model", "unset", status=2)


@pytest.mark.parametrize(
    ("replies", "words"),
    [
        ([READY], "It answers, and calls tools."),
        ([said("ready")], "cannot call tools"),
        ([failure(400, "gemma3 does not support tools"), said("ready")], "cannot call tools"),
        ([failure(401, "Incorrect API key provided")], "The server said: Incorrect API key"),
    ],
)
def test_a_chosen_model_is_tried_at_once(alloy, server, replies, words):
    server.script(*replies)
    assert words in alloy.call("model", "set", "scripted", "--url", server.url).stderr
    assert alloy.json("model", "calls")[0]["call"]["purpose"] == "trial"


def test_a_model_that_cannot_call_tools_is_given_no_sentence(alloy, server):
    record(alloy, "wary")
    settle(alloy)
    server.script(said("ready"), VISITING)
    assert "can call tools" in alloy.refusal(
        "adapt", "wary", "we visit Rome, as planned", "--yes", status=2
    )
    assert "The sentence:" not in server.heard()
    alloy.call("adapt", "wary", "Rome instead of Tokyo", "--yes")


def test_a_schedule_keeps_the_edits_that_were_approved(alloy, server):
    record(alloy, "kept")
    settle(alloy)
    server.script(READY, VISITING)
    wish = {"when": "0 3 1 1 *", "ask": "we are visiting Rome, as planned"}
    plan = alloy.client.post("/workflows/kept/schedules/plan", wish)
    assert [(each["before"], each["after"]) for each in plan["differences"]] == [("Tokyo", "Rome")]
    id_ = alloy.client.post("/workflows/kept/schedules", wish)["id"]
    alloy.client.post("/model/unset")
    wish["when"] = "0 4 1 1 *"
    alloy.client.post(f"/schedules/{id_}/edit", wish)
    again = alloy.client.post("/workflows/kept/schedules/plan", wish | {"replaces": id_})
    assert again["values"]["city"] == "Rome"
    assert sum("The sentence:" in each.user for each in server.asked) == 1


def test_a_run_shows_its_tokens(alloy, server):
    node = record(alloy, "thinking")["nodes"][0]["id"]
    settle(alloy)
    edits = [
        {"op": "add_node", "name": "Greet", "mode": "think"},
        {"op": "delete_node", "node": node},
    ]
    alloy.client.post("/workflows/thinking/edits", {"edits": edits})
    before, server.otherwise = len(server.asked), said("Hello.")
    done = alloy.call("run", "thinking", "--json", check=False)
    calls, ended = len(server.asked) - before, json.loads(done.stdout)
    assert (ended["model_calls"], ended["tokens"]) == (calls, 110 * calls)
    assert f"used {110 * calls:,} tokens" in done.stderr
