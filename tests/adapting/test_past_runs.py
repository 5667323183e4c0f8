"""A past run shows the workflow that it performed, however its sentence would be read today."""

from types import SimpleNamespace

from alloyd.adapting.reader import adapt
from alloyd.domain.runs import RunStarted
from alloyd.services.runs.plans import Plan
from alloyd.services.runs.workflow import adaptation_of, workflow_of
from support.actions import click, compiled, enter, go, link

SHOWN = compiled(
    go("https://shop.example/"),
    click(link("Invoices")),
    go("https://maps.example/", tab=2),
    enter("Place", "Oslo", tab=2),
)


def shown_later(sentence, mask=str):
    saved = SimpleNamespace(id="w", workflow=SHOWN, at=lambda _: saved)
    change = adaptation_of(Plan(saved, adapt(SHOWN, sentence), {}, {}), mask)
    start = RunStarted(workflow_id="w", workflow="Task", version=1, ask="?", adaptation=change)
    stored = RunStarted.model_validate_json(start.model_dump_json())
    library = SimpleNamespace(all=lambda: [saved])
    return workflow_of(stored, [SimpleNamespace(event=stored)], library)


def test_a_dropped_node_stays_dropped():
    sentence = "skip the maps, Orders instead of Invoices"
    assert shown_later(sentence).nodes == adapt(SHOWN, sentence).nodes != SHOWN.nodes


def test_a_secret_in_the_sentence_is_not_stored():
    later = shown_later("EMP-7 instead of Invoices", lambda text: text.replace("EMP-7", "hidden"))
    assert "EMP-7" not in later.model_dump_json()
