"""Edits of when a node runs and how often, and what makes those settings valid."""

import re
from collections.abc import Iterable, Iterator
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
    name = quoted(node.name)
    if not node.loop:
        workflow = loops.repeated(workflow, node)
        node = workflow.node(node.id)
    assert node.loop
    loop = node.loop if edit.limit == "same" else node.loop.but(limit=edit.limit)
    loop = loop if edit.only_new is None else loop.but(only_new=edit.only_new)
    return replaced(workflow, node.id, node.but(loop=loop)), f"Made {name} run for {loop.words()}"


def rename_column(workflow: Workflow, edit: edits.RenameColumn) -> Edited:
    node = task_in(workflow, edit.node)
    if not node.loop:
        raise UsageError(f"{quoted(node.name)} has no table; make it run for every row first.")
    renamed = node.loop.columns
    said = edit.column.casefold()
    own = next((k for k, v in renamed.items() if said in (k.casefold(), v.casefold())), edit.column)
    known = _columns(node)
    read = (*node.outputs(), "outcome", "reason")
    if known and not node.loop.inner and not _is_column(own, (*known, *read)):
        columns = ", ".join(map(quoted, known))
        raise UsageError(f"Its list has no column {quoted(own)}; name one of {columns}.")
    columns_now = {k: v for k, v in (renamed | {own: edit.name}).items() if k != v}
    # A condition follows the column that it tests.
    old, new = words(renamed.get(own) or own), edit.name or own
    when = tuple(
        c.with_subjects(lambda s: new if words(s) == old and s not in read else s)
        for c in node.when
    )
    changed = node.but(loop=node.loop.but(columns=columns_now), when=when)
    summary = f"Renamed the column {quoted(own)} to {quoted(edit.name)}"
    return replaced(
        workflow, node.id, changed
    ), summary if edit.name else f"Dropped the column {quoted(own)}"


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
        is_column = columns is None or _is_column(subject or "", columns)
        if subject not in (None, *known) and not is_column:
            choices = ", ".join(f"‹{e}›" for e in (*(columns or ()), *sorted(known))) or "the page"
            yield f"{name} tests ‹{subject}›, which it does not know; test {choices}."
        if fault := _unusable(condition):
            yield f"{name} cannot test whether {condition.words()}; {fault}."


def _columns(node: Node) -> tuple[str, ...] | None:
    """The columns of the list that the node loops over. None if only a run can tell."""
    aim = next((step.aim for step in node.body()), None)
    if not node.loop:
        return ()
    headings = aim.target.within.columns if aim and aim.target.within else None
    # Cards have no headings: a run names their columns.
    return (*headings, *filter(None, node.loop.columns.values())) if headings else None


def _is_column(name: str, columns: Iterable[str]) -> bool:
    """Also true of a column's links, and of the names that a run gives to unnamed columns."""
    known = [words(each) for each in (*columns, "column")]
    return words(name) in known or words(re.sub(r"(?i)( \d+)?( link)?$", "", name)) in known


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
