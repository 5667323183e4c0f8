import pytest

from alloyd.domain.text import Ref
from alloyd.domain.wording import step_words
from alloyd.editing.apply import check_unseen, edited
from alloyd.editing.check import check
from alloyd.editing.compare import differences
from alloyd.errors import AlloyError, UsageError
from support.actions import compiled, sign_in
from support.editing import after, ask, errand

FLOW = errand()


def edges(workflow):
    return {node.id: node.after for node in workflow.nodes}


def words(workflow):
    return {step.id: step_words(step) for step in workflow.steps()}


def test_a_recorded_workflow_is_valid():
    check(FLOW)
    assert edges(FLOW) == {"a0": (), "a4": ("a0",), "a8": ("a4",), "summary": ("a8",)}


@pytest.mark.parametrize(
    ("op", "fields", "reason"),
    [
        ("connect", {"source": "a8", "target": "a0"}, "cycle.* → .* → "),
        ("connect", {"source": "a0", "target": "a0"}, "cycle"),
        ("connect", {"source": "summary", "target": "a0"}, "ends in its summary"),
        ("disconnect", {"source": "a0", "target": "a4"}, "uses ‹selection› from .* keep that edge"),
        ("disconnect", {"source": "a8", "target": "summary"}, "waits for every node"),
        ("delete_node", {"node": "a0"}, "nothing would give"),
        ("delete_node", {"node": "gone"}, "no longer"),
        ("merge_nodes", {"node": "a0", "other": "a8"}, "runs between"),
        ("split_node", {"step": "a4"}, "begins its node"),
        ("add_node", {"name": "Twin", "id": "a0"}, "used twice"),
        ("remove_step", {"step": "a0"}, "no page to begin on"),
        ("move_step", {"step": "a5", "before": "a1"}, "only within its node"),
        ("change_step", {"step": "a4", "value": ["file:///notes.txt"]}, "no web address"),
        ("change_step", {"step": "a7", "optional": True}, "cannot be optional"),
        ("rename_parameter", {"parameter": "city", "name": "Note"}, "is taken"),
        ("rename_parameter", {"parameter": "city", "name": "a=b"}, "cannot name"),
        ("set_tools", {"node": "a0", "tools": ["shell"]}, "no tool"),
    ],
)
def test_an_edit_that_would_break_it_is_refused_with_the_reason(op, fields, reason):
    with pytest.raises(UsageError, match=reason):
        after(FLOW, op, **fields)


@pytest.mark.parametrize(
    "edit",
    [
        ask("set_default", parameter="password", default="x"),
        ask("fix_parameter", parameter="password", value="x"),
        ask("change_step", step="a2", value=["x"]),
        ask(
            "change_step",
            step="a0",
            value=["https://a.example/", Ref(kind="parameter", name="password")],
        ),
    ],
)
def test_no_edit_writes_a_secret_down_or_puts_it_in_an_address(edit):
    with pytest.raises(UsageError, match="secret"):
        edited(compiled(*sign_in()), [edit])


def test_moving_an_edge_makes_two_nodes_parallel_and_the_summary_waits_for_both():
    moved = [ask("disconnect", source="a4", target="a8"), ask("connect", source="a0", target="a8")]
    found = edges(edited(FLOW, moved)[0])
    assert (found["a8"], found["summary"]) == (("a0",), ("a4", "a8"))


def test_adding_and_deleting_a_node_between_two_leaves_them_joined():
    added = after(FLOW, "add_node", name="Judge", id="new", after=["a0"], before=["a4"])
    assert (edges(added)["a4"], added.node("new").mode) == (("new",), "agent")
    assert after(added, "delete_node", node="new") == FLOW


def test_merging_the_halves_of_a_split_gives_the_node_back():
    halves = after(FLOW, "split_node", step="a6", id="half")
    assert [step.id for step in halves.node("half").steps] == ["a6", "a7"]
    assert "Save" not in halves.node("a4").prompt.steps
    with pytest.raises(UsageError, match="goes on in the page"):
        edited(
            halves,
            [
                ask("disconnect", source="a4", target="half"),
                ask("connect", source="a0", target="half"),
            ],
        )
    assert after(halves, "merge_nodes", node="half", other="a4") == FLOW


def test_a_reworded_prompt_makes_an_agent_node_until_its_steps_are_restored():
    reworded = after(FLOW, "set_prompt", node="a4", part="purpose", text="Be quick.")
    assert reworded.node("a4").mode == "agent"
    assert after(reworded, "remove_step", step="a6").node("a4").prompt.purpose == "Be quick."
    assert after(reworded, "restore_steps", node="a4") == FLOW


def test_a_value_is_fixed_and_freed_wherever_it_is_used():
    fixed = after(FLOW, "fix_parameter", parameter="product", value="Red Pot")
    assert "product" not in fixed.defaults()
    assert words(fixed)["a2"] == "Click “Red Pot”"
    freed = after(fixed, "make_parameter", step="a1", name="item")
    assert freed.defaults()["item"] == "Red Pot"
    assert words(freed)["a2"] == "Click “‹item›”"


def test_a_piece_of_an_address_is_escaped_when_it_is_fixed():
    freed = after(FLOW, "make_parameter", step="a0", name="q", text="start")
    fixed = after(freed, "fix_parameter", parameter="q", value="a&b")
    assert words(fixed)["a0"] == "Open https://prices.example/?q=a%26b"


def test_steps_move_and_a_parameter_goes_with_its_last_use():
    moved = after(FLOW, "move_step", step="a6", before="a5")
    assert [step.id for step in moved.node("a4").steps] == ["a4", "a6", "a5", "a7"]
    assert "city" not in after(FLOW, "remove_step", step="a6").defaults()


def test_a_click_that_is_reworded_to_delete_needs_approval():
    assert after(FLOW, "change_step", step="a2", target="Delete").node("a0").steps[2].commits


def test_only_an_edit_of_the_same_text_conflicts():
    latest = after(FLOW, "rename_node", node="a4", name="File it")
    check_unseen(FLOW, latest, [ask("set_prompt", node="a4", part="purpose", text="Mine")])
    for edit in (ask("rename_node", node="a4", name="Mine"), ask("delete_node", node="a4")):
        with pytest.raises(AlloyError, match="changed elsewhere"):
            check_unseen(FLOW, latest, [edit])


def test_a_difference_says_what_was_and_what_is():
    changed = after(FLOW, "change_step", step="a6", value=["Oslo"])
    assert [(each.before, each.after) for each in differences(FLOW, changed)] == [
        ("Tokyo", None),
        ("Set the selection and city", "Set the selection"),
        ("Enter “‹city›” in “City”", "Enter “Oslo” in “City”"),
    ]
