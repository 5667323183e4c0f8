"""A generated name follows its node's steps, and any other name stays."""

import pytest

from alloyd.adapting.edits import SentenceEdits
from alloyd.adapting.reader import adapt
from alloyd.domain.sentence_edits import AddTask, AgentTask, TaskOutput
from alloyd.editing.merge_recorded import rerecorded
from support.actions import button, click, compiled, enter, go, row, save
from support.editing import after, errand


def profile():
    return compiled(go("/me"), enter("Motto", "Onward"), enter("City", "Oslo"), save())


def archiving():
    return compiled(go("/"), click(button("Archive", within=row("Acme"), alike=3), sends=["/a"]))


@pytest.mark.parametrize(
    ("make", "op", "fields", "name"),
    [
        (profile, "remove_step", {"step": "a2"}, "Set the motto"),
        (
            profile,
            "rename_parameter",
            {"parameter": "city", "name": "home_town"},
            "Set the motto and home town",
        ),
        (profile, "remove_step", {"step": "a3"}, "Look up ‹motto› on "),
        (archiving, "change_step", {"step": "a1", "target": "Delete"}, "Delete ‹name›"),
        (archiving, "rename_parameter", {"parameter": "name", "name": "firm"}, "Archive ‹firm›"),
    ],
)
def test_a_generated_name_is_made_again_and_a_given_one_stays(make, op, fields, name):
    node = after(make(), op, **fields).nodes[0]
    assert node.name == name or (name.endswith(" ") and node.name.startswith(name))
    assert node.prompt.purpose.startswith(f"{node.name}, at ")
    named = after(make(), "rename_node", node="a0", name="Set the usual things")
    assert after(named, op, **fields).nodes[0].name == "Set the usual things"


def test_a_sentence_that_aims_at_another_button_renames_the_node():
    assert adapt(archiving(), "Delete instead of Archive").nodes[0].name == "Delete ‹name›"


def test_a_node_that_is_recorded_again_is_named_for_what_it_does_now():
    assert rerecorded(profile(), "a0", archiving()).nodes[0].name == "Archive ‹name›"


def test_the_summary_lists_what_an_agent_gives_among_its_inputs():
    outputs = (TaskOutput(name="best_price", description="The lowest price"),)
    task = AgentTask(name="Compare", purpose="Compare prices", outputs=outputs)
    edit = AddTask(op="add_task", id="compare", after=("a0",), task=task)
    summary = SentenceEdits(proposed=(edit,)).applied(errand()).node("summary")
    assert summary.prompt.inputs == "‹selection›, ‹best_price›."
