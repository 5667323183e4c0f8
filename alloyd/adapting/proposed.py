"""Applies the edits that a model proposed. A fault is a UsageError that the model can act on."""

import re
from collections.abc import Mapping, Sequence
from datetime import date

from alloyd.adapting.kinds import written_like
from alloyd.adapting.literals import swapped
from alloyd.compiler.describe import described, name_for
from alloyd.domain import edits
from alloyd.domain import sentence_edits as asked
from alloyd.domain.flow import Conjunction
from alloyd.domain.step_kinds import TOOL_NAMES
from alloyd.domain.text import Ref, Text
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import SUMMARY, Node, Prompt, Workflow
from alloyd.editing import flow, nodes, steps
from alloyd.editing.apply import settled
from alloyd.editing.check import check, faults
from alloyd.errors import AlloyError, UsageError

NAMED = re.compile(r"‹([^‹›]+)›")


def applied(old: Workflow, proposed: Sequence[asked.SentenceEdit], today: date) -> Workflow:
    """The valid workflow that the edits make, in their order."""
    new, splits = old, {e.node: e.from_step for e in proposed if isinstance(e, asked.HandToAgent)}
    for number, edit in enumerate(proposed, 1):
        try:
            new = _apply(new, _after_splits(edit, splits, new), today)
        except AlloyError as error:
            raise UsageError(f"Edit {number} ({edit.op}): {error}") from None
    check(new := settled(old, new), list(faults(old)))
    return new


def _after_splits(
    edit: asked.SentenceEdit, splits: Mapping[str, str | None], workflow: Workflow
) -> asked.SentenceEdit:
    """A task that is to follow a node also follows the agent that has taken over its end."""
    if not isinstance(edit, asked.AddTask):
        return edit
    ids = {node.id for node in workflow.nodes}
    agents = {id_: agent for id_, agent in splits.items() if agent and agent in ids}
    return edit.but(after=tuple(agents.get(id_, id_) for id_ in edit.after))


def _apply(workflow: Workflow, edit: asked.SentenceEdit, today: date) -> Workflow:
    match edit:
        case asked.SetValue():
            old = steps.parameter_in(workflow, edit.parameter)
            is_typed = old.kind == "text" and old.default
            value = written_like(edit.value, old.default or "", today) if is_typed else edit.value
            default = edits.SetDefault(op="set_default", parameter=old.name, default=value)
            new, _ = steps.set_default(workflow, default)
        case asked.ReplaceText():
            new = _with_text_replaced(workflow, edit)
        case asked.EditStep():
            text = None if edit.text is None else _linked(edit.text, workflow)
            change = edits.ChangeStep(op="change_step", step=edit.step, value=text)
            new, _ = steps.change(workflow, change.but(target=edit.target, checked=edit.checked))
        case asked.DropStep():
            new, _ = steps.remove(workflow, edits.RemoveStep(op="remove_step", step=edit.step))
        case _:
            new = _apply_to_node(workflow, edit)
    return new


def _apply_to_node(workflow: Workflow, edit: asked.NodeEdit) -> Workflow:
    match edit:
        case asked.DropNode():
            new = nodes.without(workflow, nodes.task_in(workflow, edit.node))
        case asked.HandToAgent():
            new = _handed_over(workflow, edit)
        case asked.AddTask():
            new = _with_task_added(workflow, edit)
        case asked.Repeat():
            loop = edits.SetLoop(op="set_loop", node=edit.node, limit=edit.limit)
            new, _ = flow.set_loop(workflow, loop)
        case asked.OnlyIf():
            tests = tuple(
                Conjunction(subject=c.subject and c.subject.strip("‹›"), test=c.test, value=c.value)
                for c in edit.comparisons
            )
            when = edits.SetConditions(op="set_conditions", node=edit.node, conditions=tests)
            new, _ = flow.set_conditions(workflow, when)
        case asked.SetSummary():
            purpose = edits.SetPrompt(
                op="set_prompt", node=SUMMARY, part="purpose", text=edit.request
            )
            new, _ = nodes.set_prompt(workflow, purpose)
    return new


