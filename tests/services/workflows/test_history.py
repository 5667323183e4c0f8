import asyncio
import tempfile
from contextlib import closing, suppress
from functools import reduce
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alloyd.domain import history
from alloyd.editing.apply import edited
from alloyd.editing.check import check
from alloyd.editing.compare import differences
from alloyd.errors import AlloyError, UsageError
from alloyd.services.credentials.secrets import Secrets
from alloyd.services.feed import Feed
from alloyd.services.workflows.editor import Editor
from alloyd.services.workflows.repository import Revision, Workflows
from alloyd.store.store import Store
from support.editing import after, ask, errand

FLOW = errand()
NODE = st.sampled_from(["a0", "a4", "a8", "n1", "n2", "summary"])
STEP = st.sampled_from([step.id for step in FLOW.steps()])
NEW = st.sampled_from(["n1", "n2"])
NAME = st.sampled_from(["city", "note", "product", "Größe"])
SOME = st.lists(NODE, max_size=2)
FIELDS = {
    "add_node": {"name": NAME, "id": NEW, "after": SOME, "before": SOME},
    "delete_node": {"node": NODE},
    "rename_node": {"node": NODE, "name": NAME},
    "split_node": {"step": STEP, "id": NEW},
    "merge_nodes": {"node": NODE, "other": NODE},
    "connect": {"source": NODE, "target": NODE},
    "disconnect": {"source": NODE, "target": NODE},
    "set_prompt": {"node": NODE, "part": st.just("purpose"), "text": NAME},
    "set_tools": {"node": NODE, "tools": st.just(["browser.read"])},
    "restore_steps": {"node": NODE},
    "change_step": {"step": STEP, "value": st.lists(NAME, max_size=2)},
    "move_step": {"step": STEP, "before": st.none() | STEP},
    "remove_step": {"step": STEP},
    "make_parameter": {"step": STEP, "name": NAME},
    "fix_parameter": {"parameter": NAME},
    "set_default": {"parameter": NAME, "default": st.none() | NAME},
    "rename_parameter": {"parameter": NAME, "name": NAME},
}
EDIT = st.one_of(st.builds(ask, st.just(op), **fields) for op, fields in FIELDS.items())
SEEDED = {"derandomize": True, "deadline": None, "database": None}


async def opened(store):
    workflows = Workflows(store, Feed())
    await workflows.load()
    return workflows, Editor(workflows, Secrets(store.vault, Feed()), str)


@pytest.fixture
async def services(tmp_path):
    with closing(Store.open(tmp_path, "only for tests")) as store:
        workflows, editor = await opened(store)
        await workflows.create(Revision(FLOW, "Recorded", "demonstration"))
        yield workflows, editor


@settings(max_examples=100, **SEEDED)
@given(st.lists(st.lists(EDIT, min_size=1, max_size=3), min_size=5, max_size=15))
def test_any_edits_are_refused_or_leave_it_valid_with_a_readable_difference(batches):
    workflow = FLOW
    for batch in batches:
        try:
            new, summary = edited(workflow, batch)
        except UsageError:
            continue
        check(new)
        assert summary
        assert bool(differences(workflow, new)) == (new != workflow)
        workflow = new


