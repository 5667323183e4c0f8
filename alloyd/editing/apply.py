"""Carries out edits: pure functions from a valid workflow to a valid one, with a summary."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from alloyd.compiler.describe import described, summary_node
from alloyd.compiler.segment import leaves
from alloyd.domain import edits
from alloyd.domain.edits import Edit
from alloyd.domain.text import references
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import SUMMARY, Node, Workflow
from alloyd.editing import flow, nodes, steps
from alloyd.editing.check import check, faults, site_of
from alloyd.editing.names import with_fresh_names
from alloyd.editing.nodes import Edited
from alloyd.errors import AlloyError, UsageError

_DOERS: dict[type, Callable[[Workflow, Any], Edited]] = {
    edits.AddNode: nodes.add,
    edits.DeleteNode: nodes.delete,
    edits.RenameNode: nodes.rename,
    edits.SplitNode: nodes.split,
    edits.MergeNodes: nodes.merge,
    edits.Connect: nodes.connect,
    edits.Disconnect: nodes.disconnect,
    edits.SetPrompt: nodes.set_prompt,
    edits.SetTools: nodes.set_tools,
    edits.RestoreSteps: nodes.restore_steps,
    edits.ChangeStep: steps.change,
    edits.MoveStep: steps.move,
    edits.RemoveStep: steps.remove,
    edits.MakeParameter: steps.make_parameter,
    edits.FixParameter: steps.fix_parameter,
    edits.SetDefault: steps.set_default,
    edits.RenameParameter: steps.rename_parameter,
    edits.SetConditions: flow.set_conditions,
    edits.SetOptional: flow.set_optional,
    edits.SetFallback: flow.set_fallback,
    edits.SetLoop: flow.set_loop,
    edits.RenameColumn: flow.rename_column,
}


def edited(old: Workflow, asked: Sequence[Edit], tolerated: Collection[str] = ()) -> Edited:
    """The workflow after all the edits, with a summary. Raises UsageError if any fails."""
    new, summaries = old, []
    for edit in asked:
        if isinstance(edit, edits.MergeNodes):
            check(new := _ending_in_summary(new), [*tolerated, *faults(old)])
        new, summary = _DOERS[type(edit)](new, edit)
        summaries.append(summary)
    new = settled(old, new)
    if next(faults(new), None):
        # A fault that was there before must not stand in the way of every edit.
        check(new, [*tolerated, *faults(old)])
    for edit in asked:
        if isinstance(edit, edits.Disconnect):
            _check_parted(old, new, edit)
    return new, "; ".join(summaries)


def settled(old: Workflow, new: Workflow) -> Workflow:
    """`new`, with its derived parts brought up to date unless someone has edited them."""
    was = {node.id: node for node in old.nodes}
    unused = _used(old) - _used(new)
    new = with_fresh_names(old, _ending_in_summary(new))
    return new.but(
        nodes=tuple(
            _with_sites(node, new)
            if node.id not in was
            else _refreshed(node, was[node.id], old, new)
            for node in new.nodes
        ),
        parameters=tuple(each for each in new.parameters if each.name not in unused),
    )


def _ending_in_summary(workflow: Workflow) -> Workflow:
    tasks = [node for node in workflow.nodes if node.id != SUMMARY]
    summary = nodes.node_in(workflow, SUMMARY)
    after = leaves(tasks)
    if set(after) != set(summary.after):
        summary = summary.but(after=tuple(after))
    return workflow.but(nodes=(*tasks, summary))


def _used(workflow: Workflow) -> set[str]:
    used = {ref.name for step in workflow.steps() for ref in step.references()}
    used.update(ref.name for node in workflow.nodes for ref in references(node.start))
    used.update(name for node in workflow.nodes for name in node.subjects())
    prompts = " ".join(t for n in workflow.nodes if n.mode != "replay" for _, t in n.prompt)
    return used | {each.name for each in workflow.parameters if f"‹{each.name}›" in prompts}


def _generated(node: Node, workflow: Workflow) -> Node:
    if node.id == SUMMARY:
        read = [step.saves for step in workflow.steps() if step.saves]
        given = [name for each in workflow.nodes if not each.steps for name in each.gives]
        return summary_node((), read + given)
    return described(node)


def _refreshed(node: Node, before: Node, old: Workflow, new: Workflow) -> Node:
    node = _with_sites(node, new)
    if node.id != SUMMARY and (node == before or not node.steps):
        return node
    stale, fresh = _generated(before, old), _generated(node, new)
    parts = {k: getattr(fresh.prompt, k) for k, t in node.prompt if t == getattr(stale.prompt, k)}
    tools = fresh.tools if node.tools == stale.tools else node.tools
    return node.but(prompt=node.prompt.but(**parts), tools=tools)


def _with_sites(node: Node, workflow: Workflow) -> Node:
    """A default can be a whole address, and approvals name a step's site."""
    if not any(step.kind == "navigate" and references(step.value) for step in node.steps):
        return node
    moved = (
        step.but(site=site_of(step.value, workflow)) if step.kind == "navigate" else step
        for step in node.steps
    )
    return node.but(steps=tuple(moved))


