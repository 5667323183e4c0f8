"""What a resumed run takes over, how a loop is shown, and a question that nobody answers."""

from contextlib import closing

import pytest

from alloyd.domain.runs import (
    CommitSent,
    NodeFinished,
    Question,
    RowFinished,
    RunStarted,
    StepDone,
)
from alloyd.domain.steps import Step
from alloyd.domain.workflows import Node, Workflow
from alloyd.errors import AlloyError
from alloyd.remedies import advise
from alloyd.services.feed import Feed
from alloyd.services.notices.notice import Notice
from alloyd.services.notices.service import Notices
from alloyd.services.runs.detail import detail
from alloyd.services.runs.log import RunLog
from alloyd.services.runs.plans import Plan
from alloyd.services.runs.questions import Questions
from alloyd.services.runs.resuming import resumption_of
from alloyd.services.runs.unconfirmed import unconfirmed, unsettled
from alloyd.store.store import Store

START = RunStarted(workflow_id="w", workflow="W", version=1)


def node(id_, *steps, **more):
    made = (Step(id=each, kind="click", site="https://a.example") for each in steps)
    return Node(id=id_, name=id_, steps=tuple(made), **more)


def made(id_, step):
    return [CommitSent(node=id_, step=step), StepDone(node=id_, step=step, words=step)]


def done(id_):
    return NodeFinished(node=id_, status="succeeded", outputs={id_: "1"})


@pytest.fixture
async def stored(tmp_path):
    with closing(Store.open(tmp_path, "only for tests")) as store:
        id_ = (await store.create("run")).id
        log = RunLog(store, Feed(), [id_])
        await log.append(id_, START)
        yield store, log, await log.get(id_)


FLOW = Workflow(
    name="W",
    nodes=(
        node("find", "f"),
        node("save", "s1", "s2", after=("find",)),
        node("spare", "p1", "p2", after=("find",), instead_of="save"),
    ),
)


@pytest.mark.parametrize(
    ("events", "kept"),
    [
        ([done("find")], set()),
        ([done("find"), *made("save", "s1")], {"find"}),
        ([done("find"), *made("save", "s2")], {"find", "save"}),
        ([done("find"), *made("spare", "p1"), done("spare")], {"find", "save", "spare"}),
    ],
    ids=["no change", "half a node", "cut after its last step", "a stand-in made the change"],
)
def test_only_what_led_to_a_change_is_passed(stored, events, kept):
    assert resumption_of(stored[2], FLOW, [START, *events], {}).nodes.keys() == kept


def test_a_stand_in_that_stopped_half_way_is_not_resumed(stored):
    with pytest.raises(AlloyError, match="half way"):
        resumption_of(stored[2], FLOW, [START, *made("spare", "p1")], {})


async def test_a_loop_shows_its_rows_and_a_skipped_node_is_no_stop(stored):
    _, log, run = stored
    row = RowFinished(node="find", row="Ada", status="succeeded")
    skipped = NodeFinished(node="save", status="skipped", step="s1")
    await log.append(run.id, *made("find", "f@0a1b"), row, done("find"), skipped)
    shown = detail(run, FLOW, await log.read(run.id), {("find", "f@0a1b")}, [])
    looped, passed = shown.nodes[:2]
    assert (looped.rows, looped.steps[0].status, looped.steps[0].picture) == ([row], "done", True)
    assert (passed.status, shown.stopped_at) == ("skipped", None)


async def test_a_question_that_nobody_answers_is_closed(stored):
    store, log, run = stored
    notices = Notices(store.vault, Feed(), str)
    question = Question(kind="code", node="n", text="Enter the code.")
    with pytest.raises(TimeoutError):
        await Questions(log, notices, 0).ask(run.id, question, Notice(kind="needs_you", text="!"))
    await notices.close()
    assert (await log.read(run.id))[-1].event.outcome == "unanswered"
    assert ((await log.get(run.id)).question, list(notices.calls)) == (None, [])


SENT = CommitSent(node="find", step="f")
REFUSAL = advise("the site said “No such city”", "correct_refused")


@pytest.mark.parametrize(
    ("events", "refused"),
    [
        ([NodeFinished(node="find", status="failed", reason=REFUSAL)], [True]),
        ([RowFinished(node="find", row="Ada", status="failed", reason=REFUSAL)], [True]),
        ([NodeFinished(node="find", status="failed", reason="no download began")], [False]),
        ([NodeFinished(node="find", status="unknown", reason=f"“{REFUSAL}”")], [False]),
        ([NodeFinished(node="save", status="failed", reason=REFUSAL)], [False]),
        (
            [SENT.but(step="find~2"), NodeFinished(node="find", status="failed", reason=REFUSAL)],
            [False, True],
        ),
        ([], [False]),
    ],
    ids=["node", "row", "other fault", "quoted", "other node", "later change", "crash"],
)
def test_only_a_plain_refusal_is_called_one(events, refused):
    changes = list(unconfirmed(Plan(None, FLOW, {}, {}), [START, SENT, *events]))
    assert [each.refused for each in changes] == refused
    said = unsettled(changes)
    assert ("site refused" in said, "not confirmed" in said) == (any(refused), not all(refused))
