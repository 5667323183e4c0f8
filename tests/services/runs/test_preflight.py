import pytest

from alloyd.domain.flow import Condition
from alloyd.domain.history import BLANK, difference, renames
from alloyd.domain.scheduling.timetable import timetable
from alloyd.runner.preflight import Preflight
from support.editing import after, errand
from support.workflow_page import bring, step

FLOW = errand()


def obstacle(workflow, approved=True, has_model=False, when=""):
    preflight = Preflight(workflow, workflow.defaults(), (), has_model=has_model)
    return preflight.obstacle(approved=approved, when=when)


def test_only_a_node_that_must_run_needs_a_model_beforehand():
    judged = after(FLOW, "add_node", name="Judge", id="new", after=["a8"])
    assert "“Judge” needs a model" in obstacle(judged)
    assert obstacle(judged, has_model=True) is None
    assert obstacle(after(judged, "set_optional", node="new", optional=True)) is None


def test_a_run_that_needs_a_model_is_refused_before_its_first_step(daemon):
    site = daemon.client.get("/status")["practice_url"]
    opening = {"id": "open", "name": "Open", "steps": [step("go", "navigate", site, f"{site}/")]}
    bring(daemon, "Job", [opening, {"id": "judge", "name": "Judge", "mode": "think"}])
    run = daemon.client.post("/workflows/Job/runs", {"approved": True})
    events = list(daemon.client.stream(f"/runs/{run['id']}/events"))
    assert "NodeStarted" not in [each["type"] for each in events]
    assert "needs a model" in events[-1]["event"]["reason"]


def test_two_conditions_that_were_stored_as_one_are_refused_until_written_again():
    stored = Condition(subject="city", test="is not", value="Rome and note is Checked")
    old = FLOW.but(nodes=tuple(n.but(when=(stored,)) if n.id == "a8" else n for n in FLOW.nodes))
    assert "as one text" in obstacle(old)
    kept = after(old, "set_conditions", node="a8", conditions=[stored.model_dump()])
    assert "as one text" in obstacle(kept)
    literal = stored.but(is_literal=True).model_dump()
    assert obstacle(after(old, "set_conditions", node="a8", conditions=[literal])) is None


@pytest.mark.parametrize(
    ("when", "words"),
    [("every day at 9am", "every day at 9am"), ("*/5 * * * *", "every fifth minute of every hour")],
)
def test_the_approval_of_a_schedule_says_how_often_and_in_which_zone(when, words):
    refusal = obstacle(FLOW, approved=False, when=timetable(when, "Asia/Tokyo").words())
    assert f"{words}, in the time zone Asia/Tokyo" in refusal


def test_a_rename_is_found_in_the_history_so_that_a_schedule_can_follow_it():
    renamed = after(FLOW, "rename_parameter", parameter="city", name="place")
    changes = [difference(BLANK, FLOW, "user", ""), difference(FLOW, renamed, "user", "")]
    assert [list(renames(changes, since)) for since in (1, 2)] == [[("city", "place")], []]
