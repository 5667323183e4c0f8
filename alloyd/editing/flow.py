"""Edits of when a node runs and how often, and what makes those settings valid."""

from collections.abc import Iterator
from datetime import date

from alloyd.domain import edits
from alloyd.domain.conditions.evaluate import UndecidedError, is_met
from alloyd.domain.flow import Condition
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Node, Workflow
from alloyd.editing import loops
from alloyd.editing.nodes import Edited, redirected, replaced, task_in
from alloyd.errors import UsageError
from alloyd.parsing.meaning import words


def set_conditions(workflow: Workflow, edit: edits.SetConditions) -> Edited:
    node = task_in(workflow, edit.node)
    names = [*workflow.defaults(), *(name for each in workflow.nodes for name in each.outputs())]
    spelled = {tuple(words(name)): name for name in names}
    asked = (
        # What the node had already keeps its mark, so that an unparsed one stays refused.
        each if each in node.when else each.but(is_literal=True)
        for conjunction in edit.conditions
        for each in conjunction.conditions()
    )
    named = (c.with_subjects(lambda name: spelled.get(tuple(words(name)), name)) for c in asked)
    when = tuple(dict.fromkeys(named))
    tests = " and ".join(each.words() for each in when)
    summary = f"Made {quoted(node.name)} run " + (f"only if {tests}" if when else "always")
    return replaced(workflow, node.id, node.but(when=when)), summary


def set_optional(workflow: Workflow, edit: edits.SetOptional) -> Edited:
    node = task_in(workflow, edit.node)
    summary = f"Made {quoted(node.name)} {'optional' if edit.optional else 'required'}"
    return replaced(workflow, node.id, node.but(optional=edit.optional)), summary


def set_fallback(workflow: Workflow, edit: edits.SetFallback) -> Edited:
    node = task_in(workflow, edit.node)
    if edit.instead_of is None:
        summary = f"Made {quoted(node.name)} an ordinary node"
        return replaced(workflow, node.id, node.but(instead_of=None)), summary
    first = task_in(workflow, edit.instead_of)
    if first is node:
        raise UsageError("A node cannot stand in for itself; choose another.")
    # It moves to right after the node that it stands in for.
    workflow = redirected(redirected(workflow, node.id, *node.after), first.id, node.id)
    workflow = replaced(workflow, node.id, node.but(after=(first.id,), instead_of=first.id))
    return workflow, f"Made {quoted(node.name)} the fallback for {quoted(first.name)}"


def set_loop(workflow: Workflow, edit: edits.SetLoop) -> Edited:
    node = task_in(workflow, edit.node)
    if edit.limit is None:
        return replaced(workflow, node.id, loops.once(node)), f"Made {quoted(node.name)} run once"
    summary = f"Made {quoted(node.name)} run for every row, up to {edit.limit}"
    if node.loop:
        return replaced(workflow, node.id, node.but(loop=node.loop.but(limit=edit.limit))), summary
    return loops.repeated(workflow, node, edit.limit), summary


def flow_faults(node: Node, workflow: Workflow, ancestors: set[str]) -> Iterator[str]:
    name = quoted(node.name)
    if node.instead_of is not None and node.instead_of not in node.after:
        yield f"{name} is a fallback, so it must wait for its node; make it an ordinary one first."
    if node.loop and not node.body():
        yield f"{name} repeats for every row, but no step uses the row; make it run once first."
    known = {each.name for each in workflow.parameters if each.kind != "secret"}
    known.update(n for each in workflow.nodes if each.id in ancestors for n in each.outputs())
    for step in node.steps:
        if step.commits:
            break
        known.update(step.outputs())
    known.update([node.loop.item] if node.loop else [])
    columns = _columns(node)
    for condition in (each for whole in node.when for each in whole.comparisons()):
        subject = condition.subject
        is_column = columns is None or words(subject or "") in map(words, columns)
        if subject not in (None, *known) and not is_column:
            choices = ", ".join(f"‹{e}›" for e in (*(columns or ()), *sorted(known))) or "the page"
            yield f"{name} tests ‹{subject}›, which it does not know; test {choices}."
        if fault := _unusable(condition):
            yield f"{name} cannot test whether {condition.words()}; {fault}."


def _columns(node: Node) -> tuple[str, ...] | None:
    """The columns of the list that the node loops over. None if only a run can tell."""
    aim = next((step.aim for step in node.body()), None)
    if aim is None:
        return None if node.loop else ()
    return aim.target.within.columns if aim.target.within else None


def _unusable(condition: Condition) -> str | None:
    if condition.subject is None and "contain" not in condition.test:
        return "a page either contains a text or does not"
    if not condition.value.strip() and condition.test not in ("is", "is not"):
        return "give a value"
    try:
        is_met(condition, condition.value, date.min.replace(year=2000))
    except UndecidedError:
        return "write a number like 899.50, or a date like 2031-12-24 or today"
    return None
