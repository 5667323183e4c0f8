"""Edits leave every step on its own page, and every name pointing at its value."""

import pytest

from alloyd.domain.conditions.reader import condition_in
from alloyd.domain.steps import Aim, Step
from alloyd.domain.wording import step_words
from alloyd.domain.workflows import Node, Workflow
from alloyd.editing.check import check
from alloyd.editing.merge_recorded import rerecorded
from alloyd.errors import UsageError
from support.actions import SHOP, button, click, compiled, enter, go, link, save
from support.editing import after, errand


def recorded_on(path):
    actions = enter("Phone", "555", url=SHOP + path), save()
    return compiled(*(each.but(id=f"b{n}") for n, each in enumerate(actions)))


@pytest.mark.parametrize(
    ("path", "way"),
    [
        ("/people/7", [f"Open {SHOP}/people", "Enter “‹name›” in “Name”", "Click “‹name›”"]),
        ("/people", [f"Open {SHOP}/people"]),
        ("/staff", [f"Open {SHOP}/staff"]),
    ],
)
def test_a_node_recorded_again_on_an_open_page_keeps_its_way_there(path, way):
    found = click(link("Ann Lee", rank=0), to="/people/7")
    base = compiled(go("/people"), enter("Name", "Ann Lee"), found, enter("Note", "Hi"), save())
    check(new := rerecorded(base, "a0", recorded_on(path)))
    rest = ["Enter “‹phone›” in “Phone”", "Click “Save”"]
    assert [step_words(step) for step in new.node("a0").steps] == way + rest


def node(id_, *parents, opens=False, start=()):
    opening = Step(id=f"{id_}0", kind="navigate", site=SHOP, value=(f"{SHOP}/{id_}",))
    work = Step(id=f"{id_}1", kind="click", site=SHOP, aim=Aim(target=button(id_)))
    steps = (opening, work) if opens else (work,)
    return Node(id=id_, name=id_, after=parents, steps=steps, start=start)


def merged(*nodes):
    summary = Node(id="summary", name="Sum", mode="think", after=tuple(n.id for n in nodes))
    workflow = Workflow(name="Task", nodes=(*nodes, summary))
    new = after(workflow, "merge_nodes", node="a", other="b")
    return [step.id for each in new.nodes if each.id in "ab" for step in each.steps]


def test_merged_parallel_nodes_each_act_on_their_own_page():
    parent, a = node("p", opens=True), node("a", opens=True)
    siblings = node("a", "p"), node("b", "p", start=(f"{SHOP}/p",))
    assert merged(parent, *siblings) == ["a1", "b1-open", "b1"]
    assert merged(parent, a, node("b", "p")) == ["b1", "a0", "a1"]
    assert merged(a, node("b", opens=True), node("c", "a")) == ["b0", "b1", "a0", "a1"]
    with pytest.raises(UsageError, match="another page"):
        merged(parent, node("q", opens=True), node("a", "p"), node("b", "q"))
    with pytest.raises(UsageError, match="another page"):
        merged(a, node("b", opens=True), node("c", "a"), node("d", "b"))


def test_a_renamed_parameter_leaves_its_old_name_nowhere():
    flow = after(errand(), "set_prompt", node="a4", part="purpose", text="File it under ‹city›.")
    either = condition_in("note is Checked or city is Rome")
    flow = after(flow, "set_conditions", node="a8", conditions=[either])
    renamed = after(flow, "rename_parameter", parameter="city", name="place")
    assert renamed.node("a4").prompt.purpose == "File it under ‹place›."
    assert "city" not in renamed.model_dump_json()
    fixed = after(flow, "fix_parameter", parameter="product")
    assert "‹product›" not in fixed.model_dump_json()
