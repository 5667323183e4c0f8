"""Turns a node that was shown on one or two rows of a list into one that is done for every row."""

from dataclasses import dataclass

from alloyd.compiler.describe import described
from alloyd.compiler.values import ValueTracer
from alloyd.domain.flow import Loop
from alloyd.domain.steps import Aim, Pin, Step
from alloyd.domain.text import Ref, Text, references
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Node, Workflow
from alloyd.editing.nodes import replaced, without
from alloyd.errors import UsageError
from alloyd.parsing.meaning import is_command


@dataclass(frozen=True)
class LoopShape:
    start: int
    """The place of the first step on the row."""
    end: int
    """The place of the first step that only goes on to the next row."""
    key: str


def row_key(step: Step) -> str | None:
    """The text that names the row which the step acts on."""
    aim = step.aim
    if aim is None or aim.target.region == "nav" or aim.target.role == "option":
        return None
    record = aim.target.within
    if pin := aim.name or next(iter(aim.row), None):
        is_listed = aim.target.rank is not None or record is not None
        return pin.was if is_listed and not (aim.name and is_command(pin.was)) else None
    is_listed = record is not None and aim.target.rank is not None and not aim.label
    return record.key if record and is_listed and step.kind == "read" else None


def _is_same_row(one: Step, other: Step) -> bool:
    records = [step.aim.target.within if step.aim else None for step in (one, other)]
    return records[0] is not None and records[0] == records[1]


def _repeats(first: Step, then: Step) -> bool:
    """The same thing, done to another row."""
    if not (first.aim and then.aim and row_key(then)) or _is_same_row(first, then):
        return False
    one, other = first.aim.target, then.aim.target
    is_alike = (first.kind, one.tag, one.column) == (then.kind, other.tag, other.column)
    return (
        is_alike
        and one.path.count("/") == other.path.count("/")
        and row_key(first) != row_key(then)
    )


def shape_of(node: Node) -> LoopShape | None:
    """How the node's steps act on a row of a list, or None if they do not."""
    steps = node.steps
    on_rows = [place for place, step in enumerate(steps) if row_key(step)]
    if node.mode != "replay" or node.loop or not on_rows or any(s.signs_in for s in steps):
        return None
    twice = ((a, b) for a in on_rows for b in on_rows if a < b and _repeats(steps[a], steps[b]))
    work = next((n for n, s in enumerate(steps) if s.commits or s.kind == "read"), len(steps))
    last = max((place for place in on_rows if place <= work), default=None)
    if last is None:
        return None
    once = next(n for n in on_rows if n == last or _is_same_row(steps[n], steps[last]))
    start, end = next(twice, (once, len(steps)))
    # Rows that are ticked one by one and then sent together are one change, not one each.
    if any(s.commits for s in steps[end:]) and not any(s.commits for s in steps[start:end]):
        return None
    return LoopShape(start, end, row_key(steps[start]) or "")


def repeated(workflow: Workflow, node: Node, limit: int) -> Workflow:
    """The node as a loop over every row, up to `limit`."""
    if (shape := shape_of(node)) is None:
        raise UsageError(
            f"{quoted(node.name)} does nothing with one row of a list; record it on the first row."
        )
    first = node.steps[shape.start]
    names = ValueTracer()
    for name in _taken(workflow):
        names.name_for(name)
    record = first.aim.target.within if first.aim else None
    column = first.aim.target.column if first.aim and first.aim.name else record and record.column
    loop = Loop(item=names.name_for("row"), table=names.name_for("table"), limit=limit)
    loop = loop.but(item=names.name_for(f"row {column}")) if column else loop
    item = Ref(kind="output", name=loop.item)
    body = [_on_item(s, first, shape.key, item) for s in node.steps[shape.start : shape.end]]
    # The loop finds its own way back to the list.
    while len(body) > 1 and _only_returns(body[-1], body[-2]):
        body.pop()
    prelude = [step for step in node.steps[: shape.start] if step.aim or step.kind != "read"]
    looping = described(node.but(steps=(*prelude, *body), loop=loop))
    workflow = replaced(workflow, node.id, looping)
    for other in workflow.nodes:
        its = shape_of(other) if other.after == (node.id,) else None
        if its and _repeats(first, other.steps[its.start]) and its.end - its.start <= len(body) + 1:
            workflow = without(workflow, other)
    return workflow


def _taken(workflow: Workflow) -> list[str]:
    outputs = (name for node in workflow.nodes for name in node.outputs())
    return [*(each.name for each in workflow.parameters), *outputs]


def _only_returns(step: Step, before: Step) -> bool:
    is_list_text = step.kind == "read" and step.aim is None and before.kind in ("back", "navigate")
    return is_list_text or (step.kind in ("back", "navigate") and not step.commits)


def _on_item(step: Step, first: Step, key: str, item: Ref) -> Step:
    named = [r for pin in (first.aim.pins() if first.aim else ()) for r in references(pin.text)]

    def text(parts: Text) -> Text:
        return tuple(item if part in named else part for part in parts)

    def pin(old: Pin) -> Pin:
        return old.but(text=(item,) if old.was == key else text(old.text))

    aim: Aim | None = step.aim
    if aim and _is_same_row(first, step) and not (aim.name and aim.name.was == key):
        aim = Aim(target=aim.target, row=(Pin(text=(item,), was=key),))
    elif aim:
        name, label = (each and pin(each) for each in (aim.name, aim.label))
        aim = aim.but(name=name, label=label, row=tuple(map(pin, aim.row)), or_rank=False)
    return step.but(aim=aim, value=text(step.value))


def once(node: Node) -> Node:
    """The node without its loop, acting on the demonstrated row alone."""
    item = Ref(kind="output", name=node.loop.item if node.loop else "")
    pins = (pin for step in node.steps if step.aim for pin in step.aim.pins())
    key = next((pin.was for pin in pins if item in pin.text), "")

    def text(parts: Text) -> Text:
        return tuple(key if part == item else part for part in parts)

    def fixed(aim: Aim) -> Aim:
        name, label = (each and each.but(text=text(each.text)) for each in (aim.name, aim.label))
        return aim.but(name=name, label=label, row=tuple(p.but(text=text(p.text)) for p in aim.row))

    steps = tuple(s.but(aim=s.aim and fixed(s.aim), value=text(s.value)) for s in node.steps)
    return node.but(steps=steps, loop=None)
