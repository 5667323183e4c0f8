import json

import pytest

from support.daemon import entry, eventually


@pytest.fixture(scope="module")
def daemon(shared_daemon):
    shared_daemon.record("Plan a trip", "shop.example", "Tokyo")
    return shared_daemon


def test_a_recording_becomes_a_workflow_that_is_listed_and_drawn(daemon):
    name = "Größe / {50%}?"
    assert "No browser is connected" in daemon.call("record", "start", name).stderr
    assert "is being recorded" in daemon.refusal("record", "start", "Another")
    daemon.report(entry("shop.example", "Oslo\x1b[2J"))
    drawn = daemon.call("record", "stop").stdout
    assert drawn == daemon.call("show", name.upper()).stdout
    assert "● 1. " in drawn
    assert "(after 1)" in drawn
    assert "Oslo" in drawn
    assert "\x1b" not in drawn
    assert name in daemon.call("list").stdout


def test_show_gives_the_version_nodes_and_parameters(daemon):
    shown = daemon.json("show", "plan a trip")
    assert (shown["version"], shown["nodes"][-1]["id"]) == (1, "summary")
    assert [(each["kind"], each["default"]) for each in shown["parameters"]] == [
        ("text", "Tokyo"),
        ("secret", None),
    ]


def test_an_empty_or_cancelled_recording_leaves_its_name_free(daemon):
    daemon.call("record", "start", "Empty")
    assert "Nothing was recorded" in daemon.refusal("record", "stop")
    daemon.call("record", "start", "Empty")
    daemon.report(entry("shop.example", "Lima"))
    daemon.call("record", "cancel")
    assert "Empty" not in [each["name"] for each in daemon.json("list")]
    assert "alloyd record start" in daemon.refusal("record", "stop")


@pytest.mark.parametrize(
    ("words", "status", "way_out"),
    [
        (("show", "Plan a trap"), 1, "did you mean “Plan a trip”?"),
        (("show", ""), 1, "alloyd list"),
        (("run", "Zzz"), 1, "alloyd list"),
        (("runs", "Zzz"), 1, "alloyd list"),
        (("show", "Plan a trip", "--at", "2"), 2, "has no version 2"),
        (("record", "start", "PLAN A TRIP"), 2, "exists already"),
        (("record", "start", " "), 2, "choose another"),
        (("run", "Plan a trip", "--set", "Cty=Paris"), 2, "did you mean"),
        (("run", "Plan a trip", "--set", "Paris"), 2, "PARAMETER=VALUE"),
        (("run", "Plan a trip", "--ask", "Paris instead of Rome"), 2, "Rome"),
        (("run", "Plan a trip"), 3, "alloyd secret set 'Plan a trip'"),
        (("secret", "set", "Plan a trip", "City"), 2, "is not a secret"),
        (("secret", "set", "Plan a trip", "Password"), 2, "is empty"),
    ],
)
def test_bad_input_gets_one_sentence_with_the_way_out(daemon, words, status, way_out):
    assert way_out in daemon.refusal(*words, status=status)


def test_a_stored_secret_is_in_no_file_and_no_output(daemon):
    secret = "plum-Orchard-41"
    daemon.call("secret", "set", "Plan a trip", "password", stdin=f"{secret}\n")
    drawn, events = (
        daemon.call("show", "Plan a trip").stdout,
        daemon.call("events", "--json").stdout,
    )
    assert "a secret, stored" in drawn
    assert secret not in drawn + events + json.dumps(daemon.json("show", "Plan a trip"))
    assert secret.encode() not in daemon.on_disk()
    daemon.call("secret", "remove", "Plan a trip", "password")
    assert daemon.json("run", "Plan a trip")["status"] == "needs_you"


def test_events_are_one_a_line_oldest_first(daemon):
    events = [json.loads(line) for line in daemon.call("events", "--json").stdout.splitlines()]
    positions = [each["position"] for each in events]
    assert positions == sorted(positions)
    assert events[0]["type"] == "RecordingStarted"
    assert len(daemon.call("events").stdout.splitlines()) == len(events)


def test_the_badge_follows_a_run_that_needs_you(daemon):
    daemon.client.post("/workflows/Plan%20a%20trip/runs")
    eventually(lambda: daemon.report()[0]["shown"] == "needs_you")
    daemon.client.post("/attention/clear")
    eventually(lambda: daemon.report()[0]["shown"] == "off")


def test_a_runs_values_are_redacted_by_the_latest_patterns(daemon):
    daemon.client.post("/preferences/patterns/add", {"entry": r"EMP-\d{5}"})
    ended = daemon.json("run", "Plan a trip", "--ask", "EMP-40213 instead of Tokyo")
    assert ended["values"]["city"].startswith("⟦")
    assert "EMP-40213" not in daemon.events()