def _with_text_replaced(workflow: Workflow, edit: asked.ReplaceText) -> Workflow:
    if (new := swapped(workflow, {edit.old: edit.new})) == workflow:
        raise UsageError(f"No step or parameter holds {quoted(edit.old)}.")
    was = {step.id: step.aim for step in workflow.steps()}
    # The user has named the record, so another one at the same rank will not do.
    exact = {
        s.id: s.but(aim=s.aim.but(or_rank=False))
        for s in new.steps()
        if s.aim and s.aim != was[s.id]
    }
    changed = (n.but(steps=tuple(exact.get(s.id, s) for s in n.steps)) for n in new.nodes)
    return new.but(nodes=tuple(changed))


def _handed_over(workflow: Workflow, edit: asked.HandToAgent) -> Workflow:
    """An agent that takes over part of a node follows it, with the id of the step it begins at."""
    node = nodes.task_in(workflow, edit.node)
    ids = [step.id for step in node.steps]
    if edit.from_step not in (None, *ids):
        raise UsageError(f"{quoted(node.name)} has no step {quoted(edit.from_step or '')}.")
    kept = node.steps[: ids.index(edit.from_step)] if edit.from_step else ()
    opens = node.steps[0].value if node.steps and node.steps[0].kind == "navigate" else ()
    agent = _agent(node.but(loop=None, when=() if node.loop else node.when), edit.task, workflow)
    if not kept or (len(kept) == 1 and opens) or node.mode != "replay":
        return nodes.replaced(
            workflow, node.id, agent.but(start=agent.start or opens or node.start)
        )
    if agent.when or node.optional or node.instead_of:
        raise UsageError(f"{quoted(node.name)} does not always run; hand it over whole.")
    is_name_stale = any(step.commits for step in node.steps[len(kept) :])
    name = name_for(kept, "", workflow.defaults()) if is_name_stale else node.name
    head = described(node.but(name=name, steps=kept, loop=None, when=()))
    agent = agent.but(id=ids[len(kept)], after=(node.id,))
    return nodes.replaced(nodes.redirected(workflow, node.id, agent.id), node.id, head, agent)


def _with_task_added(workflow: Workflow, edit: asked.AddTask) -> Workflow:
    if edit.needs_browser and not (edit.after or edit.task.start):
        raise UsageError("The task has no page to begin on; give it a start, or a node to follow.")
    before = tuple(each for each in edit.before if each != SUMMARY)
    add = edits.AddNode(
        op="add_node", id=edit.id, name=edit.task.name, after=edit.after, before=before
    )
    new, _ = nodes.add(workflow, add)
    if len({node.id for node in new.nodes}) < len(new.nodes):
        raise UsageError(f"The id {quoted(edit.id)} is taken.")
    node = _agent(new.node(edit.id), edit.task, workflow)
    return nodes.replaced(
        new, node.id, node if edit.needs_browser else node.but(mode="think", tools=(), start=())
    )


def _agent(node: Node, task: asked.AgentTask, workflow: Workflow) -> Node:
    """The node with `task` in place of its steps."""
    gives = {each.name.strip("‹›"): NAMED.sub(r"\1", each.description) for each in task.outputs}
    named = NAMED.findall(f"{task.purpose} {task.steps} {task.contingency}")
    start = (
        task.start
        if not task.start or "://" in task.start or task.start[0] == "‹"
        else f"https://{task.start}"
    )
    prompt = Prompt(
        purpose=task.purpose,
        inputs=", ".join(f"‹{name}›" for name in dict.fromkeys(named) if name not in gives),
        outputs="\n".join(f"‹{name}›: {about}" for name, about in gives.items()),
        steps=task.steps,
        contingency=task.contingency,
    )
    return node.but(
        name=task.name,
        mode="agent",
        prompt=prompt,
        steps=(),
        tools=TOOL_NAMES,
        start=_linked(start or "", workflow),
        gives=tuple(gives),
    )


def _linked(text: str, workflow: Workflow) -> Text:
    """The text with each ‹name› as a reference."""
    parameters = {each.name for each in workflow.parameters}
    return tuple(
        Ref(kind="parameter" if part in parameters else "output", name=part) if place % 2 else part
        for place, part in enumerate(NAMED.split(text))
        if part
    )
