"""Edits of nodes and edges. Each gives the workflow and a summary; `apply.py` checks it."""

from alloyd.compiler.describe import described, name_for
from alloyd.domain import edits
from alloyd.domain.step_kinds import TOOL_NAMES
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import SUMMARY, Node, Workflow
from alloyd.editing.pages import joined_steps
from alloyd.errors import UsageError

Edited = tuple[Workflow, str]
GONE = "That {} is no longer in the workflow; look at the latest version and try again."


def node_in(workflow: Workflow, node_id: str) -> Node:
    for node in workflow.nodes:
        if node.id == node_id:
            return node
    raise UsageError(GONE.format("node"))


def task_in(workflow: Workflow, node_id: str) -> Node:
    if node_id == SUMMARY:
        raise UsageError("Every workflow ends in its summary; only its name and prompt can change.")
    return node_in(workflow, node_id)


def place_of(workflow: Workflow, step_id: str) -> tuple[Node, int]:
    for node in workflow.nodes:
        for place, step in enumerate(node.steps):
            if step.id == step_id:
                return node, place
    raise UsageError(GONE.format("step"))


def replaced(workflow: Workflow, node_id: str, *by: Node) -> Workflow:
    nodes = (each for node in workflow.nodes for each in (by if node.id == node_id else (node,)))
    return workflow.but(nodes=tuple(nodes))


def redirected(workflow: Workflow, old: str, *new: str) -> Workflow:
    """The workflow in which whatever waited for `old` waits for `new` instead."""

    def moved(node: Node) -> Node:
        after = (id_ for each in node.after for id_ in (new if each == old else (each,)))
        return node.but(after=tuple(id_ for id_ in dict.fromkeys(after) if id_ != node.id))

    return workflow.but(nodes=tuple(moved(n) if old in n.after else n for n in workflow.nodes))


def without(workflow: Workflow, node: Node) -> Workflow:
    return redirected(replaced(workflow, node.id), node.id, *node.after)


def add(workflow: Workflow, edit: edits.AddNode) -> Edited:
    after = tuple(dict.fromkeys(task_in(workflow, id_).id for id_ in edit.after))
    for id_ in dict.fromkeys(edit.before):
        later = node_in(workflow, id_)
        waits = (*(each for each in later.after if each not in after), edit.id)
        workflow = replaced(workflow, id_, later.but(after=waits))
    node = Node(
        id=edit.id,
        name=edit.name,
        mode=edit.mode,
        after=after,
        prompt=edit.prompt.but(purpose=edit.prompt.purpose or edit.name),
        tools=TOOL_NAMES if edit.mode == "agent" else (),
    )
    summary = node_in(workflow, SUMMARY)
    return replaced(workflow, SUMMARY, node, summary), f"Added {quoted(node.name)}"


def delete(workflow: Workflow, edit: edits.DeleteNode) -> Edited:
    node = task_in(workflow, edit.node)
    return without(workflow, node), f"Deleted {quoted(node.name)}"


def rename(workflow: Workflow, edit: edits.RenameNode) -> Edited:
    node = node_in(workflow, edit.node)
    summary = f"Renamed {quoted(node.name)} to {quoted(edit.name)}"
    return replaced(workflow, node.id, node.but(name=edit.name)), summary


def _check_plain(*nodes: Node) -> None:
    """Steps that changed nodes would silently come under another condition, or under none."""
    for node in nodes:
        if node.when or node.loop or node.optional or node.instead_of:
            raise UsageError(
                f"{quoted(node.name)} does not simply run once; remove its condition, loop or "
                "fallback first."
            )


def split(workflow: Workflow, edit: edits.SplitNode) -> Edited:
    node, place = place_of(workflow, edit.step)
    if place == 0:
        raise UsageError("That step begins its node already; split at a later one.")
    _check_plain(node)
    steps = node.steps[place:]
    name = name_for(steps, "", workflow.defaults())
    second = described(Node(id=edit.id, name=name, after=(node.id,), steps=steps))
    first = node.but(steps=node.steps[:place])
    workflow = replaced(redirected(workflow, node.id, second.id), node.id, first, second)
    return workflow, f"Split {quoted(node.name)} before step {place + 1}"


