from graphlib import CycleError
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alloyd.domain.history import BLANK, Changed, apply, difference
from alloyd.domain.steps import Aim, Step, StepKind
from alloyd.domain.text import Ref, render
from alloyd.domain.wording import step_words
from alloyd.domain.workflows import Node, Parameter, Workflow
from support.actions import field

CITY = Ref(kind="parameter", name="city")
names = st.sampled_from("abcd")
nodes = st.lists(st.builds(Node, id=names, name=names), unique_by=lambda node: node.id)
workflows = st.builds(
    Workflow,
    name=names,
    nodes=nodes.map(tuple),
    parameters=st.lists(st.builds(Parameter, name=names), max_size=2).map(tuple),
    warnings=st.lists(names, max_size=1).map(tuple),
)


def graph(**after):
    nodes = (Node(id=name, name=name, after=tuple(them)) for name, them in after.items())
    return Workflow(name="Task", nodes=tuple(nodes))


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(workflows, min_size=1, max_size=4))
def test_folding_stored_changes_gives_back_every_version(versions):
    current = BLANK
    for version in versions:
        stored = difference(current, version, "user", "Edited").model_dump_json()
        current = apply(current, Changed.model_validate_json(stored))
        assert current == version


def test_a_change_holds_only_what_differs():
    change = difference(graph(a="", b=""), graph(a="", b="a"), "user", "Edited")
    assert [node.id for node in change.nodes] == ["b"]
    assert (change.order, change.name, change.parameters) == (None, None, None)


def test_a_node_comes_after_all_that_it_waits_for():
    workflow = graph(c="b", b="a", a="")
    assert [node.id for node in workflow.in_order()] == ["a", "b", "c"]
    assert workflow.ancestors() == {"a": set(), "b": {"a"}, "c": {"a", "b"}}
    with pytest.raises(CycleError):
        graph(a="b", b="a").in_order()


def test_text_is_never_a_template_and_only_values_are_escaped():
    assert render(("{city} ", CITY), {"city": "{city} &"}) == "{city} {city} &"
    assert render(("/a b?q=", CITY), {"city": "x&y"}, quote) == "/a b?q=x%26y"
    with pytest.raises(KeyError):
        render((CITY,), {})


@pytest.mark.parametrize("kind", StepKind.__args__)
def test_every_kind_of_step_has_words(kind):
    assert step_words(Step(id="s", kind=kind))[0].isupper()


def test_a_steps_words_show_a_given_value_on_one_short_line_and_name_any_other():
    step = Step(id="s", kind="enter", aim=Aim(target=field("City")), value=(CITY,))
    assert step_words(step) == "Enter “‹city›” in “City”"
    assert step_words(step, {"city": "New\nYork"}) == "Enter “New York” in “City”"
    assert len(step_words(step, {"city": "x" * 1000})) < 100