def test_rewinding_to_a_version_equals_the_fold_of_its_events_also_after_a_restart():
    expected = {}

    async def rewinds(store, name, versions):
        workflows, editor = await opened(store)
        log = await store.read(workflows.find(name).id)
        for number, wanted in enumerate(versions, 1):
            folded = reduce(history.apply, [each.event for each in log[:number]], history.BLANK)
            assert (await editor.rewind(name, number)).workflow == folded == wanted

    async def play(store, moves):
        workflows, editor = await opened(store)
        name = f"Errand {len(expected)}"
        saved = await workflows.create(Revision(FLOW.but(name=name), "Recorded"))
        versions = expected[name] = [saved.workflow]
        for move in moves:
            with suppress(AlloyError):
                if isinstance(move, str):
                    saved = await getattr(editor, move)(name, None)
                else:
                    saved = await editor.edit(name, [move], None)
                versions += [saved.workflow] * (saved.version - len(versions))
        await rewinds(store, name, versions)

    async def again(store):
        for name, versions in expected.items():
            await rewinds(store, name, versions)

    with tempfile.TemporaryDirectory() as folder:
        with closing(Store.open(Path(folder), "only for tests")) as store:

            @settings(max_examples=12, **SEEDED)
            @given(st.lists(EDIT | st.sampled_from(["undo", "redo"]), min_size=10, max_size=25))
            def holds(moves):
                asyncio.run(play(store, moves))

            holds()
        assert sum(map(len, expected.values())) > 3 * len(expected)
        with closing(Store.open(Path(folder), "only for tests")) as store:
            asyncio.run(again(store))


async def test_two_windows_editing_at_once_lose_nothing(services):
    workflows, editor = services
    asked = [ask("rename_node", node=id_, name=f"Part {id_}") for id_ in ("a0", "a4", "a8")]
    asked.append(ask("rename_node", node="a0", name="Too late"))
    *_, late = await asyncio.gather(
        *(editor.edit("Task", [each], 1) for each in asked), return_exceptions=True
    )
    names = [node.name for node in workflows.find("Task").workflow.nodes]
    assert names[:3] == ["Part a0", "Part a4", "Part a8"]
    assert "changed elsewhere" in str(late)
    with pytest.raises(AlloyError, match="changed meanwhile"):
        await editor.undo("Task", 2)


async def test_a_model_changes_only_what_the_user_has_not(services):
    workflows, editor = services
    await editor.edit("Task", [ask("rename_node", node="a0", name="Mine")], None)
    base = workflows.find("Task")
    await editor.edit("Task", [ask("delete_node", node="a8")], None)
    proposal = base.workflow
    for id_ in ("a0", "a4", "a8"):
        proposal = after(proposal, "rename_node", node=id_, name="Theirs")
    saved = await workflows.propose(base, proposal, "model", "Renamed")
    assert [node.name for node in saved.workflow.nodes] == ["Mine", "Theirs", "Summarize"]
    assert saved.changes[-1].author == "model"


async def test_a_repair_keeps_the_users_value_and_is_not_made_again_once_undone(services):
    workflows, editor = services
    base = workflows.find("Task")
    await editor.edit("Task", [ask("change_step", step="a6", value=["Oslo"])], None)

    def healed(workflow):
        node = workflow.node("a4")
        step = node.steps[2]
        step = step.but(aim=step.aim.but(target=step.aim.target.but(path="moved")))
        node = node.but(steps=(*node.steps[:2], step, node.steps[3]))
        return workflow.but(nodes=tuple(node if n.id == "a4" else n for n in workflow.nodes))

    saved = await workflows.propose(base, healed(base.workflow), "repair", "Repaired")
    step = saved.workflow.node("a4").steps[2]
    assert (step.value, step.aim.target.path) == (("Oslo",), "moved")
    undone = await editor.undo("Task", None)
    assert await workflows.propose(undone, healed(undone.workflow), "repair", "Again") == undone


async def test_a_regrouping_never_brings_back_a_step_that_the_user_removed(services):
    workflows, editor = services
    base = workflows.find("Task")
    regrouped = after(base.workflow, "split_node", step="a6", id="half")
    await editor.edit("Task", [ask("remove_step", step="a6")], None)
    saved = await workflows.propose(base, regrouped, "model", "Regrouped")
    assert [step.id for step in saved.workflow.node("a4").steps] == ["a4", "a5", "a7"]
    regrouped = after(saved.workflow, "split_node", step="a2", id="half")
    assert (await workflows.propose(saved, regrouped, "model", "Regrouped")).workflow == regrouped