def merge(workflow: Workflow, edit: edits.MergeNodes) -> Edited:
    first, second = task_in(workflow, edit.node), task_in(workflow, edit.other)
    if first is second:
        raise UsageError("A node cannot be merged with itself; choose another.")
    _check_plain(first, second)
    ancestors = workflow.ancestors()
    if second.id in ancestors[first.id]:
        first, second = second, first
    both = f"{quoted(first.name)} and {quoted(second.name)}"
    for node in workflow.nodes:
        if node.id in ancestors[second.id] and first.id in ancestors[node.id]:
            raise UsageError(f"{quoted(node.name)} runs between {both}; merge that one first.")
    if first.mode != second.mode:
        raise UsageError(f"{both} run in different ways; restore or record the steps of both.")
    steps = joined_steps(first, second, workflow)
    if steps is None and first.id not in ancestors[second.id]:
        first, second = second, first
        steps = joined_steps(first, second, workflow)
    if steps is None:
        raise UsageError(
            f"Merging {both} would put steps on another page than their own; first merge each "
            "node that goes on in a page with the node that opens that page."
        )
    prompt = first.prompt
    if first.mode != "replay":
        joined = {k: f"{text}\n{getattr(second.prompt, k)}".strip() for k, text in first.prompt}
        prompt = prompt.but(**joined)
    merged = first.but(
        after=tuple(id_ for id_ in dict.fromkeys(first.after + second.after) if id_ != first.id),
        steps=steps,
        tools=tuple(dict.fromkeys(first.tools + second.tools)),
        prompt=prompt,
    )
    workflow = replaced(replaced(workflow, second.id), first.id, merged)
    return redirected(workflow, second.id, first.id), f"Merged {both}"


def connect(workflow: Workflow, edit: edits.Connect) -> Edited:
    source, target = task_in(workflow, edit.source), node_in(workflow, edit.target)
    after = tuple(dict.fromkeys((*target.after, source.id)))
    summary = f"Made {quoted(target.name)} wait for {quoted(source.name)}"
    return replaced(workflow, target.id, target.but(after=after)), summary


def disconnect(workflow: Workflow, edit: edits.Disconnect) -> Edited:
    source, target = node_in(workflow, edit.source), node_in(workflow, edit.target)
    after = tuple(each for each in target.after if each != source.id)
    summary = f"Let {quoted(target.name)} run without waiting for {quoted(source.name)}"
    return replaced(workflow, target.id, target.but(after=after)), summary


def set_prompt(workflow: Workflow, edit: edits.SetPrompt) -> Edited:
    node = node_in(workflow, edit.node)
    if getattr(node.prompt, edit.part) != edit.text:
        node = node.but(prompt=node.prompt.but(**{edit.part: edit.text}))
        if node.mode == "replay":
            node = node.but(mode="agent", tools=TOOL_NAMES)
    return replaced(workflow, node.id, node), f"Reworded the prompt of {quoted(node.name)}"


def set_tools(workflow: Workflow, edit: edits.SetTools) -> Edited:
    node = task_in(workflow, edit.node)
    if unknown := sorted(set(edit.tools) - set(TOOL_NAMES)):
        known = ", ".join(TOOL_NAMES)
        raise UsageError(f"There is no tool {quoted(unknown[0])}; choose from {known}.")
    node = node.but(tools=tuple(dict.fromkeys(edit.tools)))
    return replaced(workflow, node.id, node), f"Changed the tools of {quoted(node.name)}"


def restore_steps(workflow: Workflow, edit: edits.RestoreSteps) -> Edited:
    node = task_in(workflow, edit.node)
    restored = described(node.but(mode="replay"))
    return replaced(workflow, node.id, restored), f"Restored the steps of {quoted(node.name)}"
