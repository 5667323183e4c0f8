"""The agents reword a draft, and code drops whatever the demonstration does not bear out."""

import threading

import pytest

from alloyd.editing.check import faults
from alloyd.services.models.refinement_graph import AcceptedWording, refined
from support.actions import click, compiled, enter, go, link, save
from support.model import ModelServer, drafting, said

SHOWN = [
    go("/new"),
    enter("City", "Tokyo"),
    save(to="/done"),
    click(link("Receipt"), to="/receipt"),
]
DRAFT = compiled(*SHOWN)
GOOD = {"name": "Save the ‹city›", "purpose": "Store ‹city› in the shop."}


async def refine(reply, draft=DRAFT):
    with ModelServer() as server:
        server.otherwise = reply
        ids = [node.id for node in draft.nodes]
        return await refined(draft, ids, AcceptedWording(), server.model(), regroups=True)


async def test_names_purposes_and_descriptions_change_and_nothing_else():
    new = await refine(drafting(GOOD))
    assert (new.nodes[0].name, new.nodes[0].prompt.purpose) == tuple(GOOD.values())
    assert new.parameters[0].description == "a place on the map"
    assert [(n.steps, n.after, n.mode) for n in new.nodes] == [
        (n.steps, n.after, n.mode) for n in DRAFT.nodes
    ]


@pytest.mark.parametrize(
    "fault",
    [
        {"name": "Save the city Paris"},
        {"name": "Save the tokyo city"},
        {"name": "Save the ‹town›"},
        {"name": "Look at the ‹city›"},
        {"name": "Delete the ‹city›"},
        {"name": "Save the city " * 9},
        {"name": ""},
        {"purpose": "Store 12 of them."},
        {"purpose": "Send it to elsewhere.example."},
        {"purpose": "Store\x1b[2J it."},
    ],
    ids=str,
)
async def test_a_wording_that_invents_or_misleads_is_dropped(fault):
    assert (await refine(drafting(GOOD | fault))).nodes == DRAFT.nodes


async def test_only_a_reading_task_joins_the_one_before_it_on_its_site():
    new = await refine(drafting(GOOD, joins=True))
    assert len(new.nodes) == len(DRAFT.nodes) - 1
    assert list(new.steps()) == list(DRAFT.steps())
    assert new.nodes[1].after == (new.nodes[0].id,)
    assert list(faults(new)) == []


async def test_tasks_that_change_something_or_lead_to_a_change_stay_apart():
    draft = compiled(*SHOWN, go("https://notes.example/"), enter("Note", "Paid"), save())
    new = await refine(drafting(GOOD, joins=True), draft)
    assert [(n.id, n.after) for n in new.nodes] == [(n.id, n.after) for n in draft.nodes]


async def test_the_context_and_action_agents_run_at_the_same_time():
    both, heard = threading.Event(), []

    def reply(asked):
        heard.append(asked)
        if len(heard) > 1:
            both.set()
        return said(drafting(GOOD)(asked), after=both)

    assert (await refine(reply)).nodes[0].name == GOOD["name"]


async def test_a_split_keeps_every_step_in_order_and_never_parts_a_form_from_its_change():
    pages = [click(link(name), to=f"/{name}") for name in ("News", "Sport", "Weather")]
    reading = compiled(go("/"), *pages)
    new = await refine(drafting(GOOD, splits=True), reading)
    assert len(new.nodes) > len(reading.nodes)
    assert list(new.steps()) == list(reading.steps())
    form = compiled(go("/"), *pages, enter("City", "Tokyo"), save())
    new = await refine(drafting(GOOD, splits=True), form)
    assert [node.steps for node in new.nodes] == [node.steps for node in form.nodes]


async def test_a_draft_of_any_size_takes_three_calls():
    heard = []
    await refine(lambda asked: heard.append(asked) or drafting(GOOD)(asked))
    assert len(heard) == 3