def _check_parted(old: Workflow, new: Workflow, edit: edits.Disconnect) -> None:
    found = {node.id: node for node in new.nodes}
    source, target = found.get(edit.source), found.get(edit.target)
    if not source or not target:
        return
    if target.id == SUMMARY and new == old and source.id in target.after:
        raise UsageError("The summary waits for every node; connect this one to another instead.")
    goes_on = target.steps and target.steps[0].kind != "navigate" and not target.start
    is_left = source.id in old.ancestors().get(target.id, set()) - new.ancestors()[target.id]
    if goes_on and is_left and any(step.tab == target.steps[0].tab for step in source.steps):
        raise UsageError(
            f"{quoted(target.name)} goes on in the page that {quoted(source.name)} leaves, "
            "so it has to wait for it; record it again from a page of its own first."
        )


def check_unseen(seen: Workflow, latest: Workflow, asked: Sequence[Edit]) -> None:
    """Refuses an edit that would overwrite something that its author has not seen."""
    for edit in asked:
        (what, before), (_, now) = _overwritten(seen, edit), _overwritten(latest, edit)
        if what and now is not None and before != now:
            raise AlloyError(
                f"{what} was changed elsewhere meanwhile, and your edit would overwrite that; "
                "look at the latest version and make it again."
            )


def _overwritten(workflow: Workflow, edit: Edit) -> tuple[str, object]:
    found = {node.id: node for node in workflow.nodes}
    match edit:
        case edits.RenameNode() if node := found.get(edit.node):
            return f"The name of {quoted(node.name)}", node.name
        case edits.SetPrompt() if node := found.get(edit.node):
            return f"The prompt of {quoted(node.name)}", _written(node, workflow).get(edit.part, ())
        case edits.RestoreSteps() if node := found.get(edit.node):
            return f"The prompt of {quoted(node.name)}", _written(node, workflow)
        case edits.SetTools() if node := found.get(edit.node):
            return f"The list of tools of {quoted(node.name)}", node.tools
        case edits.DeleteNode() if node := found.get(edit.node):
            return quoted(node.name), node.but(after=())
        case edits.ChangeStep() | edits.RemoveStep():
            return "That step", _step_part(workflow, edit)
        case edits.SetDefault() | edits.FixParameter():
            defaults = {each.name: (each.default,) for each in workflow.parameters}
            return f"The default of ‹{edit.parameter}›", defaults.get(edit.parameter)
    return "", None


def _written(node: Node, workflow: Workflow) -> dict[str, str]:
    """The parts of its prompt that someone wrote."""
    generated = _generated(node, workflow).prompt
    return {part: text for part, text in node.prompt if text != getattr(generated, part)}


def _step_part(workflow: Workflow, edit: edits.ChangeStep | edits.RemoveStep) -> object:
    step = next((each for each in workflow.steps() if each.id == edit.step), None)
    if step is None:
        return None
    parts = {"value": step.value, "target": step.aim and step.aim.name}
    return [part for key, part in parts.items() if getattr(edit, key, True) is not None]
