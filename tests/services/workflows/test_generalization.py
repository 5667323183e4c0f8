"""Sentences beyond "new instead of old": what code settles, and what it lets a model settle."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alloyd.domain.step_kinds import TOOLS
from alloyd.domain.text import Ref
from alloyd.domain.traffic import host
from alloyd.domain.wording import step_words
from alloyd.editing.compare import differences
from alloyd.errors import NeedsYouError, UsageError
from alloyd.llm.errors import ModelError
from alloyd.services.runs.plans import RunRequest, plan
from alloyd.services.workflows.generalization_model import read
from alloyd.services.workflows.repository import SavedWorkflow
from support.actions import click, compiled, enter, go, link, row, save, sign_in
from support.model import ModelServer, failure

TRIP = compiled(
    go("https://flights.example/"),
    enter("From", "Oslo"),
    enter("City", "Tokyo"),
    enter("Guests", "2"),
    enter("Day", "24.12.2026"),
    go("https://maps.example/", tab=2),
    enter("Place", "hotels in Tokyo", tab=2),
)
PHONE = compiled(go("/"), enter("Search", "iPhone 17 Pro"))
POST = compiled(
    *sign_in("https://x.example"),
    enter("Text", "Hello all"),
    click("Post", sends=["https://x.example/posts"], says="Sent."),
)
ORDERS = compiled(
    go("/orders"),
    enter("Client", "Acme"),
    click(
        link("Pay", within=row("A-17", "120").but(columns=("Order", "Total")), alike=3),
        sends=["https://shop.example/pay"],
    ),
)
ROME = {"city": "Rome", "place": "hotels in Rome"}


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


async def changes(workflow, sentence, model=None):
    new = (await read(workflow, sentence, model)).applied(workflow)
    return dict(new.defaults().items() - workflow.defaults().items())


@pytest.mark.parametrize(
    ("workflow", "sentence", "expected"),
    [
        (PHONE, "Google Pixel 9 Pro", {"search": "Google Pixel 9 Pro"}),
        (PHONE, "Surface Go", {"search": "Surface Go"}),
        (PHONE, "now Huawei Mate 60 Pro instead of iPhone", {"search": "Huawei Mate 60 Pro"}),
        (PHONE, "18 instead of 17", {"search": "iPhone 18 Pro"}),
        (TRIP, "Rome instead of Tokyo", ROME),
        (TRIP, "fly to Rome instead of Tokyo", ROME),
        (TRIP, "city: Rome", ROME),
        (TRIP, "five guests and Rome instead of Tokyo", ROME | {"guests": "5"}),
        (TRIP, "on March 3, 2027", {"day": "03.03.2027"}),
        (TRIP, "skip the maps and Rome instead of Tokyo", {"city": "Rome"}),
        (TRIP, '"Rome, and skip the maps" instead of "Oslo"', {"from": "Rome, and skip the maps"}),
        (TRIP, "Salt and Pepper instead of Oslo", {"from": "Salt and Pepper"}),
    ],
)
async def test_code_settles_what_it_can_and_asks_no_model(server, workflow, sentence, expected):
    assert await changes(workflow, sentence, server.model()) == expected
    assert server.asked == []


@pytest.mark.parametrize(
    "sentence",
    ["", "Rome", "make it cheaper", "not Rome", "skip the guests", "skip the trains", "3 or 4"],
)
async def test_an_unclear_sentence_gets_a_question(sentence):
    with pytest.raises(UsageError, match=r"not clear.*\?"):
        await changes(TRIP, sentence)


async def test_a_longer_name_or_a_record_does_not_follow_a_value():
    office = compiled(enter("City", "York"), enter("Office", "New York"))
    assert await changes(office, "Leeds instead of York") == {"city": "Leeds"}
    record = compiled(
        enter("Client", "Acme"),
        enter("Find", "copy of Acme"),
        click(link("Edit", within=row("copy of Acme"), alike=3)),
        save(),
    )
    assert await changes(record, "Birch instead of Acme") == {"client": "Birch"}


def step_of(workflow, words):
    return next(step.id for step in workflow.steps() if words in step_words(step))


def edit(op, **fields):
    return {"op": op, **fields}


def task(purpose="Do it.", outputs=(), **more):
    named = [{"name": name, "description": "What was found."} for name in outputs]
    return {"name": "Do the task", "purpose": purpose, "outputs": named, **more}


def handed(workflow, place, **fields):
    return edit("hand_to_agent", node=workflow.nodes[place].id, task=task(**fields))


async def reading_of(server, workflow, sentence, *edits):
    server.otherwise = {"edits": edits}
    return await read(workflow, sentence, server.model())


async def adapted(server, workflow, sentence, *edits):
    return (await reading_of(server, workflow, sentence, *edits)).applied(workflow)


async def test_one_call_sees_the_whole_graph_and_values_are_written_as_the_site_does(server):
    values = {"city": "Rome", "day": "3 March 2027", "from": "Bergen"}
    edits = [edit("set_value", parameter=name, value=value) for name, value in values.items()]
    reading = await reading_of(server, TRIP, "we are visiting Rome come 3 March 2027", *edits)
    assert reading.applied(TRIP).defaults().items() >= (values | {"day": "03.03.2027"}).items()
    assert reading.assumed == ["Assumed “Bergen” for ‹from›; the sentence does not say so."]
    (asked,) = server.asked
    assert all(step.id in asked.user for step in TRIP.steps())


async def test_an_agent_takes_over_only_from_the_step_that_needs_judgement(server):
    over = handed(ORDERS, 0, purpose="Pay the oldest of ‹client›.", outputs=["paid"])
    over["from_step"] = step_of(ORDERS, "Pay")
    summary = edit("set_summary", request="Say which was paid.")
    new = await adapted(server, ORDERS, "pay whichever has waited longest", over, summary)
    head, agent, last = new.nodes
    assert (head.mode, head.steps) == ("replay", ORDERS.nodes[0].steps[:-1])
    assert (agent.mode, agent.after, agent.outputs()) == ("agent", (head.id,), ["paid"])
    assert {*agent.tools} == {*TOOLS.values()}
    assert (last.after, last.prompt.purpose) == ((agent.id,), "Say which was paid.")
    assert [each.name for each in new.parameters] == ["client"]
    assert "Pay the oldest of ‹client›." in [each.after for each in differences(ORDERS, new)]
    more = edit("add_task", id="more", after=[head.id], task=task())
    new = await adapted(server, ORDERS, "pay whichever has waited longest, and so on", over, more)
    assert new.node("more").after == (agent.id,)


async def test_a_loop_with_a_condition_keeps_replay(server):
    node, test = ORDERS.nodes[0].id, {"subject": "Total", "test": "is below", "value": "200"}
    edits = edit("repeat", node=node, limit=50), edit("only_if", node=node, comparisons=[test])
    new = await adapted(server, ORDERS, "pay all those that are under 200", *edits)
    assert (new.nodes[0].mode, new.nodes[0].loop.limit) == ("replay", 50)
    assert [each.words() for each in new.nodes[0].when] == ["‹Total› is below “200”"]


async def test_edits_that_pass_over_a_number_in_the_sentence_are_refused(server):
    every_row = edit("repeat", node=ORDERS.nodes[0].id)
    with pytest.raises(ModelError, match="leave out the sentence's 200"):
        await adapted(server, ORDERS, "pay all those that are under 200", every_row)


async def test_an_added_task_gets_the_browser_and_a_step_can_use_what_it_gives(server):
    add = edit("add_task", id="pick", before=[PHONE.nodes[0].id])
    add["task"] = task(outputs=["best"], start="https://shop.example/top")
    use = edit("edit_step", step=step_of(PHONE, "Enter"), text="‹best› case")
    new = await adapted(server, PHONE, "find what sells best, then look for a case", add, use)
    assert (new.node("pick").mode, {*new.node("pick").tools}) == ("agent", {*TOOLS.values()})
    assert (Ref(kind="output", name="best"), " case") in [step.value for step in new.steps()]


@pytest.mark.parametrize(
    ("named", "start", "assumed"),
    [
        ("https://forum.example:8443/new", "https://forum.example:8443/", []),
        ("forum.example.", "forum.example", []),
        ("Forum", "https://www.forum.com", ["Assumed that “Forum” is at www.forum.com."]),
    ],
)
async def test_on_another_site_an_agent_works_without_the_old_secret(server, named, start, assumed):
    edits = edit("drop_node", node=POST.nodes[0].id), handed(POST, 1, purpose="‹text›", start=start)
    reading = await reading_of(server, POST, f"post it more formally, on {named}", *edits)
    moved = reading.applied(POST)
    assert [host(each).removeprefix("www.")[:5] for each in moved.sites()] == ["forum"]
    assert ([each.name for each in moved.parameters], reading.assumed) == (["text"], assumed)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (handed(POST, 1, start="https://elsewhere.example"), "does not give the site"),
        (handed(POST, 1, start="https://forum.example.evil.example"), "does not give the site"),
        (handed(POST, 1, start="https://forum.example:81"), "does not give the site"),
        (handed(POST, 1, start="https://formally.com"), "does not give the site"),
        (handed(POST, 1, purpose="Type ‹password›."), "is a secret"),
        (handed(POST, 1, purpose="Use ‹nothing›."), "neither a parameter"),
        (handed(POST, 1, start="https://forum.example/‹password›"), "secret in its address"),
        (handed(POST, 1) | {"from_step": "none"}, "has no step"),
        (edit("replace_text", old="x.example", new="forum.example"), "on its own site"),
        (edit("edit_step", step=step_of(POST, "Text"), text="‹password›"), "its own field"),
        (edit("set_value", parameter="password", value="post"), "cannot have a default"),
        (edit("set_value", parameter="text", value="Hello all"), "change nothing"),
        (edit("drop_node", node="summary"), "ends in its summary"),
        (edit("add_task", id="more", task=task()), "no page to begin on"),
        (edit("rewrite_all"), "op"),
    ],
)
async def test_a_fault_is_sent_back_once_and_then_refused(server, fault, words):
    with pytest.raises(ModelError, match=words):
        await reading_of(server, POST, "post it more formally, on forum.example", fault)
    assert len(server.asked) == 2
    assert words in server.asked[1].user


async def test_the_models_question_or_its_servers_fault_reaches_the_user(server):
    server.script({"edits": [], "question": "Cheaper than what?"}, failure(402, "No credits."))
    with pytest.raises(UsageError, match="Cheaper than what"):
        await read(TRIP, "make it cheaper", server.model())
    with pytest.raises(ModelError, match="No credits"):
        await read(TRIP, "make it cheaper", server.model())


async def test_one_address_for_another_still_replays(server):
    new = (await read(PHONE, "test.example instead of shop.example", server.model())).applied(PHONE)
    assert new.sites() == ["https://test.example"]


async def test_without_a_model_the_user_is_told_what_takes_one():
    with pytest.raises(UsageError, match="takes a model"):
        await read(TRIP, "also compare the fares, taxes and fees", None)


async def test_a_run_may_read_on_an_assumption_but_changes_no_site_on_one(server):
    class NoSecrets:
        async def stored(self, *_):
            return {}

    async def planned(*more):
        form = compiled(go("/new"), enter("Name", "Ada"), enter("City", "Oslo"), *more)
        request = RunRequest(name="Task", ask="she moved south, to the capital", approved=True)
        return await plan(SavedWorkflow("id", form), request, NoSecrets(), reader)

    def reader(saved, sentence):
        return read(saved.workflow, sentence, server.model())

    server.otherwise = {"edits": [edit("set_value", parameter="city", value="Rome")]}
    assert (await planned()).values == {"name": "Ada", "city": "Rome"}
    with pytest.raises(NeedsYouError, match="Assumed “Rome”"):
        await planned(save())


PIECES = ["instead of", "Tokyo", "3", "and", ",", '"', "skip", "maps", "also", "May 40", "a.b", "-"]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map(" ".join))
async def test_any_sentence_is_obeyed_or_refused_and_invents_no_step(sentence):
    new = TRIP
    with suppress(UsageError):
        new = (await read(TRIP, sentence, None)).applied(TRIP)
    assert {step.id for step in new.steps()} <= {step.id for step in TRIP.steps()}
