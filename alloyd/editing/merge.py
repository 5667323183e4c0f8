"""Merges a model's or a repair's proposal into a workflow, keeping the user's own changes."""

from collections.abc import Sequence
from typing import TypeVar

from alloyd.domain import history
from alloyd.domain.base import Frozen
from alloyd.domain.history import Changed
from alloyd.domain.steps import Step
from alloyd.domain.workflows import Node, Parameter, Workflow
from alloyd.editing.apply import settled
from alloyd.editing.check import check, faults
from alloyd.errors import UsageError

EditMark = tuple[str, str, str]
"""The kind of a thing, its id or name, and a field of it."""
Part = TypeVar("Part", Node, Step, Parameter)

_EXISTS = ""
"""In place of a field: the user added or removed the thing itself."""


def user_marks(changes: Sequence[Changed]) -> set[EditMark]:
    """All that the user has changed since the first version."""
    marks: set[EditMark] = set()
    old = history.fold(history.BLANK, changes[:1])
    for change in changes[1:]:
        new = history.apply(old, change)
        if change.author == "user":
            kept = {node.id for node in new.nodes} - {node.id for node in change.nodes}
            before = [node for node in old.nodes if node.id not in kept]
            marks |= _marks(before, change.nodes)
            marks |= _marks(_steps(before), _steps(change.nodes))
            if change.parameters is not None:
                marks |= _marks(old.parameters, new.parameters)
        old = new
    return marks


def merged(base: Workflow, proposal: Workflow, latest: Workflow, marks: set[EditMark]) -> Workflow:
    """`latest`, with what `proposal` changes in `base` wherever nobody else has.

    If the nodes that it adds, removes or regroups do not fit, only its other changes count.
    """
    tolerated = list(faults(latest))
    for regroups in (True, False):
        nodes = _merged(base.nodes, proposal.nodes, latest.nodes, marks, regroups)
        parameters = _merged(
            base.parameters, proposal.parameters, latest.parameters, marks, regroups
        )
        result = latest.but(nodes=nodes, parameters=parameters)
        if _loses_or_revives(latest, proposal, result, marks):
            continue
        try:
            check(result := settled(latest, result), tolerated)
        except UsageError:
            continue
        return result
    return latest


def _loses_or_revives(
    latest: Workflow, proposal: Workflow, result: Workflow, marks: set[EditMark]
) -> bool:
    had, wanted, has = ({s.id for s in each.steps()} for each in (latest, proposal, result))
    revived = any((Step.__name__, id_, _EXISTS) in marks for id_ in has - had)
    return revived or bool((had & wanted) - has)


def _steps(nodes: Sequence[Node]) -> list[Step]:
    return [step for node in nodes for step in node.steps]


def _key(part: Node | Step | Parameter) -> tuple[str, str]:
    return type(part).__name__, part.name if isinstance(part, Parameter) else part.id


def _fields(part: Frozen) -> dict[str, object]:
    """A node's `steps` stand for their order here; each has marks of its own."""
    fields = dict(part)
    if isinstance(part, Node):
        fields["steps"] = [step.id for step in part.steps]
    return fields


def _marks(old: Sequence[Part], new: Sequence[Part]) -> set[EditMark]:
    was, now = ({_key(part): part for part in side} for side in (old, new))
    marks = {(kind, name, _EXISTS) for kind, name in was.keys() ^ now.keys()}
    for (kind, name), part in now.items():
        if was.get((kind, name), part) != part:
            before = _fields(was[kind, name])
            marks |= {(kind, name, k) for k, value in _fields(part).items() if value != before[k]}
    return marks


def _merged(
    base: Sequence[Part],
    proposal: Sequence[Part],
    latest: Sequence[Part],
    marks: set[EditMark],
    regroups: bool,
) -> tuple[Part, ...]:
    was, wanted, now = ({_key(part): part for part in side} for side in (base, proposal, latest))
    touched = {mark[:2] for mark in marks}
    result = []
    for key in wanted | now if regroups and list(was) == list(now) else now | wanted:
        if key in was and key in wanted and key in now:
            result.append(_one(was[key], wanted[key], now[key], marks, regroups))
        elif key in now:
            stays = key not in was or not regroups or _is_users(now[key], touched)
            result += [now[key]] if stays else []
        elif regroups and key not in was and key not in touched:
            result.append(wanted[key])
    return tuple(result)


def _is_users(part: Node | Step | Parameter, touched: set[tuple[str, str]]) -> bool:
    steps = part.steps if isinstance(part, Node) else ()
    return any(_key(each) in touched for each in (part, *steps))


def _one(base: Part, wanted: Part, now: Part, marks: set[EditMark], regroups: bool) -> Part:
    old, current = _fields(base), _fields(now)
    free = {k for k in old if old[k] == current[k] and (*_key(now), k) not in marks}
    if (*_key(now), _EXISTS) in marks:
        free = set()
    if not regroups:
        free -= {"after", "steps", "start"}
    changes = {k: getattr(wanted, k) for k in free}
    if isinstance(now, Node):
        assert isinstance(base, Node)
        assert isinstance(wanted, Node)
        changes["steps"] = _merged(base.steps, wanted.steps, now.steps, marks, "steps" in free)
    return now.but(**changes)
