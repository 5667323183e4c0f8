"""Sentences beyond "new instead of old": what code settles, and what it lets a model settle."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alloyd.errors import NeedsYouError, UsageError
from alloyd.services.runs.plans import RunRequest, plan
from alloyd.services.workflows.generalization_model import read
from alloyd.services.workflows.repository import SavedWorkflow
from support.actions import click, compiled, enter, go, link, row, save, sign_in
from support.model import ModelServer, failure, said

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
KEPT = {"from": "Oslo", "city": "Tokyo", "guests": "2", "day": "24.12.2026"}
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


async def test_the_model_chooses_among_the_sentences_own_words_and_it_is_flagged(server):
    server.script(KEPT | {"city": "Rome"})
    reading = await read(TRIP, "we are visiting Rome", server.model())
    assert reading.values == ROME
    assert reading.assumed == ["Assumed that “Rome” is the new ‹city›."]
    assert server.asked[0].fields["guests"]["enum"] == ["2", "(follows)"]


async def test_a_value_that_is_not_in_the_sentence_is_flagged(server):
    server.script(KEPT | {"city": "Rome", "from": "(follows)"}, {"value": "Bergen"})
    reading = await read(TRIP, "we are visiting Rome", server.model())
    assert "Assumed “Bergen” for ‹from›; the sentence does not say so." in reading.assumed


@pytest.mark.parametrize(
    "reply",
    [
        KEPT,
        KEPT | {"city": "Lima"},
        KEPT | {"city": "Rome"},
        KEPT | {"city": "Rome", "from": "Rome"},
        KEPT | {"city": "(follows)"},
        failure(500),
        said("No."),
    ],
    ids=["nothing", "invented", "half", "twice", "only follows", "down", "prose"],
)
async def test_a_bad_answer_ends_in_the_same_advice_as_no_model(server, reply):
    server.otherwise = reply
    with pytest.raises(UsageError, match="not clear"):
        await read(TRIP, "we live near Bergen, visiting Rome", server.model())


async def test_the_model_may_say_which_task_is_dropped_or_that_none_is(server):
    server.script(lambda asked: {"unwanted": asked.fields["unwanted"]["enum"][1]})
    reading = await read(TRIP, "we don't need a bed", server.model())
    assert reading.assumed
    assert reading.applied(TRIP).sites() == ["https://flights.example"]
    server.script({"unwanted": "(none)"})
    with pytest.raises(UsageError, match="Which of these"):
        await read(TRIP, "we don't need a car", server.model())


async def test_on_another_site_an_agent_does_the_task_without_the_old_secret(server):
    server.script({"value": "threads.example"})
    reading = await read(POST, "post on Threads instead of X", server.model())
    moved = reading.applied(POST)
    assert [(n.mode, n.start) for n in moved.nodes[:-1]] == [
        ("agent", ("https://threads.example",))
    ]
    assert [each.name for each in moved.parameters] == ["text"]
    assert reading.assumed == ["Assumed that “Threads” is at threads.example."]
    server.script({"value": "elsewhere.example"})
    with pytest.raises(UsageError, match="Give its address"):
        await read(POST, "post on Threads instead of X", server.model())


async def test_one_address_for_another_still_replays(server):
    new = (await read(PHONE, "test.example instead of shop.example", server.model())).applied(PHONE)
    assert new.sites() == ["https://test.example"]


async def test_an_added_task_comes_last_and_needs_a_model(server):
    sentence = "also compare the fares, taxes and fees"
    new = (await read(TRIP, sentence, server.model())).applied(TRIP)
    added = new.nodes[-2]
    assert (added.mode, added.prompt.purpose) == ("think", "Compare the fares, taxes and fees")
    assert (len(added.after), new.nodes[-1].after) == (2, (added.id,))
    with pytest.raises(UsageError, match="takes a model"):
        await read(TRIP, sentence, None)


async def test_a_run_may_read_on_an_assumption_but_changes_no_site_on_one(server):
    class NoSecrets:
        async def stored(self, *_):
            return {}

    async def planned(*more):
        form = compiled(go("/new"), enter("Name", "Ada"), enter("City", "Oslo"), *more)
        request = RunRequest(name="Task", ask="she moved to Rome", approved=True)
        return await plan(SavedWorkflow("id", form), request, NoSecrets(), reader)

    def reader(saved, sentence):
        return read(saved.workflow, sentence, server.model())

    server.otherwise = {"name": "Ada", "city": "Rome"}
    assert (await planned()).values == {"name": "Ada", "city": "Rome"}
    with pytest.raises(NeedsYouError, match="Assumed that “Rome”"):
        await planned(save())


PIECES = ["instead of", "Tokyo", "3", "and", ",", '"', "skip", "maps", "also", "May 40", "a.b", "-"]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map(" ".join))
async def test_any_sentence_is_obeyed_or_refused_and_invents_no_step(sentence):
    new = TRIP
    with suppress(UsageError):
        new = (await read(TRIP, sentence, None)).applied(TRIP)
    assert {step.id for step in new.steps()} <= {step.id for step in TRIP.steps()}
